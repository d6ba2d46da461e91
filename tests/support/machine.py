"""A throwaway Linux machine: nothing done to it reaches the real one."""

import json
import os
import shlex
import subprocess
from pathlib import Path

from support import BUILD, CACHE, LONG, SOURCE, Result, compile_library

VENDORS = "/etc/OpenCL/vendors"
PASSWORD = "correct horse"
ENVIRONMENT = {
    "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/root/home",
    "LC_ALL": "C.UTF-8",
    "DEBIAN_FRONTEND": "noninteractive",
    # A runtime's crash must stay a crash, and drivers replace parts of the C library as they please.
    "ASAN_OPTIONS": "handle_segv=0:handle_sigbus=0:handle_abort=0:verify_asan_link_order=0"
    # These halve a check's time. The unit tests and the fuzzers run without them.
    + ("" if LONG else ":intercept_strstr=0:malloc_context_size=6:quarantine_size_mb=8"),
    "UBSAN_OPTIONS": "halt_on_error=1",
    "G_DEBUG": "fatal-criticals",
    "no_proxy": "localhost",
    **{name: value for name, value in os.environ.items() if name in ("http_proxy", "https_proxy")},
}


class Machine:
    def __init__(self, scratch, root="/", enter=None):
        """`enter` is another script than enter-root, and its arguments after the first."""
        script, *arguments = enter or [SOURCE / "tests/support/enter-root", BUILD / "stage", root]
        self.scratch = scratch
        self.environment = dict(ENVIRONMENT)
        (scratch / "mounts").mkdir()
        self.holder = subprocess.Popen(
            ["unshare", "--mount", "--pid", "--fork", "--kill-child", script, scratch / "mounts", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.holder.stdout.readline() == b"ready\n"
        self.pid = Path(f"/proc/{self.holder.pid}/task/{self.holder.pid}/children").read_text().strip()

    def close(self):
        self.holder.communicate()

    def path(self, path):
        return Path(f"/proc/{self.pid}/root{path}")

    def command(self, *words, user=None, **variables):
        become = ["setpriv", "--reuid", user, "--regid", user, "--init-groups"] if user else []
        environment = self.environment | ({"HOME": f"/home/{user}"} if user else {}) | variables
        settings = [f"{name}={value}" for name, value in environment.items()]
        # A background job ignores SIGINT, and nohup SIGHUP. The programs would inherit that.
        return ["nsenter", "-t", self.pid, "-m", "-p", *become, "env", "-i", "--default-signal", *settings, *map(str, words)]

    def run(self, *words, stdin="", **options):
        return subprocess.run(
            self.command(*words, **options), input=stdin, capture_output=True, text=True, errors="replace", timeout=1200
        )

    def sh(self, script, **options):
        process = self.run("bash", "-ec", script, **options)
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout

    def setup(self, arguments, **options):
        return Result(self.run("opencl-setup", *shlex.split(arguments), **options))

    def check(self, arguments="", **options):
        return self.setup(f"check --json {arguments}", **options)

    def write(self, path, contents, mode=0o644):
        self.path(path).parent.mkdir(parents=True, exist_ok=True)
        self.path(path).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        self.path(path).chmod(mode)

    def library(self, path, source=None, flags=(), **macros):
        built = self.scratch / "built" / Path(path).name
        compile_library("cc", built, source, flags, **macros)
        self.write(path, built.read_bytes())
        return built

    def runtime(self, name="acme", library=None, **macros):
        """Installs and registers the mock runtime."""
        library = library or f"/opt/{name}/lib/lib{name}.so"
        self.library(library, **macros)
        self.write(f"{VENDORS}/{name}.icd", library + "\n")

    def use_khronos_loader(self):
        """Intel's build of it, which needs Intel's compiler libraries."""
        for name in ("libOpenCL.so.1", "libsvml.so", "libirng.so", "libimf.so", "libintlc.so.5"):
            self.write(f"/opt/khronos/lib/{name}", (CACHE / "intel-linux/root/lib" / name).read_bytes())
        self.environment["LD_LIBRARY_PATH"] = "/opt/khronos/lib"

    def plug_gpu(self, vendor, device, driver=None, bus=1, pci_class="030000", node="666 root"):
        folder = f"/sys/bus/pci/devices/0000:{bus:02x}:00.0"
        for name, value in {"vendor": vendor, "device": device, "class": pci_class}.items():
            self.write(f"{folder}/{name}", f"0x{value}\n")
        if driver:
            self.path(f"{folder}/driver").symlink_to(f"../../drivers/{driver}")
        if driver in ("i915", "amdgpu", "radeon", "nouveau"):
            self.path(f"{folder}/drm/renderD{127 + bus}").mkdir(parents=True)
            if node:
                self.add_node(f"/dev/dri/renderD{127 + bus}", node)

    def add_node(self, path, access="666 root"):
        mode, group = access.split()
        self.sh(f"groupadd -f {group}; mkdir -p $(dirname {path}); mknod -m {mode} {path} c 1 3; chgrp {group} {path}")

    def add_user(self, name="tester"):
        self.sh(f"useradd -m -s /bin/bash -G sudo {name}; echo '{name}:{PASSWORD}' | chpasswd")
        return name

    def purge(self, *packages):
        self.sh(f"apt-get -qq -y purge {shlex.join(packages)}")

    def remove_runtime(self):
        """Quicker than purging PoCL, where no package is going to be installed."""
        self.sh(f"rm {VENDORS}/pocl.icd /usr/lib/*/libpocl.so*; ldconfig")

    def mirror(self, site, download, **product):
        self.write("/etc/opencl-setup/ca.pem", site.authority.read_bytes())
        self.write(
            "/etc/opencl-setup/catalog.json", site.catalog("linux", "/etc/opencl-setup/ca.pem", download, **product)
        )

    def ask_helper(self, **step):
        """Its last word on one request to apply that step."""
        request = {"kind": "apply", "run": "20260101-000000-000", "step": step}
        replies = self.run("/usr/libexec/opencl-setup/opencl-setup-helper", stdin=json.dumps(request) + "\n").stdout
        return json.loads(replies.splitlines()[-1])

    def clinfo(self, **options):
        """What a real client lists."""
        return self.run("timeout", "60", "clinfo", "-l", **options).stdout

    def settings(self):
        return self.sh(
            "find /etc/OpenCL /etc/group /home /opt/opencl-runtimes -maxdepth 4 \\( -name .local -o -name .cache \\) -prune"
            " -o -printf '%p %y %m %u %l\\n' -type f -exec sha256sum {} \\; 2>/dev/null | sort"
        )

    def packages(self):
        return self.sh("dpkg --get-selections")

    def assert_repairs(self, finding, arguments="", works=lambda listing: "Device #" in listing, **options):
        """`check` names just that problem, `fix` mends it for a real client, and `undo` leaves no trace."""
        before = self.settings()
        assert not works(self.clinfo(**options))
        found = self.check(**options)
        assert (found.code, found.ids()) == (1, [finding]), found
        assert self.settings() == before

        fixed = self.setup(f"fix --yes --json {arguments}", **options)
        assert (fixed.code, fixed.json["changed"]) == (0, True), fixed
        assert works(self.clinfo(**options))

        undone = self.setup("undo --yes --json")
        assert (undone.code, undone.json["run"]["kept"]) == (0, []), undone
        assert self.settings() == before
        return found.says(finding)

    def assert_cures(self, finding, **options):
        """`check` names just that problem, and after `fix` nothing is left but to log in."""
        found = self.check(**options)
        assert (found.code, found.ids()) == (1, [finding]), found
        fixed = self.setup("fix --yes --json", **options)
        assert fixed.json["changed"] and fixed.ids() in ([], ["login-needed"]), fixed
        return found.says(finding)

    def assert_explains(self, finding, **options):
        """`check` names just that problem, and `fix` leaves it to the user."""
        before = self.settings()
        found = self.setup("fix --yes --json", **options)
        assert (found.code, found.ids(), found.json["changed"]) == (1, [finding], False), found
        assert self.settings() == before
        return found.says(finding)
