#!/usr/bin/env python3
"""Writes a data file as a C header that holds one string, named after the file. A folder becomes a JSON list."""

import json
import re
import sys
from pathlib import Path


def read(source: Path) -> bytes:
    if not source.is_dir():
        return source.read_bytes()
    entries = [{"id": path.stem} | json.loads(path.read_bytes()) for path in sorted(source.glob("*.json"))]
    return json.dumps(entries, separators=(",", ":")).encode()


def embed(source: Path, header: Path) -> None:
    name = re.sub(r"\W", "_", header.stem)
    data = read(source)
    lines = ("".join(f"\\{byte:03o}" for byte in data[start : start + 64]) for start in range(0, len(data), 64))
    body = "\n".join(f'"{line}"' for line in lines)
    text = f"static const char {name}[] =\n{body};\n"
    if not header.exists() or header.read_text(encoding="ascii") != text:
        header.write_text(text, encoding="ascii")


if __name__ == "__main__":
    embed(Path(sys.argv[1]), Path(sys.argv[2]))
