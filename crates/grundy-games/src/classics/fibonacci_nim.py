"""Fibonacci Nim: take at least one stone, and at most twice what the opponent has just taken.
The first move may take any number but the whole heap; give a limit to ask about a game under way."""


def start(n, limit=None):
    return n, max(n - 1, 0) if limit is None else limit


def moves(n, limit):
    for take in range(1, min(n, limit) + 1):
        yield n - take, 2 * take
