"""Real logins of the user "tester", through su, PAM and that user's shell."""

import shlex
import subprocess

from support import Result, faults
from support.scenes import AMD

HOME = "/home/tester"
STARTS = ["menu", "terminal", "console"]
SCRIPTS = {
    "bash": (".profile", ".bashrc"),
    "zsh": (".zprofile", ".zshrc"),
    "fish": (".config/fish/conf.d/early.fish", ".config/fish/config.fish"),
    "dash": (".profile", ".shinit"),
}
CPU, GPU = "Mock Processor", "Mock Radeon"


class Logins:
    """The system has a CPU runtime, which a library in /opt/old spoils. /opt/sdk/vendors brings a GPU too."""

    def __init__(self, machine, shell="bash"):
        self.machine, self.shell = machine, f"/usr/bin/{shell}"
        spoilt = '(dlopen("libpart.so.1", RTLD_NOW) != 0)'
        self.scene = faults.with_mock(machine, DEVICE=f'"{CPU}"', HAS_DEVICE=f"!{spoilt}", flags=faults.DLOPEN)
        faults.shared_library(machine, "/opt/old/libpart.so.1", "int part;")
        machine.library("/opt/sdk/libgpu.so", DEVICE=f'"{GPU}"', PLATFORM='"Radeon"', **AMD)
        machine.write("/opt/sdk/vendors/gpu.icd", "/opt/sdk/libgpu.so\n")
        machine.sh(f"cp /etc/OpenCL/vendors/acme.icd /opt/sdk/vendors; usermod -s {self.shell} tester")
        machine.sh(f"rm {HOME}/.bash* {HOME}/.profile /etc/profile.d/*")
        del machine.environment["SUDO_USER"]
        self.profile, self.rc = SCRIPTS[shell]

    def write(self, name, text):
        self.machine.write(f"{HOME}/{name}", text)
        self.machine.sh(f"chown -R tester: {HOME}")

    def read(self, name):
        return self.machine.path(f"{HOME}/{name}").read_bytes().decode(errors="replace")

    def variables(self, start="terminal"):
        command = {"menu": "env -0", "terminal": f"exec {self.shell} -i -c 'env -0'", "console": "env -0"}[start]
        options = ["--", "-i"] if start == "console" else []
        words = self.machine.command("setsid", "-w", "su", "-", "tester", *options, "-c", command)
        process = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True)
        variables = dict(line.split("=", 1) for line in process.stdout.decode().split("\0") if "=" in line)
        assert variables.pop("HOME") == HOME, process.stderr
        return variables

    def session(self, start="terminal"):
        variables = self.variables(start)
        return {name: variables[name] for name in variables if name not in ("PATH", "PWD", "_")}

    def devices(self, start="terminal"):
        listing = self.machine.clinfo(user="tester", **self.session(start))
        return {name for name in (CPU, GPU) if name in listing}

    def setup(self, arguments, start="terminal", **variables):
        return self.machine.setup(arguments, user="tester", **(self.session(start) | variables))

    def fix(self, arguments="", **options):
        return self.setup(f"fix --yes --json {arguments}", **options)

    def sudo(self, arguments, before=":"):
        """The real sudo, from a terminal of that user."""
        self.machine.write("/etc/sudoers.d/tester", 'Defaults env_keep += "*SAN_OPTIONS"\ntester ALL=NOPASSWD: ALL\n')
        script = f"{before}; sudo opencl-setup {shlex.join(arguments.split())}; exit $?"
        return Result(self.machine.run("bash", "-c", script, user="tester", **self.session()))
