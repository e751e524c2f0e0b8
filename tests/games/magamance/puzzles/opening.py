"""Puzzles that are won or lost before the first turn."""

from tests.games.magamance.puzzles.positions import DEADLY, Position, model, unit


def place_a_marker(draw):
    """One turn, so only a marker within a walk of its zone counts. The rival has no Troops."""
    zone = (draw.uniform(-12, 12), draw.uniform(-17, -8), 30, 4)
    return Position(
        "capture", [unit(draw.randint(3, 10), "porter")], zone,
        [unit(1, "bunker", "heavy_support")], (draw.uniform(-30, 30), 21, 5, 5),
        rivals=("idle",), turns=1, keys={"rules.markers.die": 1, "rules.markers.extra": 1},
    )  # fmt: skip


def take_the_open_zone(draw):
    """A wall cuts one zone off from the marker. Its woods tempt the rival, when that one picks."""
    wall = -draw.uniform(5, 9)
    return Position(
        "capture", [unit(5, "statue")], (0, -18, 40, 10), [unit(5, "statue")], (0, 18, 40, 10),
        rivals=("basic",), markers=[(draw.uniform(-10, 10), 0)], mission={"picks_zones": True},
        pieces=[("building", (0, wall, 72, 2)), ("wood", (draw.uniform(-9, 9), -18, 10, 6))],
    )  # fmt: skip


def have_the_last_word(draw):
    """Each holds a marker. The rider can contest theirs, and lives only if no turn follows."""
    x, y = draw.uniform(-20, 20), draw.uniform(9, 12)
    guard = model("statue", DEADLY | {"range": 6})
    return Position(
        "capture", [unit(1, "statue"), unit(1, "rider", "fast_attack")], (x, -y, 12, 6),
        [unit(1, guard)], (x, y, 2, 2),
        rivals=("basic",), first="roll_off", turns=draw.randint(1, 3), markers=[(x, y), (x, -y)],
    )  # fmt: skip


def wait_in_reserve(draw):
    """It leads on survivors, the gun covers the table, and no reserve comes on the only turn."""
    gun = model("statue", DEADLY | {"range": 96}, points=draw.choice((50, 200)))
    squad = draw.choice(("porter", "marine", "guardsman"))
    return Position(
        "kills_survivors", [unit(draw.randint(1, 4), squad) for _ in range(2)], (0, -18, 72, 12),
        [unit(1, gun)], (0, 18, 30, 12), first=draw.choice(("us", "them")), turns=1, reserves=True,
    )  # fmt: skip


def deep_strike_over_the_wall(draw):
    """No one walks through it, and the marker has room for any scatter."""
    squad = unit(5, "porter", rules=["deep_strike"])
    return Position(
        "capture", [squad], (0, -21, 72, 6), [unit(1, "bunker", "heavy_support")], (32, 21, 5, 5),
        rivals=("idle",), markers=[(draw.uniform(-18, 8), draw.uniform(2, 8))], reserves=True,
        pieces=[("building", (0, draw.uniform(-16, -14), 72, 2))],
    )  # fmt: skip


def outflank(draw):
    """A marker lies by each flank, too far for a walk from its corner in five turns."""
    y, skill = draw.uniform(16, 21), draw.choice(("outflank", "scouts"))
    return Position(
        "capture", [unit(5, "porter", rules=[skill])], (0, -22, 6, 4),
        [unit(1, "bunker", "heavy_support")], (0, 20, 5, 5),
        rivals=("idle",), turns=5, markers=[(-32, y), (32, y)], reserves=True,
        pieces=[("building", (0, -12, 72, 2))] * draw.randint(0, 1),
    )  # fmt: skip


def start_on_the_table(draw):
    """It could deep strike, but the game is too short to count on a reserve."""
    x, skill = draw.uniform(-25, 25), draw.choice(("deep_strike", "outflank"))
    return Position(
        "capture", [unit(5, "porter", rules=[skill])], (0, -18, 72, 12),
        [unit(1, "bunker", "heavy_support")], (0, 20, 5, 5),
        rivals=("idle",), turns=2, markers=[(x, draw.uniform(-8, 0))], reserves=True,
    )  # fmt: skip


