"""Take cards from one end of a row: at least one, and at most the number on that end's card."""

from collections.abc import Iterator

CARDS = [(i * i * 7 + i * 3) % 101 % 9 + 1 for i in range(10000)]


def start(n: int) -> tuple[int, int]:
    return 0, n - 1


def moves(lo: int, hi: int) -> Iterator[tuple[int, int]]:
    if lo > hi:
        return
    size = hi - lo + 1
    for k in range(1, min(CARDS[lo], size) + 1):
        yield lo + k, hi
    for k in range(1, min(CARDS[hi], size) + 1):
        yield lo, hi - k
