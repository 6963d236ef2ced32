"""Hexapawn on a larger board, as two bit sets: a pawn on the far rank wins, and a player with no move loses."""

from collections.abc import Iterator

from grundy import WIN

ROWS = 6


def start(columns: int) -> tuple[int, int, int]:
    rank = (1 << columns) - 1
    return rank, rank << 8 * (ROWS - 1), 1


def moves(mine: int, theirs: int, forward: int) -> Iterator[object]:
    for r in range(ROWS):
        for c in range(8):
            here = 1 << (8 * r + c)
            if not mine & here:
                continue
            for dc in (-1, 0, 1):
                if not 0 <= c + dc < 8:
                    continue
                there = 1 << (8 * (r + forward) + c + dc)
                legal = theirs & there if dc else not (mine | theirs) & there
                if not legal:
                    continue
                if r + forward in (0, ROWS - 1):
                    yield WIN
                else:
                    yield theirs & ~there, mine ^ here ^ there, -forward