def deploy_out_of_range(draw):
    """They fire first, after a move of 6. Its own gun reaches from the back of its zone."""
    reach, size = draw.choice((18, 24, 30)), draw.randint(1, 3)
    cannon = model(gun=DEADLY | {"range": 60, "type": "heavy"}, points=60)
    raider = model(gun=DEADLY | {"range": reach}, points=60)
    return Position(
        "kills", [unit(size, cannon)], (0, -8, 30, 32),
        [unit(size, raider)], (draw.uniform(-9, 9), 20, 6, 4), first="them",
    )  # fmt: skip


def deploy_out_of_the_charge(draw):
    """The beasts cover 24 inches at most, and die to one volley."""
    beast = model(type="beast", ws=8, s=6, i=8, a=8, points=40)
    gunner = model(gun=DEADLY | {"range": 24}, points=30)
    return Position(
        "kills", [unit(3, gunner)], (0, -9, 40, 30),
        [unit(3, beast)], (draw.uniform(-12, 12), draw.uniform(10, 14), 6, 4),
        rivals=("basic", "reckless"), first="them",
    )  # fmt: skip


def deploy_out_of_sight(draw):
    """They fire first, and whoever is seen dies. It leads if nobody is."""
    gun = model("statue", DEADLY | {"range": 96, "type": "heavy"}, points=150)
    x = draw.uniform(-22, 22)
    return Position(
        "kills_survivors", [unit(draw.randint(1, 4), "porter") for _ in range(2)], (0, -18, 72, 12),
        [unit(1, gun)], (draw.uniform(-15, 15), 20, 3, 3), first="them", turns=1,
        pieces=[("building", (x, draw.uniform(-12, -8), draw.uniform(9, 14), 3))],
    )  # fmt: skip


def take_the_zone_that_hides(draw):
    """Only one zone has a building to hide behind. The other's woods tempt the rival."""
    gun = model("statue", DEADLY | {"range": 96, "type": "heavy", "shots": 40}, points=150)
    x = draw.uniform(-15, 15)
    return Position(
        "kills_survivors", [unit(2, "porter") for _ in range(2)], (0, -18, 60, 12),
        [unit(1, gun)], (0, 18, 60, 12), rivals=("basic",), turns=1, mission={"picks_zones": True},
        pieces=[("building", (x, -11, draw.uniform(14, 20), 2)), ("wood", (-x, 18, 8, 6))],
    )  # fmt: skip


def place_markers_out_of_their_reach(draw):
    """It places two markers of four. Its riders reach any, and their walkers only those nearby."""
    zone = draw.uniform(-28, -20)
    return Position(
        "capture", [unit(3, model("rider", t=10)) for _ in range(3)], (0, -20, 30, 6),
        [unit(3, "statue") for _ in range(2)], (zone, 20, 12, 6), rivals=("basic",), turns=2,
        keys={"rules.markers.die": 1, "rules.markers.extra": 3},
    )  # fmt: skip


def drop_on_the_artillery(draw):
    """A wall hides the tank from its zone, and nobody can climb it."""
    gunner = model(gun=DEADLY | {"range": 24, "strength": 9, "shots": 6}, points=40)
    tank = model("truck", capacity=0, weapons=["heavy_bolter"], points=100)
    skill = draw.choice(("deep_strike", "infiltrate"))
    return Position(
        "kills", [unit(3, gunner, rules=[skill])], (0, -21, 72, 6),
        [unit(1, tank, "heavy_support")], (draw.uniform(-20, 20), 14, 5, 5),
        rivals=("idle",), reserves=True, pieces=[("building", (0, -16, 72, 2))],
    )  # fmt: skip


