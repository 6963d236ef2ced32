"""Times `grundy judge` on each contest game at its largest size, and at a multiple of it.

    python3 benchmarks/contest.py target/release/grundy --scales 1 10

It prints a Markdown table of the least CPU time and the peak memory of the whole process. Inputs are seeded, and are
kept in `--inputs` if that is given. It runs on Linux.
"""

from __future__ import annotations

import argparse
import multiprocessing
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

HUGE = 10**18
Lines = Iterator[str]


def numbers(random: Random, count: int, most: int) -> str:
    return " ".join([str(random.getrandbits(64) % most + 1) for _ in range(count)])


def edges(random: Random, vertices: int, shape: str) -> Lines:
    """A tree that hangs from vertex 1. The other vertices and the edges are shuffled, which defeats the cache."""
    names = [1, *random.sample(range(2, vertices + 1), vertices - 1)]
    for child in random.sample(range(1, vertices), vertices - 1):
        parent = child - 1 if shape == "path" else 0 if shape == "star" else random.randrange(child)
        yield f"{names[parent]} {names[child]}"


def heaps(random: Random, size: int, parameters: str = "") -> Lines:
    yield f"1\n{size}{parameters}"
    yield numbers(random, size, HUGE)


def bash(random: Random, size: int) -> Lines:
    yield str(size)
    yield from (numbers(random, 2, HUGE) for _ in range(size))


def stripes(random: Random, size: int) -> Lines:
    yield f"3 8 21\n{size}\n{size}"
    yield numbers(random, size - 1, size)


def splitting(random: Random, size: int) -> Lines:
    yield "10"
    yield from (f"{size}\n{numbers(random, size, 10**4)}" for _ in range(10))


def northcott(random: Random, size: int) -> Lines:
    for _ in range(100):
        yield f"{size} 100"
        yield from ("{} {}".format(*random.sample(range(1, 101), 2)) for _ in range(size))


def fragile_tree(random: Random, size: int, shape: str) -> Lines:
    yield f"{size} {size}"
    yield from edges(random, size, shape)
    yield from (numbers(random, 2, size) for _ in range(size))


def tree(random: Random, size: int, shape: str, owned: bool = False) -> Lines:
    yield f"1\n{size}"
    if owned:
        yield "".join(random.choices("AB", k=size))
    yield from edges(random, size, shape)


def largest_heap(random: Random, size: int) -> Lines:
    yield f"{size} {size}"
    yield numbers(random, size, 10**9)
    for _ in range(size):
        low, high = sorted(random.randint(1, 10**9) for _ in range(2))
        yield f"1 {low}" if random.random() < 0.5 else f"2 {low} {high}"


def coloured_dag(random: Random, size: int) -> Lines:
    """A white chain and a black one, which gives the longest knapsack, filled up with edges that change no value."""
    half, count = size // 2, 500 * size
    yield f"{size} {count}\n{'W' * half}{'B' * half}"
    yield from (f"{vertex} {vertex + 1}" for vertex in range(1, size) if vertex != half)
    for _ in range(count - size + 2):
        first = random.choice((1, half + 1))
        yield "{} {}".format(*sorted(random.sample(range(first, first + half), 2)))


@dataclass(frozen=True)
class Case:
    game: str
    label: str
    size: int
    lines: Callable[[Random, int], Lines]


CASES = [
    Case("nim", "heaps", 2 * 10**6, heaps),
    Case("bash", "tests", 10**5, bash),
    Case("stripes", "boards and cells", 1000, stripes),
    Case("splitting", "bottles in 10 tests", 21, splitting),
    Case("northcott", "rows in 100 tests", 1000, northcott),
    Case("simple-nim", "heaps", 2 * 10**6, heaps),
    *(
        Case("fragile-tree", f"vertices and queries, {shape}", 2 * 10**5, partial(fragile_tree, shape=shape))
        for shape in ("path", "random", "star")
    ),
    *(
        Case("clashmas", f"vertices, {shape}", 10**6, partial(tree, shape=shape, owned=True))
        for shape in ("path", "random")
    ),
    Case("range-take", "heaps", 10**6, partial(heaps, parameters=" 1000003 999999937")),
    *(Case("tree-pruning", f"vertices, {shape}", 10**6, partial(tree, shape=shape)) for shape in ("path", "random")),
    Case("largest-heap", "elements and operations", 2 * 10**5, largest_heap),
    Case("coloured-dag", "vertices with 500 edges each", 1000, coloured_dag),
]


def write_input(case: Case, scale: int, path: Path) -> None:
    unfinished = path.with_suffix(".part")
    with unfinished.open("w") as file:
        file.writelines(f"{line}\n" for line in case.lines(Random(1), case.size * scale))
    unfinished.rename(path)


def input_file(case: Case, scale: int, folder: Path) -> Path:
    path = folder / f"{case.game}-{case.label.split()[-1]}-{scale}.txt"
    if not path.exists():
        # In a process of its own, because a child's peak memory starts from its parent's.
        writer = multiprocessing.Process(target=write_input, args=(case, scale, path))
        writer.start()
        writer.join()
    return path


def measure(grundy: str, game: str, path: Path) -> tuple[float, float]:
    """The CPU seconds and the megabytes of one run."""
    with path.open() as file:
        process = subprocess.Popen([grundy, "judge", game], stdin=file, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"{game} failed on {path}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description="Times `grundy judge` on each contest game at its largest size.")
    parser.add_argument("grundy", help="the program to time")
    parser.add_argument("--scales", type=int, nargs="+", default=[1], help="multiples of the largest size")
    parser.add_argument("--games", nargs="+", choices=sorted({case.game for case in CASES}), metavar="NAME")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--inputs", type=Path, help="a folder that keeps the inputs between runs")
    args = parser.parse_args()
    print("| Game | Size |" + "".join(f" {scale}× time | {scale}× memory |" for scale in args.scales))
    print("|---|---|" + "--:|--:|" * len(args.scales))
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.inputs or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for case in CASES:
            if args.games and case.game not in args.games:
                continue
            row = f"| {case.game} | {case.size:,} {case.label} |"
            for scale in args.scales:
                path = input_file(case, scale, folder)
                seconds, megabytes = min(measure(args.grundy, case.game, path) for _ in range(args.runs))
                row += f" {seconds:.3f} s | {megabytes:.0f} MB |"
            print(row, flush=True)


if __name__ == "__main__":
    main()
