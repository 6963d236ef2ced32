"""A game, with a method for each command."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar, Unpack

from . import _native
from ._arguments import Bound, Budget, Whole, bounds, limits, optional_whole, whole
from ._callbacks import Adapter, Claim, UnexpectedScoreError
from ._data import plain
from ._errors import Error, InputError
from ._origin import ROLES, Origin, Source
from ._picture import Picture
from ._problem import Command, Format, Generated, command, running_programs, separated
from ._reports import Check, Count, Genera, Guess, Period, Proof, Quotient, Solution, brief
from ._table import Table

Method = Literal["auto", "search", "pattern"]
T = TypeVar("T")


class Game:
    """A game with its parameters and conventions.

    `source` is a rule file's path or text, a name from the catalogue, a take-and-break code, a module, or a `moves`
    function. With functions, the keywords `left`, `right`, `start`, `valid`, `examples` and `canonical` give the
    others. Upper-case keywords replace the constants of the rules.

    Every method takes `time` (seconds), `memory` (bytes, or a size such as "2G") and `threads`.
    """

    def __init__(
        self,
        source: Source | None = None,
        *,
        misere: bool = False,
        first: Literal["left", "right"] | None = None,
        **parameters: Any,
    ) -> None:
        functions = {role: parameters.pop(role) for role in ROLES if role in parameters}
        self._origin = Origin.of(source, functions)
        self._misere = (
            bool(parameters.pop("MISERE", self._origin.misere) if self._origin.functions else False) or misere
        )
        self._first = first
        self._settings = {name: plain(value, self._built_in) for name, value in parameters.items()}
        self._open()

    def _open(self) -> None:
        game, self._adapter = self._origin.open(self._settings)
        self._native = game.configured([], bool(self._misere), self._first)

    def _ask(self, question: Callable[[_native.Game], T], claim: Adapter | None = None) -> T:
        if self._adapter is not None:
            self._adapter.guard.begin()
        try:
            return question(self._native)
        except Error as raised:
            error = self._origin.placed(raised)
        compiled = self._origin.functions and self._adapter is None
        if compiled and isinstance(error, InputError) and "not supported" in error.message and error.filename:
            self._origin.fall_back(error.message)
        elif self._adapter is not None and isinstance(self._adapter.raised, UnexpectedScoreError):
            self._origin.scoring = True
        else:
            for adapter in filter(None, (self._adapter, claim)):
                error = adapter.placed(error)
            raise error.with_traceback(None)
        self._open()
        return self._ask(question, claim)

    def _inputs(self, inputs: Iterable[Any]) -> list[Any]:
        """Built-in games read text as the command line does, so that "4x5" is a board."""
        name = self._built_in
        return [self._native.input(one) if name and isinstance(one, str) else plain(one, name) for one in inputs]

    @property
    def _built_in(self) -> str | None:
        """The catalogue name or code, unless the rules are the user's own."""
        return self._origin.name if self._origin.text is None and not self._origin.functions else None

    @property
    def name(self) -> str:
        """The catalogue name, code, file name or function name."""
        return self._origin.name

    @property
    def compiled(self) -> bool:
        """False if the rules are functions that CPython has to run."""
        return self._adapter is None

    def solve(
        self,
        *inputs: Any,
        method: Method = "auto",
        all_moves: bool = False,
        explain: bool = False,
        outcome_only: bool = False,
        **budget: Unpack[Budget],
    ) -> Solution:
        """Who wins the sum of the inputs, and how. An input with several arguments is a tuple."""
        wants = (bool(all_moves), bool(explain), bool(outcome_only))
        solution = Solution(self._ask(lambda game: game.solve(self._inputs(inputs), method, wants, limits(budget))))
        _warn(solution.warnings)
        return solution

    def table(
        self,
        to: Bound | None = None,
        *,
        start: Bound | None = None,
        outcome_only: bool = False,
        losing_only: bool = False,
        method: Method = "auto",
        **budget: Unpack[Budget],
    ) -> Table:
        """The worth of every valid input from `start` (0) to `to` inclusive, with a bound for each parameter."""
        only = (bool(outcome_only), bool(losing_only))
        table = Table(self._ask(lambda game: game.table(bounds(start, to), only, method, limits(budget))))
        _warn(table.warnings)
        return table

    def guess(self, *, features: Sequence[str] = (), **budget: Unpack[Budget]) -> Guess:
        """A formula for the game. `features` are Python expressions over the input that it may build on."""
        offered = [features] if isinstance(features, str) else list(features)
        return Guess(self._ask(lambda game: game.guess(offered, limits(budget))))

    def check(
        self,
        claim: str | Callable[..., Any] | None = None,
        *,
        program: Command | None = None,
        timeout: float = 5,
        to: Bound | None = None,
        start: Bound | None = None,
        large: Bound | None = None,
        effort: int = 1,
        seed: int = 0,
        **options: Unpack[Format],
    ) -> Check:
        """Compares a claim, or a program with its arguments, with the game, smallest inputs first.

        A claim is an expression in the input's parameter names, or a function of those parameters. It gives a bool
        (the mover wins), an int (the Grundy value or score) or an outcome's letter. `large` bounds further inputs,
        past the reach of search, and `heaps` makes them sums.
        """
        if (claim is None) == (program is None) or not (claim is None or isinstance(claim, str) or callable(claim)):
            raise TypeError("check takes a claim (an expression or a function), or else a program")
        adapter = Claim(claim) if callable(claim) else None
        form, budget = separated(options)
        asked = {
            "claim": adapter or claim if program is None else command(program),
            "format": form,
            "timeout": float(timeout),
            "bounds": bounds(start, to),
            "large": bounds(None, large)[1],
            "effort": whole("effort", effort, 1, 32),
            "seed": whole("seed", seed),
        }
        with running_programs():
            return Check(self._ask(lambda game: _native.check(game, asked, limits(budget)), adapter))

    def generate(
        self,
        to: Bound | None = None,
        *,
        start: Bound | None = None,
        count: Whole = 20,
        output: str | os.PathLike[str] | None = None,
        layout: Literal["plain", "luogu", "kattis"] = "plain",
        against: Iterable[Command] = (),
        timeout: float = 5,
        method: Method = "auto",
        seed: int = 0,
        **options: Unpack[Format],
    ) -> Generated:
        """Tests with their answers, written into `output` if it is given. Each program `against` should fail one."""
        if isinstance(against, str):
            raise TypeError("against takes a list of programs")
        form, budget = separated(options)
        asked = {
            "bounds": bounds(start, to),
            "count": whole("count", count),
            "format": form,
            "against": [command(program) for program in against],
            "timeout": float(timeout),
            "method": method,
            "seed": whole("seed", seed),
            "output": output,
            "layout": layout,
        }
        with running_programs():
            fields = self._ask(lambda game: _native.generate(game, asked, limits(budget)))
        return Generated(fields, has_several=form["tests"] is not None)

    def count(
        self,
        to: Bound,
        *,
        start: Bound | None = None,
        heaps: Whole = 1,
        unordered: bool = False,
        subsets: bool = False,
        mod: Whole | None = None,
        sum: str | None = None,
        method: Method = "auto",
        **budget: Unpack[Budget],
    ) -> Count:
        """How many inputs, or sums of `heaps` of them, win and lose. `sum` is added up over those that lose."""
        what = (whole("heaps", heaps), bool(unordered), bool(subsets), optional_whole("mod", mod), sum)
        count = Count(self._ask(lambda game: game.count(bounds(start, to), what, method, limits(budget))))
        _warn(count.warnings)
        return count

    def period(
        self, to: Whole | None = None, *, checkpoint: str | os.PathLike[str] | None = None, **budget: Unpack[Budget]
    ) -> Period:
        """The least period and preperiod of a heap game, looking no further than the heap `to`."""
        return Period(self._ask(lambda game: game.period(optional_whole("to", to), checkpoint, limits(budget))))

    def prove(self, claim: str | None = None, *, certificate: bool = False, **budget: Unpack[Budget]) -> Proof:
        """Proves or refutes the expression `claim` for every valid input, or finds a formula and proves that."""
        if claim is not None and not isinstance(claim, str):
            raise TypeError(f"a claim to prove is an expression in a string, not {type(claim).__name__}")
        return Proof(self._ask(lambda game: game.prove(claim, bool(certificate), limits(budget))))

    def genus(self, to: Whole, **budget: Unpack[Budget]) -> Genera:
        """Conway's genus of each heap of a game on one heap, up to `to`."""
        return Genera(self._ask(lambda game: game.genus(whole("to", to), limits(budget))))

    def quotient(self, to: Whole | None = None, **budget: Unpack[Budget]) -> Quotient:
        """The misère quotient of all heaps, or of those up to `to`. At a limit it warns, and gives what is known."""
        quotient = Quotient(self._ask(lambda game: game.quotient(optional_whole("to", to), limits(budget))))
        _warn(quotient.warnings)
        return quotient

    def plot(
        self,
        *inputs: Any,
        to: Bound | None = None,
        start: Bound | None = None,
        kind: Literal["sequence", "folded", "heatmap", "graph", "tree", "thermograph"] | None = None,
        columns: int | None = None,
        outcome_only: bool = False,
        method: Method = "auto",
        **budget: Unpack[Budget],
    ) -> Picture:
        """A picture of the range up to `to`, or of the sum of some inputs."""
        within, how = bounds(start, to), (kind, optional_whole("columns", columns), bool(outcome_only), method)
        return Picture(*self._ask(lambda game: game.plot(self._inputs(inputs), within, how, limits(budget))))

    def judge(self, text: str, *, method: Method = "auto", **options: Unpack[Format]) -> str:
        """The output for a whole input: of a built-in contest problem, or of this game as `generate` writes it."""
        form, budget = separated(options)
        asked = (form, method) if method != "auto" or any(form.values()) else None
        return self._ask(lambda game: _native.judge(game, text, asked, limits(budget)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in {"_native", "_adapter"}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open()

    def __repr__(self) -> str:
        keywords = {**self._settings, "misere": self._misere or None, "first": self._first}
        shown = "".join(f", {name}={brief(value)}" for name, value in keywords.items() if value is not None)
        return f"Game({self.name if self.name.startswith('<') else repr(self.name)}{shown})"


def _warn(messages: list[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
