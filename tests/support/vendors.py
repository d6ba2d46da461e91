"""Stand-ins for the vendors' files, under the built-in catalog's own entries."""

import copy
import hashlib
import json
import re
import shutil
import subprocess
import zipfile

from support import CACHE, SOURCE
from support.wine import INTEL
from support.wine_scenes import STATE

CATALOG = json.loads((SOURCE / "data/catalog.json").read_text())
PRODUCTS = {product["id"]: product for product in CATALOG["products"]}
VISUAL_C = ["msvcp140.dll", "vcruntime140.dll", "vcruntime140_1.dll"]
CONDA = CACHE / "visual-c"


def make_installer(path, body):
    script = f'Target amd64-unicode\nSilentInstall silent\nOutFile "{path}"\nSection\n{body}\nSectionEnd\n'
    subprocess.run(["makensis", "-V1", "-"], input=script.encode(), check=True)
    return path.read_bytes()


def pack(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, source in files.items():
            archive.write(source, name)
    return path.read_bytes()


def mirror(wine, site, contents, choices=()):
    """`contents` has the bytes of each product's files. Only their hosts, sizes and hashes change."""
    products = [copy.deepcopy(PRODUCTS[id]) for id in contents]
    for product in products:
        for file, data in zip(product["download"]["files"], contents[product["id"]], strict=True):
            site.files[name := file["url"].rpartition("/")[2]] = data
            file.pop("sha512", None)
            file |= {"url": f"{site.url}/{name}", "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    wine.path(STATE).mkdir(exist_ok=True)
    wine.path(rf"{STATE}\ca.pem").write_bytes(site.authority.read_bytes())
    catalog = {"schema": 1, "ca_file": rf"{STATE}\ca.pem", "products": products, "choices": list(choices)}
    wine.path(rf"{STATE}\catalog.json").write_text(json.dumps(catalog))
    return catalog


def redistributable(folder):
    """Microsoft's real DLLs, in an installer of ours."""
    files = "\n".join(f'File "{CONDA / name}"' for name in VISUAL_C)
    return [make_installer(folder / "redist.exe", f"SetOutPath $SYSDIR\n{files}")]


def khronos_loader(wine, folder):
    """It imports VCRUNTIME140.dll, as Khronos's release should, and hands every call on to Intel's build."""
    shutil.copy(INTEL / "bin/OpenCL.dll", wine.path(r"C:\windows\khronos.dll"))
    headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", INTEL / "bin/OpenCL.dll"], text=True)
    exports = [f"{name} = khronos.{name}" for name in re.findall(r"\] (cl[A-Z]\w+)$", headers, re.M)]
    (folder / "loader.def").write_text("\n".join(["EXPORTS", *exports, ""]))
    source = "extern void *__current_exception(void); void *keep(void) { return __current_exception(); }"
    return wine.path(wine.library(r"C:\built\OpenCL.dll", source, [folder / "loader.def", CONDA / "vcruntime140.dll"]))


def khronos_sdk(wine, folder):
    return [pack(folder / "sdk.zip", {"OpenCL-SDK-v2026.05.29-Win-x64/bin/OpenCL.dll": khronos_loader(wine, folder)})]


def onetbb(folder):
    """Intel's real TBB, among builds that will not do."""
    tbb = {}
    for name in ("tbb12.dll", "tbbmalloc.dll"):
        tbb |= {f"oneapi-tbb-2022.3.0/redist/{kind}/{name}": SOURCE / "LICENSE" for kind in ("ia32/vc14", "intel64/vc14_uwp")}
        tbb[f"oneapi-tbb-2022.3.0/redist/intel64/vc14/{name}"] = INTEL / "bin" / name
    return pack(folder / "tbb.zip", tbb)


def intel_cpu(folder):
    """Intel's real runtime without TBB, and TBB."""
    others = ("tbb", "tcm", "ur_", "xpti", "OpenCL.dll")
    runtime = {file.name: file for file in (INTEL / "bin").iterdir() if not file.name.startswith(others)}
    return [pack(folder / "cpu.zip", runtime), onetbb(folder)]
