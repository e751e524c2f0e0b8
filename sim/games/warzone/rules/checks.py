"""The d20 tests, wounds and morale."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import Dice, note, roll
from sim.core.kernels.events import event
from sim.core.language.names import Choice
from sim.games.warzone.rules.field import Field, Figure, Hold, Morale, State, Unit
from sim.games.warzone.rules.figures import call_for_help, conscious, members
from sim.games.warzone.rules.survival_test import survives
from sim.tabletop.crowd import lift
from sim.tabletop.events import KILLED, WOUNDED, drawn


class Check(Choice):
    SURVIVAL = 0
    STRENGTH = 1
    LEADERSHIP = 2
    ARMOUR = 3
    MORALE = 4
    SEARCH = 5
    MEDIC = 6


TEST = event(
    "test",
    "{who} tests {test}, {target} or less: rolls {roll}, {passed:passed|failed}",
    who="fighter",
    test=Check,
    target=int,
    roll=int,
    passed=bool,
)
SHAKEN = drawn("morale", "{unit} is now {morale}", unit="unit", morale=Morale)
HALVED = event("half_strength", "{unit} is down to half strength", unit="unit")


@inline_kernel
def passes(face: int, target: int) -> bool:
    """A natural 1 passes, and a natural 20 fails."""
    return face <= min(max(target, 1), 19)


@inline_kernel
def _told(dice: Dice, figure: Figure, check: Check, target: int, face: int, passed: bool) -> bool:
    note(dice, TEST, figure.number, check, target, face, passed)
    return passed


@inline_kernel
def test(dice: Dice, figure: Figure, check: Check, target: int) -> bool:
    face = roll(dice, 20)
    return _told(dice, figure, check, target, face, passes(face, target))


@inline_kernel
def chance(dice: Dice, figure: Figure, check: Check, target: int) -> bool:
    """A plain d20, with no natural results."""
    face = roll(dice, 20)
    return _told(dice, figure, check, target, face, face <= target)


@inline_kernel
def survival(field: Field, figure: Figure, target: int) -> bool:
    face = roll(field.dice, 20)
    passed = survives(face, target, field.laws.rulings.survival_natural_20)
    return _told(field.dice, figure, Check.SURVIVAL, target, face, passed)


@inline_kernel
def endures(field: Field, figure: Figure, difficulty: int) -> bool:
    """A survival test whose difficulty the hazard fixes."""
    bonus = figure.survival * field.laws.rulings.hazard_survival_bonus
    return survival(field, figure, difficulty + bonus)


@inline_kernel
def strength(field: Field, figure: Figure, help_: int = 0) -> bool:
    target = figure.strength * field.laws.hazards.strength_multiple + help_
    return test(field.dice, figure, Check.STRENGTH, target)


@inline_kernel
def leadership(field: Field, figure: Figure, modifier: int = 0) -> bool:
    target = figure.leadership + field.units[figure.unit].limits.leadership + modifier
    return test(field.dice, figure, Check.LEADERSHIP, target)


@inline_kernel
def save_target(field: Field, armour: int, damage: int) -> int:
    """A natural 1 saves, and a natural 20 is no automatic failure."""
    return max(armour + field.laws.base.save - damage, 1)


@inline_kernel
def saves(field: Field, dice: Dice, figure: Figure, damage: int) -> bool:
    return chance(dice, figure, Check.ARMOUR, save_target(field, figure.armour, damage))


@kernel
def _fall_on_table(field: Field, figure: Figure) -> None:
    figure.felled_by = field.striking
    lift(field.crowd, figure.number)


@kernel
def wound(field: Field, figure: Figure, savable: bool = True, count: int = 1) -> None:
    """`savable`: whether a medic can still help, should the figure die of it."""
    if figure.state >= State.DEAD:
        return
    unit = field.units[figure.unit]
    count = min(count, figure.wounds)
    figure.wounds -= count
    unit.wounds_taken += count
    if figure.wounds:
        note(field.dice, WOUNDED, figure.number, figure.wounds)
        return
    field.buried -= figure.state == State.BURIED
    figure.savable = savable and figure.state == State.PRESENT and not figure.vehicle
    figure.state, figure.hold, figure.actions, figure.lying = State.DEAD, Hold.FREE, 0, False
    unit.alive -= 1
    if field.table.half:
        _fall_on_table(field, figure)
    if unit.has_medic:
        call_for_help(unit)
    note(field.dice, KILLED, figure.number)


@kernel
def burn(field: Field, dice: Dice, figure: Figure, damage: int) -> None:
    """Fire wounds until a save is passed."""
    while figure.state == State.PRESENT and not saves(field, dice, figure, damage):
        wound(field, figure)


@inline_kernel
def suffer(field: Field, dice: Dice, figure: Figure, damage: int, times: int, fire: bool) -> None:
    """One hit, which calls for this many saves."""
    for _ in range(times):
        if fire:
            burn(field, dice, figure, damage)
        elif figure.state == State.PRESENT and not saves(field, dice, figure, damage):
            wound(field, figure)


@kernel
def set_morale(field: Field, unit: Unit, morale: int) -> None:
    unit.morale = morale  # type: ignore[assignment]
    unit.worst_morale = max(unit.worst_morale, unit.morale)
    note(field.dice, SHAKEN, field.figures[unit.first].unit, morale)


@kernel
def holds_morale(field: Field, unit: Unit, modifier: int = 0) -> bool:
    """Test the unit's best AUT, if anyone is awake. A failure drops it one step."""
    best, highest = field.figures[0], -1
    for figure in members(field, unit):
        if conscious(figure) and figure.leadership > highest:
            best, highest = figure, figure.leadership
    if highest < 0 or unit.fearless:
        return True
    if test(field.dice, best, Check.MORALE, highest + unit.limits.leadership + modifier):
        return True
    if unit.morale < Morale.ROUTED - unit.steadfast:
        set_morale(field, unit, unit.morale + 1)
    return False


@inline_kernel
def count_losses(field: Field, unit: Unit) -> None:
    """The first time that a squad is down to half strength, it tests morale."""
    if 2 * unit.alive > unit.end - unit.first or unit.halved or unit.fearless or not unit.alive:
        return
    unit.halved = True
    if field.laws.base.half_strength_test and unit.morale < Morale.ROUTED:
        note(field.dice, HALVED, field.figures[unit.first].unit)
        holds_morale(field, unit, field.laws.base.half_strength_modifier)
