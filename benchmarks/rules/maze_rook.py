"""A rook slides right or down through a maze, and can't pass a wall."""

from collections.abc import Iterator

N = 1900


def wall(r: int, c: int) -> bool:
    return (r * r * 5 + c * c * 3 + r * c + 7 * c + 11) % 1013 < 40


def moves(r: int, c: int) -> Iterator[tuple[int, int]]:
    for dr, dc in ((0, 1), (1, 0)):
        y, x = r + dr, c + dc
        while y < N and x < N and not wall(y, x):
            yield y, x
            y, x = y + dr, x + dc
