"""Take one stone from each of two heaps, or take half of an even heap."""

from collections.abc import Iterable, Iterator
from itertools import combinations


def start(count: int, size: int) -> tuple[int, ...]:
    return tuple(range(size, size + count))


def tidy(heaps: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(h for h in heaps if h))


def moves(heaps: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for i, j in combinations(range(len(heaps)), 2):
        after = list(heaps)
        after[i] -= 1
        after[j] -= 1
        yield tidy(after)
    for i, h in enumerate(heaps):
        if h % 2 == 0:
            yield tidy(heaps[:i] + (h // 2,) + heaps[i + 1 :])
