"""Heaps stand in a ring. Take one or two stones from a heap, or the same number from two neighbours."""

from collections.abc import Iterator


def moves(heaps: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    n = len(heaps)
    for i in range(n):
        j = (i + 1) % n
        for take in (1, 2):
            if heaps[i] >= take:
                after = list(heaps)
                after[i] -= take
                yield tuple(after)
        for take in range(1, min(heaps[i], heaps[j]) + 1):
            after = list(heaps)
            after[i] -= take
            after[j] -= take
            yield tuple(after)
