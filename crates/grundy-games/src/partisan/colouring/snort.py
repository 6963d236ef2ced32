"""Snort: the players take turns to colour a vertex in their own colour, and neighbours never differ in colour.
A position is the vertices that Left may still colour, those that Right may, and the edges."""


def start(graph):
    """A position, the edges of an uncoloured graph, or the number of vertices in a path."""
    if isinstance(graph, int):
        return frozenset(range(graph)), frozenset(range(graph)), tuple((v - 1, v) for v in range(1, graph))
    if graph and isinstance(graph[0], frozenset):
        return graph
    vertices = frozenset(vertex for edge in graph for vertex in edge)
    return vertices, vertices, graph


def around(vertex, edges):
    return {vertex} | {end for edge in edges if vertex in edge for end in edge}


def left(for_left, for_right, edges):
    for vertex in for_left:
        yield for_left - {vertex}, for_right - around(vertex, edges), edges


def right(for_left, for_right, edges):
    for vertex in for_right:
        yield for_left - around(vertex, edges), for_right - {vertex}, edges
