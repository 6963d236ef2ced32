"""Two heaps. Left takes 1 or 4 from a heap, or 3 from both.

Right takes 2 or 5 from a heap, or shifts 1 to the second.
"""

from collections.abc import Iterator


def left(a: int, b: int) -> Iterator[tuple[int, int]]:
    for x, y in ((1, 0), (4, 0), (0, 1), (0, 4), (3, 3)):
        if x <= a and y <= b:
            yield a - x, b - y


def right(a: int, b: int) -> Iterator[tuple[int, int]]:
    for k in (2, 5):
        if a >= k:
            yield a - k, b
        if b >= k:
            yield a, b - k
    if a > b:
        yield a - 1, b + 1
