"""Cram: cover two empty cells that share a side.
A position is a grid such as "..#|...", in which "." is empty and "#" is covered."""


def start(rows, columns=None):
    """A grid, or the size of an empty board."""
    if isinstance(rows, str):
        return rows
    columns = rows if columns is None else columns
    return "|".join(["." * columns] * rows) if columns else ""


def moves(grid):
    for step in (1, (grid + "|").index("|") + 1):
        for at in range(len(grid) - step):
            if grid[at] == "." and grid[at + step] == ".":
                yield grid[:at] + "#" + grid[at + 1 : at + step] + "#" + grid[at + step + 1 :]
