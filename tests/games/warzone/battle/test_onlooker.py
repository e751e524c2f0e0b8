"""The referee is worth only what it refuses. Each case doctors the replay of a legal game."""

import copy
from functools import cache

import pytest

import sim
from tests.games.warzone.battle.games import traces
from tests.games.warzone.battle.onlooker import Onlooker

BASIC = {"doctrine": "basic"}
GAME = sim.Warzone(attacker=BASIC, defender=BASIC)


@cache
def legal():
    return traces(GAME, 1)[0]


def first(log, kind, start=0):
    return next(
        number for number, event in enumerate(log) if event["event"] == kind and number >= start
    )


def further(log):
    log[first(log, "move")]["x"] += 3.5


def once_more(log):
    at = first(log, "fires")
    log[at:at] = [log[at]] * 3


def better_score(log):
    log[first(log, "shot")]["target"] += 4


def at_a_friend(log):
    shot = log[first(log, "fires")]
    shot["victim"] = shot["who"]


def still_hidden(log):
    log[:] = [event for event in log if event["event"] != "marker_turned"]


def turned_early(log):
    log.insert(first(log, "turn") + 1, log.pop(first(log, "marker_turned")))


def added(kind):
    def doctor(log):
        """A piece across the first line of fire."""
        at = first(log, "fires")
        ends = [
            next(e for e in reversed(log[:at]) if e.get("who") == log[at][role] and "x" in e)
            for role in ("who", "victim")
        ]
        middle = {axis: (ends[0][axis] + ends[1][axis]) / 2 for axis in "xy"}
        piece = {
            "event": "terrain",
            "text": "",
            "piece": 500,
            "kind": kind,
            "along_x": 4,
            "along_y": 4,
        }
        log.insert(at, piece | middle)

    return doctor


@pytest.mark.parametrize(
    ("doctor", "words"),
    [
        (further, "too far|off the table"),
        (once_more, "too many actions"),
        (better_score, "Shoots|shoots"),
        (at_a_friend, "fires"),
        (still_hidden, "marker"),
        (turned_early, "nothing turns it up"),
        (added("building"), "the terrain hides it"),
        (added("wood"), "the terrain hides it"),
    ],
)
def test_a_doctored_replay_is_refused(doctor, words):
    trace = copy.deepcopy(legal())
    Onlooker(GAME, trace)
    doctor(trace.events)
    with pytest.raises(AssertionError, match=words):
        Onlooker(GAME, trace)


def test_so_is_a_legal_game_under_other_rules():
    stricter = (
        {"rules.scenarios.last_stand.markers": "none"},
        {"combat.command": 3, "rules.scenarios.last_stand.special": "none"},
    )
    for keys in (*stricter, {"combat.sight_depth": 0}, {"rulings.target_priority": "nearest"}):
        with pytest.raises(AssertionError):
            Onlooker(GAME.changed(keys), legal())
