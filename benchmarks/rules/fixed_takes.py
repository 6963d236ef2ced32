"""Take 2, 5, 7, 11 or 18 stones."""

TAKES = (2, 5, 7, 11, 18)


def moves(n: int) -> list[int]:
    return [n - take for take in TAKES if take <= n]
