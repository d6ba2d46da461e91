"""Another distribution's name, and a local apt repository."""

from support.machine import VENDORS


def publish(machine, **packages):
    """A local apt repository, as the only one. Each package has its control lines, and the files in /tmp/NAME."""
    for name, control in packages.items():
        machine.write(f"/tmp/{name}/DEBIAN/control", f"Package: {name}\nArchitecture: all\n{control}\n")
        machine.sh(f"mkdir -p /srv/apt; dpkg-deb -b /tmp/{name} /srv/apt")
    machine.sh("rm -rf /etc/apt/sources.list*; cd /srv/apt; dpkg-scanpackages . >Packages")
    machine.sh("echo 'deb [trusted=yes] file:/srv/apt ./' >/etc/apt/sources.list; apt-get -qq update")


def install_twin(machine, name):
    """An empty i386 build of an installed package, as Wine and Steam bring them."""
    version = machine.sh(f"dpkg-query --show --showformat '${{Version}}' {name}")
    machine.write("/tmp/twin/DEBIAN/control", f"Package: {name}\nArchitecture: i386\nMulti-Arch: same\nVersion: {version}\n")
    machine.sh("dpkg --add-architecture i386; dpkg-deb -b /tmp/twin /tmp/twin.deb; dpkg -i /tmp/twin.deb")


def pack_runtime(machine, package, name, **macros):
    machine.library(f"/tmp/{package}/usr/lib/x86_64-linux-gnu/{name}", **macros)
    machine.write(f"/tmp/{package}{VENDORS}/{package}.icd", f"/usr/lib/x86_64-linux-gnu/{name}\n")


def become(machine, identity, like, release):
    machine.sh("rm /etc/os-release")
    machine.write("/etc/os-release", f'ID={identity}\nID_LIKE="{like}"\nVERSION_ID="{release}"\n')
