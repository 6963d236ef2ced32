"""Cut a row of weights in two and keep the lighter part, the left on a tie; play goes on with the other."""

from collections.abc import Iterator

from grundy import Score

WEIGHTS = [(i * i * 13 + i * 29) % 97 + 1 for i in range(3000)]
TOTAL = [0]
for weight in WEIGHTS:
    TOTAL.append(TOTAL[-1] + weight)


def start(n: int) -> tuple[int, int]:
    return 0, n


def moves(i: int, j: int) -> Iterator[Score]:
    for cut in range(i + 1, j):
        a, b = TOTAL[cut] - TOTAL[i], TOTAL[j] - TOTAL[cut]
        if a <= b:
            yield Score(a, (cut, j))
        else:
            yield Score(b, (i, cut))
