"""Puzzles on where to stand, and on who fires at what."""

from tests.games.magamance.puzzles.positions import DEADLY, Position, model, unit


def half_range(draw):
    """Meltaguns seldom harm armour 14 from beyond 6 inches, and have four volleys from within."""
    tank = model("bunker", weapons=["lascannon", "heavy_bolter"], points=draw.choice((120, 250)))
    gunner = draw.choice(("melta_marine", "melta_veteran", "fire_dragon", "melta_biker"))
    x = draw.uniform(-20, 20)
    return Position(
        "kills", [unit(5, gunner)], (x + draw.uniform(-4, 4), -draw.uniform(4, 9), 10, 6),
        [unit(1, tank, "heavy_support")], (x, 8, 4, 4), rivals=("idle",),
    )  # fmt: skip


def rear_armour(draw):
    """Strength 7 harms only its rear."""
    kind, x = draw.choice(("bike", "jump_infantry")), draw.uniform(-20, 20)
    gun = {"type": "assault", "range": draw.choice((18, 24, 48)), "strength": 7, "shots": 3}
    tank = model("bunker", rear=10, weapons=["heavy_bolter"], points=200)
    return Position(
        "kills", [unit(5, model(gun=gun, type=kind, t=5, save=3, points=45))], (x, -9, 14, 8),
        [unit(1, tank, "heavy_support")], (x, draw.uniform(4, 10), 4, 4), rivals=("idle",),
    )  # fmt: skip


def side_armour(draw):
    """Strength 7 cannot harm its front, and its side is two walks away."""
    gun = {"type": "assault", "range": draw.choice((12, 24, 36)), "strength": 7, "shots": 4}
    tank, x = model("bunker", side=10, rear=10, weapons=["autocannon"]), draw.uniform(-15, 15)
    return Position(
        "kills", [unit(5, model(gun=gun, points=30))], (x, -draw.uniform(4, 8), 6, 4),
        [unit(1, tank, "heavy_support")], (x, 6, 4, 4), rivals=("idle",),
    )  # fmt: skip


def rapid_fire(draw):
    """One turn. A step gives it two shots for one, and 20 are needed to be sure of 6 wounds."""
    gun = {"type": "rapid_fire", "range": 24, "strength": 10, "ap": 1, "rules": ["twin_linked"]}
    beast, x = model("statue", t=6, w=10, points=200), draw.uniform(-25, 25)
    return Position(
        "kills", [unit(10, model(gun=gun, bs=5))], (x, -draw.uniform(9, 10), 14, 5),
        [unit(1, beast)], (x, 6, 1, 1), rivals=("idle",), turns=1,
    )  # fmt: skip


def kite(draw):
    """The ogre kills what it catches, but the guns outreach its charge for two volleys or more."""
    kind = draw.choice(("infantry", "jump_infantry", "bike"))
    gun = {"type": "assault", "range": draw.choice((18, 24)), "strength": 6, "ap": 2, "shots": 3}
    x = draw.uniform(-15, 15)
    return Position(
        "kills", [unit(5, model(gun=gun, type=kind, points=30))], (x, -4, 10, 4),
        [unit(1, model("ogre", t=6, w=5), "hq")], (x, draw.uniform(15, 20), 3, 3),
        rivals=("basic", "reckless"),
    )  # fmt: skip


def keep_away(draw):
    """It leads on survivors, and is twice as fast as an ogre that it cannot hurt."""
    runner = draw.choice(("biker", "rider", "speeder"))
    return Position(
        "kills_survivors",
        [unit(1 if runner == "speeder" else draw.randint(1, 4), runner) for _ in range(2)],
        (0, -18, 72, 12), [unit(1, model("ogre", invulnerable=2), "hq")], (0, 18, 72, 12),
        first=draw.choice(("us", "them")),
    )  # fmt: skip


