"""Nim: take any positive number of stones from one heap."""


def moves(heap):
    return range(heap)
