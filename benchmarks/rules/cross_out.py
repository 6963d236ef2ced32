"""Pick a cell of a rectangle and remove its whole row and column, which leaves up to four rectangles."""

from collections.abc import Iterator

from grundy import Sum


def moves(h: int, w: int) -> Iterator[Sum]:
    for r in range(h):
        for c in range(w):
            down, across = h - r - 1, w - c - 1
            yield Sum((r, c), (r, across), (down, c), (down, across))
