"""Connect Four on a small board; a position is the columns, bottom first, and the mover."""

from collections.abc import Iterator

from grundy import DRAW, WIN, replace

NEED = 4


def start(width: int, height: int, opening: int) -> tuple[tuple[tuple[int, ...], ...], int]:
    """The board after the first player's drop in column `opening`."""
    empty = (0,) * height
    return replace((empty,) * width, opening, replace(empty, 0, 1)), 2


def run(board: tuple[tuple[int, ...], ...], x: int, y: int, dx: int, dy: int, player: int) -> int:
    count = 0
    x, y = x + dx, y + dy
    while 0 <= x < len(board) and 0 <= y < len(board[x]) and board[x][y] == player:
        count += 1
        x, y = x + dx, y + dy
    return count


def moves(board: tuple[tuple[int, ...], ...], player: int) -> Iterator[object]:
    columns = [x for x, column in enumerate(board) if column[-1] == 0]
    if not columns:
        yield DRAW
    for x in columns:
        y = board[x].index(0)
        if any(
            1 + run(board, x, y, dx, dy, player) + run(board, x, y, -dx, -dy, player) >= NEED
            for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
        ):
            yield WIN
        else:
            yield replace(board, x, replace(board[x], y, player)), 3 - player
