"""Clobber: a stone steps onto a neighbouring stone of the other colour, which is removed.
A position is a grid such as "xox|ox.", in which "x" is Left's stone, "o" is Right's and "." is empty."""


def start(rows, columns=None):
    """A grid, or the size of a board on which the colours alternate."""
    if isinstance(rows, str):
        return rows
    columns = rows if columns is None else columns
    return "|".join(("xo" * (columns + 1))[row % 2 :][:columns] for row in range(rows)) if columns else ""


def captures(grid, own, other):
    down = (grid + "|").index("|") + 1
    for at in range(len(grid)):
        for to in (at - down, at - 1, at + 1, at + down):
            if grid[at] == own and 0 <= to < len(grid) and grid[to] == other:
                cells = list(grid)
                cells[at], cells[to] = ".", own
                yield "".join(cells)


def left(grid):
    return captures(grid, "x", "o")


def right(grid):
    return captures(grid, "o", "x")
