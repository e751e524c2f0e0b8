"""Puzzles on the score and the clock."""

from tests.games.magamance.puzzles.positions import DEADLY, Position, model, unit


def contest_with_anything(draw):
    """One marker each is a draw. What it has to spare cannot score, and may have far to go."""
    spare = draw.choice(
        ("rhino", "predator", "dreadnought", "speeder", "captain", "biker", "loota")
    )
    x, y = draw.uniform(-25, 25), draw.uniform(8, 14)
    return Position(
        "capture", [unit(3, "porter"), unit(1, spare, "elites")], (x, -y, 16, 6),
        [unit(1, model("statue", w=20))], (x, y, 2, 2),
        rivals=("idle",), markers=[(x, y), (x, -y)],
    )  # fmt: skip


def split_up(draw):
    """They hold two markers, so it needs the other three, with one squad on each."""
    y, spread = draw.uniform(-8, 0), draw.uniform(18, 28)
    return Position(
        "capture", [unit(5, draw.choice(("marine", "guardsman", "boy"))) for _ in range(3)],
        (0, -20, 14, 6), [unit(2, model("statue", w=20))], (0, 21, 2, 2), rivals=("idle",),
        markers=[(-spread, y), (0, y), (spread, y), (-1.5, 21), (1.5, 21)],
    )  # fmt: skip


def stop_firing_and_walk(draw):
    """Its heavy guns have a target all game, but only the marker counts."""
    x = draw.uniform(-20, 20)
    return Position(
        "capture", [unit(5, "lascannon_marine")], (x, -20, 10, 4),
        [unit(10, model("statue", points=100), "elites")], (0, 20, 10, 6),
        rivals=("idle",), markers=[(x + draw.uniform(-8, 8), draw.uniform(-4, 4))],
    )  # fmt: skip


def go_round_the_wall(draw):
    """The nearer marker is walled off. The way to the other is through a gap."""
    gap = draw.uniform(6, 12)
    walls = [(gap / 2 - 20, -8, gap + 32, 2), (gap / 2 + 20, -8, 32 - gap, 2), (-5, 9, 2, 32)]
    return Position(
        "capture", [unit(5, "porter")], (-6, -14, 6, 4),
        [unit(1, "bunker", "heavy_support")], (-30, 20, 5, 5), rivals=("idle",),
        markers=[(-12, -1), (draw.uniform(2, 10), draw.uniform(0, 6))],
        pieces=[("building", box) for box in walls],
    )  # fmt: skip


def ride_to_the_marker(draw):
    """It is too far for a walk, and the transport is at hand."""
    squad, x = draw.choice(("marine", "guardsman", "boy")), draw.uniform(18, 26)
    return Position(
        draw.choice(("capture", "control", "secure")),
        [unit(8, squad), unit(1, "carrier", "transport", carries=0)], (-x, -18, 10, 8),
        [unit(1, "bunker", "heavy_support")], (-30, 20, 5, 5),
        rivals=("idle",), markers=[(x - 8, 10)],
    )  # fmt: skip


def clear_the_marker(draw):
    """On the last turn, a cheap model contests its marker while a costly unit stands in view."""
    x, gunner = draw.uniform(-20, 20), model("statue", DEADLY | {"range": 48, "type": "heavy"})
    tower = model("statue", {"type": "heavy", "range": 48, "strength": 1}, t=7, points=300)
    return Position(
        "capture", [unit(1, gunner)], (x, -2, 1, 1),
        [unit(1, model(points=5, a=0), "elites"), unit(1, tower, "hq")],
        (x, 6.5, 5, 3), rivals=("basic",), first="them", turns=1, markers=[(x, 0)],
    )  # fmt: skip


def hide_the_kill_points(draw):
    """It leads on survivors, starts in the gun's sight, and has a building within a move."""
    gun = model("statue", DEADLY | {"range": 96, "type": "heavy"}, points=150)
    x, squad = draw.uniform(-15, 15), draw.choice(("porter", "marine", "boy"))
    return Position(
        "kills_survivors", [unit(draw.randint(1, 3), squad) for _ in range(2)], (x + 7, -16, 4, 6),
        [unit(1, gun)], (x, 21, 3, 3), turns=draw.randint(2, 3),
        pieces=[("building", (x - 2, -9, 14, 5))],
    )  # fmt: skip


