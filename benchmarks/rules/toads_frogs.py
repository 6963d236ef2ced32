"""Toads go right and frogs go left, by a step or by a hop over one of the other kind."""

from collections.abc import Iterator


def start(toads: int, gaps: int, frogs: int) -> str:
    return "T" * toads + "." * gaps + "F" * frogs


def rewrite(row: str, old: str, new: str) -> Iterator[str]:
    for i in range(len(row)):
        if row[i : i + len(old)] == old:
            yield row[:i] + new + row[i + len(old) :]


def left(row: str) -> Iterator[str]:
    yield from rewrite(row, "T.", ".T")
    yield from rewrite(row, "TF.", ".FT")


def right(row: str) -> Iterator[str]:
    yield from rewrite(row, ".F", "F.")
    yield from rewrite(row, ".TF", "FT.")
