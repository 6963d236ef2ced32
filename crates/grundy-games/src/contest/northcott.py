"""Northcott's game: slide your piece along its row, either way, without reaching or passing the other piece.
A position is one row, and a board is a sum of rows. Black is Left; columns count from 1."""

WIDTH = 8


def valid(black, white):
    return black != white and 1 <= black <= WIDTH and 1 <= white <= WIDTH


def slides(own, other):
    reachable = range(1, other) if own < other else range(other + 1, WIDTH + 1)
    return [column for column in reachable if column != own]


def left(black, white):
    for column in slides(black, white):
        yield column, white


def right(black, white):
    for column in slides(white, black):
        yield black, column
