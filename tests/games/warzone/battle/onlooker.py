"""Follows a replay as someone at the table would, and objects to whatever the rules forbid.

It knows the game's keys and the replay's events, and nothing of the engine. Each of its parts, in
`watching/`, has a `check_EVENT` for what must hold before an event, and an `on_EVENT` for what the
event changes. Exact scores are checked only in fair weather: it does not follow the penalties.
"""

from functools import cache

from tests.games.warzone.battle.watching.conduct import Conduct
from tests.games.warzone.battle.watching.moving import Moving
from tests.games.warzone.battle.watching.sequence import Sequence
from tests.games.warzone.battle.watching.shooting import Shooting
from tests.games.warzone.battle.watching.table import Table

PARTS = (Table, Sequence, Conduct, Moving, Shooting)


@cache
def _handlers(*names):
    return [vars(part)[name] for name in names for part in PARTS if name in vars(part)]


class Onlooker(*PARTS):
    def __init__(self, game, trace):
        self.game, self.metrics, self.log = game, trace.metrics, trace.events
        self.profiles, self.weapons = game.profiles, game.weapons
        self.fair_weather = game.environment == "none"
        assert not trace.events_left_out
        for begin in _handlers("begin"):
            begin(self)
        for self.at, event in enumerate(trace.events):
            kind = event["event"]
            try:
                for handle in _handlers("check_any", f"check_{kind}", f"on_{kind}"):
                    handle(self, event)
            except AssertionError as error:
                last = trace.events[max(self.at - 12, 0) : self.at + 1]
                raise AssertionError("\n".join([str(error), *(e["text"] for e in last)])) from error
