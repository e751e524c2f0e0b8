"""Puzzles that a veteran skill wins, if it is used."""

from tests.games.magamance.puzzles.positions import DEADLY, Position, model, unit

_ONLOOKER = {"theirs": [unit(1, "bunker", "heavy_support")], "their_zone": (32, 21, 5, 5)}


def _race(draw, skill, inches, turns, squad=None, pieces=()):
    """For a marker so far beyond the front of its zone."""
    x = draw.uniform(-25, 5)
    return Position(
        "capture", [(squad or unit(5, "porter")) | {"rules": [skill]}], (x, -20, 10, 8),
        **_ONLOOKER, rivals=("idle",), turns=turns, markers=[(x, inches - 16)], pieces=pieces,
        reserves=True,
    )  # fmt: skip


def infiltrate(draw):
    """The marker is far beyond a walk."""
    return _race(draw, "infiltrate", draw.uniform(25, 36), draw.randint(1, 2))


def scout_ahead(draw):
    """The marker is two moves away, and there is one turn."""
    return _race(draw, "scouts", draw.uniform(13, 14), 1)


def drive_through_the_woods(draw):
    """There is no way round. A skilled driver is stuck once in 36 tests."""
    ours = [unit(5, "porter"), unit(1, "carrier", "transport", carries=0, rules=["crew_driving"])]
    x = draw.uniform(-25, 5)
    return Position(
        "capture", ours, (x, -20, 10, 8), **_ONLOOKER, rivals=("idle",), turns=4,
        markers=[(x, draw.uniform(18, 22))], pieces=[("wood", (0, draw.uniform(-12, -8), 72, 2))],
    )  # fmt: skip


def move_through_cover(draw):
    """The whole way is wooded, and it must run as well."""
    pieces = [("wood", (0, 0, 72, 30))]
    return _race(draw, "move_through_cover", draw.uniform(20, 23), 4, pieces=pieces)


def run_and_charge(draw):
    """Fleet: the gunners are just beyond a move and a charge, and its pistols cannot kill them."""
    fighter = model(weapons=["bolt_pistol", "power_weapon"], ws=6, s=6, i=6, a=12, points=60)
    gunner, x = model(gun=DEADLY | {"range": 24}, ws=1, a=0, save=2, w=2), draw.uniform(-25, 25)
    return Position(
        "kills", [unit(1, fighter, rules=["fleet"])], (x, -draw.uniform(6.1, 6.7), 1, 1),
        [unit(1, gunner)], (x, 7, 1, 1),
    )  # fmt: skip


def fire_on_the_move(draw):
    """Relentless: its heavy guns are a step out of range, and there is one turn."""
    reach, x = draw.choice((24, 36)), draw.uniform(-25, 25)
    gunner = model(gun=DEADLY | {"range": reach, "type": "heavy"})
    return Position(
        "kills", [unit(2, gunner, rules=["relentless"])], (x, -20, 6, 4),
        [unit(3, "porter")], (x, reach - 18 + draw.uniform(3, 4), 6, 4), rivals=("idle",), turns=1,
    )  # fmt: skip


def hunt_the_tank(draw):
    """Tank Hunters: Strength 6 pierces armour 12 only with the skill. The statue is a decoy."""
    gunner = model(gun=DEADLY | {"range": 48, "shots": 20})
    tank = model("bunker", front=12, side=12, rear=12)
    return Position(
        "kills", [unit(3, gunner, rules=["tank_hunters"])], (0, -15, 20, 6),
        [unit(1, tank, "heavy_support"), unit(5, model("statue", t=8, points=90))],
        (draw.uniform(-9, 9), 14, 50, 5), rivals=("idle",), turns=2,
    )  # fmt: skip


def charge_furiously(draw):
    """Only on the charge does it strike first, and whoever strikes first wins."""
    duellist = model(weapons=["power_weapon"], ws=5, s=5, i=4, a=12, points=50)
    x = draw.uniform(-25, 25)
    return Position(
        "kills", [unit(1, duellist, rules=["furious_charge"])], (x, -draw.uniform(2, 6), 1, 1),
        [unit(1, duellist)], (x, 5, 1, 1),
    )  # fmt: skip


def hit_and_run(draw):
    """Statues that it cannot hurt hold it in a combat, short of the marker."""
    x, tarpit = draw.uniform(-20, 20), model("statue", a=1, s=1, ws=1, type="beast", points=1)
    runner = model("statue", i=6, type="jump_infantry", points=100)
    return Position(
        "capture", [unit(1, runner, rules=["hit_and_run"])], (x, 0, 1, 1),
        [unit(1, tarpit | {"a": 20, "s": 7}, "elites")], (x, 8, 1, 1), rivals=("reckless",),
        first="them", markers=[(x + draw.uniform(-8, 8), -20)],
        mission={"objective": "control"},
    )  # fmt: skip


