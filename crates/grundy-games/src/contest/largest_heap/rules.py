"""Largest heap: take any positive number of stones from a heap that is currently the largest."""

from grundy import Multiset


def moves(heaps: Multiset):
    for rest in range(max(heaps, default=0)):
        yield sorted(heaps[:-1] + (rest,))
