#!/usr/bin/env python3
"""Records what CPython 3.13 prints for the conformance cases. Run it with that Python.

    record.py [CASE ...]         write NAME.out beside each case (default: all of cases/)
    record.py --compare FILE ... show where puffadder's output differs, and write nothing
    record.py --reference        check the examples and member lists in docs/reference/

In a case, each line after `# Each line is an expression.` is printed with its value or its exception.
`# input: NAME=FILE` binds a response from examples/responses/.
"""

from __future__ import annotations

import argparse
import contextlib
import doctest
import importlib
import inspect
import os
import re
import subprocess
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RESPONSES = ROOT / "examples" / "responses"
MARKER = "# Each line is an expression.\n"
# conformance.rs has the same template.
ATTEMPT = """\
try:
    print({number}, repr(({expression})))
except Exception as error:
    print({number}, type(error).__name__, error)
"""


def expand(case: str) -> str:
    """The script that a case stands for."""
    script, _, expressions = case.partition(MARKER)
    numbered = enumerate(expressions.split("\n"), script.count("\n") + 2)
    return script + "".join(
        ATTEMPT.format(number=number, expression=line) for number, line in numbered if line and not line.startswith("#")
    )


def inputs_of(case: str) -> list[tuple[str, Path]]:
    return [(name, RESPONSES / file) for name, file in re.findall(r"^# input: (\w+)=(\S+)", case, re.MULTILINE)]


def run(command: list[str], script: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PYTHONUTF8": "1", "TZ": "UTC"}
    done = subprocess.run(command, input=script.encode(), capture_output=True, env=environment, check=False)
    return subprocess.CompletedProcess(command, done.returncode, done.stdout.decode(), done.stderr.decode())


def cpython_output(path: Path) -> str:
    case = path.read_text(encoding="utf-8")
    loads = "".join(f"{name} = __import__('json').load(open({str(file)!r}))\n" for name, file in inputs_of(case))
    # Nothing may come before these.
    futures = "".join(re.findall(r"^from __future__ .*\n", case, re.MULTILINE))
    # A case may write files.
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        done = run([sys.executable, "-W", "ignore", "-"], futures + loads + expand(case).replace(futures, ""))
    if done.returncode:
        sys.exit(f"{path} fails under CPython:\n{done.stderr}")
    return done.stdout


def compare(path: Path, binary: str) -> bool:
    case = path.read_text(encoding="utf-8")
    flags = [flag for name, file in inputs_of(case) for flag in ("-i", f"{name}={file}")]
    ours = run([binary, "run", "-", "--max-output", "1GiB", *flags], expand(case))
    got = ours.stdout.split("\n")
    pairs = zip_longest(got, cpython_output(path).split("\n")[: len(got) - 1 if ours.returncode else None])
    different = [(ours_line, theirs) for ours_line, theirs in pairs if ours_line != theirs]
    for ours_line, theirs in different[:25]:
        print(f"  puffadder: {ours_line!s:.300}\n  CPython:   {theirs!s:.300}")
    print(f"{path}: {len(different)} of {len(got)} lines differ", ours.stderr if ours.returncode else "")
    return not different and not ours.returncode


def check_reference(page: Path) -> bool:
    """Whether CPython agrees with a page's examples, and the page has or refuses every public name."""
    text = page.read_text(encoding="utf-8")
    module = importlib.import_module(page.stem)
    package = page.stem.partition(".")[0]
    examples = doctest.DocTestParser().get_doctest(
        text.replace("  ```\n", "\n"), {package: sys.modules[package]}, page.name, None, 0
    )
    is_sound = not doctest.DocTestRunner().run(examples).failed
    owners: list[tuple[object, str]] = [(module, text)]
    owners += [
        (getattr(module, name, None), rows) for name, rows in re.findall(r"^## `(\w+)`\n([^#]*)", text, re.MULTILINE)
    ]
    for owner, rows in owners:
        public = getattr(owner, "__all__", None) or [name for name in vars(owner or int) if not name.startswith("_")]
        named = {"True", "False", *re.findall(r"`(\w+)", rows)}
        missing = [name for name in public if name not in named and not inspect.ismodule(getattr(owner, name, None))]
        if owner and missing:
            print(f"{page.name}: {getattr(owner, '__name__', owner)} neither has nor refuses: {' '.join(missing)}")
            is_sound = False
    return is_sound


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", type=Path)
    parser.add_argument("--compare", action="store_true")
    parser.add_argument("--reference", action="store_true")
    parser.add_argument("--binary", default=str(ROOT / "target" / "debug" / "puffadder"))
    args = parser.parse_args()
    if sys.version_info[:2] != (3, 13):
        sys.exit("the reference is CPython 3.13")
    cases = args.cases or sorted((ROOT / "grammar_tests" / "cases").rglob("*.py"))
    if args.reference:
        pages = args.cases or sorted((ROOT / "docs" / "reference").glob("*.md"))
        return [check_reference(page) for page in pages if page.stem != "README"].count(False) > 0
    if args.compare:
        return [compare(path, args.binary) for path in cases].count(False) > 0
    for path in cases:
        path.with_suffix(".out").write_bytes(cpython_output(path).encode())
    return 0


if __name__ == "__main__":
    sys.exit(main())