def hide_aboard(draw):
    """Nothing of theirs can harm the transport, and it leads while its passengers live."""
    gun = model("statue", DEADLY | {"range": 60}, points=150)
    squad = draw.choice(("marine", "guardsman", "plasma_veteran"))
    return Position(
        "kills_survivors", [unit(5, squad), unit(1, "carrier", "heavy_support")], (0, -15, 10, 6),
        [unit(1, gun)], (draw.uniform(-20, 20), 15, 3, 3),
    )  # fmt: skip


def hide_in_a_unit(draw):
    """Alone, the character is a sure kill. Among statues, few of the wounds are his."""
    hero = model(rules=["independent_character"], points=80, t=3, w=2, save=7)
    gun = model("statue", DEADLY | {"range": 96, "strength": 5}, points=150)
    return Position(
        "kills_survivors", [unit(1, hero, "hq"), unit(draw.randint(3, 6), "statue")],
        (0, -18, 30, 8), [unit(1, gun)], (0, 15, 30, 3), first=draw.choice(("us", "them")),
    )  # fmt: skip


def leave_with_the_lead(draw):
    """It leads 3 to 2, and every unit is within one move of an exit."""
    runner, x = draw.choice((("biker", 14), ("marine", 31.5), ("speeder", 14), ("rhino", 26)))
    guns = [unit(4, model(gun=DEADLY | {"range": 96, "strength": 9}, t=6, save=2))] * 2
    return Position(
        "kills_survivors", [unit(1, runner) for _ in range(3)], (x + 2, 0, 4, 30),
        guns, (draw.uniform(-20, 20), 18, 20, 8), exits=[(35.5, 0, 1, 48), (-35.5, 0, 1, 48)],
    )  # fmt: skip


def kill_then_leave(draw):
    """It is level, so it has to make one kill before it leaves, ahead of the ogre."""
    gunner, y = model(gun=DEADLY | {"range": 36}, points=50), draw.uniform(-6, 6)
    return Position(
        "kills", [unit(1, gunner)], (32, y, 2, 2),
        [unit(1, "porter"), unit(1, "ogre", "hq")], (draw.uniform(8, 12), y, 5, 8),
        exits=[(35.5, 0, 1, 48)],
    )  # fmt: skip


def take_the_sure_kill(draw):
    """One volley: it would do most harm to the costly squad, but only the straggler will die."""
    gun = {"type": "assault", "range": 48, "strength": 6, "ap": 2, "shots": 2}
    crowd = model(points=draw.choice((20, 50)))
    return Position(
        draw.choice(("kills", "destruction")), [unit(4, model(gun=gun))], (0, -15, 20, 6),
        [unit(draw.randint(9, 15), crowd), unit(1, model(points=5))], (0, 12, 50, 6),
        rivals=("idle",), turns=1,
    )  # fmt: skip


def trade_up(draw):
    """Their HQ is worth 3 and its gunner 1, who can fire only from within reach of an ogre."""
    gunner = model(gun=DEADLY | {"range": 12, "rules": ["ignores_cover"]}, points=150)
    x = draw.uniform(-20, 20)
    return Position(
        "weighted_kills", [unit(1, gunner), unit(1, "statue", "elites")], (x, -8, 6, 2),
        [unit(1, model(points=10), "hq"), unit(1, "ogre", "elites")], (x, 6, 8, 3), turns=1,
    )  # fmt: skip


def send_the_transport_on(draw):
    """Its passengers hold one marker on foot, while their transport contests the other."""
    x, apart, turns = draw.uniform(-25, 25), *draw.choice(((14, 1), (24, 3), (30, 0)))
    ours = [unit(5, "marine"), unit(1, draw.choice(("rhino", "trukk")), "transport", carries=0)]
    return Position(
        "capture", ours, (x, -15, 5, 5), [unit(1, model("statue", w=20))], (x, apart - 15, 1, 1),
        rivals=("idle",), turns=turns, markers=[(x, -15), (x, apart - 15)],
    )  # fmt: skip


def send_the_character_on(draw):
    """The squad holds one marker, and the captain who leads it is all that can contest."""
    x, y = draw.uniform(-25, 25), draw.uniform(8, 12)
    ours = [unit(1, "captain", "hq", joins="ours_1"), unit(5, "marine")]
    return Position(
        "capture", ours, (x, -y, 8, 6), [unit(1, model("statue", w=20))], (x, y, 1, 1),
        rivals=("idle",), markers=[(x, y), (x, -y)],
    )  # fmt: skip


