"""Pay 2 or 5 chips into the pot, draw 3 from it, or burn a third of a pot of 3 or more. With under 2 chips you lose."""

from collections.abc import Iterator


def moves(mine: int, yours: int, pot: int) -> Iterator[tuple[int, int, int]]:
    if mine < 2:
        return
    for k in (2, 5):
        if k <= mine:
            yield yours, mine - k, pot + k
    if pot >= 3:
        yield yours, mine + 3, pot - 3
        yield yours, mine, pot - pot // 3
