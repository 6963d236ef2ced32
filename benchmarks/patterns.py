"""Runs `grundy guess` on games generated with random constants, and checks each formula against the known theory.

    python3 benchmarks/patterns.py target/release/grundy --each 3

It prints a Markdown table: for each family, how many formulas were found, how many are wrong at large inputs, and the
median and longest wall time. The games are seeded. The last families have no pattern, so none should be found.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, reduce
from math import isqrt
from operator import xor
from pathlib import Path
from random import Random
from typing import Any

HEADER = "from grundy import Multiset, Sum, divisors, prime_factors, replace\n"


@dataclass
class Game:
    """A rule file, and its Grundy value (an int) or whether the mover wins (a bool) at some large inputs."""

    rules: str
    truth: Callable[..., int] | None = None
    inputs: list[tuple[Any, ...]] | None = None


def heaps(random: Random, digits: int = 18) -> list[tuple[Any, ...]]:
    return [(random.randrange(2, 10 ** random.randint(2, digits)),) for _ in range(60)]


def mex(values: set[int]) -> int:
    return min(set(range(len(values) + 1)) - values)


def factors(number: int) -> list[int]:
    least = next((divisor for divisor in range(2, isqrt(number) + 1) if number % divisor == 0), number)
    return [least, *factors(number // least)] if number > 1 else []


def subtraction_set(random: Random) -> Game:
    takes = sorted(random.sample(range(1, 25), random.randint(2, 4)))
    values: list[int] = []
    seen: dict[tuple[int, ...], int] = {}
    while (window := tuple(values[-takes[-1] :])) not in seen:
        seen[window] = len(values)
        values.append(mex({values[-take] for take in takes if take <= len(values)}))
    start, period = seen[window], len(values) - seen[window]
    rules = f"def moves(n):\n    return [n - t for t in {takes} if t <= n]"
    return Game(rules, lambda n: values[min(n, start + (n - start) % period)], heaps(random))


def powers_of_a_base(random: Random) -> Game:
    base = random.randrange(2, 20, 2)
    rules = f"def moves(n):\n    t = 1\n    while t <= n:\n        yield n - t\n        t *= {base}"
    return Game(rules, lambda n: 2 if n % (base + 1) == base else n % (base + 1) % 2, heaps(random))


def at_least(random: Random) -> Game:
    least = random.randint(2, 30)
    return Game(f"def moves(n):\n    return range(n - {least} + 1)", lambda n: n // least, heaps(random))


def a_fraction(random: Random) -> Game:
    part = random.randint(2, 9)

    def value(heap: int) -> int:
        while heap % part:
            heap -= heap // part + 1
        return heap // part

    return Game(f"def moves(n):\n    return range(n - n // {part}, n)", value, heaps(random))


def floor_division(random: Random) -> Game:
    divisors = sorted(random.sample(range(2, 10), random.randint(2, 4)))

    @cache
    def value(heap: int) -> int:
        return mex({value(heap // divisor) for divisor in divisors}) if heap else 0

    return Game(f"def moves(n):\n    return [n // d for d in {divisors} if n]", value, heaps(random))


def few_primes(random: Random) -> Game:
    most = random.randint(1, 5)
    moves = f"[n // d for d in divisors(n) if 1 <= len(prime_factors(d)) <= {most}]"
    rules = f"def valid(n):\n    return n >= 1\ndef moves(n):\n    return {moves}"
    return Game(rules, lambda n: len(factors(n)) % (most + 1), heaps(random, 10))


def prime_powers(random: Random) -> Game:
    moves = "[n // d for d in divisors(n) if len(set(prime_factors(d))) == 1]"
    rules = f"def valid(n):\n    return n >= 1\ndef moves(n):\n    return {moves}"
    return Game(rules, lambda n: reduce(xor, Counter(factors(n)).values()), heaps(random, 10))


def multiple_of_last_take(random: Random) -> Game:
    times = random.randint(1, 3)
    losing = [1]
    while losing[-1] < 10**18:
        losing.append(losing[-1] + next(earlier for earlier in losing if times * earlier >= losing[-1]))
    rules = (
        "def valid(n):\n    return n >= 1\ndef start(n):\n    return n, n - 1\ndef moves(n, most):\n"
        f"    return [(n - t, min(n - t, {times} * t)) for t in range(1, most + 1)]"
    )
    return Game(rules, lambda n: n not in losing, heaps(random) + [(heap,) for heap in losing[:-1]])


def range_of_takes(random: Random) -> Game:
    extra = random.randint(0, 2)
    rules = (
        "def valid(n, a, b):\n    return 1 <= a <= b\n"
        f"def moves(n, a, b):\n    return [(n - t, a, b) for t in range(a, min(n, b + {extra}) + 1)]"
    )
    inputs = [(heap, *sorted(random.randint(1, 10**6) for _ in "ab")) for (heap,) in heaps(random)]
    return Game(rules, lambda n, a, b: n % (a + b + extra) // a, inputs)


def wythoff_with_slack(random: Random) -> Game:
    slack = random.randint(1, 3)
    rules = (
        "def moves(a, b):\n    yield from ((x, b) for x in range(a))\n    yield from ((a, y) for y in range(b))\n"
        "    for k in range(1, a + 1):\n"
        f"        yield from ((a - k, b - j) for j in range(max(1, k - {slack - 1}), min(b, k + {slack - 1}) + 1))"
    )

    def smaller(index: int) -> int:
        return ((2 - slack) * index + isqrt((slack**2 + 4) * index**2)) // 2

    pairs = [(smaller(k), smaller(k) + slack * k + random.randint(0, 1)) for (k,) in heaps(random, 17)]
    return Game(rules, lambda a, b: (b - a) % slack != 0 or a != smaller((b - a) // slack), list(pairs))


def lists(random: Random) -> list[tuple[Any, ...]]:
    drawn = [[random.randrange(1, 10**9) for _ in range(random.randint(1, 9))] for _ in range(60)]
    return [(tuple(items * random.randint(1, 4)),) for items in drawn]


def many_heaps(random: Random) -> Game:
    low = random.randint(1, 4)
    high = low + random.randint(0, 6)
    moves = f"[replace(heaps, i, h - t) for i, h in enumerate(heaps) for t in range({low}, min(h, {high}) + 1)]"
    rules = f"def moves(heaps: Multiset):\n    return {moves}"
    return Game(rules, lambda items: reduce(xor, (item % (low + high) // low for item in items)), lists(random))


def moore(random: Random) -> Game:
    most = random.randint(2, 3)
    rules = (
        "def lowered(heaps, i, left):\n    for j in range(i, len(heaps) if left else 0):\n"
        "        for rest in range(heaps[j]):\n            yield replace(heaps, j, rest)\n"
        "            yield from lowered(replace(heaps, j, rest), j + 1, left - 1)\n"
        f"def moves(heaps: Multiset):\n    return lowered(heaps, 0, {most})"
    )

    def wins(items: tuple[int, ...]) -> bool:
        return any(sum(item >> place & 1 for item in items) % (most + 1) for place in range(30))

    return Game(rules, wins, lists(random))


def staircase(random: Random) -> Game:
    most = random.randint(2, 6)
    rules = (
        "def moves(steps: tuple[int, ...]):\n    for i in range(1, len(steps)):\n"
        f"        for t in range(1, min(steps[i], {most}) + 1):\n"
        "            yield replace(replace(steps, i, steps[i] - t), i - 1, steps[i - 1] + t)"
    )
    return Game(rules, lambda items: reduce(xor, (item % (most + 1) for item in items[1::2]), 0), lists(random))


def scrambled_takes(random: Random) -> Game:
    takes = f"(1 + n * n * {random.randrange(10**8, 10**9)} // 7 % 1000003 % 9, 1 + n * n // 1009 % 13)"
    return Game(f"def moves(n):\n    return [n - t for t in {takes} if t <= n]")


def take_a_polynomial(random: Random) -> Game:
    take = f"k * k + {random.randint(0, 1) * 2} * k * k * k"
    return Game(f"def moves(n):\n    k = 1\n    while {take} <= n:\n        yield n - ({take})\n        k += 1")


def a_late_change(random: Random) -> Game:
    takes = f"(1, 2) if n.bit_length() < {random.randint(26, 56)} else (1, 3, 4)"
    return Game(f"def moves(n):\n    return [n - t for t in ({takes}) if t <= n]")


FAMILIES = [subtraction_set, powers_of_a_base, at_least, a_fraction, floor_division, few_primes, prime_powers]
FAMILIES += [multiple_of_last_take, range_of_takes, wythoff_with_slack, many_heaps, moore, staircase]
FAMILIES += [scrambled_takes, take_a_polynomial, a_late_change]


def is_right(game: Game, report: dict[str, Any]) -> bool:
    if game.truth is None or game.inputs is None:
        return False
    names: dict[str, Any] = {}
    exec(report["formula"], names)
    pairs = [(names["f"](*arguments), game.truth(*arguments)) for arguments in game.inputs]
    return all(bool(a) == bool(b) if bool in (type(a), type(b)) else a == b for a, b in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grundy", type=Path)
    parser.add_argument("--each", type=int, default=3, help="games of each family")
    parser.add_argument("--time", default="10", help="seconds for each guess")
    parser.add_argument("--only", nargs="+", help="names of families")
    parser.add_argument("--verbose", action="store_true", help="print each game and its formula")
    options = parser.parse_args()
    print("| Family | Games | Found | Wrong | Median | Longest |\n|---|---:|---:|---:|---:|---:|")
    for family in FAMILIES:
        if options.only and family.__name__ not in options.only:
            continue
        found, wrong, times = 0, 0, []
        for seed in range(options.each):
            game = family(Random(seed))
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "rules.py")
                path.write_text(HEADER + game.rules + "\n")
                began = time.perf_counter()
                command = [options.grundy, "guess", path, "--time", options.time, "--json"]
                report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
                times.append(time.perf_counter() - began)
            found += report["found"]
            wrong += report["found"] and not is_right(game, report)
            if options.verbose:
                print(game.rules, report["mathematics"] or report["refuted"], sep="\n", flush=True)
        name, spent = family.__name__.replace("_", " "), f"{statistics.median(times):.2f} s | {max(times):.2f} s"
        print(f"| {name} | {options.each} | {found} | {wrong} | {spent} |", flush=True)


if __name__ == "__main__":
    main()
