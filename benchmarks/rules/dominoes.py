"""Cover two free neighbouring cells; a position is the bit set of free cells."""

from collections.abc import Iterator

WIDTH = 5
CELLS = 25


def moves(free: int) -> Iterator[int]:
    for cell in range(CELLS):
        across, down = 3 << cell, (1 | 1 << WIDTH) << cell
        if cell % WIDTH < WIDTH - 1 and free & across == across:
            yield free ^ across
        if free & down == down:
            yield free ^ down
