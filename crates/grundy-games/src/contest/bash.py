"""Bash: take between 1 and m stones from a heap of n."""


def valid(n, m):
    return m >= 1


def moves(n, m):
    for take in range(1, min(n, m) + 1):
        yield n - take, m
