"""Simple Nim: take any positive number of stones from a heap, or split it into three non-empty heaps."""

from grundy import Sum


def moves(n):
    yield from range(n)
    for a in range(1, n // 3 + 1):
        for b in range(a, (n - a) // 2 + 1):
            yield Sum(a, b, n - a - b)
