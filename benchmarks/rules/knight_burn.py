"""The players share a knight that starts in a corner and may not visit a square twice."""

from collections.abc import Iterator

JUMPS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]


def start(rows: int, cols: int) -> tuple[tuple[str, ...], int, int]:
    return tuple("." * cols for _ in range(rows)), 0, 0


def moves(grid: tuple[str, ...], r: int, c: int) -> Iterator[tuple[tuple[str, ...], int, int]]:
    burnt = grid[:r] + (grid[r][:c] + "#" + grid[r][c + 1 :],) + grid[r + 1 :]
    for dr, dc in JUMPS:
        y, x = r + dr, c + dc
        if 0 <= y < len(grid) and 0 <= x < len(grid[0]) and grid[y][x] == ".":
            yield burnt, y, x
