"""On a graph, the mouse runs for the hole at vertex 0 and the cat, barred from it, chases the mouse."""

from collections.abc import Iterator

from grundy import WIN

N = 2000
EDGES = [(v, w) for v in range(N) for w in ((v + 1) % N, (v * v * 3 + 7) % N) if v != w]
NEAR: list[list[int]] = [[] for _ in range(N)]
for v, w in EDGES:
    if w not in NEAR[v]:
        NEAR[v].append(w)
        NEAR[w].append(v)


def start(mouse: int, cat: int) -> tuple[int, int, bool]:
    return mouse, cat, True


def moves(mouse: int, cat: int, mouse_to_move: bool) -> Iterator[object]:
    if mouse_to_move:
        for to in NEAR[mouse]:
            if to == 0:
                yield WIN
            elif to != cat:
                yield to, cat, False
    else:
        for to in NEAR[cat]:
            if to == mouse:
                yield WIN
            elif to != 0:
                yield mouse, to, True
