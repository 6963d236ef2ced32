"""One question about a family of games, on any executor."""

from __future__ import annotations

import inspect
import itertools
import os
from collections.abc import Generator, Iterable, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Literal

from . import _native
from ._arguments import Whole, exact, optional_whole
from ._game import Game
from ._origin import Source

# How many games are handed to the executor ahead of their results.
WINDOW = 2048

MAX_VALUES = 1 << 21


@dataclass
class Job:
    """All that a worker needs to answer for any game of the family."""

    games: Game | str
    axes: list[tuple[str, list[Any]]]
    ask: tuple[str, int | None, list[Any]]
    misere: bool
    description: str
    time: float | None
    memory: int | str | None

    def open(self) -> _native.Sweep:
        if isinstance(self.games, str):
            return _native.Sweep(self.games, self.axes, self.ask, self.misere, self.description)
        game = self.games
        if not game.compiled and self.axes:
            raise ValueError("parameters can be swept only in rules that can be compiled")
        return _native.Sweep(game._native, self.axes, self.ask, self.misere, self.description)

    def limits(self) -> _native.Limits:
        return _native.Limits(self.time, self.memory, 1)


def _answer(job: Job, index: int, stop: _native.Stop | None = None) -> str:
    return job.open().row(index, job.limits(), stop)


def sweep(
    family: Source | Game,
    ask: Literal["period", "guess", "solve"] | None = None,
    *,
    to: Whole | None = None,
    inputs: Iterable[Any] = (),
    misere: bool = False,
    output: str | os.PathLike[str] | None = None,
    executor: Any = None,
    time: float | None = None,
    memory: int | str | None = None,
    **parameters: Iterable[Any],
) -> list[dict[str, Any]]:
    """Asks one question about every game of a family, and gives a row for each, in the family's order.

    `family` is a game, a code such as "0.???", or a set such as "subtract:1,A,B". Upper-case keywords give the values
    of parameters: `A=range(1, 21)`. The question is "solve" if there are `inputs`, and otherwise "period".
    Each game has its own `time` and `memory`. Rows are added to `output` (JSON Lines, or CSV by its name) as games
    end, and the games that it has already are skipped.

    `executor` is any `concurrent.futures` executor, a Dask client, a Dask scheduler's address, or "dask" for a
    `LocalCluster`. By default the games run on threads, one for each core.
    """
    if isinstance(family, str) and "\n" not in family and _native.Sweep.is_pattern(family):
        games: Game | str = family
        asked = [exact(given) for given in inputs]
    else:
        games = family if isinstance(family, Game) else Game(family)
        asked = games._inputs(inputs)
    question = (ask or ("solve" if asked else "period"), optional_whole("to", to), asked)
    job = Job(games, _axes(parameters), question, bool(misere), _description(games), time, memory)
    opened, _ = job.open(), job.limits()
    with ExitStack() as stack:
        if not (executor is None or isinstance(executor, str | Executor) or hasattr(executor, "get_executor")):
            raise TypeError(f"executor must be an Executor, a Dask client or an address, not {executor!r}")
        results, earlier = _native.Results.open(opened, output)
        stack.enter_context(closing(results))
        rows = dict(earlier)
        if missing := results.missing():
            finished = _run(job, missing, _start(executor, stack))
            for index, row, failure in stack.enter_context(closing(finished)):
                rows[index] = results.add(row or opened.failed_row(index, failure))
    return [rows[index] for index in sorted(rows)]


def _description(game: Game | str) -> str:
    """What tells rules that CPython runs from others: their own functions and their settings."""
    if isinstance(game, str) or game.compiled:
        return ""
    lines = [f"{name}={value!r}" for name, value in sorted(game._settings.items())]
    for role, function in sorted(game._origin.functions.items()):
        try:
            lines += [role, inspect.getsource(function)]
        except (OSError, TypeError):
            code = getattr(function, "__code__", None)
            constants = [item for item in code.co_consts if isinstance(item, int | str | tuple)] if code else []
            lines += [role, f"{code.co_code.hex() if code else type(function).__qualname__} {constants}"]
    return "\n".join(lines)


def _axes(parameters: Mapping[str, Any]) -> list[tuple[str, list[Any]]]:
    axes = []
    for name, values in parameters.items():
        if not name.isupper():
            raise TypeError(f"sweep() got an unexpected keyword argument {name!r}")
        several = isinstance(values, Iterable) and not isinstance(values, str)
        axes.append(
            (name, [exact(value) for value in itertools.islice(values if several else [values], MAX_VALUES + 1)])
        )
    return axes


def _start(executor: Any, stack: ExitStack) -> Executor:
    """The executor that is meant. What is started here is closed with `stack`."""
    if executor is None:
        return stack.enter_context(ThreadPoolExecutor(os.cpu_count()))
    if isinstance(executor, Executor):
        return executor
    if isinstance(executor, str):
        try:
            import distributed
        except ImportError as missing:
            raise ImportError("sweeps on Dask need it installed: pip install 'grundy[dask]'") from missing
        if executor == "dask":
            executor = stack.enter_context(distributed.LocalCluster(threads_per_worker=1, dashboard_address=None))
        executor = stack.enter_context(distributed.Client(executor, set_as_default=False))
    on_dask: Executor = executor.get_executor(pure=False)
    return on_dask


def _run(job: Job, missing: list[int], executor: Executor) -> Generator[tuple[int, str, str]]:
    """Each game's number as it ends, with its row, or else with the reason why its worker gave none."""
    stop = _native.Stop() if isinstance(executor, ThreadPoolExecutor) else None
    waiting = iter(missing)
    running: dict[Future[str], int] = {}
    ended: SimpleQueue[Future[str]] = SimpleQueue()
    try:
        while True:
            for index in itertools.islice(waiting, WINDOW - len(running)):
                future = executor.submit(_answer, job, index, stop)
                running[future] = index
                future.add_done_callback(ended.put)
            if not running:
                return
            future = ended.get()
            index = running.pop(future)
            # Dask gives up on a game only when it has killed several workers. Any other failure says nothing
            # about the game, so it ends the sweep and the next run asks again.
            if type(future.exception()).__name__ == "KilledWorker":
                yield index, "", "every worker that took this game died"
            else:
                yield index, future.result(), ""
    finally:
        for future in running:
            future.cancel()
        if stop is not None:
            stop.set()
