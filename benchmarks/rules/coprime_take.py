"""Take up to K stones, a number with no factor in common with the last take."""

from collections.abc import Iterator
from math import gcd

K = 20


def start(n: int) -> tuple[int, int]:
    return n, 1


def moves(n: int, last: int) -> Iterator[tuple[int, int]]:
    for take in range(1, min(n, K) + 1):
        if gcd(take, last) == 1:
            yield n - take, take
