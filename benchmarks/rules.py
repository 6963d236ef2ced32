"""Times rule files against the same games written by hand in C++.

    python3 benchmarks/rules.py target/release/grundy

Both run as whole processes, in turn, and must give the same Grundy value. It prints a Markdown table of the best wall
times, then the time of a small question and the memory of a large table. It runs on Linux, and needs `g++`.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

RULES = Path(__file__).parent / "rules"
GAMES: dict[str, list[int]] = {
    "unequal_split": [60_000],
    "take_square": [1_000_000],
    "queen": [800, 799],
    "chomp": [11] * 10,
    "dominoes": [2**25 - 1],
    "take_prime": [120_000],
    "fixed_takes": [200_000_000],
    "knight": [5000, 5000],
}


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    peak_bytes: int
    output: str


def run(command: list[str]) -> Run:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"{' '.join(command)} ended with status {process.returncode}")
    return Run(time.perf_counter() - began, 1024 * usage.ru_maxrss, output)


def solve(grundy: str, name: str, numbers: list[int]) -> Run:
    return run([grundy, "solve", str(RULES / f"{name}.py"), ",".join(map(str, numbers)), "--method=search", "--json"])


def race(grundy: str, name: str, rounds: int, directory: Path) -> tuple[Run, Run]:
    """The best run of the rule file, and of its twin."""
    twin = str(directory / name)
    subprocess.run(["g++", "-O2", "-std=c++17", "-o", twin, RULES / f"{name}.cpp"], check=True)
    pairs = [(solve(grundy, name, GAMES[name]), run([twin, *map(str, GAMES[name])])) for _ in range(rounds)]
    if any(json.loads(ours.output)["grundy"] != int(theirs.output) for ours, theirs in pairs):
        raise SystemExit(f"the values of {name} differ")
    return min(ours for ours, _ in pairs), min(theirs for _, theirs in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grundy", help="the path of the program")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    print("| Game | Input | Rule file | C++ | Ratio |\n|---|---|--:|--:|--:|")
    ratios, peaks = [], {}
    with tempfile.TemporaryDirectory() as directory:
        for name in arguments.games:
            ours, theirs = race(arguments.grundy, name, arguments.rounds, Path(directory))
            ratios.append(theirs.seconds / ours.seconds)
            peaks[name] = ours.peak_bytes
            numbers = ",".join(map(str, GAMES[name]))
            print(f"| `{name}` | {numbers} | {ours.seconds:.2f} s | {theirs.seconds:.2f} s | {ratios[-1]:.1f} |")
    print(f"\nGeometric mean of the ratios: {geometric_mean(ratios):.1f}")
    small = min(solve(arguments.grundy, "unequal_split", [1000]) for _ in range(10 * arguments.rounds))
    print(f"unequal_split at 1000: {1000 * small.seconds:.1f} ms")
    if "fixed_takes" in peaks:
        print(f"Peak memory of fixed_takes: {peaks['fixed_takes'] / GAMES['fixed_takes'][0]:.2f} bytes a position")


if __name__ == "__main__":
    main()
