"""What a hazard's step does to one fighter: a chain of tests and effects."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel, rare_kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.warzone.ids import Penalty
from sim.games.warzone.keys.hazard_script import END, Code, Op, Trait
from sim.games.warzone.keys.hazards import INFESTED
from sim.games.warzone.rules import footing, penalties
from sim.games.warzone.rules.checks import burn, endures, leadership, saves, strength, wound
from sim.games.warzone.rules.clouds import cloud_over
from sim.games.warzone.rules.field import ALL_ACTIONS, NOBODY, Field, Figure, Hold, State
from sim.games.warzone.rules.figures import (
    call_for_help,
    conscious,
    ensnare,
    knock_down,
    present,
    throw,
)
from sim.tabletop.events import drawn
from sim.tabletop.geometry import length, random_heading, within

DAZZLED = event("glare", "{who} sees only {pas} pas", who="fighter", pas=int)
BURIED = drawn("buried", "{who} is buried", who="fighter")
ROLLS = event("table_roll", "{who} rolls {roll} on the hazard's table", who="fighter", roll=int)
LEECHED = event(
    "leeches", "{who} rolls {roll}: {count} attached", who="fighter", roll=int, count=int
)


_TESTS = Code.SURVIVAL | Code.LEADERSHIP | Code.STRENGTH | Code.ARMOUR
_BLOWS = Code.KNOCK_DOWN | Code.WOUND | Code.STICK | Code.SIGHT | Code.LOSE_ACTIONS
_THROWS = Code.SWEEP | Code.CARRY | Code.AIM


@inline_kernel
def has(field: Field, figure: Figure, op: Op) -> bool:
    if op.which == Trait.SIZE_UP_TO:
        return figure.size <= op.amount
    if op.which == Trait.STRENGTH_UNDER:
        return figure.strength < op.amount
    if op.which == Trait.CONSCIOUS:
        return conscious(figure)
    return _is_found(field, figure, op)


@rare_kernel
def _is_found(field: Field, figure: Figure, op: Op) -> bool:
    if op.which == Trait.STUCK_IN:
        own = field.laws.scripts.snares[figure.snare].hazard == op.amount
        return figure.hold == Hold.STUCK and own
    if op.which == Trait.IN_ZONE_OF:
        return cloud_over(field, figure, op.amount) != NOBODY
    if op.which == Trait.WOUNDED:
        return figure.wounds < figure.full_wounds
    if op.which == Trait.PRONE:
        return figure.down or figure.in_cover
    return figure.altitude > 0


@inline_kernel
def _passes(field: Field, figure: Figure, op: Op) -> bool:
    if op.code & Code.SURVIVAL:
        return endures(field, figure, op.amount)
    if op.code & Code.LEADERSHIP:
        return leadership(field, figure, op.amount)
    if op.code & Code.STRENGTH:
        return strength(field, figure, op.amount)
    return saves(field, field.dice, figure, op.amount)


@inline_kernel
def go_through(field: Field, figure: Figure, chain: int) -> None:
    """The chain goes on past a death, for what it does to the unit."""
    at, face = chain, 0
    while at != END:
        op = field.laws.scripts.ops[at]
        code, at = op.code, op.next
        if code & _TESTS:
            if not present(figure):
                return
            if not _passes(field, figure, op):
                at = op.otherwise
                failure = field.laws.scripts.ops[at]
                if failure.code & _BLOWS and not failure.code & _THROWS:
                    _hit(field, figure, failure)
                    at = failure.next
        elif code & _THROWS:
            _throw(field, figure, op)
            if code & Code.KNOCK_DOWN:
                knock_down(field, figure)
        elif code & _BLOWS:
            _hit(field, figure, op)
        elif code & Code.IF:
            if not has(field, figure, op):
                at = op.otherwise
        elif code & Code.ROLL:
            face = roll(field.dice, 20)
            at = field.laws.scripts.tables[20 * op.which + face - 1]
            if op.amount:
                note(field.dice, ROLLS, figure.number, face)
        else:
            _apply(field, figure, op, face)
    if face and figure.infested and present(figure):
        call_for_help(field.units[figure.unit])


@inline_kernel
def hurt(field: Field, figure: Figure, op: Op) -> None:
    wound(field, figure, op.which > 0, op.amount)
    field.onset.killed |= figure.state == State.DEAD


@inline_kernel
def _hit(field: Field, figure: Figure, op: Op) -> None:
    if op.code & Code.KNOCK_DOWN:
        knock_down(field, figure)
    elif op.code & Code.WOUND:
        hurt(field, figure, op)
    elif op.code & Code.LOSE_ACTIONS:
        figure.docked = min(figure.docked + op.amount, ALL_ACTIONS)
    elif op.code & Code.STICK:
        ensnare(field, figure, Hold.STUCK, op.which)
    elif present(figure):
        figure.glare = roll(field.dice, op.amount) if op.which else op.amount
        note(field.dice, DAZZLED, figure.number, figure.glare)


@inline_kernel
def _throw(field: Field, figure: Figure, op: Op) -> None:
    onset = field.onset
    if not present(figure):
        return
    if op.code & Code.SWEEP:
        throw(field, figure, onset.sweep_x, onset.sweep_y)
    elif op.code & Code.CARRY:
        stretch = op.pas / length(onset.aim_x, onset.aim_y)
        throw(field, figure, onset.aim_x * stretch, onset.aim_y * stretch)
    else:
        onset.aim_x, onset.aim_y = figure.x - onset.x, figure.y - onset.y
        if within(onset.aim_x, onset.aim_y, 0.0):
            onset.aim_x, onset.aim_y = random_heading(field.dice)


@part_kernel
def befall(field: Field, figure: Figure, chain: int) -> None:
    if present(figure):
        go_through(field, figure, chain)


@inline_kernel
def befall_briskly(field: Field, figure: Figure, chain: int) -> None:
    """As `befall`, with no call for a chain that is only a wound, or a wound and a fall."""
    op = field.laws.scripts.ops[chain]
    then = field.laws.scripts.ops[op.next]
    if op.code != Code.WOUND or then.next != END or (op.next and then.code != Code.KNOCK_DOWN):
        befall(field, figure, chain)
        return
    hurt(field, figure, op)
    if op.next != END:
        knock_down(field, figure)


@inline_kernel
def begin_at(field: Field, x: float, y: float) -> None:
    """Before a step's chains: where it comes from."""
    field.onset.x, field.onset.y, field.onset.imposed = x, y, 0