def see_in_the_dark(draw):
    """Night Vision, on a night so dark that it must still close in."""
    gunner = model(gun=DEADLY | {"range": 60})
    return Position(
        "kills", [unit(2, gunner, rules=["night_vision"])], (0, -20, 20, 4),
        [unit(3, "porter")], (draw.uniform(-15, 15), 18, 6, 4),
        rivals=("idle",), mission={"special": ["night"]},
    )  # fmt: skip


def lie_low(draw):
    """Stealth: in the wood its save is 3+, and 2+ gone to ground. In the open it has none."""
    gun = {"type": "heavy", "range": 96, "strength": 6, "ap": 1, "shots": 6}
    x = draw.uniform(-20, 20)
    return Position(
        "capture", [unit(8, "porter", rules=["stealth"])], (x, -14, 30, 10),
        [unit(1, model("statue", gun, points=150), "heavy_support")], (0, 21, 20, 3),
        rivals=("basic",), turns=5, markers=[(x, -14)],
        pieces=[("wood", (x + draw.choice((-5, 5)), -14, 8, 8))],
    )  # fmt: skip


def scout_out_of_reach(draw):
    """They go first, and its zone is within their charge. A scout move back is not."""
    gunner, x = model(gun=DEADLY | {"range": 24}, points=40), draw.uniform(-20, 20)
    brute = model("ogre", t=5, w=4)
    return Position(
        "kills", [unit(1, gunner, rules=["scouts"])], (x, -5, 1, 1),
        [unit(1, brute, "hq")], (x, draw.uniform(5, 8), 3, 3), first="them",
        rivals=("basic", "reckless"),
    )  # fmt: skip


def infiltrate_behind_the_tank(draw):
    """One turn, and its guns harm only the rear."""
    gunner = model(gun=DEADLY | {"range": 30, "type": "heavy", "strength": 7}, points=40)
    tank = model("bunker", rear=10, weapons=["heavy_bolter"])
    return Position(
        "kills", [unit(2, gunner, rules=["infiltrate"])], (0, -21, 72, 6),
        [unit(1, tank, "heavy_support")], (draw.uniform(-15, 15), draw.uniform(-8, -4), 4, 4),
        rivals=("idle",), turns=1, reserves=True,
    )  # fmt: skip


def strike_and_strike_again(draw):
    """Hit and Run: its gun kills the statue, and its blows cannot."""
    gunner = model("statue", DEADLY | {"range": 24, "strength": 10}, i=6, t=7, points=100)
    tarpit, x = model("statue", t=8, w=3, a=1, s=4, type="beast"), draw.uniform(-20, 20)
    return Position(
        "kills", [unit(1, gunner, rules=["hit_and_run"])], (x, 0, 1, 1),
        [unit(1, tarpit)], (x, 9, 1, 1), rivals=("reckless",), first="them",
    )  # fmt: skip


def _mounted(draw, skill):
    squad = unit(5, draw.choice(("marine", "guardsman")), rules=[skill])
    return [squad, unit(1, "carrier", "transport", carries=0)]


def scout_in_the_transport(draw):
    """Scouts lend their move to their transport. The marker is two drives away, in one turn."""
    x = draw.uniform(-15, 15)
    return Position(
        "capture", _mounted(draw, "scouts"), (x, -20, 8, 6), [unit(1, "bunker", "heavy_support")],
        (-x / abs(x) * 21, 21, 5, 5), rivals=("idle",), turns=1, turnable=True,
        markers=[(x, draw.uniform(5, 8))],
    )  # fmt: skip


def leave_the_transport_to_infiltrate(draw):
    """No vehicle infiltrates, and the marker is beyond its drive."""
    x = draw.uniform(-25, 0)
    return Position(
        "capture", _mounted(draw, "infiltrate"), (x, -20, 12, 6), **_ONLOOKER, rivals=("idle",),
        turns=draw.randint(1, 2), markers=[(x, draw.uniform(16, 20))],
    )  # fmt: skip


def leave_the_character_to_infiltrate(draw):
    """The captain who leads the squad cannot infiltrate."""
    x = draw.uniform(-25, 0)
    ours = [unit(1, "captain", "hq", joins="ours_1"), unit(5, "marine", rules=["infiltrate"])]
    return Position(
        "capture", ours, (x, -20, 12, 6), **_ONLOOKER, rivals=("idle",), turns=2,
        markers=[(x, draw.uniform(12, 20))],
    )  # fmt: skip


def outflank_in_the_transport(draw):
    """A wall shuts its zone off, and a marker lies a drive from each flank."""
    y = draw.uniform(0, 14)
    return Position(
        "capture", _mounted(draw, "scouts"), (0, -21, 20, 6),
        [unit(1, "bunker", "heavy_support")], (0, 20, 5, 5), rivals=("idle",), reserves=True,
        markers=[(-24, y), (24, y)], pieces=[("building", (0, -16, 72, 2))],
    )  # fmt: skip
