#!/usr/bin/env python3
"""layers.py BUILD_FOLDER: holds the includes to the order of src/layers.txt, and finds circles between files."""

import graphlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# What decides must not touch the machine, so that a report replays anywhere.
PURE = {"formats", "model", "report", "diagnose", "explain"}
MACHINE = re.compile(r"(os|packages|collect|programs|fetch)/|apply/(?!action\.h)")
FRONT_ENDS = {"helper", "cli", "wizard", "installer"}
# These share a process with drivers or shells, and nothing with the rest but a protocol.
APART = {
    "probe": "formats/probe-protocol.h",
    "witness": "formats/watch-protocol.h",
    "watcher": "formats/watcher-protocol.h",
    "login": "formats/login-protocol.h",
}


def may_include(layers: list[str], layer: str, header: str) -> bool:
    other = header.partition("/")[0]
    if other in (layer, "generated", ".."):
        return True
    if layer in APART:
        return header == APART[layer]
    if other not in layers or other in FRONT_ENDS or (layer in PURE and MACHINE.match(header)):
        return False
    return layers.index(other) < layers.index(layer)


def wrong_includes(source: Path) -> Iterator[str]:
    layers = (source / "layers.txt").read_text().split()
    for path in sorted(source.rglob("*.[ch]")):
        layer = path.relative_to(source).parts[0]
        for header in re.findall(r'^#include "(.*)"', path.read_text(), re.M):
            if not may_include(layers, layer, header):
                yield f"{path}: {layer} may not include {header}"


def circles(build: Path) -> Iterator[str]:
    """By the symbols of the compiled files, since a shared header hides who calls whom."""
    commands = json.loads((build / "compile_commands.json").read_text())
    sources = {each["output"]: each["file"] for each in commands if "../src/" in each["file"]}
    listing = subprocess.run(["nm", "-AgP", *sources], cwd=build, check=True, capture_output=True, text=True).stdout
    symbols = re.findall(r"^(.*): ((?:ocs|cli|wizard|probe)_\w+) (\w)", listing, re.M)
    homes = {name: sources[output] for output, name, kind in symbols if kind != "U"}
    uses: dict[str, set[str]] = {file: set() for file in sources.values()}
    for output, name, kind in symbols:
        if kind == "U" and name in homes:
            uses[sources[output]].add(homes[name])
    while True:
        try:
            graphlib.TopologicalSorter(uses).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1]
            yield "A circle: " + " is used by ".join(circle)
            uses[circle[1]].remove(circle[0])


def main(build: Path) -> int:
    faults = [*wrong_includes(Path("src")), *circles(build)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
