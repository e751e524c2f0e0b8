"""The conquest roll ("Conquérir un nouvel hexagone")."""

from sim.core.batch import Batch
from sim.core.dice import Dice, deal, note, roll
from sim.core.events import event
from sim.core.kernel import Rows, kernel
from sim.core.records import Record
from sim.ombre.rules import Building, ConquestNumbers, ExtraAttempts, ShieldStacking

BUILDING = event("modifier", "{reason}: {amount:+d}", reason=Building, amount=int)
FAR = event("modifier", "not adjacent: {amount:+d}", amount=int)
RUINS = event("modifier", "ruins: {amount:+d}", amount=int)
SHIELDED = event("modifier", "next to a generator: {amount:+d}", amount=int)
BEATEN = event("modifier", "hex of the coalition just fought: {amount:+d}", amount=int)
EXTRA = event("modifier", "not the first attempt: {amount:+d}", amount=int)
ROLLED = event(
    "conquest_roll",
    "needs {needed}+ on 2d6 and rolls {first} + {second}: {success:success|failure}",
    needed=int,
    first=int,
    second=int,
    success=bool,
)
DOUBLE = event("double", "a double {face} overrides the modifiers", face=int)


class Attack(Record):
    """Everything that bears on one roll."""

    adjacent: bool
    building: Building
    ruins: bool
    generators: int  # of the hex's owner, on neighbouring hexes
    beaten: bool
    attempts: int  # made before this one, this turn
    taken: int  # how many of those succeeded


class Roll(Record):
    numbers: ConquestNumbers
    extra_attempt_penalty: ExtraAttempts
    shield_stacking: ShieldStacking


@kernel
def _counted(dice: Dice, reason: int, amount: int) -> int:
    if amount:
        note(dice, reason, amount)
    return amount


@kernel
def needed(dice: Dice, rules: Roll, attack: Attack) -> int:
    """What the 2d6 must show. It rolls nothing: `dice` only carries the replay."""
    numbers = rules.numbers
    building = 0
    if attack.building == Building.BUNKER:
        building = numbers.bunker
    elif attack.building == Building.CITY:
        building = numbers.city
    elif attack.building == Building.GENERATOR:
        building = numbers.generator
    if building:
        note(dice, BUILDING, attack.building, building)

    shields = attack.generators
    if rules.shield_stacking != ShieldStacking.PER_GENERATOR:
        shields = min(shields, 1)
    if rules.shield_stacking == ShieldStacking.BEST_ONLY and attack.building == Building.GENERATOR:
        shields = 0

    extras = attack.attempts
    if rules.extra_attempt_penalty == ExtraAttempts.FLAT:
        extras = min(extras, 1)
    elif rules.extra_attempt_penalty == ExtraAttempts.SUCCESSES_ONLY:
        extras = attack.taken

    return numbers.target - (
        building
        + _counted(dice, FAR, numbers.not_adjacent * (not attack.adjacent))
        + _counted(dice, RUINS, numbers.ruins * attack.ruins)
        + _counted(dice, SHIELDED, numbers.shielded * shields)
        + _counted(dice, BEATEN, numbers.beaten * attack.beaten)
        + _counted(dice, EXTRA, numbers.extra_attempt * extras)
    )


@kernel
def succeeds(total: int, need: int) -> bool:
    """A double 1 always fails, and a double 6 always succeeds."""
    return total == 12 or (total > 2 and total >= need)


@kernel
def conquer(dice: Dice, rules: Roll, attack: Attack) -> bool:
    need = needed(dice, rules, attack)
    first, second = roll(dice, 6), roll(dice, 6)
    success = succeeds(first + second, need)
    note(dice, ROLLED, need, first, second, success)
    if success != (first + second >= need):
        note(dice, DOUBLE, first)
    return success


class Setup(Record):
    rules: Roll
    attack: Attack


@kernel
def play(setup: Setup, dice: Dice, batch: Batch, rows: Rows) -> None:
    for trial in range(len(rows)):
        deal(dice, batch, trial)
        rows[trial, 0] = conquer(dice, setup.rules, setup.attack)