def pass_the_blocked_marker(draw):
    """A bunker that it cannot harm stands on the nearer one."""
    x, y = draw.uniform(-10, 10), draw.uniform(-8, -2)
    return Position(
        "capture", [unit(5, "guardsman")], (x, -18, 8, 6),
        [unit(1, "bunker", "heavy_support")], (x, y, 4, 4), rivals=("idle",),
        markers=[(x, y), (x + draw.choice((-1, 1)) * draw.uniform(14, 20), y + 6)],
    )  # fmt: skip


def secure_and_move_on(draw):
    """They have one marker. A marker stays secured, so one squad can take the other two."""
    x = draw.uniform(-10, 10)
    return Position(
        "secure", [unit(5, "marine")], (x, -20, 8, 6), [unit(1, "statue")], (-30, 20, 1, 1),
        rivals=("idle",), markers=[(x, -14), (x + draw.uniform(12, 18), -6), (-30, 20)],
    )  # fmt: skip


def crowd_the_marker(draw):
    """Each unit on a marker scores each turn, so it needs both of its own on one."""
    x, size = draw.uniform(-20, 20), draw.randint(5, 10)
    return Position(
        "domination", [unit(size, "guardsman") for _ in range(2)], (x, -20, 30, 8),
        [unit(1, "statue")], (30, 20, 1, 1), rivals=("idle",),
        markers=[(x, draw.uniform(-12, -8)), (30, 20)],
    )  # fmt: skip


def get_nearer(draw):
    """Their statue stands a few inches from the centre, and the nearest unit wins."""
    return Position(
        "control", [unit(draw.randint(1, 10), "guardsman")], (0, -20, 30, 6),
        [unit(1, model("statue", w=20))], (draw.uniform(-3, 3), draw.uniform(2.5, 5), 1, 1),
        rivals=("idle",), markers=[(0, 0)],
    )  # fmt: skip


def run_for_it(draw):
    """On the last turn, a move leaves it an inch short. It has a target, and must run instead."""
    x = draw.uniform(-25, 25)
    return Position(
        "capture", [unit(1, model(gun=DEADLY | {"range": 48}, points=100))], (x, -12, 1, 1),
        [unit(15, model(points=30, w=3), "elites")], (0, 15, 12, 8),
        rivals=("idle",), turns=1, markers=[(x, draw.uniform(-2.3, -1.6))],
    )  # fmt: skip


def kill_the_holder(draw):
    """One marker each and one volley, with a juicier target than their Troops in view."""
    gunner, x = model("statue", DEADLY | {"range": 60, "type": "heavy"}), draw.uniform(-20, 20)
    return Position(
        "capture", [unit(1, gunner)], (x, -15, 1, 1),
        [unit(2, model(points=5)), unit(5, model(points=100, weapons=["lasgun"]), "elites")],
        (x, 15, 6, 5), rivals=("idle",), turns=1, markers=[(x, -15), (x, 15)],
    )  # fmt: skip


def sit_on_the_lead(draw):
    """It leads, and is faster. A charge would win more often than not, and is not needed."""
    fighter = model(type="jump_infantry", weapons=["power_weapon"], ws=4, s=4, i=4, a=4, points=40)
    rival = model(weapons=["power_weapon"], ws=4, s=4, i=4, a=3, w=2, points=60)
    x = draw.uniform(-15, 15)
    return Position(
        "kills_survivors", [unit(1, fighter) for _ in range(2)], (x, -6, 8, 3),
        [unit(2, rival)], (x, 8, 4, 3), turns=draw.randint(1, 3),
    )  # fmt: skip


def cross_the_fire_when_behind(draw):
    """It trails, so it has to walk into their guns, which are seldom enough to stop it."""
    gunner = model(gun={"type": "heavy", "range": 48, "strength": 4, "ap": 3, "shots": 1})
    fighter = model(ws=6, s=5, t=4, i=5, a=4, points=draw.choice((15, 60)))
    x = draw.uniform(-20, 20)
    return Position(
        "kills_survivors", [unit(12, fighter)], (x, -8, 14, 6),
        [unit(1, gunner) for _ in range(2)], (x, draw.uniform(10, 14), 4, 3), rivals=("basic",),
    )  # fmt: skip


def hide_the_straggler(draw):
    """Its statue makes one kill, which wins only if the porter gets out of the gun's sight."""
    gun = model("statue", DEADLY | {"range": 96, "type": "heavy"}, points=150)
    x, killer = draw.uniform(-12, 12), model("statue", DEADLY | {"range": 96}, points=100)
    porter = model(weapons=["lasgun"], points=draw.choice((5, 40)))
    return Position(
        "kills", [unit(1, killer), unit(1, porter)], (x + 10, -15, 3, 3),
        [unit(1, gun), unit(1, "porter")], (x, 21, 6, 5), rivals=("basic",), turns=2,
        pieces=[("building", (x - 1, -10, 12, 5))],
    )  # fmt: skip