def screen_the_holder(draw):
    """In a street, the ogre reaches the marker's holder this turn, unless others are in its way."""
    x, width = draw.uniform(-20, 20), draw.uniform(6, 8)
    walls = [("building", (x + side * (width / 2 + 3), 0, 6, 40)) for side in (-1, 1)]
    return Position(
        "capture", [unit(1, model(points=50)), unit(10, model(points=4), "elites")],
        (x, -5, width, 6), [unit(1, model("ogre", a=2), "hq")], (x, draw.uniform(4, 5), 3, 3),
        turns=1, markers=[(x, -5)], pieces=[*walls, ("building", (x, -9.5, width, 3))],
    )  # fmt: skip


def screen_the_gun(draw):
    """The gun cannot move and fire, and needs two volleys. The ogre must not reach it between."""
    x = draw.uniform(-20, 20)
    gun = {"type": "heavy", "range": 48, "strength": 10, "ap": 1, "shots": 20}
    gun["rules"] = ["ignores_cover", "twin_linked"]
    return Position(
        "kills",
        [unit(1, model(gun=gun, points=200, bs=5), "heavy_support"), unit(12, model(points=4))],
        (x, -20, 10, 8), [unit(1, model("ogre", t=6, w=20, a=20, i=10), "hq")],
        (x, -draw.uniform(10.5, 11.5), 3, 3), rivals=("basic", "reckless"), turns=2,
    )  # fmt: skip


def open_the_transport(draw):
    """One turn, and it needs both kills. The rifles cannot hurt the truck, and have to step up."""
    lance = model(gun=DEADLY | {"range": 48, "strength": 10}, points=50)
    rifle = model(gun=DEADLY | {"range": draw.choice((18, 36)), "strength": 3}, points=20)
    ours, x = [unit(3, rifle), unit(1, lance, "heavy_support")], draw.uniform(-20, 20)
    theirs = [unit(3, "porter"), unit(1, "truck", "transport", carries=0)]
    theirs += [unit(1, "statue", "elites") for _ in range(3)]
    return Position(
        "kills_survivors", draw.sample(ours, 2), (x, -9, 12, 4), theirs, (x, 8, 14, 5),
        rivals=("idle",), turns=1,
    )  # fmt: skip


def share_the_targets(draw):
    """One turn, and it needs both kills. One gun can kill either target, and the other only one."""
    strong = model(gun=DEADLY | {"range": 48, "strength": 10, "shots": 30}, points=60)
    weak = model(gun=DEADLY | {"range": 48, "strength": 4, "shots": 30}, points=60)
    hard = draw.choice((model("truck", capacity=0, front=11, side=11, rear=11), model(t=8)))
    theirs = [unit(2, model(points=draw.choice((10, 150)))), unit(1, hard, "elites")]
    return Position(
        "kills_survivors", draw.sample([unit(1, strong), unit(1, weak)], 2), (0, -15, 30, 6),
        [*theirs, *[unit(1, model("statue", invulnerable=2, w=20))] * 3], (0, 15, 60, 6),
        rivals=("idle",), turns=1,
    )  # fmt: skip


def charge_the_gunners(draw):
    """They win any exchange of fire, and cannot fight. Rapid fire would forbid the charge."""
    fighter = model(weapons=["bolter", "power_weapon"], ws=6, s=5, i=6, a=4, points=25)
    gunner, x = model(gun=DEADLY | {"range": 24}, ws=1, a=0, points=30), draw.uniform(-25, 25)
    return Position(
        "kills", [unit(5, fighter)], (x, -draw.uniform(3, 4.5), 8, 5),
        [unit(5, gunner | {"save": 2})], (x, 5, 8, 5),
    )  # fmt: skip


def silence_the_gun(draw):
    """Its one volley must go to the cheap gun that would kill it, and not to the costly crowd."""
    gun = DEADLY | {"range": 48, "rules": ["ignores_cover"]}
    return Position(
        "kills", [unit(1, model(gun=gun, points=100))], (0, -15, 30, 6),
        [unit(2, model(points=draw.choice((40, 100)))), unit(1, model(gun=gun, points=20))],
        (0, 12, 30, 6), turns=draw.randint(1, 3),
    )  # fmt: skip


