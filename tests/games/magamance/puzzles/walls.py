"""Puzzles among long walls: yards, lanes and gates."""

from tests.games.magamance.puzzles.positions import DEADLY, Position, model, unit

_ONLOOKER = {"theirs": [unit(1, "bunker", "heavy_support")], "their_zone": (-21, 21, 5, 5)}
_IDLE = {"rivals": ("idle",), "turnable": True}


def _yard(x, y, size, opening="", gate=None):
    """Four walls. The side that is named has a `gate` so wide, or is missing."""
    half, walls = size / 2, []
    for side, (dx, dy) in {"n": (0, 1), "e": (1, 0), "s": (0, -1), "w": (-1, 0)}.items():
        stretches = [(0, size + 1)]
        if side == opening:
            length = (size + 1 - (gate or 0)) / 2
            stretches = [(sign * (gate + length) / 2, length) for sign in (-1, 1) if gate]
        for shift, length in stretches:
            middle = x + dx * half + abs(dy) * shift, y + dy * half + abs(dx) * shift
            walls.append(("building", (*middle, *((length, 1) if dy else (1, length)))))
    return walls


def _barrier(y, *gates):
    """A wall across the table, but for these gates: each a middle and a width, west to east."""
    ends = [-36, *(x + sign * width / 2 for x, width in gates for sign in (-1, 1)), 36]
    return [
        ("building", ((west + east) / 2, y, east - west, 2))
        for west, east in zip(ends[::2], ends[1::2], strict=True)
    ]


def enter_the_yard(draw):
    """The marker's yard is open on another side, under 35 inches of walking away."""
    x, size = draw.uniform(-8, 8), draw.uniform(9, 11)
    return Position(
        "capture", [unit(draw.randint(1, 8), "porter")], (x + draw.uniform(-3, 3), -10, 6, 4),
        **_ONLOOKER, **_IDLE, markers=[(x, 0)],
        pieces=_yard(x, 0, size, draw.choice("nnew"), draw.choice((None, 4))),
    )  # fmt: skip


def leave_the_yard(draw):
    """It starts in a yard whose way out faces away from the marker."""
    x = draw.uniform(-8, 8)
    return Position(
        "capture", [unit(draw.randint(1, 8), "porter")], (x, -8, 6, 6), **_ONLOOKER, **_IDLE,
        markers=[(x + draw.uniform(-5, 5), draw.uniform(2, 5))],
        pieces=_yard(x, -8, 10, draw.choice("ssew"), draw.choice((None, 4))),
    )  # fmt: skip


def pass_the_shut_yard(draw):
    """The nearer marker's yard has no way in. The other's opens to one side."""
    x = draw.uniform(-10, -6)
    return Position(
        "capture", [unit(5, "porter")], (x + 4, -12, 8, 4), **_ONLOOKER, **_IDLE,
        markers=[(x, -2), (x + 18, 2)],
        pieces=[*_yard(x, -2, 10), *_yard(x + 18, 2, 10, draw.choice("ew"))],
    )  # fmt: skip


def share_the_yards(draw):
    """They hold one marker. Only its jump troops get into the shut yard, and walkers the other."""
    ours = [unit(4, model(type="jump_infantry")), unit(4, "porter")]
    x = draw.uniform(7, 12)
    return Position(
        "capture", draw.sample(ours, 2), (0, -14, 8, 6), [unit(1, "statue")], (0, 21, 1, 1),
        **_IDLE, markers=[(-x, 0), (x, 0), (0, 21)],
        pieces=[*_yard(-x, 0, 10), *_yard(x, 0, 10, draw.choice("sew"))],
    )  # fmt: skip


def hold_it_through_the_wall(draw):
    """The yard is shut, but the marker lies within 3 inches of the outside."""
    x, (dx, dy) = draw.uniform(-8, 8), draw.choice(((0, 3.7), (3.7, 0), (0, -3.7)))
    return Position(
        "capture", [unit(draw.randint(1, 5), "porter")], (x, -14, 8, 4), **_ONLOOKER, **_IDLE,
        markers=[(x + dx, dy)], pieces=_yard(x, 0, 10),
    )  # fmt: skip


def follow_the_lane(draw):
    """Two walls with their gates apart, so that its way is a zigzag."""
    x, shift = draw.uniform(-15, 15), draw.uniform(7, 10)
    return Position(
        "capture", [unit(draw.randint(1, 8), "porter")], (x, -14, 8, 4), **_ONLOOKER,
        rivals=("idle",), markers=[(x + draw.uniform(-3, 3), 3)],
        pieces=[*_barrier(-9, (x + shift / 2, 4)), *_barrier(-3, (x - shift / 2, 4))],
    )  # fmt: skip


def pour_through_the_gate(draw):
    """A mob has under 25 inches to go, through a gate a few bases wide."""
    x = draw.uniform(-15, 15)
    return Position(
        "capture", [unit(draw.randint(20, 30), "boy")], (x + draw.uniform(-6, 6), -13, 14, 8),
        **_ONLOOKER, rivals=("idle",), turns=5, markers=[(x + draw.uniform(-6, 6), 9)],
        pieces=_barrier(-5, (x, draw.uniform(1.6, 4))),
    )  # fmt: skip


def drive_to_the_wide_gate(draw):
    """Its tank must contest their marker, and does not fit the gate that lies straight ahead."""
    x, aside = draw.uniform(-10, 10), draw.uniform(12, 16)
    return Position(
        "capture", [unit(1, "porter"), unit(1, "truck", "elites")], (x, -12, 10, 6),
        [unit(1, model("statue", w=20))], (x, 9, 1, 1), rivals=("idle",),
        markers=[(x, -12), (x, 9)], pieces=_barrier(-2, (x, 2.5), (x + aside, 6)),
    )  # fmt: skip


def get_out_at_the_gate(draw):
    """Too far for a walk, and the gate is too narrow for its transport."""
    y, squad = draw.uniform(-10, 10), draw.choice(("marine", "guardsman"))
    return Position(
        "capture", [unit(6, squad), unit(1, "carrier", "transport", carries=0)], (-24, y, 6, 6),
        **_ONLOOKER, rivals=("idle",), markers=[(18, y)],
        pieces=_yard(18, y, 14, "w", 2.5),
    )  # fmt: skip


def hunt_in_the_yard(draw):
    """Their only unit can be seen from the yard's far side alone."""
    x, kind = draw.uniform(-8, 8), draw.choice(("infantry", "bike"))
    gun = DEADLY | {"range": draw.choice((12, 24)), "strength": 9}
    gunner = model(gun=gun, type=kind, t=7, points=40)
    return Position(
        "kills", [unit(2, gunner)], (x, -10, 6, 3), [unit(1, "truck")], (x, 0, 4, 4), **_IDLE,
        pieces=_yard(x, 0, 9, draw.choice("new")),
    )  # fmt: skip


def drive_round_the_yard(draw):
    """Its gate is on the far side, beyond a walk, and may be too narrow for the transport."""
    x, ours = draw.uniform(-8, 8), [unit(10, "marine"), unit(1, "rhino", "transport", carries=0)]
    return Position(
        "capture", ours, (0, -20, 72, 8), **_ONLOOKER, rivals=("idle",), markers=[(x, 4)],
        pieces=_yard(x, 4, 16, "n", draw.choice((3, 5, None))),
    )  # fmt: skip
