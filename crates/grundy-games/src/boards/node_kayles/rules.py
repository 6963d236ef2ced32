"""Node Kayles: remove a vertex together with its neighbours.
A position is the graph's edges. A vertex without any is written as a loop, (v, v)."""

from itertools import combinations


def vertices(edges):
    return list(dict.fromkeys(vertex for edge in edges for vertex in edge))


def examples(size):
    pairs = list(combinations(range(size), 2))
    for count in range(len(pairs) + 1):
        for edges in combinations(pairs, count):
            yield edges + tuple((v, v) for v in range(size) if v not in vertices(edges))


def moves(edges):
    for chosen in vertices(edges):
        gone = {vertex for edge in edges if chosen in edge for vertex in edge}
        kept = tuple((u, v) for u, v in edges if u != v and u not in gone and v not in gone)
        gone.update(vertices(kept))
        yield kept + tuple((v, v) for v in vertices(edges) if v not in gone)
