"""The numbers 1 to n are on a board. Erase two whose sum is prime."""

from collections.abc import Iterator
from itertools import combinations

from grundy import is_prime


def start(n: int) -> frozenset[int]:
    return frozenset(range(1, n + 1))


def moves(board: frozenset[int]) -> Iterator[frozenset[int]]:
    for a, b in combinations(board, 2):
        if is_prime(a + b):
            yield board - {a, b}