def outrange_them(draw):
    """Their guns kill what they reach. Its own reach farther than theirs and a move together."""
    reach, x = draw.choice((12, 18)), draw.uniform(-15, 15)
    gun = {"type": "assault", "range": reach + 12, "strength": 6, "ap": 2, "shots": 3}
    brute = model("statue", DEADLY | {"range": reach}, t=4, w=8, points=150)
    return Position(
        "kills", [unit(3, model(gun=gun, type="jump_infantry", points=50))], (x, -14, 8, 6),
        [unit(1, brute)], (x, 19, 3, 3),
    )  # fmt: skip


def back_the_tank_away(draw):
    """It fires at 6 inches a turn, and the ogre wrecks it if it stands."""
    gun = {"type": "heavy", "range": 48, "strength": 9, "ap": 2, "shots": 6}
    tank, x = model("truck", gun, capacity=0, points=150), draw.uniform(-15, 15)
    return Position(
        "kills", [unit(1, tank, "heavy_support")], (x, 0, 5, 5),
        [unit(1, model("ogre", t=6, w=draw.randint(6, 7)), "hq")], (x, draw.uniform(16, 19), 3, 3),
        rivals=("basic", "reckless"),
    )  # fmt: skip


def show_the_front(draw):
    """It leads, and their gun cannot harm its front."""
    gun = model("statue", DEADLY | {"range": 96, "strength": 7, "type": "heavy"}, points=150)
    tank = model("bunker", side=10, rear=10, weapons=["heavy_bolter"])
    return Position(
        "kills_survivors", [unit(1, tank, "heavy_support") for _ in range(2)], (0, 0, 60, 20),
        [unit(1, gun)], (draw.uniform(-30, 30), draw.choice((-21, 21)), 3, 3), rivals=("basic",),
        first=draw.choice(("us", "them")),
    )  # fmt: skip


def go_different_ways(draw):
    """One turn, and it needs both kills. Each gun is a step from either target."""
    gunner, y = model(gun=DEADLY | {"range": 12}, points=50), draw.uniform(-10, 10)
    prey = [unit(1, model(points=draw.choice((10, 80)))), unit(1, "porter")]
    return Position(
        "kills_survivors", [unit(1, gunner) for _ in range(2)], (0, y, 3, 3),
        [*prey, *[unit(1, model("statue", w=20, points=1), "elites")] * 3], (0, y + 14.5, 22, 3),
        rivals=("idle",), turns=1,
    )  # fmt: skip


def tie_up_the_gun(draw):
    """Its statue cannot hurt the gunner, but in a combat the gunner cannot kill the holder."""
    gunner = model("statue", DEADLY | {"range": 72}, points=150)
    x, y = draw.uniform(-20, 20), draw.uniform(-8, -3)
    return Position(
        "capture", [unit(1, model(points=30)), unit(1, model("statue", a=1), "elites")],
        (x, y, 3, 3), [unit(1, gunner, "heavy_support")], (x, y + 9.5, 1, 1),
        markers=[(x, y - 3)], turns=draw.randint(1, 4),
    )  # fmt: skip


def charge_the_tank(draw):
    """Bolters cannot harm it, but its rear is open to grenades and fists."""
    squad, x = draw.choice(("marine", "terminator", "nob")), draw.uniform(-25, 25)
    return Position(
        "kills", [unit(8, squad)], (x, -8, 10, 6),
        [unit(1, model("bunker", rear=10, weapons=["lascannon"]), "heavy_support")],
        (x + draw.uniform(-5, 5), draw.uniform(6, 12), 5, 5), rivals=("idle",),
    )  # fmt: skip


def flee_the_short_guns(draw):
    """It leads, and covers twice their ground. They kill whatever comes within a move and range."""
    runner = draw.choice(("rider", model(type="jump_infantry"), "speeder"))
    reach, size = draw.choice((8, 12)), 1 if runner == "speeder" else draw.randint(1, 4)
    killer = model("statue", DEADLY | {"range": reach, "strength": 8}, w=20, points=200)
    return Position(
        "kills_survivors", [unit(size, runner) for _ in range(2)], (draw.uniform(-9, 9), -6, 12, 6),
        [unit(1, killer)], (draw.uniform(-9, 9), 10, 3, 3), turnable=True,
    )  # fmt: skip


