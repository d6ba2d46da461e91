"""The portable tarball, on a machine without the libraries that the command is built on."""

import re
import tarfile

import pytest
from support import SOURCE
from support.machine import VENDORS
from support.packages import PORTABLE, assert_lists_and_watches, unpack_portable

GLIBC = re.compile(r"(libc|libm|libresolv|ld-linux[-\w]*|linux-vdso)\.so")
HELPER = f"{PORTABLE}/libexec/opencl-setup/opencl-setup-helper"
PROBE = f"{PORTABLE}/libexec/opencl-setup/opencl-setup-probe"


@pytest.fixture
def server(machine):
    unpack_portable(machine)
    machine.sh("rm /usr/lib/*/lib{glib-2.0.,curl,archive.}*; ldconfig")
    return machine


def foreign_libraries(machine, program, **variables):
    """Where the dynamic linker finds all that is not glibc's."""
    listing = machine.sh(f"ldd {program}", **variables)
    assert "libc.so" in listing
    return [line.split()[2] for line in listing.splitlines() if not GLIBC.search(line)]


def test_repairs_with_the_package_manager(server):
    server.purge("pocl-opencl-icd", "libpocl*")
    server.assert_repairs("no-runtime")


def test_lists_and_watches_programs(server):
    assert_lists_and_watches(server)


@pytest.mark.parametrize("bundle", ["/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt"])
def test_downloads_with_the_distributions_own_authorities(server, site, tmp_path, bundle):
    with tarfile.open(tmp_path / "acme.tar.xz", "w:xz") as archive:
        archive.add(server.library("/tmp/libacme.so"), "libacme.so")
    file = site.publish("acme.tar.xz", (tmp_path / "acme.tar.xz").read_bytes())
    download = {"format": "archive", "files": [file], "library": "libacme.so"}
    server.write("/etc/opencl-setup/catalog.json", site.catalog("linux", "", download))
    server.remove_runtime()
    server.sh("rm -r /etc/ssl")
    assert server.setup("fix --yes --json").json["error"]["code"] == "download"
    server.write(bundle, site.authority.read_bytes())
    server.assert_repairs("no-runtime")


def test_command_takes_only_glibc_from_the_machine(server):
    server.write("/opt/module/lib/libssl.so.3", "not a library")
    libraries = foreign_libraries(server, f"{PORTABLE}/bin/opencl-setup", LD_LIBRARY_PATH="/opt/module/lib")
    assert libraries and all(path.startswith(PORTABLE) for path in libraries), libraries
    needs = re.findall(r"\(GLIBC_2\.(\d+)", server.sh(f"objdump -T {PORTABLE}/{{bin,lib,libexec/*}}/*"))
    assert f"glibc 2.{max(map(int, needs))} " in (SOURCE / "docs/packages.md").read_text()


def test_runtime_never_gets_a_bundled_library(server):
    source = '#include "mock-runtime.c"\nchar *curl_version(void);\nchar *use(void) { return curl_version(); }'
    server.runtime(source=source, flags=["-lcurl"])
    server.path(f"{VENDORS}/pocl.icd").unlink()
    assert server.path(f"{PORTABLE}/lib/libcurl.so.4").exists()
    found = server.check()
    assert (found.code, found.json["devices"]) == (1, []), found
    assert "libcurl.so.4" in found.says(found.ids()[0])


def test_helper_and_probe_load_nothing_from_the_folder(server):
    for program in HELPER, PROBE:
        assert foreign_libraries(server, program) == []
        flags = server.sh(f"readelf --dynamic {program}")
        assert "PATH" not in flags and "NOW PIE" in flags
    assert server.sh(f"find {PORTABLE} ! -user root -o -perm /6022") == ""


def test_every_library_has_its_licence(server):
    names = server.sh(f"ls {PORTABLE}/lib").split()
    names += [f"lib{name}.a" for name in ("glib-2.0", "archive", "elf", "jansson", "nettle", "pcre2-8")]
    licensed = " ".join(file.parent.name for file in server.path(f"{PORTABLE}/licenses").glob("*/copyright"))
    files = server.sh(f"for name in {licensed}; do dpkg -L $name:$(dpkg --print-architecture); done")
    covered = {path.rpartition("/")[2] for path in files.split()}
    assert set(names) <= covered
    assert server.path(f"{PORTABLE}/licenses/common-licenses/LGPL-2.1").exists()


def test_health_check_of_the_manual(server):
    [line] = re.findall(r"^HEALTHCHECK .*? CMD (.*)", (SOURCE / "docs/guide.md").read_text(), re.M)
    user = server.add_user()
    assert server.run("sh", "-c", line, user=user).returncode == 0
    server.runtime(TYPE="CL_DEVICE_TYPE_GPU", CONTEXT_ERROR="CL_DEVICE_NOT_AVAILABLE")
    codes = [server.run("sh", "-c", line + more, user=user).returncode for more in ("", " --ignore device-unchecked")]
    assert codes == [1, 0]
    server.path(f"{VENDORS}/acme.icd").unlink()
    server.remove_runtime()
    assert server.run("sh", "-c", line, user=user).returncode == 1
