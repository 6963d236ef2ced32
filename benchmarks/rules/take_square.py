"""Take a square number of stones."""

from collections.abc import Iterator


def moves(n: int) -> Iterator[int]:
    root = 1
    while root * root <= n:
        yield n - root * root
        root += 1
