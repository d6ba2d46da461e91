"""Debian's real runtimes of Intel, Mesa and AMD, on GPUs that a preloaded library makes up. Nothing is computed."""

import subprocess
from pathlib import Path

from support import BUILD, CACHE, SOURCE, compile_library, packages
from support.machine import Machine

HERE = Path(__file__).parent
GPUS = [line.split("\t")[0] for line in (HERE / "gpus.tsv").read_text().splitlines() if not line.startswith("#")]


def build_libraries(folder):
    # Debian 12's kernel headers lack the xe driver.
    kernel = CACHE / "gpus/debian-13/srv/headers/usr/include"
    (folder / "linux").mkdir(parents=True)
    (folder / "drm").symlink_to(kernel / "drm")
    (folder / "linux/kfd_ioctl.h").symlink_to(kernel / "linux/kfd_ioctl.h")
    drivers = [HERE / f"fake-{part}.c" for part in ("gpu", "intel", "amd")]
    flags = ["-O2", "-U_FORTIFY_SOURCE", "-I", SOURCE / "src", "-I", BUILD / "headers"]
    subprocess.run(["cc", "-shared", "-fPIC", *flags, "-I", folder, *drivers, "-o", folder / "fake-gpu.so"], check=True)
    compile_library("cc", folder / "fake-answer.so", (HERE / "fake-answer.c").read_text(), flags)


class GpuMachine(Machine):
    """It has the released package, since the sanitizers do not get along with the preloaded libraries."""

    def __init__(self, scratch, release, gpus, installed=""):
        build_libraries(scratch / "fakes")
        super().__init__(scratch, enter=[HERE / "enter", CACHE / f"gpus/debian-{release}", scratch / "fakes", *gpus])
        self.sh(f"dpkg -x {packages.upload(self, packages.command_deb())} /tmp/deb; cp -r /tmp/deb/usr /")
        if installed:
            self.sh(f"apt-get -qq -y --no-install-recommends install {installed}")

    def fix(self):
        """With no file at hand, it can download nothing from a vendor."""
        return self.setup("fix --yes --json --from-dir /var/empty")

    def gpus_of_a_login(self):
        """Clover does not count: it lists GPUs that it cannot build for."""
        platforms = self.run("bash", "-lc", "clinfo -l").stdout.split("Platform #")
        return sum(platform.count("Device #") for platform in platforms if "Clover" not in platform and "Portable" not in platform)
