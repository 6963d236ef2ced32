"""What failed attempts at a proof add: times the default method beside `--method search`, on the games of rules.py.

python3 benchmarks/default_method.py target/release/grundy
"""

from __future__ import annotations

import argparse
import json
from statistics import median

from rules import GAMES, solve

AIM = 1.25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("grundy", help="the path of the program")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES))
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    ratios = {}
    for name in arguments.games:
        runs = [
            (solve(arguments.grundy, name, GAMES[name]), solve(arguments.grundy, name, GAMES[name], "auto"))
            for _ in range(arguments.rounds)
        ]
        search, default = (min(of_method) for of_method in zip(*runs))
        if json.loads(default.output)["evidence"] == "searched":
            ratios[name] = default.seconds / search.seconds
    slow = [f"`{name}` {ratios[name]:.2f}" for name in sorted(ratios, key=ratios.__getitem__) if ratios[name] > AIM]
    print(f"- Median ratio over the {len(ratios)} games that the search answers: {median(ratios.values()):.2f}")
    print(f"- Above {AIM}: {', '.join(slow) or 'none'}")


if __name__ == "__main__":
    main()
