"""Lasker's Nim: take any positive number of stones from a heap, or split it into two non-empty heaps."""

from grundy import Sum


def moves(n):
    yield from range(n)
    for small in range(1, n // 2 + 1):
        yield Sum(small, n - small)
