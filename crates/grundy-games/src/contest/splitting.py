"""Splitting: take a bean from bottle i, and put a new bean in each of bottles j and k, where i < j <= k.
Bottles count from 0."""

from itertools import combinations_with_replacement


def moves(beans: tuple[int, ...]):
    for i, count in enumerate(beans):
        if count > 0:
            for j, k in combinations_with_replacement(range(i + 1, len(beans)), 2):
                after = list(beans)
                after[i] -= 1
                after[j] += 1
                after[k] += 1
                yield after
