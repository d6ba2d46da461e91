"""The real polkit daemon inside a throwaway machine, and a terminal on which its password prompt is answered."""

import os
import pty
import select
import subprocess

from support import wait_for


def start_polkit(machine):
    machine.sh("mkdir -p /run/dbus; dbus-uuidgen --ensure; dbus-daemon --system --fork >/dev/null 2>&1")
    machine.sh("setsid -f /usr/lib/polkit-1/polkitd --no-debug >/dev/null 2>&1")
    wait_for(lambda: "opencl" in machine.run("pkaction").stdout, "polkit")


class Terminal:
    def __init__(self, machine, *words, **options):
        self.master, slave = pty.openpty()
        command = machine.command("setsid", "--ctty", "--wait", *words, **options)
        self.process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave)
        os.close(slave)
        self.text = ""

    def read(self):
        try:
            while select.select([self.master], [], [], 0)[0]:
                self.text += os.read(self.master, 4096).decode(errors="replace")
        except OSError:
            pass  # The program has closed its end.
        return self.text

    def answer(self, prompt, line, occurrence=1, meanwhile=lambda: None):
        wait_for(lambda: self.read().count(prompt) >= occurrence, lambda: f"{prompt!r} in {self.text!r}")
        meanwhile()
        # A password prompt discards what is typed before echo is off.
        select.select([], [], [], 0.5)
        os.write(self.master, f"{line}\n".encode())

    def finish(self):
        wait_for(lambda: self.read() is not None and self.process.poll() is not None, lambda: self.text)
        self.read()
        return self.process.returncode
