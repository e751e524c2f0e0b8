"""Puzzles on whom to charge, and why."""

from tests.games.magamance.puzzles.positions import DEADLY, Position, model, unit


def _tarpit(draw):
    """It does no harm, and lasts all game against a few blows a round."""
    tough = unit(2, model("statue", invulnerable=2, points=draw.choice((10, 60))), "elites")
    return draw.choice((tough, unit(4, model(w=20, t=6, a=0, points=15), "elites")))


def _brute(draw):
    walker = model("bunker", type="walker", ws=5, s=10, i=4, a=3, points=150)
    return unit(1, draw.choice((model("ogre", a=3), walker)), "hq")


def tie_up_the_monster(draw):
    """It would reach the marker and its holder, but stands within a charge of a tarpit."""
    x, y = draw.uniform(-10, 10), draw.uniform(-2, 8)
    return Position(
        "capture", [unit(1, model(points=30)), _tarpit(draw)], (x, y - 10, 4, 3),
        [_brute(draw)], (x + draw.uniform(-3, 3), y, 3, 3),
        markers=[(x + draw.uniform(-6, 6), y - 18)], turnable=True,
    )  # fmt: skip


def tie_up_the_monster_with_a_crowd(draw):
    """Three blows a round kill at most 6 of 30 a turn with No Retreat, and the game is short."""
    x = draw.uniform(-10, 10)
    return Position(
        "capture", [unit(2, model(points=20)), unit(30, model(points=3), "elites")],
        (x, -9, 16, 10), [unit(1, model("ogre", a=2), "hq")], (x, draw.uniform(3, 5), 3, 3),
        markers=[(x, -15)], turns=3, turnable=True,
    )  # fmt: skip


def tie_up_the_beast_to_keep_the_lead(draw):
    """It leads on survivors, but its porter cannot outrun the beast."""
    x, beast = draw.uniform(-10, 10), model("ogre", type="beast", a=3)
    return Position(
        "kills_survivors", [unit(1, model(points=draw.choice((10, 80)))), _tarpit(draw)],
        (x, -8, 6, 3), [unit(1, beast, "hq")], (x, draw.uniform(0, 3), 1, 1), turnable=True,
    )  # fmt: skip


def tie_up_the_scorers(draw):
    """One marker each, unless their statues are kept from theirs. Nobody can be hurt."""
    x = draw.uniform(-10, 10)
    return Position(
        "capture", [unit(1, "statue"), unit(1, model("statue", a=1), "elites")], (x, -6, 4, 2),
        [unit(2, "statue")], (x, draw.uniform(2, 4), 4, 2), markers=[(x, -12), (x, 20)],
        turnable=True,
    )  # fmt: skip


def charge_two_units(draw):
    """One turn, and it needs both kills. They stand side by side."""
    fighter, x = model(weapons=["power_weapon"], ws=8, s=8, i=8, a=8), draw.uniform(-10, 10)
    prey = draw.choice((unit(2, "porter"), unit(1, model("truck", front=9, side=9, rear=9))))
    return Position(
        "kills_survivors", [unit(draw.randint(6, 10), fighter)], (x, -4.5, 8, 4),
        [prey, prey, *[unit(1, "statue", "hq")] * 2],
        (x, 3, 12.4, 4.2) if prey["count"] == 1 else (x, 2, 8, 3), late=("hq",),
        rivals=("idle",), turns=1, turnable=True,
    )  # fmt: skip


def charge_both_guns(draw):
    """Either gunner would kill its holder, and it has one unit with which to tie up both."""
    gunner, x = model("statue", DEADLY | {"range": 72}, points=100), draw.uniform(-10, 10)
    return Position(
        "capture", [unit(1, model(points=30)), unit(6, model("statue", a=1, points=5), "elites")],
        (x, -5, 8, 4), [unit(1, gunner, "heavy_support")] * 2, (x, 2.5, 5, 1),
        markers=[(x, -7)], turns=draw.randint(1, 3), turnable=True,
    )  # fmt: skip


def be_the_one_who_charges(draw):
    """Whoever charges strikes first and wins. Its jump packs reach 6 inches farther."""
    skills, x = ["furious_charge", "fearless"], draw.uniform(-10, 10)
    fighter = model(weapons=["power_weapon"], ws=5, s=5, i=4, a=12, points=50, rules=skills)
    return Position(
        "kills", [unit(2, fighter | {"type": "jump_infantry"})], (x, -16, 10, 4),
        [unit(2, fighter)], (x, 16, 10, 4), turnable=True,
    )  # fmt: skip


def tie_up_the_walker_with_the_crowd(draw):
    """Its gun would kill either unit. In a combat, only the crowd lasts the game."""
    gun, x = DEADLY | {"range": 48}, draw.uniform(-10, 10)
    walker = model("bunker", gun, type="walker", a=1, s=6, points=200)
    return Position(
        "kills_survivors", [unit(3, "porter"), unit(25, model(points=4), "elites")],
        (x, -9, 20, 12), [unit(1, walker, "hq")], (x, 6, 3, 3), turns=4, turnable=True,
    )  # fmt: skip


def ride_out_to_the_monster(draw):
    """It is coming for the marker's holders, and riders who last all game can meet it."""
    x, riders = draw.uniform(-10, 10), model("statue", type="bike", invulnerable=2, points=20)
    return Position(
        "capture", [unit(5, "guardsman"), unit(3, riders, "fast_attack")], (x, -16, 16, 10),
        [unit(1, model("ogre", a=4), "hq")], (x + draw.uniform(-9, 9), 12, 3, 3),
        markers=[(x, -17)], turnable=True,
    )  # fmt: skip
