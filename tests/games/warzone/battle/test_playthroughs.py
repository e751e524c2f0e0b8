"""A stored game of each scenario shows a change of rules, bots or dice as a diff.

Only the other tests say which side of a diff is right. To store them again:

    python -m tests.games.warzone.battle.test_playthroughs
"""

import zlib
from collections import Counter
from pathlib import Path

import pytest

import sim
from tests.games.warzone.battle.games import PLAYERS, small
from tests.support import played

FOLDER = Path(__file__).with_name("playthroughs")
COUNTED = ("move", "fires", "attacks")
TOLD = {
    *("hazard", "killed", "revived", "morale", "leaves", "reinforcements", "barricade"),
    *("token_taken", "token_dropped", "token_gone", "demolished", "helicopter", "score"),
}


def playthrough(scenario):
    """Each turn's main events, then its counts and a checksum of all its lines."""
    game = sim.Warzone(**small(scenario, None, 200), environment="desert", level=18)
    lines, turn = [], []
    for event in played(sim.replay(game, seed=7).events):
        if event["depth"] == 0 and turn:
            counts = Counter(told["event"] for told in turn)
            checksum = zlib.crc32("\n".join(told["text"] for told in turn).encode())
            lines.append(f"  ({', '.join(f'{k} {counts[k]}' for k in COUNTED)}, {checksum:08x})")
            turn = []
        turn.append(event)
        if event["depth"] == 0 or event["event"] in TOLD:
            lines.append("  " * bool(event["depth"]) + event["text"])
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("scenario", PLAYERS)
def test_the_stored_playthrough(scenario):
    assert playthrough(scenario) == (FOLDER / f"{scenario}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    for name in PLAYERS:
        (FOLDER / f"{name}.txt").write_text(playthrough(name), encoding="utf-8", newline="\n")
