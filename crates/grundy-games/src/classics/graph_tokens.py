"""Tokens on a directed graph: move one token along an edge. Tokens may share a vertex, and endless play is a draw.
A position is one token's vertex, and a placement is a sum of them."""

EDGES = ((1, 2), (2, 3), (3, 1), (3, 4), (4, 5))

successors = {vertex: [] for edge in EDGES for vertex in edge}
for source, target in EDGES:
    successors[source].append(target)


def valid(vertex):
    return vertex in successors


def moves(vertex):
    return successors.get(vertex, [])