@inline_kernel
def _apply(field: Field, figure: Figure, op: Op, face: int) -> None:
    code, unit = op.code, field.units[figure.unit]
    if code & Code.OWE:
        figure.owed |= 1 << op.which
        unit.owed |= 1 << op.which
        unit.turns_left[op.which] = op.amount
    elif code & Code.SPARE:
        figure.owed &= ~(1 << op.which)
    elif code & Code.PENALTY:
        _penalise(field, figure, op.which, op.amount)
    elif not present(figure):
        pass
    elif code & Code.FIRE:
        burn(field, field.dice, figure, op.amount)
        field.onset.killed |= figure.state == State.DEAD
    elif code & Code.LEECHES:
        note(field.dice, LEECHED, figure.number, face, op.amount)
        figure.leeches = max(figure.leeches, op.amount)
        figure.infested |= op.amount == INFESTED
    elif code & Code.STUN:
        knock_down(field, figure)
        ensnare(field, figure, Hold.FUMES, op.which)
    else:
        _bury(field, figure, op.which)


@rare_kernel
def _penalise(field: Field, figure: Figure, penalty: int, amount: int) -> None:
    """A penalty is a whole unit's, so it takes it once, however many of its fighters are hit."""
    onset = field.onset
    if onset.unit != figure.unit:
        onset.unit, onset.imposed = figure.unit, 0
    if penalty == Penalty.FAINTING:
        penalties.faint(field, figure)
    elif not onset.imposed >> penalty & 1:
        onset.imposed |= 1 << penalty
        penalties.impose(field, field.units[figure.unit], penalty, amount)


@kernel
def _bury(field: Field, figure: Figure, snare: int) -> None:
    figure.state, figure.smothering, figure.snare = State.BURIED, False, snare
    figure.hold = Hold.FAINT if figure.hold == Hold.FAINT else Hold.STUCK
    call_for_help(field.units[figure.unit])
    field.buried += 1
    footing.take_off(field, figure)
    note(field.dice, BURIED, figure.number)
