"""A Debian that really boots, under QEMU: systemd, logind, udev, PAM, sudo, dpkg and ext4 are real."""

import base64
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from threading import Event, Thread

from support import CACHE, SOURCE, Result, compile_library, wait_for

IMAGE = CACHE / "booted"
END = rb"@@END (\d+)@@\r\n"
FIX = "opencl-setup fix --yes --json --from-dir /srv/empty"
POCL = "pocl-opencl-icd libpocl2 libpocl2-common"
# The kernel's own GPU keeps its render node, and gets the ids of an Intel UHD 620.
DISGUISE = """
device=/sys/bus/pci/devices/0000:01:00.0
echo 0x8086 >/run/vendor; mount --bind /run/vendor $device/vendor
echo 0x5917 >/run/device; mount --bind /run/device $device/device
"""


class Terminal:
    """A serial port with a shell behind it."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        wait_for(lambda: self.socket.connect_ex(str(path)) == 0, "the serial port")
        self.socket.settimeout(1500)
        self.seen = b""

    def send(self, line):
        self.socket.sendall(line.encode() + b"\n")

    def expect(self, pattern):
        """Returns what came before it, and the match."""
        while not (match := re.search(pattern, self.seen)):
            block = self.socket.recv(65536)
            assert block, self.seen[-2000:]
            self.seen += block
        before, self.seen = self.seen[: match.start()], self.seen[match.end() :]
        return before.decode(errors="replace").replace("\r", ""), match

    def prepare(self):
        self.send("stty -echo; echo @@BE''GIN; exec bash --noediting --norc")
        self.expect(b"@@BEGIN")
        self.send("PS1= PS2=; export PAGER=cat; echo @@END 0@''@")
        self.expect(END)

    def start(self, script):
        text = base64.encodebytes(script.encode()).decode()
        self.send(f"eval \"$(base64 -d <<<'{text}')\" </dev/null 2>&1 | cat; echo @@END ${{PIPESTATUS[0]}}@''@")

    def run(self, script):
        self.start(script)
        output, end = self.expect(END)
        return subprocess.CompletedProcess(script, int(end[1]), output, "")

    def sh(self, script):
        process = self.run(f"set -e\n{script}")
        assert process.returncode == 0, process.stdout
        return process.stdout

    def setup(self, command):
        """One of our commands with --json. What it says besides is left out."""
        return Result(self.run(f"{command} 2>/dev/null"))


class Booted:
    def __init__(self, folder, *options):
        self.folder, self.options = folder, options
        files = folder / "files"
        opens = '(close(open("/dev/dri/renderD128", O_RDWR)) == 0)'
        gpu = {
            "TYPE": "CL_DEVICE_TYPE_GPU",
            "PCI_BUS": 1,
            "VENDOR": "0x8086",
            "MAKER": '"Intel"',
            "flags": ["-include", "fcntl.h"],
        }
        compile_library("cc", files / "libigdrcl.so", HAS_DEVICE=opens, **gpu)
        enabled = f'(*(getenv("RUSTICL_ENABLE") ?: "") && {opens})'
        compile_library("cc", files / "libRusticlOpenCL.so.1", PLATFORM='"rusticl"', HAS_DEVICE=enabled, **gpu)
        subprocess.run(["cc", SOURCE / "tests/booted/worker.c", "-o", files / "worker", "-lOpenCL"], check=True)
        shutil.copy(next((SOURCE / "dist").glob("opencl-setup_*.deb")), files / "product.deb")
        subprocess.run(["mke2fs", "-q", "-t", "ext4", "-d", files, folder / "files.img", "64M"], check=True)
        disk = ["-f", "qcow2", "-F", "raw", "-b", IMAGE / "disk.img", folder / "disk.qcow2"]
        subprocess.run(["qemu-img", "create", "-q", *disk], check=True)
        self.boot()
        self.root.sh("dpkg -i /srv/tests/product.deb; mkdir /opt/mock; cp /srv/tests/lib* /opt/mock; sync")

    def boot(self):
        kernel = "root=/dev/vda rw console=ttyS0 quiet loglevel=1 mitigations=off systemd.debug_shell=ttyS1"
        words = ["qemu-system-x86_64", "-accel", "tcg", "-M", "q35", "-cpu", "Nehalem", "-m", "2048"]
        words += ["-nic", "none", "-display", "none", "-monitor", "none", "-vga", "std"]
        words += ["-device", "pcie-root-port,id=bridge,chassis=1", "-device", "virtio-gpu-pci,bus=bridge"]
        words += ["-kernel", IMAGE / "vmlinuz", "-initrd", IMAGE / "initrd.img", "-append", kernel]
        words += ["-drive", "file=disk.qcow2,if=virtio", "-drive", "file=files.img,if=virtio,format=raw,readonly=on"]
        words += ["-serial", "unix:login,server=on,wait=on", "-serial", "unix:root,server=on,wait=off"]
        self.qemu = subprocess.Popen(
            [*words, *self.options], cwd=self.folder, stderr=(self.folder / "qemu.log").open("w")
        )
        self.user, self.is_logged_in = Terminal(self.folder / "login"), False
        self.user.expect(b"login: ")
        self.root = Terminal(self.folder / "root")
        self.root.prepare()

    def log_in(self):
        """anna, through getty, PAM and logind."""
        if self.is_logged_in:
            self.user.send("exit")
            self.user.expect(b"login: ")
        self.user.send("anna")
        self.user.expect(b"Password: ")
        self.user.send("anna")
        self.user.expect(rb"\$ ")
        self.user.prepare()
        self.is_logged_in = True

    def cut_power(self):
        self.qemu.kill()
        self.qemu.wait()
        self.user.socket.close()
        self.root.socket.close()

    def plug_gpu(self, runtime="libigdrcl.so"):
        """Its runtime is the only one, and lists it for those who can open its render node."""
        self.root.sh(f"{DISGUISE}\ndpkg -P {POCL}; mkdir -p /etc/OpenCL/vendors")
        self.root.sh(f"echo /opt/mock/{runtime} >/etc/OpenCL/vendors/mock.icd")

    @contextmanager
    def slowed(self, share):
        """It runs only that share of the time, and its clock goes on."""
        over = Event()

        def throttle():
            while not over.is_set():
                self.qemu.send_signal(signal.SIGSTOP)
                time.sleep((1 - share) / 2)
                self.qemu.send_signal(signal.SIGCONT)
                time.sleep(share / 2)

        thread = Thread(target=throttle)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join()
