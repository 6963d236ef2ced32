"""Partisan values, with operators."""

from __future__ import annotations

import operator
from fractions import Fraction
from typing import Any, Self, TypeAlias

from . import _native
from ._errors import InputError
from ._picture import Picture

Operand: TypeAlias = "Value | int | Fraction | str"


def _calc(expression: str, **variables: Operand) -> dict[str, Any]:
    texts = {name: _text(value) for name, value in variables.items()}
    return _native.calc(expression, texts, _native.Limits(None, None, None))


def _text(value: Operand) -> str:
    if isinstance(value, Value | Fraction | str):
        return str(value)
    try:
        return str(operator.index(value))
    except TypeError:
        raise TypeError(f"a value is made from an int, a Fraction or text, not {type(value).__name__}") from None


def _is_operand(other: object) -> bool:
    return isinstance(other, Value | Fraction | str) or hasattr(other, "__index__")


class Value:
    """A short game in canonical form: `Value("{1|-1}")`, `Value(3)`, or any expression of `grundy calc`.

    Values add, subtract, negate, compare and multiply by an int. Two values may be confused: then neither is
    less, greater or equal. Keywords give the expression's variables: `Value("Cool(g, 1)", g=g)`.
    """

    __slots__ = ("_text",)
    _text: str

    def __init__(self, value: Operand = 0, /, **variables: Operand) -> None:
        text = _calc(_text(value), **variables)["value"]
        if text is None:
            raise InputError(f"{value!r} is a comparison, not a value")
        self._text = text

    @classmethod
    def _of(cls, canonical: str) -> Self:
        value = object.__new__(cls)
        value._text = canonical
        return value

    @property
    def outcome(self) -> str:
        """L or R if that player wins whoever starts, N if the starter wins, P if the other player does."""
        return str(_calc(self._text)["outcome"])

    @property
    def mean(self) -> Fraction:
        """What each of many copies is worth."""
        return Fraction(_calc(self._text)["mean"])

    @property
    def temperature(self) -> Fraction:
        """How urgent it is to move."""
        return Fraction(_calc(self._text)["temperature"])

    @property
    def stops(self) -> tuple[Fraction, Fraction]:
        """The numbers that play reaches when Left starts, and when Right does."""
        found = _calc(self._text)
        return Fraction(found["left_stop"]), Fraction(found["right_stop"])

    @property
    def atomic_weight(self) -> Value:
        """About how many ups it is worth."""
        return Value("AtomicWeight(g)", g=self)

    def cool(self, temperature: Operand) -> Value:
        """The game with each move taxed by `temperature`."""
        return Value("Cool(g, t)", g=self, t=temperature)

    def heat(self, temperature: Operand) -> Value:
        """The game with each move rewarded by `temperature`."""
        return Value("Heat(g, t)", g=self, t=temperature)

    def ordinal_sum(self, branch: Operand) -> Value:
        """The sum in which a move in this game takes `branch` away."""
        return Value("OrdinalSum(g, h)", g=self, h=branch)

    def thermograph(self) -> Picture:
        """A picture of its stops at every temperature."""
        return Picture(*_native.thermograph(self._text))

    def confused_with(self, other: Operand) -> bool:
        """Whether it is neither less than, greater than nor equal to `other`."""
        return self._difference(other) == "N"

    def _difference(self, other: Operand) -> str:
        return str(_calc("g - h", g=self, h=other)["outcome"])

    def __add__(self, other: Operand) -> Value:
        return Value("g + h", g=self, h=other) if _is_operand(other) else NotImplemented

    __radd__ = __add__

    def __sub__(self, other: Operand) -> Value:
        return Value("g - h", g=self, h=other) if _is_operand(other) else NotImplemented

    def __rsub__(self, other: Operand) -> Value:
        return Value("h - g", g=self, h=other) if _is_operand(other) else NotImplemented

    def __neg__(self) -> Value:
        return Value("-g", g=self)

    def __mul__(self, count: int) -> Value:
        return Value("n * g", g=self, n=count) if hasattr(count, "__index__") else NotImplemented

    __rmul__ = __mul__

    def __lt__(self, other: Operand) -> bool:
        return self._difference(other) == "R"

    def __le__(self, other: Operand) -> bool:
        return self._difference(other) in "RP"

    def __gt__(self, other: Operand) -> bool:
        return self._difference(other) == "L"

    def __ge__(self, other: Operand) -> bool:
        return self._difference(other) in "LP"

    def __eq__(self, other: Any) -> bool:
        # Equal values print alike.
        if not _is_operand(other):
            return NotImplemented
        try:
            return self._text == (other if isinstance(other, Value) else Value(other))._text
        except (InputError, TypeError):
            return False

    def __hash__(self) -> int:
        is_number = self._text.lstrip("-").replace("/", "", 1).isdigit()
        return hash(Fraction(self._text) if is_number else self._text)

    def __bool__(self) -> bool:
        return self._text != "0"

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Value({self._text!r})"
