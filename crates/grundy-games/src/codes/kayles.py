"""Kayles: knock down one pin of a row, or two neighbouring pins. It is the code 0.77."""

from grundy import Sum


def moves(n):
    for rest in (n - 1, n - 2):
        if rest >= 0:
            yield Sum(rest) if rest else Sum()
        for left in range(1, rest // 2 + 1):
            yield Sum(left, rest - left)
