"""Judge so many games, over all missions, armies and doctrines: `python -m ...referee 2000`."""

import argparse
import sys

from tests.games.magamance.referee.fixtures import fouls

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("games", type=int)
parser.add_argument("--first", type=int, default=0, help="the number of the first game")
given = parser.parse_args()
found = 0
for foul in fouls(range(given.first, given.first + given.games)):
    print(foul, flush=True)
    found += 1
print(f"{given.games} games, {found} with a foul")
sys.exit(bool(found))
