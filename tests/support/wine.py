"""A private Wine prefix with the product installed, its real registry, and Khronos's real OpenCL.dll."""

import ctypes
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import BUILD, CACHE, SOURCE, Result, compile_library

VENDORS = r"HKEY_LOCAL_MACHINE\SOFTWARE\Khronos\OpenCL\Vendors"
VENDORS_32 = r"HKEY_LOCAL_MACHINE\SOFTWARE\Wow6432Node\Khronos\OpenCL\Vendors"
USER_VENDORS = r"HKEY_CURRENT_USER\SOFTWARE\Khronos\OpenCL\Vendors"
MACHINE_ENVIRONMENT = r"HKEY_LOCAL_MACHINE\System\CurrentControlSet\Control\Session Manager\Environment"
USER_ENVIRONMENT = r"HKEY_CURRENT_USER\Environment"
KHRONOS_KEYS = [key.removesuffix(r"\OpenCL\Vendors") for key in (VENDORS, VENDORS_32, USER_VENDORS)]
DEFAULT_PATH = r"%SystemRoot%\system32;%SystemRoot%"
INSTALLED = r"C:\Program Files\OpenCL Setup"
INTEL = CACHE / "intel-windows/root/Library"
# Debian's "wine" starts 32-bit tools where it can, and those see the other view of the registry.
WINE = "/usr/lib/wine/wine64"
ADDR_NO_RANDOMIZE = 0x40000
COMPILERS = {64: "x86_64-w64-mingw32-gcc-posix", 32: "i686-w64-mingw32-gcc-posix"}


class Expanding(str):
    """A REG_EXPAND_SZ."""


def encode(value):
    if value is None:
        return "-"
    if isinstance(value, int):
        return f"dword:{value:08x}"
    return f"hex({2 if isinstance(value, Expanding) else 1}):" + (value + "\0").encode("utf-16-le").hex(",")


def setting(key, values):
    quoted = {name: '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"' if name else "@" for name in values}
    return [f"[{key}]", *(f"{quoted[name]}={encode(value)}" for name, value in values.items())]


def installer():
    return max((SOURCE / "dist").glob("opencl-setup-*-x64.exe"), key=os.path.getmtime)


