"""Difficult and dangerous terrain."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.magamance.ids import Kind, Skill
from sim.games.magamance.rules import harm
from sim.games.magamance.rules.paces import flies, wheeled
from sim.games.magamance.rules.rolls import Check, d6
from sim.games.magamance.rules.state import Battle, Model, Unit
from sim.games.magamance.rules.units import armoured, dice_of, has, nth
from sim.tabletop.ground import ROUGH, SHUNNED
from sim.tabletop.rects import crosses
from sim.tabletop.table import Table, crossed, found, gather, having

SLOWED = event(
    "difficult_terrain",
    "{unit} rolls {dice} dice for difficult terrain: {inches} inches",
    unit="unit",
    dice=int,
    inches=int,
)

DANGEROUS = SHUNNED  # the trait of a piece


@kernel
def meets(
    table: Table, traits: int, ax: float, ay: float, bx: float, by: float, margin: float
) -> bool:
    met = 0
    for shelf in range(table.shelves_used):
        met |= crossed(table, shelf, having(table, shelf, traits), ax, ay, bx, by, margin)
    return met != 0


@kernel
def wades(battle: Battle, unit: Unit, dx: float, dy: float) -> bool:
    """Whether any of its models would meet difficult terrain, if all moved by (dx, dy)."""
    table, x, y, spread = battle.table, unit.x, unit.y, unit.spread
    west, east = x + min(dx, 0.0) - spread, x + max(dx, 0.0) + spread
    south, north = y + min(dy, 0.0) - spread, y + max(dy, 0.0) + spread
    for index in range(gather(table, ROUGH, west, south, east, north)):
        rect = found(table, index).rect
        for rank in range(unit.alive * crosses(rect, x, y, x + dx, y + dy, spread)):
            model = nth(battle, unit, rank)
            if crosses(rect, model.x, model.y, model.x + dx, model.y + dy, 0.0):
                return True
    return False


@inline_kernel
def difficult_dice(unit: Unit) -> int:
    return 2 + (has(unit.all_rules, Skill.MOVE_THROUGH_COVER) or unit.kind == Kind.MONSTER)


@kernel
def difficult_roll(battle: Battle, unit: Unit) -> float:
    """The highest of two dice, or of three."""
    dice, best, count = dice_of(battle, unit), 0, difficult_dice(unit)
    for _ in range(count):
        best = max(best, roll(dice, 6))
    note(dice, SLOWED, unit.label, count, best)
    return float(best)


@inline_kernel
def perils(battle: Battle, unit: Unit) -> int:
    """The traits of the terrain that is dangerous to it."""
    return DANGEROUS * battle.perilous | ROUGH * (wheeled(unit) or flies(unit))


@kernel
def brave(battle: Battle, unit: Unit, model: Model) -> None:
    """A model's test for dangerous terrain."""
    dice = dice_of(battle, unit)
    if d6(dice, model, Check.FOR_DANGEROUS_TERRAIN, 2) > 1:
        return
    skilled = has(model.kit.rules, Skill.CREW_DRIVING if armoured(unit) else Skill.SKILLED_RIDER)
    if skilled and d6(dice, model, Check.FOR_DANGEROUS_TERRAIN_AGAIN, 2) > 1:
        return
    if armoured(unit):
        harm.damage(battle, unit, model, harm.Damage.IMMOBILISED)
    else:
        harm.plain_blow(battle, 0)
        harm.suffer(battle, unit, model, 0)
