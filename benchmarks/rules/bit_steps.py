"""Take one stone, or as many as the heap has binary ones, or keep a half or a third; the last to move loses."""

MISERE = True


def moves(n: int) -> list[int]:
    if n == 0:
        return []
    return [n - 1, n - bin(n).count("1"), n // 2, n // 3]
