"""Coloured DAG: Alice, who is Left, moves a token along an edge out of a white vertex, and Bob out of a black one.
A position is one token's vertex, and a placement is a sum of them."""

COLOURS = "WWB"
EDGES = ((1, 2), (2, 3))
FIRST = 1  # the number of the first vertex


def valid(vertex):
    return FIRST <= vertex < FIRST + len(COLOURS)


def options(colour, vertex):
    if COLOURS[vertex - FIRST].upper() == colour:
        for u, v in EDGES:
            if u == vertex:
                yield v


def left(vertex):
    return options("W", vertex)


def right(vertex):
    return options("B", vertex)
