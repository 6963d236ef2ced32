"""Moore's Nim: take any positive numbers of stones from at least one heap and at most K."""

from itertools import combinations, product

from grundy import Multiset

K = 2


def moves(heaps: Multiset):
    for count in range(1, min(K, len(heaps)) + 1):
        for chosen in combinations(range(len(heaps)), count):
            others = [heap for i, heap in enumerate(heaps) if i not in chosen]
            for rests in product(*[range(heaps[i]) for i in chosen]):
                yield sorted(others + list(rests))
