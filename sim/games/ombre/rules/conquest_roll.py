"""The conquest roll ("Conquérir un nouvel hexagone")."""

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, inline_kernel, kernel
from sim.core.kernels.dice import Dice, deal, note, roll
from sim.core.kernels.events import event
from sim.core.kernels.records import Record
from sim.games.ombre.keys.rules import Building, ConquestNumbers, ExtraAttempts, ShieldStacking

BUILDING = event("modifier", "{reason}: {amount:+d}", 3, reason=Building, amount=int)
FAR = event("modifier", "not adjacent: {amount:+d}", 3, amount=int)
RUINS = event("modifier", "ruins: {amount:+d}", 3, amount=int)
SHIELDED = event("modifier", "next to a generator: {amount:+d}", 3, amount=int)
BEATEN = event("modifier", "hex of the coalition just fought: {amount:+d}", 3, amount=int)
EXTRA = event("modifier", "not the first attempt: {amount:+d}", 3, amount=int)
ROLLED = event(
    "conquest_roll",
    "needs {needed}+ on 2d6 and rolls {first} + {second}: {success:success|failure}",
    depth=3,
    needed=int,
    first=int,
    second=int,
    success=bool,
)
DOUBLE = event("double", "a double {face} overrides the modifiers", 3, face=int)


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


@inline_kernel
def _building(rules: Roll, building: int) -> int:
    return (
        rules.numbers.bunker * (building == Building.BUNKER)
        + rules.numbers.city * (building == Building.CITY)
        + rules.numbers.generator * (building == Building.GENERATOR)
    )


@inline_kernel
def _shields(rules: Roll, building: int, generators: int) -> int:
    if rules.shield_stacking == ShieldStacking.PER_GENERATOR:
        return rules.numbers.shielded * generators
    if rules.shield_stacking == ShieldStacking.BEST_ONLY and building == Building.GENERATOR:
        return 0
    return rules.numbers.shielded * min(generators, 1)


@inline_kernel
def defence(rules: Roll, building: int, ruins: bool, generators: int) -> int:
    """What the hex itself adds to the roll needed, whoever attacks it."""
    shields = _shields(rules, building, generators)
    return -(_building(rules, building) + rules.numbers.ruins * ruins + shields)


@inline_kernel
def approach(rules: Roll, adjacent: bool, beaten: bool) -> int:
    """What the attacker's position adds to the roll needed."""
    return -(rules.numbers.not_adjacent * (not adjacent) + rules.numbers.beaten * beaten)


@inline_kernel
def earlier_attempts(rules: Roll, attempts: int, taken: int) -> int:
    """How many of the turn's attempts count against the next."""
    if rules.extra_attempt_penalty == ExtraAttempts.FLAT:
        return min(attempts, 1)
    return taken if rules.extra_attempt_penalty == ExtraAttempts.SUCCESSES_ONLY else attempts


@inline_kernel
def strain(rules: Roll, earlier: int) -> int:
    """What they add to the roll needed."""
    return -rules.numbers.extra_attempt * earlier


@inline_kernel
def needed(rules: Roll, defended: int, approached: int, strained: int) -> int:
    """What the 2d6 must show. A campaign keeps the three parts apart, as they change apart."""
    return rules.numbers.target + defended + approached + strained


@inline_kernel
def succeeds(total: int, need: int) -> bool:
    """A double 1 always fails, and a double 6 always succeeds."""
    return total >= min(max(need, 3), 12)


@kernel
def _note_modifier(dice: Dice, reason: int, amount: int) -> None:
    if amount:
        note(dice, reason, amount)


@kernel
def note_modifiers(dice: Dice, rules: Roll, attack: Attack) -> None:
    if _building(rules, attack.building):
        note(dice, BUILDING, attack.building, _building(rules, attack.building))
    _note_modifier(dice, FAR, -approach(rules, attack.adjacent, False))
    _note_modifier(dice, RUINS, -defence(rules, Building.NONE, attack.ruins, 0))
    _note_modifier(dice, SHIELDED, _shields(rules, attack.building, attack.generators))
    _note_modifier(dice, BEATEN, -approach(rules, True, attack.beaten))
    earlier = earlier_attempts(rules, attack.attempts, attack.taken)
    _note_modifier(dice, EXTRA, -strain(rules, earlier))


@inline_kernel
def conquer(dice: Dice, need: int) -> bool:
    first, second = roll(dice, 6), roll(dice, 6)
    success = succeeds(first + second, need)
    note(dice, ROLLED, need, first, second, success)
    if dice.tracing and success != (first + second >= need):
        note(dice, DOUBLE, first)
    return success


class Setup(Record):
    rules: Roll
    attack: Attack


@kernel
def play(setup: Setup, dice: Dice, batch: Batch, rows: Rows) -> None:
    rules, attack = setup.rules, setup.attack
    need = needed(
        rules,
        defence(rules, attack.building, attack.ruins, attack.generators),
        approach(rules, attack.adjacent, attack.beaten),
        strain(rules, earlier_attempts(rules, attack.attempts, attack.taken)),
    )
    for trial in range(len(rows)):
        deal(dice, batch, trial)
        note_modifiers(dice, rules, attack)
        rows[trial, 0] = conquer(dice, need)
