"""Broken Wine prefixes, for support.interruption."""

import io
import json
import shutil
import subprocess
import tempfile
import zipfile

from support import SOURCE, Result
from support.interruption import build_tracer, read_trace, snapshot
from support.scenes import catalog
from support.wine import COMPILERS, INSTALLED, INTEL, MACHINE_ENVIRONMENT, VENDORS, WINE, Expanding

STATE = r"C:\ProgramData\OpenCL Setup"
RUNTIMES = r"C:\Program Files\OpenCL Runtimes"
ACME = r"C:\Program Files\Acme\acme.dll"
HELPER = rf"{INSTALLED}\bin\opencl-setup-helper.exe"
SHARED_DLLS = r"HKEY_LOCAL_MACHINE\Software\Microsoft\Windows\CurrentVersion\SharedDLLs"
# Wine's server makes these changes, so no system call of the program shows them.
ANNOUNCED = "CreateDirectoryW RemoveDirectoryW MoveFileExW DeleteFileW RegCreateKeyExW RegDeleteKeyExW RegSetValueExW"
ANNOUNCED += " RegDeleteValueW"


class Scene:
    def __init__(self, wine):
        self.wine = wine
        self.fix_options = []
        self.user_state = rf"{wine.profile}\AppData\Local\OpenCL Setup"
        if not wine.path(r"C:\ask-helper.exe").exists():
            build_tracer(wine.folder)
            source = SOURCE / "tests/support/ask-helper.c"
            subprocess.run([COMPILERS[64], source, "-o", wine.path(r"C:\ask-helper.exe")], check=True)
            calls = ";".join(f"{'advapi32' if 'Reg' in name else 'kernel32'}.{name}" for name in ANNOUNCED.split())
            wine.set(r"HKEY_CURRENT_USER\Software\Wine\Debug", {"RelayInclude": calls})
        wine.import_keys([f"[-{SHARED_DLLS}]"])

    def arguments(self, arguments):
        return [*arguments, *(self.fix_options if arguments[0] == "fix" else [])]

    def setup(self, *arguments):
        return self.wine.setup(*self.arguments(arguments))

    def trace(self, stop, *arguments):
        wine, log = self.wine, self.wine.folder / "trace"
        words = [wine.folder / "interrupt", log, *map(str, stop), WINE, rf"{INSTALLED}\bin\opencl-setup.exe"]
        variables = {"WINEDEBUG": "-all,+relay", "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;opencl=n"}
        # Wine announces nothing to /dev/null.
        with tempfile.TemporaryFile("w+", errors="replace") as output, tempfile.TemporaryFile() as errors:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
            code = subprocess.call(words + self.arguments(arguments), env=wine.environment | variables, **streams)
            output.seek(0)
            return read_trace(Result(subprocess.CompletedProcess(words, code, output.read(), "")), log)

    def state(self):
        loaders = self.wine.path(r"C:\windows\system32").glob("[Oo]pen[Cc][Ll].dll*")
        files = snapshot(*loaders, self.wine.path(RUNTIMES), self.wine.path(ACME).parent)
        return files | {"registry": self.wine.registry(SHARED_DLLS)}

    def leftovers(self):
        files = snapshot(self.wine.path(STATE), self.wine.path(self.user_state))
        return [name for name in files if not name.endswith(("/OpenCL Setup", "/journal", ".json"))]

    def forget(self):
        for folder in (STATE, self.user_state):
            shutil.rmtree(self.wine.path(rf"{folder}\journal"), ignore_errors=True)

    def offer(self, **purposes):
        for folder in (STATE, r"C:\stick"):
            self.wine.path(folder).mkdir(exist_ok=True)
        self.wine.path(rf"{STATE}\catalog.json").write_text(catalog("windows", **purposes))
        for name, contents, _ in purposes.values():
            self.wine.path(rf"C:\stick\{name}").write_bytes(contents)
        self.fix_options = ["--from-dir", r"C:\stick"]

    def ask_helper(self, *requests, **options):
        """Its answers. A request is a line, or what becomes one as JSON."""
        lines = [request if isinstance(request, str) else json.dumps(request) for request in requests]
        self.wine.path(r"C:\requests").write_text("\n".join([*lines, ""]))
        answers = self.wine.run(r"C:\ask-helper.exe", HELPER, r"C:\requests", **options).stdout
        return [json.loads(line) for line in answers.splitlines()]


def zipped(files):
    """Each name's contents are bytes, or a file's path."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents if isinstance(contents, bytes) else contents.read_bytes())
    return buffer.getvalue()


def loader_download():
    archive = zipped({"OpenCL.dll": (INTEL / "bin/OpenCL.dll").read_bytes()})
    return "loader.zip", archive, {"format": "loader", "library": "OpenCL.dll"}


def both_scopes(wine):
    """A value to replace, the machine's PATH to mend, and a folder for the user's PATH."""
    scene = Scene(wine)
    source = "__declspec(dllexport) int dependency(void) { return 0; }"
    needed = wine.path(wine.library(rf"{wine.profile}\Acme\redist\threads.dll", source))
    own = wine.library(
        rf"{wine.profile}\Acme\bin\own.dll", None, [needed], ON_PLATFORMS="dependency()", PLATFORM='"Own"'
    )
    wine.set(VENDORS, {own: 0, f'"{wine.library(ACME)}"': 0})
    wine.set(MACHINE_ENVIRONMENT, {"Path": Expanding(r"C:\tools")})
    return scene


def archive(wine):
    """No Khronos key, and a runtime to unpack."""
    scene = Scene(wine)
    library = wine.path(wine.library(r"C:\built\acme.dll")).read_bytes().ljust(1 << 19, b"\0")
    runtime = "acme.zip", zipped({"bin/acme.dll": library}), {"format": "archive", "library": "acme.dll"}
    scene.offer(cpu=runtime, loader=loader_download())
    return scene


def downloads(wine):
    """The same, and no loader."""
    scene = archive(wine)
    wine.path(r"C:\windows\system32\opencl.dll").unlink()
    return scene
