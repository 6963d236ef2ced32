"""The twelve contest games, solved at full scale. Heaps, rows and vertices count from 0.

`grundy.Game(name)` gives any built-in game every other command.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Literal, Unpack

from . import _arguments, _native, _reports
from ._arguments import whole

__all__ = [
    "Answer",
    "ColouredDag",
    "FragileTree",
    "RandomHeaps",
    "bash",
    "clashmas",
    "fibonacci_tree_moves",
    "largest_heap",
    "names",
    "nim",
    "northcott",
    "range_take",
    "rules",
    "simple_nim",
    "splitting",
    "stripes",
    "tree_pruning",
]

_Side = Literal["left", "right"]
_Pairs = Iterable[Iterable[int]]


class Answer(_reports.Report):
    """Who wins (N or P), and how. A move is a vertex, or a dict such as `{"heap": 0, "to": [2]}`."""

    _shown = ("outcome", "grundy", "winning_moves")
    outcome: str
    grundy: int | None
    winning_moves: list[Any]
    winning_moves_complete: bool


def _wholes(name: str, values: Iterable[int]) -> list[int]:
    return [whole(name, value) for value in values]


def _pairs(name: str, pairs: _Pairs) -> list[tuple[int, ...]]:
    return [tuple(_wholes(name, pair)) for pair in pairs]


def _is_left(side: str) -> bool:
    if side not in ("left", "right", "L", "R"):
        raise ValueError(f"a side is 'left' or 'right', or 'L' or 'R', not {side!r}")
    return side in ("left", "L")


def _solve(name: str, arguments: Any, **budget: Unpack[_arguments.Budget]) -> Answer:
    return Answer(_native.solve_contest(name, arguments, _arguments.limits(budget)))


def names() -> list[str]:
    """The name of every built-in game."""
    return [name for name, _ in _native.catalogue()]


def rules(name: str) -> str:
    """The rule file of a built-in game."""
    text = dict(_native.catalogue()).get(_native.Game.named(name).name)
    if text is None:
        raise ValueError(f"{name} is a code, which has no rule file")
    return text


def nim(heaps: Iterable[int], *, misere: bool = False) -> Answer:
    """Take any stones from one heap."""
    return _solve("misere-nim" if misere else "nim", _wholes("a heap", heaps))


def bash(heaps: Iterable[int], most: int) -> Answer:
    """Take from 1 to `most` stones from one heap."""
    return _solve("bash", (_wholes("a heap", heaps), whole("most", most)))


def stripes(rows: Iterable[int], lengths: Iterable[int], **budget: Unpack[_arguments.Budget]) -> Answer:
    """Cover neighbouring free cells of a row with a stripe of one of the `lengths`."""
    return _solve("stripes", (_wholes("a row", rows), _wholes("a length", lengths)), **budget)


def splitting(beans: Iterable[int]) -> Answer:
    """Take a bean from a bottle, and add one to each of two later bottles. The smallest move comes first."""
    return _solve("splitting", _wholes("a count of beans", beans))


def northcott(rows: _Pairs, width: int) -> Answer:
    """Slide a piece along its row. Each row is the mover's column and the opponent's, from 1 to `width`."""
    return _solve("northcott", (_pairs("a column", rows), whole("width", width)))


def simple_nim(heaps: Iterable[int]) -> Answer:
    """Take any stones from one heap, or split it in three."""
    return _solve("simple-nim", _wholes("a heap", heaps))


def clashmas(owners: Iterable[str], edges: _Pairs, mover: _Side = "left") -> Answer:
    """Delete a leaf of a tree; the owner of the last vertex wins. `owners` gives each vertex's side, as in "LRL"."""
    return _solve("clashmas", (list(map(_is_left, owners)), _pairs("a vertex", edges), _is_left(mover)))


def range_take(heaps: Iterable[int], least: int, most: int) -> Answer:
    """Take from `least` to `most` stones from one heap; emptying a heap wins at once."""
    return _solve("range-take", (_wholes("a heap", heaps), whole("least", least), whole("most", most)))


