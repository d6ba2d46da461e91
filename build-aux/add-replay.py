#!/usr/bin/env python3
"""add-replay.py NAME REPORT: makes a test of a report, as a user pasted it. It needs build-aux/test --quick to have run.

The test expects what is found today. Correct "expected" in the new file, and then make it pass.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


def prune(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: kept for name, each in value.items() if (kept := prune(each))}
    return [prune(each) for each in value] if isinstance(value, list) else value


def main(name: str, report: str) -> str | None:
    program = Path(os.environ.get("OPENCL_SETUP_BUILD", ROOT / "build-test")) / "opencl-setup"
    judged = subprocess.run([program, "check", "--json", "--from", report], stdout=subprocess.PIPE, text=True)
    found = json.loads(judged.stdout)
    target = ROOT / "tests/replay/machines" / f"{name}.json"
    if "error" in found or target.exists():
        return f"{target} was not written."
    steps = {each["id"]: [step["kind"] for step in each["steps"]] for each in found["findings"]}
    expected = {"verdict": found["verdict"], "steps": steps}
    target.write_text(json.dumps({"schema": 1, "expected": expected, "facts": prune(found["facts"])}, indent=1) + "\n")
    print(target)
    return None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
