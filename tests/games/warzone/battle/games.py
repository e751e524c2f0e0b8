"""Short ways to set up a battle whose course the rules alone decide."""

from unittest import mock

import sim
from sim.core.running.trials import TrialRunner

# What the rulebook lists.
PLAYERS = {
    "last_stand": (2, 4, 6),
    "plunder": (2, 4),
    "priority_target": (2, 4),
    "annihilation": (2, 4),
    "exfiltration": (2,),
    "rescue": (2, 4),
    "sabotage": (2, 4),
    "ambush": (2, 4),
    "living_dead": (6,),
}
SIDES = ("attacker", "defender")
FOUR = ("player1", "player2", "player3", "player4")

# Each costs 10, is a unit by itself, and is the whole of an army of the same name.
_PROOF = {"armour": 40, "leadership": 30}
CAST = {
    "dummy": {"weapon": "none", "armour": 0, "combat": 0, "strength": 0},
    "statue": _PROOF | {"weapon": "none", "combat": 0, "strength": 0},
    "snail": _PROOF | {"weapon": "none", "combat": 0, "strength": 0, "move": 1, "actions": 1},
    "runner": _PROOF | {"weapon": "none", "combat": 0, "strength": 0, "move": 12},
    "killer": _PROOF | {"weapon": "ray", "shooting": 30, "combat": 30, "strength": 20, "move": 6},
}


def battle(*parts, **keys):
    """Mappings of dotted keys, with the cast above at hand. Later ones override."""
    values = {"weapons.ray": {"ranges": "0/0/0/0/0", "damage": 25}}
    for name, profile in CAST.items():
        values |= {f"profiles.{name}": profile | {"cost": 10}, f"armies.{name}.units": [name]}
    for part in (*parts, keys):
        values |= part
    return sim.Warzone(**values)


def side(name, army, figures=1, idle=False):
    doctrine = "idle" if idle else "basic"
    return {f"{name}.army": army, f"{name}.points": 10 * figures, f"{name}.doctrine": doctrine}


def squad(name, *profiles, idle=False):
    """One unit: each profile is one of the cast, or the trooper with some changes."""
    keys, listed = {}, []
    for number, profile in enumerate(profiles):
        listed.append(profile if isinstance(profile, str) else f"{name}_{'abcdefghijkl'[number]}")
        if not isinstance(profile, str):
            keys[f"profiles.{listed[-1]}"] = {"cost": 10} | profile
    keys[f"armies.{name}_army.units"] = [" + ".join(listed)]
    return keys | side(name, f"{name}_army", len(profiles), idle)


def own(victory, attacker_zone="south 3", defender_zone="north 3", **keys):
    """A scenario made to order, on bare ground unless it has `terrain`."""
    scenario = {"victory": victory, "attacker_zone": attacker_zone, "defender_zone": defender_zone}
    return {"scenario": "trial", "rules.scenarios.trial": scenario | keys}


def bare(scenario):
    return {"scenario": scenario, f"rules.scenarios.{scenario}.terrain": "none"}


def at(x, y, width=1, depth=1):
    return f"at {x} {y} {width} x {depth}"


def small(scenario, players=None, points=200):
    """The same proportions with fewer figures."""
    alone = players == 4 and scenario in ("plunder", "priority_target", "rescue")
    shares = {"last_stand": (1.9, 1), "ambush": (1, 1.5), "living_dead": (2, 1)}
    budgets = zip(FOUR if alone else SIDES, shares.get(scenario, (1,) * 4), strict=False)
    keys = {f"{name}.points": int(points * share) for name, share in budgets}
    return keys | {"scenario": scenario, "players": players}


def climate(rolled="1-20 none", hazard="rockfall", automatic=()):
    """An environment made to order, at level 11. A bonus of 20 spares a unit, and -10 seldom."""
    band = {"automatic": list(automatic), "penalties": rolled, "hazards": f"1-20 {hazard}"}
    return {"environment": "trial", "level": 11, "rules.environments.trial": {"11-19": band}}


def traces(game, count, key=1):
    """Replays whose positions are not rounded to a tenth."""
    player = TrialRunner(game, key)
    with mock.patch("sim.core.kernels.events.round", lambda value, digits: value, create=True):
        return [player.trace(trial) for trial in range(count)]


def events(trace, *kinds):
    """Those of these kinds, each with the `turn` in which it happened."""
    turn, found = 0, []
    for event in trace.events:
        turn = event["turn"] if event["event"] == "turn" else turn
        if event["event"] in kinds:
            found.append(event | {"turn": turn})
    return found
