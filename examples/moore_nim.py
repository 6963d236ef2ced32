"""Moore's Nim: take tokens from at least one heap and at most K."""

from itertools import product

from grundy import Multiset

K = 2


def moves(heaps: Multiset):
    for after in product(*(range(heap + 1) for heap in heaps)):
        if 1 <= sum(old != new for old, new in zip(heaps, after)) <= K:
            yield after
