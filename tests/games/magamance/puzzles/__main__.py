"""Play variations of every puzzle: `python -m tests.games.magamance.puzzles --first 100`."""

import argparse
from statistics import mean

from tests.games.magamance.puzzles import PUZZLES
from tests.games.magamance.puzzles.positions import share_won

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", help="all, if none is named")
parser.add_argument("--first", type=int, default=0, help="the number of the first variation")
parser.add_argument("--variations", type=int, default=20)
parser.add_argument("--games", type=int, default=200)
parser.add_argument("--doctrine", default="objective")
given = parser.parse_args()
numbers = range(given.first, given.first + given.variations)
for puzzle in PUZZLES:
    if puzzle.__name__ in given.names or not given.names:
        shares = share_won(puzzle, numbers, given.games, given.doctrine)
        least, worst = min(zip(shares, numbers, strict=True))
        print(f"{puzzle.__name__:28}{mean(shares):7.1%}, and {least:.0%} in variation {worst}")
