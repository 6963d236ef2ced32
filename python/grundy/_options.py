"""The names that a rule file builds its options from."""

from enum import Enum
from typing import Any, Final


class End(Enum):
    """An option that ends the whole game."""

    WIN = "WIN"
    DRAW = "DRAW"

    def __repr__(self) -> str:
        return self.name


WIN: Final = End.WIN
DRAW: Final = End.DRAW


class Multiset(tuple[int, ...]):
    """Annotates a tuple of ints whose order doesn't matter. It arrives sorted."""


class Sum:
    """An option made of independent parts, any number of them."""

    __slots__ = ("parts",)

    def __init__(self, *parts: Any) -> None:
        self.parts = parts

    def __repr__(self) -> str:
        return f"Sum({', '.join(map(repr, self.parts))})"


class Score:
    """An option that earns the mover points."""

    __slots__ = ("option", "points")

    def __init__(self, points: int, option: Any) -> None:
        self.points = points
        self.option = option

    def __repr__(self) -> str:
        return f"Score({self.points!r}, {self.option!r})"
