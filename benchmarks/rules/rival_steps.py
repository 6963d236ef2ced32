"""A counter heads for the corner of a quarter plane, and each player has steps of their own."""

LEFT_STEPS = [(1, 0), (0, 3), (2, 2), (5, 1)]
RIGHT_STEPS = [(0, 1), (3, 0), (1, 2), (4, 4)]


def step(x: int, y: int, steps: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return [(x - dx, y - dy) for dx, dy in steps if dx <= x and dy <= y]


def left(x: int, y: int) -> list[tuple[int, int]]:
    return step(x, y, LEFT_STEPS)


def right(x: int, y: int) -> list[tuple[int, int]]:
    return step(x, y, RIGHT_STEPS)
