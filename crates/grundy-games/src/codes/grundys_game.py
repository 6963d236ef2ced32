"""Grundy's game: split a heap into two unequal heaps. It is the code 4!.0."""

from grundy import Sum


def moves(n):
    for small in range(1, (n + 1) // 2):
        yield Sum(small, n - small)
