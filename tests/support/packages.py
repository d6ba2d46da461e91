"""The packages that build-aux/test has had written to dist/, and a machine that has nothing but them."""

from support import BUILD, SOURCE
from support.programs import COMPUTES, OPENCL, build

PORTABLE = "/opt/opencl-setup"


def built(pattern):
    return max((SOURCE / "dist").glob(pattern), key=lambda path: path.stat().st_mtime)


def command_deb():
    return built("opencl-setup_*.deb")


def wizard_deb():
    return built("opencl-setup-wizard_*.deb")


def tarball():
    return built("opencl-setup-*.tar.gz")


def upload(machine, file):
    machine.write(f"/srv/{file.name}", file.read_bytes())
    return f"/srv/{file.name}"


def remove_product(machine):
    """Takes away the build under test, with which every machine starts, and hides the checkout."""
    for file in (BUILD / "stage").rglob("*"):
        if file.is_file():
            machine.path(f"/{file.relative_to(BUILD / 'stage')}").unlink()
    if machine.path(SOURCE).exists():
        machine.sh(f"mount -t tmpfs none '{SOURCE}'")
    assert machine.run("opencl-setup").returncode == 127


def unpack_portable(machine):
    remove_product(machine)
    machine.sh(f"tar -C /opt -xf {upload(machine, tarball())}; ln -s {PORTABLE}/bin/opencl-setup /usr/bin")


def assert_lists_and_watches(machine):
    listed = machine.setup("programs --json")
    assert "hashcat" in [program["id"] for program in listed.json["programs"]], listed
    watched = machine.setup(f"watch -- {build(machine, '/opt/app/app', COMPUTES, OPENCL)}")
    assert watched.code == 0 and "app uses pthread" in watched.text, watched.text
