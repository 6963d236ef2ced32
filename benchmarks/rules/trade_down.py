"""Spend coins or change them for smaller ones; the last to move loses."""

from collections.abc import Iterator

MISERE = True


def moves(gold: int, silver: int, copper: int) -> Iterator[tuple[int, int, int]]:
    for k in (1, 3, 4):
        if copper >= k:
            yield gold, silver, copper - k
    if silver >= 1:
        yield gold, silver - 1, copper + 1
    if silver >= 2:
        yield gold, silver - 2, copper
    if gold >= 1:
        yield gold - 1, silver + 1, copper
        yield gold - 1, silver, copper + 2
    if gold and silver and copper:
        yield gold - 1, silver - 1, copper - 1
