"""Battles small enough to work out by hand, and ways to read larger ones."""

import sim
from sim.core.running.trials import TrialRunner

MARINE = {"points": 16, "ws": 4, "bs": 4, "s": 4, "t": 4, "i": 4, "a": 1, "ld": 8, "save": 3}
ORK = {"points": 6, "ws": 4, "bs": 2, "s": 3, "t": 4, "i": 2, "a": 2, "ld": 7, "save": 6}
RHINO = {"points": 35, "type": "vehicle", "front": 11, "side": 11, "rear": 10}


def duel(one, other, apart=18, gun=None, models=1, **keys):
    """One turn on a bare table: the attacker's `one` against an idle `other`.

    `basic` plays it, since what that player does never changes.
    """
    zones = {
        side: {"zone": f"at 0 {y} 12 x 1"}
        for side, y in (("attacker", -apart / 2), ("defender", apart / 2))
    }
    if models == 1:
        zones = {
            side: {"zone": orders["zone"].replace("12 x", "1 x")} for side, orders in zones.items()
        }
    return sim.Mission(
        mission="duel",
        rules={"turns": 1, "missions": {"duel": zones}},
        base={"sixth_turn": 7},
        terrain={"pieces": keys.pop("terrain", "none")},
        weapons={"gun": {"type": "heavy", "range": 48} | (gun or {})},
        profiles={"one": one | {"weapons": ["gun"] if gun else []}, "other": other},
        armies={
            name: {"units": {name: {"models": [f"{models} {name}"]}}} for name in ("one", "other")
        },
        attacker={"army": "one", "doctrine": "basic"},
        defender={"army": "other", "doctrine": "idle"},
        **keys,
    )


def battle(mission="pitched_battle", attacker="elite", defender="elite", points=1000, **keys):
    sides = {"attacker.army": attacker, "defender.army": defender}
    return sim.Mission(
        mission=mission, **sides | {"attacker.points": points, "defender.points": points} | keys
    )


def plain_battle(*arguments, **keys):
    """For a test of the rules that counts on what the players do."""
    return battle(*arguments, **{"attacker.doctrine": "basic", "defender.doctrine": "basic"} | keys)


def games(experiment, count):
    player = TrialRunner(experiment, key=1)
    return (player.trace(trial) for trial in range(count))


def timeline(game):
    """Each event, with the turn, the side whose turn it is, and whether it is night."""
    now = {"on_turn": 0, "active": None, "dark": False}
    for event in game.events:
        if event["event"] == "turn":
            now["on_turn"] = event["turn"]
        elif event["event"] == "activation":
            now |= {"active": event["side"], "dark": event["night"]}
        yield event | now


def side_of(event):
    """Labels end in a tag such as A3 or D2.7."""
    label = event.get("who") or event.get("unit")
    return {"A": "attacker", "D": "defender"}[label.split()[-1][0]]


def seen(experiment, name, where=lambda event: True, count=8):
    return any(
        event["event"] == name and where(event)
        for game in games(experiment, count)
        for event in timeline(game)
    )