class Wine:
    def __init__(self, folder, display, root=None):
        """`root` may be another distribution's, whose Wine is then used."""
        # Debian's Wine cannot start a program whose heap chance has put where Windows keeps its shared data.
        ctypes.CDLL(None).personality(ADDR_NO_RANDOMIZE)
        self.folder = folder
        self.enter = [SOURCE / "tests/support/enter-wine-root", root, SOURCE, folder] if root else []
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "DISPLAY": display,
            # Khronos's loader asks DXGI for adapters, for which Wine would start a software renderer every time.
            "WINE_D3D_CONFIG": "renderer=no3d",
        }
        self.overrides = "opencl=n"
        (folder / "prefix").mkdir()
        self.run("wineboot", "-i")
        self.run("winecfg", "-v", "win10")
        self.restart()
        self.install_fonts()
        self.builtin_loader = self.path(r"C:\windows\system32\opencl.dll").read_bytes()
        client = [SOURCE / "tests/support/list-platforms.c", "-I", BUILD / "headers"]
        subprocess.run([COMPILERS[64], *client, "-o", self.path(r"C:\client.exe")], check=True)
        dumper = [SOURCE / "tests/support/dump-registry.c", "-municode"]
        subprocess.run([COMPILERS[64], *dumper, "-o", self.path(r"C:\dump-registry.exe")], check=True)

    def stop(self):
        subprocess.run([*self.enter, "wineserver", "-k"], env=self.environment)
        subprocess.run([*self.enter, "wineserver", "-w"], env=self.environment)

    def restart(self):
        self.stop()
        subprocess.run([*self.enter, "wineserver", "-p"], env=self.environment, check=True)

    def install_fonts(self):
        fonts = {}
        for font in Path("/usr/share/wine/fonts").glob("tahoma*.ttf"):
            shutil.copy(font, self.path(r"C:\windows\Fonts"))
            fonts["Tahoma Bold (TrueType)" if "bd" in font.name else "Tahoma (TrueType)"] = font.name
        self.set(r"HKEY_LOCAL_MACHINE\Software\Microsoft\Windows NT\CurrentVersion\Fonts", fonts)

    def reset(self):
        """Khronos's loader in System32, and no runtime, journal or change of PATH."""
        self.overrides = "opencl=n"
        self.import_keys(
            [f"[-{key}]" for key in KHRONOS_KEYS]
            + setting(MACHINE_ENVIRONMENT, {"Path": Expanding(DEFAULT_PATH)})
            + setting(USER_ENVIRONMENT, {"Path": None, "OCL_ICD_FILENAMES": None})
        )
        folders = [r"C:\Program Files\Acme", r"C:\Program Files\OpenCL Runtimes"]
        folders += [r"C:\Program Files (x86)\Common Files\Intel", rf"{self.profile}\AppData\Local\OpenCL Setup"]
        folders += [r"C:\Program Files\darktable", rf"{self.profile}\AppData\Local\darktable"]
        for folder in [*folders, rf"{self.profile}\Acme"]:
            shutil.rmtree(self.path(folder), ignore_errors=True)
        for aside in self.path(r"C:\ProgramData").glob("OpenCL Setup*"):
            subprocess.run(["rm", "-r", aside], check=True)
        self.path(r"C:\windows\syswow64\opencl.dll").unlink(missing_ok=True)
        self.path(r"C:\windows\system32\OpenCL.dll").unlink(missing_ok=True)
        shutil.copy(INTEL / "bin/OpenCL.dll", self.path(r"C:\windows\system32\opencl.dll"))
        if not self.path(rf"{INSTALLED}\bin\opencl-setup.exe").exists():
            assert self.run(installer(), "/S").returncode == 0

    def use_wines_own_loader(self):
        """It hands OpenCL on to the real PoCL of this machine."""
        self.overrides = ""
        self.path(r"C:\windows\system32\opencl.dll").write_bytes(self.builtin_loader)

    @property
    def profile(self):
        return "C:\\users\\" + next(user.name for user in self.path(r"C:\users").iterdir() if user.name != "Public")

    def path(self, windows_path):
        return self.folder / "prefix/drive_c" / windows_path[3:].replace("\\", "/")

    def start(self, *words, output=subprocess.DEVNULL, errors=subprocess.DEVNULL, cwd=None, **variables):
        overrides = {"WINEDLLOVERRIDES": f"mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;{self.overrides}"}
        environment = self.environment | overrides | variables
        cwd = cwd or self.folder
        return subprocess.Popen(
            [*self.enter, WINE, *words], env=environment, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )

    def run(self, *words, **options):
        # Files and not pipes, which Wine's background programs would hold open.
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            code = self.start(*words, output=output, errors=errors, **options).wait(600)
            texts = [os.pread(file.fileno(), 1 << 26, 0).decode(errors="replace") for file in (output, errors)]
        return subprocess.CompletedProcess(words, code, *texts)

    def type(self, line, **options):
        """As into a new Command Prompt."""
        self.path(r"C:\typed.bat").write_text(f"@chcp 65001 >nul\r\n@{line}\r\n")
        return self.run("cmd", "/c", r"C:\typed.bat", **options)

    def setup(self, *arguments, **options):
        return Result(self.run(rf"{INSTALLED}\bin\opencl-setup.exe", *arguments, **options))

    def check(self, **options):
        """Also holds `check` to what the real loader gives a real client."""
        found = self.setup("check", "--json", **options)
        assert [platform["name"] for platform in found.json["facts"]["probe"]["platforms"]] == self.platforms(**options)
        return found

    def platforms(self, **options):
        return self.run(r"C:\client.exe", **options).stdout.splitlines()

    def import_keys(self, lines):
        script = self.folder / "import.reg"
        script.write_text("\r\n".join(["Windows Registry Editor Version 5.00", "", *lines, ""]), encoding="utf-16")
        assert self.run("reg", "import", script).returncode == 0

    def set(self, key, values):
        self.import_keys(setting(key, values))

    def export(self, key):
        script = self.folder / "export.reg"
        script.unlink(missing_ok=True)
        self.run("reg", "export", key, script, "/y")
        return script.read_text(encoding="utf-16").replace("\\\n  ", "") if script.exists() else ""

    def registry(self, *further_keys):
        """Every value that a fix may touch, with its type and bytes."""
        dumped = self.run(r"C:\dump-registry.exe", *KHRONOS_KEYS, MACHINE_ENVIRONMENT, USER_ENVIRONMENT, *further_keys)
        assert dumped.returncode == 0 and "Environment:" in dumped.stdout, dumped
        return dumped.stdout

    def library(self, windows_path, source=None, flags=(), bits=64, **macros):
        flags = [*flags, "-static-libgcc", "-Wl,--kill-at"]
        compile_library(COMPILERS[bits], self.path(windows_path), source, flags, **macros)
        return windows_path

    def assert_repairs(self, finding, severity, before_fix, after_fix, watched=(), **options):
        """`check` names the fault, `fix --all` mends it for the real loader, and `undo` restores every byte.
        Leaves in `exported` what the keys in `watched` held in between."""
        before = self.registry()
        found = self.check(**options)
        assert finding in found.ids(severity) and found.code == bool(found.ids()), found
        assert self.platforms(**options) == before_fix and self.registry() == before

        fixed = self.setup("fix", "--all", "--yes", "--json", **options)
        assert (fixed.code, fixed.ids(), fixed.ids("warning")) == (0, [], []), fixed
        assert self.check(**options).ids("warning") == []
        assert sorted(self.platforms(**options)) == after_fix
        self.exported = [self.export(key) for key in watched]

        undone = self.setup("undo", "--yes", "--json")
        assert (undone.code, undone.json["run"]["kept"]) == (0, []), undone
        assert self.registry() == before
        return found.says(finding)
