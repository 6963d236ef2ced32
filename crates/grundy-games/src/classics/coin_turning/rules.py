"""Coin turning (Turning Corners): turn over the four corners of a rectangle, whose corner with the largest
coordinates must go from heads to tails. Coordinates count from 0.
In normal play two heads on one cell cancel, so a position is one head, and a board is a sum of heads."""

from grundy import Sum


def moves(x, y):
    for a in range(x):
        for b in range(y):
            yield Sum((a, b), (a, y), (x, b))