def walk_away_from_the_short_guns(draw):
    """It leads. Walking and running down the table, it keeps the gap for as long as needed."""
    killer = model("statue", DEADLY | {"range": 12}, w=20, points=200)
    squad, y = draw.choice(("porter", "marine", "guardsman")), draw.uniform(-12, 12)
    return Position(
        "kills_survivors", [unit(draw.randint(1, 5), squad) for _ in range(2)], (-8, y, 4, 10),
        [unit(1, killer)], (-draw.uniform(31, 34), y, 1, 1), turns=4,
    )  # fmt: skip


def shoot_the_contester(draw):
    """Their rider would contest its marker in the last turn. A dearer target stands in view."""
    gunner, x = model("statue", DEADLY | {"range": 60, "type": "heavy"}), draw.uniform(-10, 10)
    theirs = [unit(1, model("rider", points=10), "fast_attack"), unit(4, model(points=90), "hq")]
    return Position(
        "capture", [unit(1, gunner)], (x, -10, 1, 1), theirs, (x, draw.uniform(7, 11), 10, 4),
        turns=1, markers=[(x, -10)], turnable=True,
    )  # fmt: skip


def get_out_and_fire(draw):
    """One turn. A ride and the step from the hatch bring its guns into range."""
    gunner, x = model(gun=DEADLY | {"range": 12}, points=30), draw.uniform(-10, 10)
    return Position(
        "kills", [unit(4, gunner), unit(1, "truck", "transport", carries=0)], (x, -14, 4.2, 4.2),
        [unit(3, "porter")], (x + draw.uniform(-3, 3), draw.uniform(9, 12), 4, 2),
        rivals=("idle",), turns=1, turnable=True,
    )  # fmt: skip


def flee_the_flames(draw):
    """It leads, and its bikes cover 24 inches. Their flames reach 14 with a move."""
    flame = {"type": "assault", "strength": 8, "ap": 1, "rules": ["template"]}
    return Position(
        "kills_survivors", [unit(3, "biker")] * 2, (0, -18, 72, 12),
        [unit(5, model("statue", flame, w=4, points=50))], (0, 18, 72, 12),
        first=draw.choice(("us", "them")),
    )  # fmt: skip


def walk_the_heavy_guns_round(draw):
    """They cannot harm its front, and two turns without firing bring them to its side."""
    gunner = model(gun={"type": "heavy", "range": 48, "strength": 6, "shots": 6}, points=30)
    tank = model("bunker", front=13, side=10, rear=10, weapons=["heavy_bolter"])
    x = draw.uniform(-8, 8)
    return Position(
        "kills", [unit(4, gunner, "heavy_support")], (x, -7, 6, 4),
        [unit(1, tank, "heavy_support")], (x, 4, 4, 4), rivals=("idle",), turnable=True,
    )  # fmt: skip


def fire_the_weakest_gun_first(draw):
    """One turn, and it needs three kills. Each gun can kill one more target than the last."""
    gun = DEADLY | {"range": 96, "shots": 40, "type": "heavy"}
    guns = [unit(1, model(gun=gun | {"strength": s}, points=50)) for s in (3, 6, 10)]
    theirs = [unit(2, model(points=draw.choice((5, 90)))), unit(1, model(t=8, points=90))]
    theirs += [unit(1, model("bunker", front=13, side=13, rear=13), "heavy_support")]
    theirs += [unit(1, model("statue", w=20, invulnerable=2), "elites")] * 5
    return Position(
        "kills_survivors", draw.sample(guns, 3), (0, -18, 40, 6), theirs, (0, 18, 44, 6),
        rivals=("idle",), turns=1, turnable=True,
    )  # fmt: skip


def screen_the_tank_from_the_start(draw):
    """It leads, and they go first. The ogre wrecks the tank, unless the crowd is in its way."""
    tank = model("truck", weapons=["lascannon"], capacity=0, points=150)
    return Position(
        "kills_survivors", [unit(1, tank, "heavy_support"), unit(20, model(points=4, t=6, w=3))],
        (-30, -19, 12, 10), [unit(1, model("ogre", a=6), "hq")], (-27, -9, 3, 3),
        first="them", turns=1,
    )  # fmt: skip
