"""The survival test before an activation, and the two table rolls that may follow."""

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, inline_kernel, kernel
from sim.core.kernels.dice import Dice, deal, note, roll
from sim.core.kernels.events import event
from sim.core.kernels.records import Record
from sim.games.warzone.ids import HAZARD, NO_EFFECT, PASSED, PENALTIES, Penalty
from sim.games.warzone.keys.environments import Climate

TESTED = event(
    "survival_test",
    "survival test, {target} or less: rolls {roll}, {passed:passed|failed}",
    target=int,
    roll=int,
    passed=bool,
)
SPARED = event("survival_test_skipped", "survival {target}: no roll is needed", target=int)
_ON_TABLE = "penalty table: rolls {roll}, "
FLAG = event("penalty", _ON_TABLE + "{penalty}", roll=int, penalty=Penalty)
MODIFIER = event(
    "penalty", _ON_TABLE + "{penalty} -{amount}", roll=int, penalty=Penalty, amount=int
)
SIGHT = event(
    "penalty", _ON_TABLE + "{penalty} {amount} pas", roll=int, penalty=Penalty, amount=int
)
NOTHING = event("no_effect", _ON_TABLE + "no effect", roll=int)
DANGER = event("danger", _ON_TABLE + "a hazard", roll=int)
WHICH = event("hazard_roll", "hazard table: rolls {roll}, {hazard}", roll=int, hazard="hazard")


@inline_kernel
def survives(face: int, target: int, natural_20: bool) -> bool:
    return face <= target and not (natural_20 and face == 20)


@kernel
def take_test(dice: Dice, climate: Climate, bonus: int, natural_20: bool) -> tuple[int, int]:
    """PASSED, NO_EFFECT, a penalty with its amount, or HAZARD with which one."""
    # All three dice are always rolled, so that two levels meet the same dice at every activation.
    face, penalty_face, hazard_face = roll(dice, 20), roll(dice, 20), roll(dice, 20)
    target = climate.level + bonus
    if survives(20, target, natural_20):
        note(dice, SPARED, target)
        return PASSED, 0
    passed = survives(face, target, natural_20)
    note(dice, TESTED, target, face, passed)
    if passed:
        return PASSED, 0

    outcome, amount = climate.outcomes[penalty_face - 1], climate.amounts[penalty_face - 1]
    if outcome == HAZARD:
        note(dice, DANGER, penalty_face)
        note(dice, WHICH, hazard_face, climate.hazards[hazard_face - 1])
        return HAZARD, climate.hazards[hazard_face - 1]
    if outcome == NO_EFFECT:
        note(dice, NOTHING, penalty_face)
    elif outcome <= Penalty.HARD_FIGHTING:
        note(dice, MODIFIER, penalty_face, outcome, amount)
    else:
        note(
            dice,
            SIGHT if outcome == Penalty.LOW_VISIBILITY else FLAG,
            penalty_face,
            outcome,
            amount,
        )
    return outcome, amount


class Setup(Record):
    climate: Climate
    bonus: int
    natural_20: bool


@kernel
def play(setup: Setup, dice: Dice, batch: Batch, rows: Rows) -> None:
    """Columns: failed, hazard, one per penalty, one per hazard."""
    for trial in range(len(rows)):
        deal(dice, batch, trial)
        outcome, which = take_test(dice, setup.climate, setup.bonus, setup.natural_20)
        rows[trial, 0] = outcome != PASSED
        if outcome == HAZARD:
            rows[trial, 1] = rows[trial, 2 + PENALTIES + which] = 1
        elif outcome < PENALTIES:
            rows[trial, 2 + outcome] = 1
