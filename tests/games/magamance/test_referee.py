"""The referee passes played games, and rejects each kind of cheating in them."""

from functools import cache

import pytest

from tests.games.magamance.referee import FoulError, judge
from tests.games.magamance.referee.fixtures import fouls, replay
from tests.games.magamance.referee.geometry import has_path
from tests.games.magamance.referee.table import Piece


def test_a_game_of_each_mission_is_legal():
    assert list(fouls(range(20))) == []


def test_the_way_round_a_wall_and_a_disc():
    wall = Piece("building", 0, 0, 3, 1e-6, False)
    assert has_path((0, -4), (0, 4), 10.01, [wall], [], 0)
    assert not has_path((0, -4), (0, 4), 9.99, [wall], [], 0)
    # Two tangents of 4 and an arc of 3 x 1.287 make 11.86.
    assert has_path((0, -5), (0, 5), 11.87, [], [((0, 0), 3)], 0)
    assert not has_path((0, -5), (0, 5), 11.5, [], [((0, 0), 3)], 0)


_replay = cache(replay)


def edit(**changes):
    """Each change is a value, or a function of the old one."""
    return lambda event, after: [
        event | {key: new(event[key]) if callable(new) else new for key, new in changes.items()}
    ]


def drop(event, after):
    return []


def twice(event, after):
    return [event, event]


def stay(event, after):
    return [event] if after["event"] != "move" else []


def declare_only(event, after):
    """The moves that follow are cut off from it."""
    return [event, {"event": "", "text": ""}]


def own_side(event, after):
    return [event | {"victim": event["who"]}]


def squadmate(label):
    return label.rpartition(".")[0] + ".2"


@pytest.mark.parametrize(
    ("where", "cheat", "rule"),
    [
        ({"event": "move"}, edit(x=lambda x: x + 15), "too far"),
        ({"event": "move"}, edit(y=lambda y: y + 1), "overlap"),
        ({"event": "move"}, stay, "coherency"),
        ({"event": "manoeuvre", "gait": "advance"}, edit(inches=25), "more than its move"),
        ({"event": "manoeuvre", "gait": "run"}, edit(gait="advance"), "own movement phase"),
        ({"event": "manoeuvre", "gait": "advance"}, edit(gait="boost"), "more than its move"),
        ({"event": "manoeuvre", "gait": "charge"}, edit(gait="consolidation"), "keep 1 from"),
        ({"event": "manoeuvre", "gait": "charge"}, declare_only, "reach base contact"),
        ({"event": "manoeuvre"}, drop, "only with its unit"),
        ({"event": "difficult_terrain"}, drop, "needs a roll"),
        ({"event": "difficult_terrain"}, edit(inches=0), "farther than it rolled"),
        ({"check": "for_dangerous_terrain"}, drop, "needs a test"),
        ({"event": "zone"}, edit(x=lambda x: x + 30), "outside its zone"),
        ({"event": "fires"}, twice, "no such weapon left"),
        ({"event": "fires"}, edit(weapon="railgun"), "no such weapon"),
        ({"check": "to_hit"}, twice, "one roll to hit too many"),
        ({"check": "to_hit"}, edit(needed=lambda n: n - 1), "it hits on"),
        ({"check": "to_hit", "roll": 6}, edit(roll=1), "only a hit"),
        ({"check": "to_wound"}, edit(needed=lambda n: n - 1), "it wounds on"),
        ({"check": "to_save"}, edit(needed=lambda n: n + 1), "its save is"),
        ({"check": "to_save", "roll": 1}, edit(who=squadmate), "fails its save suffers"),
        ({"event": "killed"}, twice, "already dead"),
        ({"event": "penetration"}, edit(armour=9), "not its armour"),
        ({"event": "penetration", "roll": 1}, edit(roll=12), "equals the armour"),
        ({"event": "night_sight"}, edit(inches=0), "at night"),
        ({"check": "for_reserves", "roll": 6}, edit(roll=1), "without its roll"),
        ({"event": "attacks"}, edit(blows=lambda n: n + 2), "too many blows"),
        ({"event": "attacks"}, edit(initiative=10), "Initiative"),
        ({"event": "attacks"}, twice, "strikes once"),
        ({"event": "leadership", "test": "morale", "passed": True}, drop, "must test"),
        ({"event": "leadership"}, edit(needed=12, passed=True), "its Leadership is"),
        ({"event": "fires", "weapon": "battle_cannon"}, own_side, "cannot be shot at"),
        ({"event": "smoke"}, twice, "smoke is used once"),
        ({"event": "turn", "turn": 2}, edit(turn=3), "too many turns"),
    ],
)
def test_a_cheat_is_caught(where, cheat, rule):
    """It is tried on a few such events, since one changed event may chance to be legal too."""
    verdicts = []
    for experiment, events in map(_replay, range(40)):
        for n in [n for n, event in enumerate(events) if where.items() <= event.items()][:2]:
            try:
                judge(experiment, [*events[:n], *cheat(events[n], events[n + 1]), *events[n + 1 :]])
            except FoulError as foul:
                verdicts.append(str(foul))
                if rule in verdicts[-1]:
                    return
    raise AssertionError(verdicts)
