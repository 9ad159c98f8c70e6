#!/usr/bin/env python3
"""How many times faster than this Python puffadder runs the sample analyses, with budgets and citations on.

Run it with an optimised CPython 3.13, after `cargo build --release`. Each figure is the best of five.
`evaluate` is compiling and running on loaded data. `total` adds parsing the JSON and building the report.
puffadder runs as a new process each time, and CPython stays warm.
With `--monty`, the total is also set against a warm worker of pydantic-monty, which must be installed beside this Python.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib
import io
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 5
# The records that are repeated to make each response larger.
RECORD_LISTS = ("records", "result", "issues", "invoices", "Report_Entry", "history", "articles")


def enlarge(folder: Path, scale: int) -> None:
    for path in (ROOT / "examples" / "responses").glob("*.json"):
        response = json.loads(path.read_bytes())
        if isinstance(response, dict):
            response |= {key: response[key] * scale for key in RECORD_LISTS if key in response}
        (folder / path.name).write_text(json.dumps(response, ensure_ascii=False, separators=(",", ":")), "utf-8")


def time_cpython(script: str, inputs: dict[str, Path]) -> tuple[float, float]:
    contents = {name: path.read_bytes() for name, path in inputs.items()}
    started = time.perf_counter()
    names = {name: json.loads(content) for name, content in contents.items()}
    loaded = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        code = compile(script, "script.py", "exec", dont_inherit=True)
        exec(code, names | {"__name__": "__main__"})  # noqa: S102 - running our own sample is the measurement
    ended = time.perf_counter()
    return ended - loaded, ended - started


def time_puffadder(path: Path, inputs: dict[str, Path]) -> tuple[float, float]:
    flags = [f"--input={name}={file}" for name, file in inputs.items()]
    command = [str(ROOT / "target" / "release" / "puffadder"), "run", str(path), "--json", *flags]
    usage = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["usage"]
    evaluate = (usage["compile_us"] + usage["run_us"]) / 1e6
    return evaluate, evaluate + (usage["load_us"] + usage["report_us"]) / 1e6


def time_monty(script: str, inputs: dict[str, Path]) -> float | None:
    """The best total, or None if Monty cannot run the script."""
    monty = importlib.import_module("pydantic_monty")
    texts = {f"{name}_text": path.read_text("utf-8") for name, path in inputs.items()}
    loading = "import json\n" + "".join(f"{name} = json.loads({name}_text)\n" for name in inputs)
    totals = []
    with monty.Monty(binary_path=str(Path(sys.executable).with_name("monty"))) as pool:
        for _ in range(ROUNDS):
            with pool.checkout() as worker:
                started = time.perf_counter()
                try:
                    worker.feed_run(loading + script, inputs=texts, print_callback=monty.CollectString())
                except monty.MontyError:
                    return None
                totals.append(time.perf_counter() - started)
    return min(totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=25, help="25 gives responses of about 3 MB")
    parser.add_argument("--monty", action="store_true", help="also time pydantic-monty")
    arguments = parser.parse_args()
    rows: dict[str, list[float]] = {}
    against_monty = []
    with tempfile.TemporaryDirectory() as folder:
        enlarge(Path(folder), arguments.scale)
        for path in sorted((ROOT / "grammar_tests" / "cases" / "analyses").glob("*.py")):
            script = path.read_text("utf-8")
            inputs = {
                name: Path(folder, file) for name, file in re.findall(r"^# input: (\w+)=(\S+)", script, re.MULTILINE)
            }
            if not inputs:
                continue
            # In turn, so that a busy spell of the machine falls on both.
            rounds = [(*time_cpython(script, inputs), *time_puffadder(path, inputs)) for _ in range(ROUNDS)]
            their_evaluate, their_total, evaluate, total = map(min, zip(*rounds))
            rows[path.stem] = [their_evaluate / evaluate, their_total / total]
            print("{:36} evaluate {:5.2f}x  total {:5.2f}x".format(path.stem, *rows[path.stem]))
            if arguments.monty and (monty_total := time_monty(script, inputs)):
                against_monty.append(monty_total / total)
    means = map(geometric_mean, zip(*rows.values()))
    print("geometric mean of {}: evaluate {:.2f}x, total {:.2f}x".format(len(rows), *means))
    losses = [f"{name} {evaluate:.2f}x" for name, (evaluate, _) in rows.items() if evaluate < 1]
    print("evaluated more slowly than by CPython:", ", ".join(losses) or "none")
    if against_monty:
        print(f"against Monty, on the {len(against_monty)} that it runs: total {geometric_mean(against_monty):.2f}x")


if __name__ == "__main__":
    main()
