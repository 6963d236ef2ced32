"""Staircase Nim: move any positive number of coins from one step to the step below.
The first count is that of step 1, whose coins move to the floor and leave the game."""


def moves(steps: tuple[int, ...]):
    for step, coins in enumerate(steps):
        for moved in range(1, coins + 1):
            after = list(steps)
            after[step] -= moved
            if step > 0:
                after[step - 1] += moved
            yield after