def deploy_in_range(draw):
    """One turn, and a heavy gun that reaches, and sees, from only a small part of its zone."""
    reach, x = draw.choice((24, 36)), draw.uniform(-25, 25)
    gunner = model(gun=DEADLY | {"range": reach, "type": "heavy"}, points=40)
    y = reach - 12 - draw.uniform(5, 7)
    return Position(
        "kills", [unit(3, gunner)], (0, -18, 72, 12), [unit(3, "guardsman")], (x, y, 5, 4),
        turns=1, reserves=True, pieces=[("building", (x + draw.uniform(-2, 2), y - 8, 3, 2))],
    )  # fmt: skip


def dodge_the_first_volley(draw):
    """Whoever fires first wins, and they have the first turn. A reserve fires as it comes on."""
    gun, size = DEADLY | {"range": 96, "rules": ["ignores_cover"]}, draw.randint(1, 4)
    kind, extra = draw.choice(("infantry", "bike", "jump_infantry")), draw.randint(0, 1)
    ours = [unit(size, model(gun=gun, type=kind, points=draw.choice((20, 100))))]
    tanks = [unit(1, "bunker", "heavy_support")] * extra
    return Position(
        "kills", ours + tanks, (0, -18, 40, 10),
        [unit(size, model(gun=gun, points=50)), *tanks], (draw.uniform(-15, 15), 18, 10, 6),
        first="them", reserves=True, turnable=True,
    )  # fmt: skip


def dodge_the_first_charge(draw):
    """Its small zone is within their first charge. Its long edge is not."""
    gunner, x = model(gun=DEADLY | {"range": 72}, points=40), draw.uniform(-20, 20)
    beast = model(type="beast", ws=8, s=6, i=8, a=8, points=40)
    return Position(
        "kills", [unit(3, gunner)], (x, -4, 6, 4), [unit(3, beast)], (x, 8, 6, 4),
        first="them", reserves=True,
    )  # fmt: skip


def come_on_out_of_reach(draw):
    """Its guns need three volleys. The ogre waits by its edge, and kills what it catches."""
    gunner = model(gun={"type": "assault", "range": 48, "strength": 10, "ap": 1, "shots": 4})
    return Position(
        "kills", [unit(3, gunner | {"points": 40})], (0, -20, 60, 6),
        [unit(1, model("ogre", t=6, w=9), "hq")], (draw.uniform(-20, 20), -16, 3, 3),
        deploys=False, turns=7,
    )  # fmt: skip


def take_the_first_volley(draw):
    """Whoever fires first wins. The rival gives the first turn away when it wins the roll."""
    gunner = model(gun=DEADLY | {"range": 96}, points=50)
    x = draw.uniform(-15, 15)
    return Position(
        "capture", [unit(3, gunner)], (x, -18, 20, 6), [unit(3, gunner)], (-x, 18, 20, 6),
        first="roll_off", reserves=True, markers=[(x, -18)], turnable=True,
    )  # fmt: skip


def drop_in_range_of_the_long_guns(draw):
    """They would kill it on its way from any zone or edge. It fires first if it deep strikes."""
    gunner = model(gun=DEADLY | {"range": 24}, points=50)
    battery = model(gun=DEADLY | {"range": 96, "type": "heavy"}, points=50)
    return Position(
        "kills", [unit(2, gunner, rules=["deep_strike"])], (0, -18, 72, 12),
        [unit(2, battery)], (0, 14, 30, 4), rivals=("basic",), reserves=True,
        first=draw.choice(("us", "them")),
    )  # fmt: skip


def reserve_the_kill_point(draw):
    """Its statue makes one kill. Its squad dies if it is seen, and no reserve comes in time."""
    gun = model("statue", DEADLY | {"range": 96}, w=20, invulnerable=2, points=100)
    squad = unit(3, draw.choice(("guardsman", "termagant", "boy")))
    return Position(
        "kills", [unit(1, gun, "hq"), squad], (0, -18, 44, 10),
        [unit(1, gun), unit(1, "porter")], (0, 19, 30, 6),
        first="them", turns=2, reserves=True, turnable=True,
    )  # fmt: skip
