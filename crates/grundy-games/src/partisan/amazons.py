"""Amazons: a piece moves as a chess queen does, and then shoots an arrow the same way, which blocks a cell.
A position is a grid such as "x..#|...o": "x" is Left's amazon, "o" is Right's, "." is empty and "#" is blocked."""

from itertools import permutations


def examples(size):
    """Boards of two rows, with one amazon for each side."""
    for x, o in permutations(range(2 * size), 2):
        cells = put(put("." * 2 * size, x, "x"), o, "o")
        yield cells[:size] + "|" + cells[size:]


def put(grid, at, cell):
    return grid[:at] + cell + grid[at + 1 :]


def reach(grid, at):
    down = (grid + "|").index("|") + 1
    for step in (1, down - 1, down, down + 1, -1, 1 - down, -down, -1 - down):
        to = at + step
        while 0 <= to < len(grid) and grid[to] == ".":
            yield to
            to += step


def turns(grid, amazon):
    for at in range(len(grid)):
        if grid[at] == amazon:
            for to in reach(grid, at):
                moved = put(put(grid, at, "."), to, amazon)
                for arrow in reach(moved, to):
                    yield put(moved, arrow, "#")


def left(grid):
    return turns(grid, "x")


def right(grid):
    return turns(grid, "o")
