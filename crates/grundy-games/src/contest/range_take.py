"""Range take: take between A and B stones from one heap. Whoever empties a heap wins the whole game."""

from grundy import WIN

A, B = 2, 5


def moves(n):
    for take in range(A, min(B, n) + 1):
        yield WIN if take == n else n - take
