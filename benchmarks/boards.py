"""Times Cram and Chomp against igsolve, and checks that the two agree.

    RUSTFLAGS="-C target-cpu=native" cargo install igsolve@0.1.2 --root peer
    python3 benchmarks/boards.py target/release/grundy peer/bin/igsolve

It prints a Markdown table of the median wall and processor times of whole processes. It runs on Unix.
"""

from __future__ import annotations

import argparse
import json
import re
import resource
import subprocess
import time
from statistics import median
from typing import NamedTuple

BOARDS = [f"cram:{size}" for size in ("5x6", "3x14", "3x15", "4x9", "5x7", "5x8")]
BOARDS += [f"chomp:{size}" for size in ("3x100", "6x20", "10x12")]


class Run(NamedTuple):
    output: str
    wall: float
    processor: float


def processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command: list[str]) -> Run:
    began, used = time.perf_counter(), processor_time()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return Run(output, time.perf_counter() - began, processor_time() - used)


def race(grundy: str, igsolve: str, board: str, rounds: int) -> str:
    """The table's row for a board such as `cram:5x7`."""
    game, rows, columns = re.split("[:x]", board)
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(run([grundy, "solve", game, f"{rows}x{columns}", "--method", "search", "--json"]))
        theirs.append(run([igsolve, "--tt", "hash-map", game, "-r", rows, "-c", columns]))
    value = json.loads(ours[0].output)["grundy"]
    if f"initial position: {value}\n" not in theirs[0].output:
        raise SystemExit(f"the values of {board} differ")
    wall, their_wall = (median(one.wall for one in runs) for runs in (ours, theirs))
    used, their_used = (median(one.processor for one in runs) for runs in (ours, theirs))
    times = " | ".join(f"{seconds:.3f} s" for seconds in (wall, used, their_wall, their_used))
    return f"| {game} {rows}x{columns} | {value} | {times} | {their_wall / wall:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grundy", help="the program")
    parser.add_argument("igsolve", help="the peer")
    parser.add_argument("--boards", nargs="+", default=BOARDS)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print("| Board | Value | grundy | Its CPU | igsolve | Its CPU | Times faster |\n|---|--:|--:|--:|--:|--:|--:|")
    for board in arguments.boards:
        print(race(arguments.grundy, arguments.igsolve, board, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
