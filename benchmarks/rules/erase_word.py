"""Erase one occurrence of a dictionary word; the text on its two sides stays apart."""

from collections.abc import Iterator

from grundy import Sum

WORDS = ["ab", "ca", "bb", "abc", "cba", "acca", "bcab"]


def start(n: int) -> str:
    return "".join("abc"[(i * i * 7 + i * 5) % 10007 % 3] for i in range(n))


def moves(text: str) -> Iterator[Sum]:
    for word in WORDS:
        at = text.find(word)
        while at != -1:
            yield Sum(text[:at], text[at + len(word) :])
            at = text.find(word, at + 1)
