"""A puzzle's position, and the mission that sets it up from any side of the table."""

import random
from dataclasses import dataclass, field

import sim
from sim.core.running.trials import TrialRunner

_BODY = {"points": 10, "ws": 3, "bs": 4, "s": 3, "t": 3, "i": 3, "a": 1, "ld": 10}
_PROOF = {"t": 10, "w": 10, "save": 2, "rules": ["fearless", "eternal_warrior"]}
_KILLER = {"ws": 9, "s": 8, "i": 9, "a": 12}
_HULL = {"type": "vehicle", "bs": 4, "front": 14, "side": 14, "rear": 14}
CAST = {
    "porter": {"rules": ["fearless"]},
    "statue": _PROOF | {"a": 0},
    "rider": {"type": "bike", "points": 25},
    "ogre": _PROOF | _KILLER | {"type": "monster", "points": 250},
    "bunker": _HULL | {"points": 100},
    "carrier": _HULL | {"points": 60, "capacity": 10},
    "truck": _HULL | {"points": 35, "front": 10, "side": 10, "rear": 10, "capacity": 10},
}
_RECKLESS = {"player": "basic", "slack": 0, "closing": 0.4, "charge_odds": 0.5, "cover": 0}
DEADLY = {"type": "assault", "strength": 6, "ap": 1, "shots": 20}


def model(like="porter", gun=None, **stats):
    """One of the cast, with other values or a gun of its own."""
    return _BODY | CAST[like] | stats | ({"gun": gun} if gun else {})


def unit(count, profile, role="troops", **entry):
    profile = model(profile) if isinstance(profile, str) and profile in CAST else profile
    return {"count": count, "profile": profile, "role": role} | entry


@dataclass
class Position:
    """`ours` is the solver's army. A box is (x, y, width, depth); a piece is a kind and a box."""

    objective: str
    ours: list
    our_zone: tuple
    theirs: list
    their_zone: tuple
    rivals: tuple = ("basic", "reckless", "objective")
    first: str = "us"
    turns: int = 0  # exactly so many, or the usual 5 to 7
    markers: tuple = ()
    pieces: tuple = ()
    exits: tuple = ()
    reserves: bool = False
    deploys: bool = True  # or else all of it starts in reserve
    late: tuple = ()  # the rival's roles that start in reserve
    turnable: bool = False  # it fits the table, and has the same answer, after a quarter turn
    mission: dict = field(default_factory=dict)
    keys: dict = field(default_factory=dict)


def _army(name, units, keys):
    for number, entry in enumerate(units):
        entry, own = dict(entry), f"{name}_{number}"
        count, profile = entry.pop("count"), entry.pop("profile")
        if isinstance(profile, dict):
            profile = dict(profile)
            if "gun" in profile:
                keys[f"weapons.{own}"], profile["weapons"] = profile.pop("gun"), [own]
            keys[f"profiles.{own}"], profile = profile, own
        if "carries" in entry:
            entry["carries"] = f"{name}_{entry['carries']}"
        keys[f"armies.{name}.units.{own}"] = entry | {"models": [f"{count} {profile}"]}


def variation(puzzle, number, doctrine="objective"):
    """The number draws its distances, its mirror image, its rival, and which side the solver is."""
    draw = random.Random(f"{puzzle.__name__} {number}")
    position = puzzle(draw)
    across, along = draw.choice((1, -1)), draw.choice((1, -1))
    us, them = draw.sample(("attacker", "defender"), 2)
    rival, turned = draw.choice(position.rivals), position.turnable and draw.random() < 0.5
    edge = (0, 35.5, 48, 1) if turned else (0, 23.5, 72, 1)

    def pair(x, y, between=" "):
        return between.join(f"{value:.1f}" for value in ((y, x) if turned else (x, y)))

    def area(*boxes):
        return " + ".join(
            f"at {pair(x * across, y * along)} {pair(width, depth, ' x ')}"
            for x, y, width, depth in boxes
        )

    roles = ["hq", "troops", "elites", "fast_attack", "heavy_support", "transport"]
    ours = {"zone": area(position.our_zone), "home": area((0, -edge[1], *edge[2:]))}
    ours |= {"must_deploy": [] if position.reserves else roles}
    ours |= {} if position.deploys else {"deploys": []}
    ours |= {"exit": area(*position.exits)} if position.exits else {}
    theirs = {"zone": area(position.their_zone), "home": area(edge)}
    mission = {
        "objective": position.objective,
        "first": {"us": us, "them": them, "roll_off": "roll_off"}[position.first],
        "deploys_first": them,
        "markers": [pair(x * across, y * along) for x, y in position.markers],
        us: ours,
        them: theirs
        | {"must_deploy": roles, "deploys": [r for r in roles if r not in position.late]},
    }
    keys = {
        "mission": "puzzle",
        "doctrines.reckless": _RECKLESS,
        "rules.missions.puzzle": mission | position.mission,
        "terrain.pieces": [f"{kind} {area(box)}" for kind, box in position.pieces],
        us: {"army": "ours", "doctrine": doctrine},
        them: {"army": "theirs", "doctrine": rival},
    }
    if position.turns:
        keys |= {"rules.turns": position.turns, "base.sixth_turn": 7}
    _army("ours", position.ours, keys)
    _army("theirs", position.theirs, keys)
    return sim.Mission(**keys | position.keys), us


def share_won(puzzle, numbers, games, doctrine="objective"):
    """In each of these variations."""
    shares = []
    for number in numbers:
        mission, solver = variation(puzzle, number, doctrine)
        rows = TrialRunner(mission, number).rows(0, games)
        shares.append(float(rows[:, int(solver == "defender")].mean()))
    return shares
