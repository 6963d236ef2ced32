"""Take the next x boxes and keep their values, for x up to 2m; m then becomes max(m, x)."""

from collections.abc import Iterator
from itertools import accumulate

from grundy import Score

N = 2000
BOXES = [(i * i * 37 + i * 101) % 199 - 90 for i in range(N)]
PREFIX = [0] + list(accumulate(BOXES))


def start(n: int) -> tuple[int, int]:
    """Play with the last n boxes."""
    return N - n, 1


def moves(i: int, m: int) -> Iterator[Score]:
    for x in range(1, min(2 * m, N - i) + 1):
        yield Score(PREFIX[i + x] - PREFIX[i], (i + x, max(m, x)))
