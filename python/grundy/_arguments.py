"""Checks the arguments that many methods share."""

import operator
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, SupportsIndex, TypedDict

from . import _native

Whole = SupportsIndex | float
Bound = Whole | Iterable[Whole]


class Budget(TypedDict, total=False):
    """What a call may spend: seconds; bytes, or a size such as "2G"; and threads."""

    time: float | None
    memory: int | str | None
    threads: int | None


def limits(budget: Budget) -> _native.Limits:
    if unknown := budget.keys() - Budget.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    return _native.Limits(budget.get("time"), budget.get("memory"), budget.get("threads"))


def exact(value: Any) -> Any:
    """A float such as 1e18 as the integer that was typed; anything else as it is."""
    return int(Decimal(repr(float(value)))) if isinstance(value, float) and value.is_integer() else value


def whole(name: str, value: Whole, low: int = 0, bits: int = 64) -> int:
    try:
        number = operator.index(exact(value))
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not low <= number < 1 << bits:
        raise ValueError(f"{name} must be at least {low}, and below 2**{bits}")
    return number


def optional_whole(name: str, value: Whole | None) -> int | None:
    return None if value is None else whole(name, value)


def bounds(start: Bound | None, to: Bound | None) -> tuple[list[int], list[int]]:
    def listed(name: str, bound: Bound | None) -> list[int]:
        items: Any = () if bound is None else bound if isinstance(bound, Iterable) else [bound]
        return [whole(name, item, -(1 << 63), 63) for item in items]

    return listed("start", start), listed("to", to)
