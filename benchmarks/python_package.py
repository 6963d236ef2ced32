"""Times compiled functions against the command line.

    pip install . && python3 benchmarks/python_package.py target/release/grundy

The functions are timed from `Game(moves)` to the answer, and the command line as a whole process.
"""

import argparse
import runpy
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import grundy

RULES = Path(__file__).parent / "rules"
GAMES = {"take_square": 1_000_000, "unequal_split": 100_000, "dominoes": 2**25 - 1}


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def solve(names: dict[str, Any], position: object) -> None:
    others = {role: names[role] for role in ("start", "canonical") if role in names}
    grundy.Game(names["moves"], **others).solve(position, method="search")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grundy")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    print("| Game | Input | Function | Command line | Ratio |\n|---|--:|--:|--:|--:|")
    for name, position in GAMES.items():
        file = RULES / f"{name}.py"
        command = [given.grundy, "solve", file, str(position), "--method", "search"]
        function = partial(solve, runpy.run_path(str(file)), position)
        rounds = [(seconds(function), seconds(partial(run, command))) for _ in range(given.rounds)]
        ours, theirs = map(median, zip(*rounds))
        print(f"| `{name}` | {position} | {ours:.3f} s | {theirs:.3f} s | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
