"""Rewrite two neighbouring letters of a word by one of the rules."""

from collections.abc import Iterator

RULES = {"ba": "ab", "cb": "bc", "ca": "b", "bb": "a", "aa": "c"}


def start(n: int) -> str:
    return ("cbabc" * n)[:n]


def moves(word: str) -> Iterator[str]:
    for i in range(len(word) - 1):
        pair = word[i : i + 2]
        if pair in RULES:
            yield word[:i] + RULES[pair] + word[i + 2 :]
