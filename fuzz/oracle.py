"""CPython's side of examples/differential.rs: reads one script a line, as JSON, and writes what it printed."""

import contextlib
import io
import json
import re
import sys
import warnings


def output_of(source: str, rows: str, scope: dict[str, object]) -> str:
    printed = io.StringIO()
    scope.update(__name__="__main__", rows=json.loads(rows))
    with contextlib.redirect_stdout(printed):
        try:
            exec(source, scope)  # noqa: S102 (the programs are our own)
        except Exception as error:  # noqa: BLE001 (any exception is part of the answer)
            print("uncaught", repr(error))
    # puffadder leaves addresses out.
    return re.sub(r" at 0x[0-9a-f]+", "", printed.getvalue())


def main() -> None:
    if sys.version_info[:2] != (3, 13):
        sys.exit("the reference is CPython 3.13")
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda _: None
    answers = sys.stdout
    # A generator that is freed late may still print.
    sys.stdout = io.StringIO()
    for line in sys.stdin.buffer:
        scope: dict[str, object] = {}
        print(json.dumps(output_of(json.loads(line), sys.argv[1], scope)), file=answers, flush=True)
        scope.clear()


if __name__ == "__main__":
    main()
