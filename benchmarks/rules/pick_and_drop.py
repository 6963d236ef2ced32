"""Score any card of a row, and throw away all the cards on one side of it."""

from collections.abc import Iterator

from grundy import Score

CARDS = [(i * i * 13 + i * 71) % 401 - 250 for i in range(3000)]


def start(n: int) -> tuple[int, int]:
    return 0, n


def moves(lo: int, hi: int) -> Iterator[Score]:
    for k in range(lo, hi):
        yield Score(CARDS[k], (lo, k))
        yield Score(CARDS[k], (k + 1, hi))
