"""Three heaps. Take 1 to 3 from one, or its remainder modulo another. Whoever moves last loses."""

from collections.abc import Iterator

from grundy import replace

MISERE = True


def moves(a: int, b: int, c: int) -> Iterator[tuple[int, ...]]:
    heaps = a, b, c
    for i, h in enumerate(heaps):
        for k in [1, 2, 3] + [h % other for other in heaps if 0 < other < h]:
            if 0 < k <= h:
                yield replace(heaps, i, h - k)
