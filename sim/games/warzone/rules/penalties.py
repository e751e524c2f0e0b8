"""The ten penalties ("Pénalités") and night, and how they combine."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.ids import PENALTIES, Penalty
from sim.games.warzone.keys.rulings import Kinds, Lasts, Recovery, Stacking
from sim.games.warzone.rules.checks import survival
from sim.games.warzone.rules.field import ALL_ACTIONS, CLEAR_SIGHT, Field, Figure, Hold, Unit
from sim.games.warzone.rules.figures import conscious, members, present, release, seize


@kernel
def _stack(field: Field, penalty: int, one: int, other: int) -> int:
    """Two amounts of the same penalty, where 0 is none."""
    if penalty == Penalty.LOW_VISIBILITY:
        return min(one, other) if one and other else one + other
    if field.laws.rulings.penalty_stacking == Stacking.ADD:
        return min(one + other, 100)
    return max(one, other)


@kernel
def _amount(field: Field, unit: Unit, penalty: int) -> int:
    return _stack(field, penalty, field.laws.climate.automatic[penalty], unit.rolled[penalty])


@inline_kernel
def _join(add: bool, one: int, other: int) -> int:
    """Two modifiers: their sum, or the heavier."""
    return max(one + other, -100) if add else min(one, other)


@kernel
def set_limits(field: Field, unit: Unit) -> None:
    """Work out what the unit's automatic and rolled penalties come to."""
    rulings, numbers, limits = field.laws.rulings, field.laws.penalties, unit.limits
    kinds_add = rulings.penalty_kinds != Kinds.BY_CHARACTERISTIC
    # Fatigue, fever and exhaustion are one kind, so they add only where a kind stacks with itself.
    one_kind_adds = rulings.penalty_stacking == Stacking.ADD
    weariness_adds = rulings.penalty_kinds == Kinds.BY_ID or (kinds_add and one_kind_adds)

    fatigue = _amount(field, unit, Penalty.FATIGUE)
    fever = _amount(field, unit, Penalty.FEVER)
    exhaustion = _amount(field, unit, Penalty.EXHAUSTION)
    actions = _join(
        weariness_adds, fatigue * numbers.fatigue_actions, fever * numbers.fever_actions
    )
    actions = _join(weariness_adds, actions, exhaustion * numbers.exhaustion_actions)
    limits.actions = max(actions, -ALL_ACTIONS)
    limits.immobile = exhaustion > 0
    weary = _join(
        weariness_adds, fever * numbers.fever_modifier, exhaustion * numbers.exhaustion_modifier
    )

    hard = -_amount(field, unit, Penalty.HARD_FIGHTING)
    night, night_adds = field.laws.night, rulings.night_stacking == Stacking.ADD
    limits.combat = _join(kinds_add, hard, weary)
    limits.night_shooting = _join(kinds_add, _join(night_adds, hard, night.shooting), weary)
    limits.long_shooting = _join(kinds_add, _join(night_adds, hard, night.long_shot), weary)
    limits.leadership = _join(kinds_add, -_amount(field, unit, Penalty.LOW_MORALE), weary)
    limits.move = -_amount(field, unit, Penalty.SLOWED)
    limits.sight = _amount(field, unit, Penalty.LOW_VISIBILITY) or CLEAR_SIGHT
    limits.jamming = _amount(field, unit, Penalty.JAMMING) > 0
    limits.no_comms = _amount(field, unit, Penalty.NO_COMMS) > 0


@kernel
def impose(field: Field, unit: Unit, penalty: int, amount: int) -> None:
    """A penalty rolled after a failed survival test."""
    if penalty == Penalty.FAINTING:
        _faint(field, unit)
    else:
        unit.rolled[penalty] = _stack(field, penalty, unit.rolled[penalty], amount)
        unit.penalised = True
        set_limits(field, unit)


@kernel
def lift(field: Field, unit: Unit) -> None:
    """At the end of the turn."""
    if unit.penalised and field.laws.rulings.penalty_lasts == Lasts.TURN:
        for penalty in range(PENALTIES):
            unit.rolled[penalty] = 0
        unit.penalised = False
        set_limits(field, unit)


@kernel
def _faint(field: Field, unit: Unit) -> None:
    for figure in members(field, unit):
        if conscious(figure) and not survival(
            field, figure, field.laws.climate.level + figure.survival
        ):
            faint(field, figure)


@kernel
def faint(field: Field, figure: Figure) -> None:
    if present(figure):
        seize(field, figure, Hold.FAINT)
        figure.down, figure.docked = True, ALL_ACTIONS


@kernel
def come_round(field: Field, unit: Unit) -> None:
    """At the start of an activation, if the ruling lets the fainted wake by themselves."""
    if field.laws.rulings.fainting_recovery == Recovery.RETEST:
        for figure in members(field, unit):
            fainted = present(figure) and figure.hold == Hold.FAINT
            if fainted and survival(field, figure, field.laws.climate.level + figure.survival):
                release(field, figure)