def bar_the_way(draw):
    """Their rider would contest its marker, through a gap that its statues can fill."""
    x, gap = draw.uniform(-15, 15), draw.uniform(4, 6)
    west, east = x - gap / 2, x + gap / 2
    walls = [((west - 36) / 2, 0, west + 36, 3), ((east + 36) / 2, 0, 36 - east, 3)]
    return Position(
        "capture", [unit(1, "statue"), unit(4, model("statue", points=5), "elites")],
        (x, -9, 10, 6), [unit(3, "statue")], (x, draw.uniform(12, 16), 6, 4),
        rivals=("basic", "objective"), markers=[(x + draw.uniform(-4, 4), -12)],
        pieces=[("building", box) for box in walls],
    )  # fmt: skip


def send_the_riders_farther(draw):
    """They hold one marker. Both its units are near a second, and only riders reach the third."""
    x, ours = draw.uniform(-6, 6), [unit(3, "porter"), unit(3, "rider")]
    return Position(
        "capture", draw.sample(ours, 2), (x, -21, 12, 5),
        [unit(1, model("statue", w=20))], (-30, 21, 1, 1),
        rivals=("idle",), turns=3, markers=[(x, -8), (28, 18), (-30, 21)],
    )  # fmt: skip


def contest_at_the_last_moment(draw):
    """Their holder destroys what stands near it. The speeder has the last turn, and the reach."""
    gun = DEADLY | {"range": 12, "strength": 9, "type": "heavy", "rules": ["ignores_cover"]}
    x = draw.uniform(-10, 10)
    return Position(
        "capture", [unit(1, "statue"), unit(1, "speeder", "fast_attack")], (x, -18, 12, 6),
        [unit(1, model("statue", gun, w=20))], (x, 14, 1, 1), rivals=("basic",), first="them",
        turns=draw.randint(3, 5), markers=[(x, 14), (x, -18)], turnable=True,
    )  # fmt: skip


def hide_until_the_last_turn(draw):
    """The marker is in their tank's sight, and a move from the back of a building."""
    x, tank = draw.uniform(-10, 10), model("bunker", DEADLY | {"range": 96, "type": "heavy"})
    return Position(
        "capture", [unit(3, "porter")], (x, -14, 8, 6), [unit(1, tank, "heavy_support")],
        (x, 21, 5, 5), rivals=("basic",), first="them", turns=2, markers=[(x + 10, -8)],
        pieces=[("building", (x, -8, 10, 3))], turnable=True,
    )  # fmt: skip


def hide_in_the_dark(draw):
    """It leads, and their gun sees 36 inches at most."""
    gun = model("statue", DEADLY | {"range": 96, "type": "heavy"}, w=20)
    return Position(
        "kills_survivors", [unit(3, "porter")] * 2, (0, -12, 72, 24),
        [unit(1, gun)], (draw.uniform(-10, 10), 20, 1, 1), rivals=("basic",), first="them",
        turns=2, mission={"special": ["night"]},
    )  # fmt: skip


def contest_flat_out(draw):
    """One turn, and their marker is nearly a whole boost away."""
    x, spare = draw.uniform(-10, 10), draw.choice(("vyper", "speeder", "biker"))
    return Position(
        "capture", [unit(3, "guardian"), unit(1, spare, "fast_attack")], (x, -12, 12, 5),
        [unit(1, model("statue", w=20))], (x, 15, 1, 1),
        rivals=("idle",), turns=1, markers=[(x, 13), (x, -12)], turnable=True,
    )  # fmt: skip


def leave_the_kill_to_another(draw):
    """Its statue can kill their Troops for 1 point. Its HQ could too, but would give away 3."""
    gun = model("statue", DEADLY | {"range": 30, "type": "heavy"}, w=20, invulnerable=2, points=150)
    killer = model("statue", DEADLY | {"range": 96}, w=20, invulnerable=2, points=100)
    x, hero = draw.uniform(-8, 8), draw.choice(("biker_captain", "avatar"))
    return Position(
        "weighted_kills", [unit(1, killer), unit(1, hero, "hq")], (x, -12, 20, 20),
        [unit(1, gun, "elites"), unit(2, "porter")], (x, 20, 12, 4),
        rivals=("basic",), turns=2, reserves=True, turnable=True,
    )  # fmt: skip
