"""Take 1 to K stones, but neither the number last taken nor the one that makes K + 1 with it."""

K = 14


def start(n: int) -> tuple[int, int]:
    return n, 0


def moves(n: int, last: int) -> list[tuple[int, int]]:
    return [(n - k, k) for k in range(1, min(n, K) + 1) if k != last and k + last != K + 1]
