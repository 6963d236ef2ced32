"""Chopsticks: add a live hand to one of the opponent's, modulo FINGERS, or halve an even hand with a dead one."""

from collections.abc import Iterator

from grundy import Multiset, replace

FINGERS = 17


def start(hands: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    return (1,) * hands, (1,) * hands


def moves(mine: Multiset, theirs: Multiset) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    for a in set(mine) - {0}:
        for i, b in enumerate(theirs):
            if b:
                yield replace(theirs, i, (a + b) % FINGERS), mine
        if mine[0] == 0 and a % 2 == 0:
            yield theirs, replace(replace(mine, mine.index(a), a // 2), 0, a // 2)
