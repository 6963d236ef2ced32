"""Split a heap into two unequal heaps."""

from collections.abc import Iterator

from grundy import Sum


def moves(n: int) -> Iterator[Sum]:
    for small in range(1, (n + 1) // 2):
        yield Sum(small, n - small)
