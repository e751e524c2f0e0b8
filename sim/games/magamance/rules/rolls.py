"""The rolls that every phase makes, and the charts of the 5th edition."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import Dice, note, roll
from sim.core.kernels.events import event
from sim.core.language.names import Choice
from sim.games.magamance.ids import Kind
from sim.games.magamance.rules.kits import Kit
from sim.games.magamance.rules.state import Battle, Model, Unit
from sim.games.magamance.rules.units import dice_of
from sim.tabletop.geometry import random_heading


class Check(Choice):
    TO_HIT = 0
    TO_HIT_AGAIN = 1
    TO_STRIKE = 2
    TO_STRIKE_AGAIN = 3
    TO_WOUND = 4
    TO_SAVE = 5
    TO_FEEL_NO_PAIN = 6
    FOR_DANGEROUS_TERRAIN = 7
    FOR_DANGEROUS_TERRAIN_AGAIN = 8
    FOR_RESERVES = 9
    TO_WOUND_AGAIN = 10
    TO_REANIMATE = 11


class Nerve(Choice):
    MORALE = 0
    PINNING = 1
    REGROUPING = 2
    SURPRISE = 3
    COUNTER_ATTACK = 4


ROLLS = event(
    "roll",
    "{who}: {roll} {check}, needing {needed}",
    who="fighter",
    check=Check,
    roll=int,
    needed=int,
)
TESTS = event(
    "leadership",
    "{unit} tests for {test}: {roll} against {needed}, and {passed:passes|fails}",
    unit="unit",
    test=Nerve,
    roll=int,
    needed=int,
    passed=bool,
)

IMPOSSIBLE = 7


@inline_kernel
def d6(dice: Dice, model: Model, check: int, needed: int) -> int:
    face = roll(dice, 6)
    note(dice, ROLLS, model.label, check, face, needed)
    return face


@inline_kernel
def two_d6(dice: Dice) -> int:
    return roll(dice, 6) + roll(dice, 6)


@inline_kernel
def to_hit(bs: int) -> int:
    return max(7 - bs, 2)


@inline_kernel
def to_strike(ws: int, against: int) -> int:
    return 3 if ws > against else 5 if against > 2 * ws else 4


@inline_kernel
def to_wound(strength: int, toughness: int) -> int:
    short = toughness - strength
    return IMPOSSIBLE if short > 3 else min(max(4 + short, 2), 6)


@inline_kernel
def kills_outright(strength: int, kit: Kit) -> bool:
    """The point of Toughness that a bike gives does not count."""
    return strength >= 2 * max(kit.t - (kit.kind == Kind.BIKE), 1)


@kernel
def holds(battle: Battle, unit: Unit, test: int, modifier: int) -> bool:
    """A Leadership test. A double 1 always passes."""
    dice, needed = dice_of(battle, unit), max(unit.leadership + modifier, 2)
    total = two_d6(dice)
    note(dice, TESTS, unit.label, test, total, needed, total <= needed)
    return total <= needed


@kernel
def scatter(dice: Dice, less: int) -> tuple[float, float]:
    """Two faces of the scatter die show a hit."""
    if roll(dice, 3) == 1:
        return 0.0, 0.0
    inches = max(two_d6(dice) - less, 0)
    dx, dy = random_heading(dice)
    return dx * inches, dy * inches
