"""Times rule files against the same games written by hand in C++.

    python3 benchmarks/rules.py target/release/grundy

Both run as whole processes, in turn, and must give the same answer. It prints a Markdown table of the best wall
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


@dataclass(frozen=True)
class Case:
    """An input, and the key of the answer that the twin prints."""

    numbers: list[int]
    key: str = "grundy"


GAMES = {
    "unequal_split": Case([60_000]),
    "take_square": Case([1_000_000]),
    "queen": Case([800, 799]),
    "chomp": Case([12, 12, 11, 11, 10, 10, 9, 8, 8]),
    "dominoes": Case([2**25 - 1]),
    "take_prime": Case([120_000]),
    "fixed_takes": Case([200_000_000]),
    "knight": Case([5000, 5000]),
    "take_digit": Case([30000000]),
    "proper_divisor": Case([400000]),
    "cut_sheet": Case([700, 700]),
    "three_heaps": Case([120, 120, 120]),
    "bounded_take": Case([1500]),
    "misere_squares": Case([3000, 3000], "outcome"),
    "two_sets": Case([30000000], "outcome"),
    "coin_ends": Case([4000], "score"),
    "ring_chase": Case([1500, 700], "outcome"),
    "word_chain": Case([20]),
    "peg_row": Case([30]),
    "merge_or_take": Case([9]),
    "strike_multiples": Case([28]),
    "line_up": Case([1, 6], "outcome"),
    "twice_the_last": Case([5000], "outcome"),
    "front_piles": Case([1500], "score"),
    "count_up": Case([1], "outcome"),
    "two_purses": Case([4000, 3900]),
    "king_hunt": Case([0, 0, 30, 31], "outcome"),
    "reach_total": Case([24, 209], "outcome"),
    "unlike_heaps": Case([5000, 5000], "outcome"),
    "toll_tour": Case([20], "score"),
    "four_heaps": Case([70, 72, 74, 76]),
    "flip_pairs": Case([29], "outcome"),
    "stair_split": Case([72_747_675]),
    "trade_down": Case([220, 230, 240], "outcome"),
    "growing_grab": Case([1100], "score"),
    "end_cards": Case([7000]),
    "toads_frogs": Case([5, 6, 5], "outcome"),
    "level_down": Case([6, 13]),
    "sylver": Case([13, 20], "outcome"),
    "drop_four": Case([4, 5, 0], "outcome"),
    "cat_mouse": Case([1234, 7], "outcome"),
    "place_kings": Case([5, 9]),
    "bit_steps": Case([50_000_000], "outcome"),
    "rival_steps": Case([5000, 5000], "outcome"),
    "coprime_take": Case([800_000]),
    "lighter_part": Case([1100], "score"),
    "maze_rook": Case([1, 2]),
    "chopsticks": Case([3], "outcome"),
    "ring_heaps": Case([12, 11, 13, 12, 14, 13]),
    "no_progression": Case([28]),
    "erase_word": Case([1051]),
    "pawn_race": Case([5], "outcome"),
    "shave_or_shift": Case([6000, 5000], "outcome"),
    "prime_pairs": Case([21]),
    "pick_and_drop": Case([1200], "score"),
    "pot_luck": Case([80, 80, 20], "outcome"),
    "no_echo": Case([1_500_000]),
    "pair_or_halve": Case([6, 16]),
    "rewrite_word": Case([20]),
    "knight_burn": Case([5, 5]),
    "misere_remainder": Case([280, 260, 240], "outcome"),
    "cross_out": Case([190, 181]),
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


def solve(grundy: str, name: str, case: Case, method: str = "search") -> Run:
    command = [grundy, "solve", str(RULES / f"{name}.py"), ",".join(map(str, case.numbers))]
    return run([*command, f"--method={method}", "--json", *["--outcome"] * (case.key == "outcome")])


def race(grundy: str, name: str, rounds: int, directory: Path) -> tuple[Run, Run]:
    """The best run of the rule file, and of its twin."""
    twin, case = str(directory / name), GAMES[name]
    subprocess.run(["g++", "-O2", "-std=c++17", "-o", twin, RULES / f"{name}.cpp"], check=True)
    pairs = [(solve(grundy, name, case), run([twin, *map(str, case.numbers)])) for _ in range(rounds)]
    if any(str(json.loads(ours.output)[case.key]) != theirs.output.strip() for ours, theirs in pairs):
        raise SystemExit(f"the answers of {name} differ")
    return min(ours for ours, _ in pairs), min(theirs for _, theirs in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grundy", help="the path of the program")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    print("| Game | Input | Rule file | C++ | Ratio | Memory, MB |\n|---|---|--:|--:|--:|--:|")
    ratios, peaks = [], {}
    with tempfile.TemporaryDirectory() as directory:
        for name in arguments.games:
            ours, theirs = race(arguments.grundy, name, arguments.rounds, Path(directory))
            ratios.append(theirs.seconds / ours.seconds)
            peaks[name] = ours.peak_bytes
            numbers = ",".join(map(str, GAMES[name].numbers))
            times = f"{ours.seconds:.2f} s | {theirs.seconds:.2f} s | {ratios[-1]:.{2 if ratios[-1] < 0.15 else 1}f}"
            print(f"| `{name}` | {numbers} | {times} | {ours.peak_bytes >> 20} against {theirs.peak_bytes >> 20} |")
    mean = geometric_mean(min(it, 10) for it in ratios)
    print(f"\n- Geometric mean of the ratios, each counted up to 10: {mean:.1f}")
    small = min(solve(arguments.grundy, "unequal_split", Case([1000])) for _ in range(10 * arguments.rounds))
    print(f"- `unequal_split` at 1000: {1000 * small.seconds:.1f} ms")
    if "fixed_takes" in peaks:
        heap = GAMES["fixed_takes"].numbers[0]
        print(f"- Peak memory of `fixed_takes`: {peaks['fixed_takes'] / heap:.2f} bytes a position")


if __name__ == "__main__":
    main()
