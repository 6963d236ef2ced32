"""Fragile tree: choose any vertex as the root, and delete every vertex that then has no child.
A position is the tree's edges; one without edges is a lone vertex."""

from itertools import product

from grundy import Sum


def examples(size):
    for parents in product(*[range(1, child) for child in range(2, size + 2)]):
        yield tuple(zip(parents, range(2, size + 2), strict=True))


def moves(edges):
    if not edges:
        yield Sum()
    ends = [vertex for edge in edges for vertex in edge]
    inner = {vertex for vertex in ends if ends.count(vertex) > 1}
    for root in ends:
        kept = inner | {root}
        yield [(u, v) for u, v in edges if u in kept and v in kept]
