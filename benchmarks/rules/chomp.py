"""Bite off a cell with all that lies below and right of it; the corner stays."""

from collections.abc import Iterator


def moves(rows: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    for row in range(len(rows)):
        for keep in range(1 if row == 0 else 0, rows[row]):
            yield rows[:row] + tuple(min(length, keep) for length in rows[row:])
