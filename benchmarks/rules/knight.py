"""Step towards the corner of the board, or make 1, 2, 4, ... equal jumps of a knight towards it."""

from collections.abc import Iterator

JUMPS = [(2, 1), (1, 2)]


def moves(x: int, y: int) -> Iterator[tuple[int, int]]:
    for dx, dy in JUMPS:
        times = 1
        while times * dx <= x and times * dy <= y:
            yield x - times * dx, y - times * dy
            times *= 2
    if x > 0:
        yield x - 1, y
    if y > 0:
        yield x, y - 1
