"""Dawson's chess: take a cell of a row together with its neighbours. It is the code 0.137."""

from grundy import Sum


def moves(n):
    if 1 <= n <= 3:
        yield Sum()
    for rest in (n - 2, n - 3):
        if rest > 0:
            yield Sum(rest)
    for left in range(1, (n - 3) // 2 + 1):
        yield Sum(left, n - 3 - left)
