"""Green Hackenbush: cut any edge of a graph; whatever is then no longer joined to the ground falls away.
A position is the graph's edges. Loops and repeated edges are allowed."""

from itertools import combinations_with_replacement

GROUND = 0


def standing(edges):
    attached = {GROUND}
    for _ in edges:
        attached |= {vertex for u, v in edges if u in attached or v in attached for vertex in (u, v)}
    return tuple((u, v) for u, v in edges if u in attached)


def examples(size):
    pairs = list(combinations_with_replacement(range(GROUND, GROUND + size + 1), 2))
    for edges in combinations_with_replacement(pairs, size):
        if standing(edges) == edges:
            yield edges


def moves(edges):
    for cut in range(len(edges)):
        yield standing(edges[:cut] + edges[cut + 1 :])
