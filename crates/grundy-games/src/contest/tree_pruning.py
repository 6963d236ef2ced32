"""Tree pruning: delete a vertex with everything below it. Whoever deletes the root loses, so that is no move.
A position is the tree's edges, in any order and either direction."""

from itertools import product

ROOT = 1


def examples(size):
    children = range(ROOT + 1, ROOT + size + 1)
    for parents in product(*[range(ROOT, child) for child in children]):
        yield tuple(zip(parents, children, strict=True))


def moves(edges):
    for cut in edges:
        rest = [edge for edge in edges if edge != cut]
        attached = {ROOT}
        for _ in rest:
            attached |= {vertex for u, v in rest if u in attached or v in attached for vertex in (u, v)}
        yield [(u, v) for u, v in rest if u in attached]
