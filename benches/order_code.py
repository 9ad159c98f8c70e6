#!/usr/bin/env python3
"""Rewrites src/bin/puffadder/layout/order.txt, the order in which the command's functions are laid out.

Run it after `cargo build --release`, with valgrind installed. It runs the conformance cases that need only the standard
library, and lists the functions that more than one of them calls. They come in tiers, each used half as much as the one
before. A tier is in the order of the names, which keeps the functions of one stage of a run together.
"""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMAND = os.environ.get("PUFFADDER", str(ROOT / "target" / "release" / "puffadder"))
# The analyses are what scripts are really like. The other cases go through every corner of one feature.
WEIGHTS = {"analyses": 10, "builtins": 1, "language": 1, "stdlib": 1}


def functions_called(script: Path) -> set[str]:
    """The symbols of the command's own Rust functions."""
    inputs = re.findall(r"^# input: (\w+)=(\S+)", script.read_text("utf-8"), re.MULTILINE)
    flags = [f"--input={name}={ROOT / 'examples' / 'responses' / file}" for name, file in inputs]
    with tempfile.NamedTemporaryFile("r") as profile:
        valgrind = ["valgrind", "--tool=callgrind", "--demangle=no", f"--callgrind-out-file={profile.name}"]
        subprocess.run([*valgrind, COMMAND, "run", str(script), "--json", *flags], capture_output=True, check=False)
        symbols = re.findall(r"^c?fn=\(\d+\) (_(?:ZN|R)[\w$.]+)", profile.read(), re.MULTILINE)
    return set(symbols)


def main() -> None:
    cases = ROOT / "grammar_tests" / "cases"
    scripts = {script: weight for folder, weight in WEIGHTS.items() for script in (cases / folder).rglob("*.py")}
    uses: Counter[str] = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for weight, functions in zip(scripts.values(), pool.map(functions_called, scripts)):
            uses.update(dict.fromkeys(functions, weight))
    shared = [symbol for symbol, count in uses.items() if count > 1]
    most = max(uses.values())
    ordered = sorted(shared, key=lambda symbol: ((most // uses[symbol]).bit_length(), symbol))
    (ROOT / "src" / "bin" / "puffadder" / "layout" / "order.txt").write_text("\n".join(ordered) + "\n", "utf-8")


if __name__ == "__main__":
    main()
