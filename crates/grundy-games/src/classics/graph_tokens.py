"""Tokens on a directed graph: move one token along an edge. Tokens may share a vertex, and endless play is a draw.
A position is one token's vertex, and a placement is a sum of them."""

EDGES = ((1, 2), (2, 3), (3, 1), (3, 4), (4, 5))

SUCCESSORS = {vertex: [] for edge in EDGES for vertex in edge}
for source, target in EDGES:
    SUCCESSORS[source].append(target)


def valid(vertex):
    return vertex in SUCCESSORS


def moves(vertex):
    return SUCCESSORS.get(vertex, [])