def tree_pruning(edges: _Pairs) -> Answer:
    """Delete a vertex with all below it, in a tree that hangs from vertex 0; whoever deletes the root loses."""
    return _solve("tree-pruning", _pairs("a vertex", edges))


def fibonacci_tree_moves(k: int, mod: int | None = None, **budget: Unpack[_arguments.Budget]) -> int:
    """How many first moves win tree pruning on the `k`-th Fibonacci tree."""
    modulus = _arguments.optional_whole("mod", mod)
    return _native.fibonacci_winning_moves(whole("k", k), modulus, _arguments.limits(budget))


def largest_heap(heaps: Iterable[int]) -> Answer:
    """Take any stones from a largest heap."""
    return _solve("largest-heap", _wholes("a heap", heaps))


class FragileTree:
    """A tree, prepared once for questions about any subtree under any root."""

    def __init__(self, edges: _Pairs) -> None:
        self._edges = _pairs("a vertex", edges)
        self._native = _native.FragileTree(self._edges)

    def solve(self, root: int = 0, vertex: int | None = None) -> Answer:
        """The subtree of `vertex` when the tree hangs from `root`, or else the whole tree. It lists a winning root."""
        return Answer(self._native.solve(whole("root", root), whole("vertex", root if vertex is None else vertex)))

    def __reduce__(self) -> tuple[Any, ...]:
        return FragileTree, (self._edges,)

    def __repr__(self) -> str:
        return f"FragileTree({_reports.brief(self._edges)})"


class ColouredDag:
    """A DAG in which each side moves the tokens on its own vertices. `owners` gives their sides, as in "LRL"."""

    def __init__(self, owners: Iterable[str], edges: _Pairs) -> None:
        self._given = (list(owners), _pairs("a vertex", edges))
        self._native = _native.ColouredDag(list(map(_is_left, self._given[0])), self._given[1])

    @property
    def values(self) -> list[int]:
        """The value of a token on each vertex. Positive values favour Left."""
        return self._native.values()

    def solve(self, tokens: Iterable[int], mover: _Side = "left") -> Answer:
        """Whether `mover` wins with tokens on these vertices."""
        return Answer(self._native.solve(_wholes("a vertex", tokens), _is_left(mover)))

    def winning_placements(self, mod: int | None = None, **budget: Unpack[_arguments.Budget]) -> int:
        """How many placements of at most one token a vertex Left wins by starting."""
        return self._native.winning_placements(_arguments.optional_whole("mod", mod), _arguments.limits(budget))

    def __reduce__(self) -> tuple[Any, ...]:
        return ColouredDag, self._given

    def __repr__(self) -> str:
        return f"ColouredDag({', '.join(map(_reports.brief, self._given))})"


class RandomHeaps:
    """A growing multiset of sizes, from which the heaps of the largest-heap game are picked at random."""

    def __init__(self, sizes: Iterable[int] = (), mod: int = 998_244_353) -> None:
        self._mod = whole("mod", mod, bits=32)
        self._sizes: list[int] = []
        self._native = _native.RandomHeaps(self._mod)
        for size in sizes:
            self.insert(size)

    def insert(self, size: int) -> None:
        """Adds one copy of `size`."""
        self._native.insert(whole("size", size))
        self._sizes.append(size)

    def chance(self, low: int, high: int) -> int:
        """The chance that the first player wins with heaps picked from `low` to `high`, modulo `mod`."""
        return self._native.chance(whole("low", low), whole("high", high))

    def exact_chance(self, low: int, high: int) -> Fraction:
        """The same chance, as a fraction."""
        return Fraction(*self._native.exact_chance(whole("low", low), whole("high", high)))

    def __reduce__(self) -> tuple[Any, ...]:
        return RandomHeaps, (self._sizes, self._mod)

    def __repr__(self) -> str:
        return f"RandomHeaps({_reports.brief(self._sizes)}, mod={self._mod})"
