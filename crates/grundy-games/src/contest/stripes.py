"""Stripes: cover A, B or C neighbouring free cells of a row. A position is the length of a run of free cells."""

from grundy import Sum

A, B, C = 1, 5, 1


def moves(n):
    for rest in (n - A, n - B, n - C):
        if rest >= 0:
            yield Sum(rest) if rest else Sum()
        for left in range(1, rest // 2 + 1):
            yield Sum(left, rest - left)
