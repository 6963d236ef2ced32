"""Chomp: bite off a cell with all that lies below it and to its right. The poisoned corner, top left, stays.
A position is a grid such as "...|..#", in which "." is chocolate and "#" is eaten."""


def start(rows, columns=None):
    """A grid, or the size of a whole bar."""
    if isinstance(rows, str):
        return rows
    columns = rows if columns is None else columns
    return "|".join(["." * columns] * rows) if columns else ""


def moves(grid):
    rows = grid.split("|")
    for top, row in enumerate(rows):
        for left, cell in enumerate(row):
            if cell == "." and (top, left) != (0, 0):
                bitten = [line[:left] + "#" * (len(line) - left) for line in rows[top:]]
                yield "|".join(rows[:top] + bitten)
