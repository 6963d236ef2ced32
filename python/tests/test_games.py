import pickle
from fractions import Fraction

import numpy as np
import pytest

from grundy import Game, games

PATH = [(0, 1), (1, 2)]


@pytest.mark.parametrize(
    ("solve", "game"),
    [
        (games.nim, Game("nim")),
        (lambda heaps: games.nim(heaps, misere=True), Game("nim", misere=True)),
        (lambda heaps: games.bash(heaps, 2), Game("subtract:1,2")),
        (lambda heaps: games.stripes(heaps, [1, 2]), Game("kayles")),
        (games.simple_nim, Game("simple-nim")),
    ],
)
def test_heap_games_agree_with_search(solve, game):
    for heaps in np.random.default_rng(1).integers(0, 10, (20, 3)):
        assert solve(heaps).outcome == game.solve(*heaps, method="search").outcome


def test_the_other_games_give_their_moves():
    assert games.nim([3, 4, 5]).winning_moves == [{"heap": 0, "to": [1]}]
    assert games.splitting([1, 0]).winning_moves == [{"from": 0, "to": [1, 1]}]
    assert games.northcott([(1, 5)], 5).winning_moves[0] == {"row": 0, "to": 4, "advances": True}
    assert games.range_take([7, 3], 2, 3).winning_moves[0] == {"heap": 1, "to": [0]}
    assert games.largest_heap([2, 2]).outcome == "P"
    assert games.tree_pruning(PATH).winning_moves == [1]
    assert games.clashmas("LR", [(0, 1)]).winning_moves == [1]
    assert games.fibonacci_tree_moves(10) == 17  # Project Euler 400
    assert Game("nim").judge("1\n2\n1 1\n").strip().lower() == "no"
    assert "def moves" in games.rules("nim") and len(games.names()) > 12


def test_structures_answer_and_pickle():
    def again(structure):
        return pickle.loads(pickle.dumps(structure))

    assert again(games.FragileTree(PATH)).solve().outcome == "N"
    assert again(games.FragileTree(PATH)).solve(0, 1).outcome == "P"
    dag = again(games.ColouredDag("LLR", PATH))
    assert dag.values == [2, 1, 0] and dag.solve([1]).outcome == "N" and dag.winning_placements() == 6
    heaps = again(games.RandomHeaps([1, 1, 2], mod=7))
    chance = heaps.exact_chance(1, 2)
    assert isinstance(chance, Fraction) and 0 < chance < 1
    assert heaps.chance(1, 2) * chance.denominator % 7 == chance.numerator % 7


@pytest.mark.parametrize(
    "call",
    [
        lambda: games.nim([-1]),
        lambda: games.nim([2**64]),
        lambda: games.nim(3),
        lambda: games.bash([1], 0),
        lambda: games.northcott([(1, 2, 3)], 5),
        lambda: games.tree_pruning([(0, 5)]),
        lambda: games.clashmas("LX", [(0, 1)]),
        lambda: games.FragileTree(PATH).solve(9),
        lambda: games.ColouredDag("LL", [(0, 1), (1, 0)]),
        lambda: games.RandomHeaps(mod=4),
        lambda: games.rules("0.77"),
    ],
)
def test_wrong_shapes_are_refused(call):
    with pytest.raises((TypeError, ValueError)):
        call()
