"""Pick a new number below n, so that no three picked numbers are in arithmetic progression."""

from collections.abc import Iterator
from itertools import combinations


def start(n: int) -> tuple[int, frozenset[int]]:
    return n, frozenset()


def moves(n: int, picked: frozenset[int]) -> Iterator[tuple[int, frozenset[int]]]:
    banned = set(picked)
    for a, b in combinations(sorted(picked), 2):
        banned.add(2 * a - b)
        banned.add(2 * b - a)
        if (a + b) % 2 == 0:
            banned.add((a + b) // 2)
    for x in range(n):
        if x not in banned:
            yield n, picked | {x}
