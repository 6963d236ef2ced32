"""Cram on sets of cells, as in docs/boards.md."""

from collections.abc import Iterator

from grundy import Sum, components, grid, symmetric

Cells = frozenset[tuple[int, int]]


def start(rows: int, columns: int) -> Cells:
    return grid(rows, columns)


def moves(cells: Cells) -> Iterator[Sum]:
    for r, c in cells:
        for other in ((r + 1, c), (r, c + 1)):
            if other in cells:
                yield Sum(*components(cells - {(r, c), other}))


def canonical(cells: Cells) -> Cells:
    return symmetric(cells)
