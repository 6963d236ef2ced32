"""Cram: cover two empty cells that share a side. A board is an integer with a bit for each empty cell."""

from grundy import Sum, components, symmetric

WIDTH = 8


def valid(rows, columns):
    return columns <= WIDTH


def start(rows, columns):
    assert valid(rows, columns), "raise WIDTH with --set"
    return sum((2**columns - 1) << row * WIDTH for row in range(rows))


def moves(board):
    for at in range(board.bit_length()):
        for step in (1, WIDTH):
            if board >> at & board >> at + step & 1 and (step > 1 or (at + 1) % WIDTH):
                yield Sum(*components(board - (1 << at) - (1 << at + step), WIDTH))


def canonical(board):
    return symmetric(board, WIDTH)


def difficulty(board):
    across, upright = board & board >> 1, board & board >> WIDTH
    squares = across & across >> WIDTH
    blocks = squares | squares << 1 | (squares | squares << 1) << WIDTH
    return board.bit_count() + 2 * (across.bit_count() + upright.bit_count()) - blocks.bit_count()
