"""Place a king where no king attacks it; a position is the bit set of safe cells."""

from collections.abc import Iterator

HEIGHT, WIDTH = 6, 9


def around(cell: int) -> int:
    r, c = divmod(cell, WIDTH)
    mask = 0
    for y in range(max(r - 1, 0), min(r + 2, HEIGHT)):
        for x in range(max(c - 1, 0), min(c + 2, WIDTH)):
            mask |= 1 << (y * WIDTH + x)
    return mask


AROUND = [around(cell) for cell in range(HEIGHT * WIDTH)]


def start(rows: int, columns: int) -> int:
    return sum(1 << (r * WIDTH + c) for r in range(rows) for c in range(columns))


def moves(safe: int) -> Iterator[int]:
    for cell in range(safe.bit_length()):
        if safe >> cell & 1:
            yield safe & ~AROUND[cell]
