"""Clashmas: delete any leaf of a tree, whoever owns it. When one vertex remains, its owner wins.
Each vertex has a letter: A for Alice, who is Left, B for Bob, and a dot once it is deleted."""

from itertools import product

from grundy import WIN

FIRST = 1  # the number of the first vertex


def examples(size):
    children = range(FIRST + 1, FIRST + size + 1)
    for parents in product(*[range(FIRST, child) for child in children]):
        for owners in product("AB", repeat=size + 1):
            yield "".join(owners), tuple(zip(parents, children, strict=True))


def options(player, owners, edges):
    if not edges and player in owners:
        yield WIN
    ends = [vertex for edge in edges for vertex in edge]
    for leaf in ends:
        if ends.count(leaf) == 1:
            at = leaf - FIRST
            yield owners[:at] + "." + owners[at + 1 :], [edge for edge in edges if leaf not in edge]


def left(owners, edges):
    return options("A", owners, edges)


def right(owners, edges):
    return options("B", owners, edges)
