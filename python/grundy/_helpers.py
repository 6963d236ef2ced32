"""The helper functions of rule files, in plain Python. The compiled ones are tested against these."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import isqrt
from typing import Any, TypeVar, overload

Cell = tuple[int, int]
Item = TypeVar("Item")


def divisors(n: int) -> list[int]:
    """The positive divisors of n in ascending order; none for 0."""
    small = [d for d in range(1, isqrt(n) + 1) if n % d == 0]
    return sorted({*small, *(n // d for d in small)})


def prime_factors(n: int) -> list[int]:
    """The prime factors of n in ascending order, with repeats; none below 2."""
    factors: list[int] = []
    trial = 2
    while n > 1:
        if trial * trial > n:
            trial = n
        if n % trial == 0:
            factors.append(trial)
            n //= trial
        else:
            trial += 1
    return factors


def is_prime(n: int) -> bool:
    """Whether n is a prime."""
    return n >= 2 and not any(n % d == 0 for d in range(2, isqrt(n) + 1))


def replace(items: Iterable[Item], index: int, value: Item) -> tuple[Item, ...]:
    """A tuple of the items, with the one at index replaced."""
    copy = [*items]
    copy[index] = value
    return tuple(copy)


def grid(rows: int | str, columns: int | None = None) -> frozenset[Cell]:
    """The (row, column) cells of a rectangle, or the dots of a picture such as '..#|...'."""
    if isinstance(rows, str) and columns is None:
        lines = rows.replace("|", " ").split()
        return frozenset((r, c) for r, line in enumerate(lines) for c, mark in enumerate(line) if mark == ".")
    if isinstance(rows, str) or columns is None:
        raise TypeError("grid() takes rows and columns, or a picture such as '..#|...'")
    return frozenset((r, c) for r in range(rows) for c in range(columns))


def _groups(items: set[Any], neighbours: Callable[[Any], Iterable[Any]]) -> list[frozenset[Any]]:
    """The connected groups, in the order of their least items."""
    groups = []
    for first in sorted(items):
        if first in items:
            items.remove(first)
            group = [first]
            for item in group:
                reached = items.intersection(neighbours(item))
                items -= reached
                group.extend(reached)
            groups.append(frozenset(sorted(group)))
    return groups


def _cells(board: int, width: int) -> list[Cell]:
    if board < 0 or width < 1:
        raise ValueError("a board must be an integer from 0, and its width one from 1")
    return [divmod(bit, width) for bit in range(board.bit_length()) if board >> bit & 1]


def _mask(cells: Iterable[Cell], width: int) -> int:
    return sum(1 << r * width + c for r, c in cells)


@overload
def components(cells: Iterable[Cell]) -> list[frozenset[Cell]]: ...
@overload
def components(cells: int, width: int) -> list[int]: ...
def components(cells: Any, width: int | None = None) -> list[Any]:
    """The groups of cells that touch along sides, in the order of their least cells.

    With a width, cells and groups are integers in which (row, column) is bit row * width + column.
    """

    def beside(cell: Cell) -> list[Cell]:
        r, c = cell
        return [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]

    if width is not None:
        return [_mask(group, width) for group in components(_cells(cells, width))]
    return _groups({(r, c) for r, c in cells}, beside)


def _images(cells: Iterable[Cell]) -> list[list[Cell]]:
    image = {(r, c) for r, c in cells}
    images = []
    for step in range(8):
        image = {(c, r) for r, c in image} if step % 2 else {(-r, c) for r, c in image}
        top, left = min((r for r, _ in image), default=0), min((c for _, c in image), default=0)
        images.append(sorted((r - top, c - left) for r, c in image))
    return images


@overload
def symmetric(cells: Iterable[Cell]) -> frozenset[Cell]: ...
@overload
def symmetric(cells: int, width: int) -> int: ...
def symmetric(cells: Any, width: int | None = None) -> Any:
    """The least of the eight rotations and reflections of the cells, moved to touch row 0 and column 0.

    With a width, the cells are an integer as for `components`, and so is the least image that fits the width.
    """
    if width is None:
        return frozenset(min(_images(cells)))
    return min(_mask(image, width) for image in _images(_cells(cells, width)) if all(c < width for _, c in image))


def graph_components(
    vertices: Iterable[Item], edges: Iterable[tuple[Item, Item]]
) -> list[tuple[frozenset[Item], frozenset[tuple[Item, Item]]]]:
    """The vertices and edges of each connected part. Edges with an end outside the vertices are dropped."""
    adjacent: dict[Item, list[Item]] = {vertex: [] for vertex in vertices}
    kept = [(u, v) for u, v in edges if u in adjacent and v in adjacent]
    for u, v in kept:
        adjacent[u].append(v)
        adjacent[v].append(u)
    parts = _groups(set(adjacent), adjacent.__getitem__)
    return [(part, frozenset(edge for edge in kept if edge[0] in part)) for part in parts]
