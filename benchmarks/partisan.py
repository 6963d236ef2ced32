"""Times the canonical forms of empty Domineering boards against cgt, and checks that the two agree.

    python3 -m venv peer && peer/bin/pip install cgt-py==0.11.0 anywidget
    python3 benchmarks/partisan.py target/release/grundy peer/bin/python

It prints a Markdown table of median processor times; both programs use one thread. grundy's is for the whole
process, with the winning moves; cgt's leaves out its start-up. It runs on Unix.
"""

from __future__ import annotations

import argparse
import json
import resource
import subprocess
from statistics import median

PEER = """
import cgt_py, sys, time
board = cgt_py.Domineering(sys.argv[1])
began = time.process_time()
form = board.canonical_form
form = form() if callable(form) else form
print(time.process_time() - began, str(form).removeprefix("CanonicalForm('").removesuffix("')"))
"""


def output(command: list[str], stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, check=True, capture_output=True, text=True).stdout


def spent() -> float:
    """The processor time of all finished child processes."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def race(grundy: str, python: str, size: str) -> tuple[float, float]:
    """The seconds that grundy and cgt take on one board."""
    rows, columns = map(int, size.split("x"))
    began = spent()
    ours = output([grundy, "solve", "domineering", size, "--json"])
    seconds = spent() - began
    their_seconds, theirs = output([python, "-c", PEER, "|".join(["." * columns] * rows)]).split(maxsplit=1)
    if json.loads(ours)["value"] != json.loads(output([grundy, "calc", "--json"], theirs))["value"]:
        raise SystemExit(f"the values of {size} differ")
    return seconds, float(their_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grundy", help="the program")
    parser.add_argument("python", help="a Python that has cgt-py")
    parser.add_argument("--boards", nargs="+", default=["4x4", "4x5", "3x8", "2x15", "4x6", "5x5", "3x9"])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print("| Board | grundy | cgt | Ratio |\n|---|--:|--:|--:|")
    for size in arguments.boards:
        times = [race(arguments.grundy, arguments.python, size) for _ in range(arguments.rounds)]
        ours, theirs = (median(column) for column in zip(*times, strict=True))
        print(f"| {size} | {ours * 1000:,.1f} ms | {theirs * 1000:,.0f} ms | {theirs / ours:.0f} |", flush=True)


if __name__ == "__main__":
    main()
