"""Halve a heap, rounding down, or take one stone from each of two heaps."""

from collections.abc import Iterator
from itertools import combinations

from grundy import Multiset


def start(count: int, size: int) -> tuple[int, ...]:
    return tuple(size + i for i in range(count))


def moves(heaps: Multiset) -> Iterator[tuple[int, ...]]:
    for i, heap in enumerate(heaps):
        if heap > 0:
            yield heaps[:i] + (heap // 2,) + heaps[i + 1 :]
    for i, j in combinations(range(len(heaps)), 2):
        if heaps[i] > 0 and heaps[j] > 0:
            after = list(heaps)
            after[i] -= 1
            after[j] -= 1
            yield tuple(after)
