"""A subtraction game: take any amount in TAKES from a heap. Try `--set TAKES=2,5,7`."""

TAKES = (1, 3, 4)


def moves(n):
    return [n - take for take in TAKES if take <= n]
