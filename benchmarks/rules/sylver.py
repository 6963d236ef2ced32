"""Sylver coinage after coprime a and b: name a number that is no sum of those named. Naming 1 loses."""

from collections.abc import Iterator

MISERE = True


def name(gaps: frozenset[int], x: int) -> frozenset[int]:
    """The numbers that stay legal once x is named."""
    return frozenset(g for g in gaps if all(r in gaps for r in range(g, -1, -x)))


def start(a: int, b: int) -> frozenset[int]:
    sums = {i * a + j * b for i in range(b) for j in range(a)}
    return frozenset(n for n in range(1, a * b) if n not in sums)


def moves(gaps: frozenset[int]) -> Iterator[frozenset[int]]:
    for x in sorted(gaps):
        yield name(gaps, x)
