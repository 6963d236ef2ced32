"""Split a heap into two or more heaps of consecutive sizes."""

from collections.abc import Iterator

from grundy import Sum


def moves(n: int) -> Iterator[Sum]:
    k = 2
    while k * (k + 1) // 2 <= n:
        rest = n - k * (k - 1) // 2
        if rest % k == 0:
            first = rest // k
            yield Sum(*range(first, first + k))
        k += 1
