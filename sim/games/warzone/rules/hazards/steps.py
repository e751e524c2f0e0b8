"""Playing a hazard's steps: whom each one chooses, and when.

Each long loop is a part of its own. Inlined together, they would make every hazard pay for the
setting up of all.
"""

from sim.core.kernels import bits
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel, rare_kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.warzone.ids import Peril
from sim.games.warzone.keys.hazard_script import END, Choose, Code, Op, Step, When
from sim.games.warzone.keys.rulings import Fear, Prey
from sim.games.warzone.rules import clouds
from sim.games.warzone.rules.checks import endures, holds_morale
from sim.games.warzone.rules.field import NOBODY, Cloud, Field, Figure, Morale, Unit
from sim.games.warzone.rules.figures import (
    able,
    deviate,
    everyone,
    farthest,
    leader,
    members,
    near,
    present,
    straggler_spot,
    unmark,
)
from sim.games.warzone.rules.hazards.effects import (
    befall,
    befall_briskly,
    begin_at,
    go_through,
    has,
    hurt,
)
from sim.tabletop.geometry import heading, random_heading

CREATURES = event("creatures", "rolls {roll}: {count} of them", roll=int, count=int)
SWEEPS = event("swept", "it carries them {pas} pas", pas=int)
POUNCES = event("predator", "it attacks {who}", who="fighter")
# Two printed hazards have a sentence of their own.
SNATCHES = event("devil", "a devil snatches {who}", who="fighter")
BREATHES = event("worm", "the worm breathes fire")


@inline_kernel
def play_steps(field: Field, unit: Unit, hazard: int) -> None:
    scripts = field.laws.scripts
    field.onset.killed = field.onset.feared = False
    for step in span(scripts.steps, scripts.first[hazard], scripts.end[hazard]):
        if step.plain:
            _fill_area(field, unit, step, step.chain)
        elif step.choose == Choose.OWING:
            if step.when == When.NOW:
                _play_where_owed(field, step)
        elif step.when != When.NOW:
            unit.owed |= 1 << step.slot
        elif step.choose == Choose.FARTHEST and _once(step):
            chief = leader(field, unit)
            begin_at(field, chief.x, chief.y)
            _pick_victims(field, unit, step, step.chain)
        else:
            _play(field, unit, step)


@inline_kernel
def _once(step: Step) -> bool:
    return step.times == 1 and not (step.morale or step.sweep.per)


@rare_kernel
def _play_where_owed(field: Field, step: Step) -> None:
    for unit in span(field.units, 0, field.unit_count):
        if unit.owed >> step.slot & 1:
            _pay(field, unit, step)


@part_kernel
def play_owed(field: Field, unit: Unit, when: When) -> None:
    """The steps that the unit owes at this moment, and those that follow from them at once."""
    field.onset.killed = field.onset.feared = False
    slot = 0
    while unit.owed >> slot:
        slot += bits.lowest(unit.owed >> slot)
        step = field.laws.scripts.steps[field.laws.scripts.waiting[slot]]
        if step.when == when or step.when == When.NOW:
            _pay(field, unit, step)
        slot += 1


@kernel
def _pay(field: Field, unit: Unit, step: Step) -> None:
    bit, alive = 1 << step.slot, unit.alive
    _play(field, unit, step)
    again = step.each_turn and not (step.until_a_kill and unit.alive < alive)
    if again and unit.turns_left[step.slot]:  # 0 is for as long as anyone owes it
        unit.turns_left[step.slot] -= 1
        again = unit.turns_left[step.slot] > 0
    unit.owed &= ~bit
    for figure in members(field, unit):
        if not (again and present(figure)):
            figure.owed &= ~bit
        unit.owed |= figure.owed & bit


@inline_kernel
def _centre(field: Field, unit: Unit, step: Step) -> tuple[float, float]:
    chief = leader(field, unit)
    if step.choose == Choose.AROUND_FARTHEST and present(chief):
        return straggler_spot(field, unit)
    if step.choose == Choose.AROUND_MARKER:
        return deviate(field, chief.x, chief.y, step.beyond)
    return chief.x, chief.y


@inline_kernel
def _fill_area(field: Field, unit: Unit, step: Step, chain: int) -> None:
    if step.choose == Choose.ALL and not step.sweep.per:
        chief = leader(field, unit)
        begin_at(field, chief.x, chief.y)
    else:
        _mark_out(field, unit, step)
    first, end = unit.first + 0, unit.end + 0
    if step.anyone:
        first, end = 0, field.figure_count
    op = field.laws.scripts.ops[chain]
    failure = field.laws.scripts.ops[op.otherwise]
    if op.code == Code.SURVIVAL and failure.code == Code.WOUND and not (op.next | failure.next):
        _endure(field, first, end, step.radius, op.amount, failure)
    elif chain != END:
        _go_round(field, first, end, step.radius, chain)


@part_kernel
def _mark_out(field: Field, unit: Unit, step: Step) -> None:
    x, y = _centre(field, unit, step)
    begin_at(field, x, y)
    if step.sweep.per:
        _roll_sweep(field, unit, step)
    if step.zone:
        clouds.spread(field, field.laws.scripts.zones[step.zone - 1], x, y, step.radius)


@inline_kernel
def _endure(field: Field, first: int, end: int, radius: float, difficulty: int, harm: Op) -> None:
    """The commonest chain of all, spelled out for speed."""
    for figure in span(field.figures, first, end):
        inside = near(figure, field.onset.x, field.onset.y, radius)
        if inside and not endures(field, figure, difficulty):
            hurt(field, figure, harm)


@part_kernel
def _go_round(field: Field, first: int, end: int, radius: float, chain: int) -> None:
    for figure in span(field.figures, first, end):
        if near(figure, field.onset.x, field.onset.y, radius):
            go_through(field, figure, chain)


@part_kernel
def _play(field: Field, unit: Unit, step: Step) -> None:
    for time in range(step.times):
        chain, alive, last = step.chain, unit.alive, False
        if step.morale and _steady(field, unit, step, time):
            chain, last = step.if_steady, step.until_passed
        if (chain != END or step.zone) and not _reach(field, unit, step, chain):
            break
        if last or (step.until_a_kill and unit.alive < alive):
            break


@inline_kernel
def _steady(field: Field, unit: Unit, step: Step, time: int) -> bool:
    onset = field.onset
    afraid = onset.killed if field.laws.rulings.predator_fear == Fear.AT_ONCE else onset.feared
    onset.feared = onset.killed
    if holds_morale(field, unit, step.modifier + step.fear * afraid):
        return True
    # "Si l'escouade ne se met pas en déroute", the python leaves: the steadfast fail only once.
    return step.until_passed and time > 0 and unit.morale != Morale.ROUTED


@inline_kernel
def _reach(field: Field, unit: Unit, step: Step, chain: int) -> bool:
    """Put the step's fighters through the chain. False if it finds no victim to pick."""
    if step.choose <= Choose.AROUND_MARKER:
        if step.hazard == Peril.POLAR_WORM:
            note(field.dice, BREATHES)
        _fill_area(field, unit, step, chain)
        return True
    chief = leader(field, unit)
    begin_at(field, chief.x, chief.y)
    if step.sweep.per:
        _roll_sweep(field, unit, step)
    if step.choose == Choose.PREY:
        return (
            _hunt_among(field, unit, step, chain) if step.conditions else _hunt(field, unit, chain)
        )
    if step.choose > Choose.LEADER:
        return _pick_victims(field, unit, step, chain)
    for figure in members(field, unit):
        owes = figure.owed >> step.slot & 1
        if owes if step.choose == Choose.OWING else figure.number == chief.number:
            befall(field, figure, chain)
    return True


@kernel
def _roll_sweep(field: Field, unit: Unit, step: Step) -> None:
    if step.choose == Choose.AROUND_MARKER:
        chief = leader(field, unit)
        dx, dy = heading(field.onset.x - chief.x, field.onset.y - chief.y)
    else:
        dx, dy = random_heading(field.dice)
    pas = roll(field.dice, step.sweep.die) if step.sweep.die else step.sweep.per
    note(field.dice, SWEEPS, pas)
    field.onset.sweep_x, field.onset.sweep_y = dx * pas, dy * pas


@inline_kernel
def count_creatures(field: Field, die: int, faces_each: int) -> int:
    face = roll(field.dice, die)
    count = (face + faces_each - 1) // faces_each
    note(field.dice, CREATURES, face, count)
    return count


@inline_kernel
def _eligible(field: Field, figure: Figure, step: Step, chain: int) -> bool:
    at = chain
    for _ in range(step.conditions):
        if not has(field, figure, field.laws.scripts.ops[at]):
            return False
        at = field.laws.scripts.ops[at].next
    return True


@inline_kernel
def _hunt(field: Field, unit: Unit, chain: int) -> bool:
    """The wounded first."""
    once_each = field.laws.rulings.predator_prey == Prey.ANOTHER
    spared = unit.hazards_met if once_each else NOBODY
    number = farthest(field, unit, field.onset.x, field.onset.y, True, spared)
    if number != NOBODY:
        field.figures[number].preyed_in = unit.hazards_met
        note(field.dice, POUNCES, number)
        befall_briskly(field, field.figures[number], chain)
    return number != NOBODY


@rare_kernel
def _hunt_among(field: Field, unit: Unit, step: Step, chain: int) -> bool:
    _pass_over(field, unit, step, chain)
    found = _hunt(field, unit, chain)
    unmark(field, unit)
    return found


@kernel
def _pass_over(field: Field, unit: Unit, step: Step, chain: int) -> None:
    """Mark those who do not meet the step's conditions."""
    for figure in members(field, unit):
        figure.marked = not _eligible(field, figure, step, chain)


@part_kernel
def _pick_victims(field: Field, unit: Unit, step: Step, chain: int) -> bool:
    count, picked = step.count.per + 0, False
    if step.conditions:
        _pass_over(field, unit, step, chain)
    if step.count.die:
        count = count_creatures(field, step.count.die, count)
    for _ in range(count):
        if step.choose == Choose.RANDOM:
            number = _at_random(field, unit)
        else:
            number = farthest(field, unit, field.onset.x, field.onset.y)
        if number == NOBODY:
            break
        field.figures[number].marked, picked = 1, True
        note(field.dice, SNATCHES if step.hazard == Peril.VENUSIAN_DEVIL else POUNCES, number)
        go_through(field, field.figures[number], chain)
    unmark(field, unit)
    return picked


@rare_kernel
def _at_random(field: Field, unit: Unit) -> int:
    count = 0
    for figure in members(field, unit):
        count += present(figure) and not figure.marked
    rank = roll(field.dice, count) if count else 0
    for figure in members(field, unit):
        if present(figure) and not figure.marked:
            rank -= 1
            if not rank:
                return figure.number
    return NOBODY


@kernel
def run_risk(field: Field, rescuer: Figure, victim: Figure) -> None:
    """A rescuer meets what caught the victim."""
    begin_at(field, victim.x, victim.y)
    befall(field, rescuer, field.laws.scripts.snares[victim.snare].risk)
    if field.units[rescuer.unit].owed:
        play_owed(field, field.units[rescuer.unit], When.NOW)


@inline_kernel
def _counts(field: Field, figure: Figure, cloud: Cloud, index: int) -> bool:
    """Where two zones of one hazard overlap, only the first counts."""
    if not clouds.covers(cloud, figure):
        return False
    return not index or clouds.cloud_over(field, figure, cloud.zone.hazard) == index


@part_kernel
def wastes_action(field: Field, figure: Figure) -> bool:
    """The steps that zones play at each action. An action that they take is the one in hand."""
    for index in range(field.cloud_count):
        cloud = field.clouds[index]
        if cloud.zone.at_action != END and _counts(field, figure, cloud, index):
            docked, down, free = figure.docked, figure.down, able(figure)
            figure.docked = 0
            begin_at(field, cloud.x, cloud.y)
            go_through(field, figure, cloud.zone.at_action)
            if field.units[figure.unit].owed:
                play_owed(field, field.units[figure.unit], When.NOW)
            lost, figure.docked = figure.docked, docked
            if not present(figure) or (free and not able(figure)):
                figure.actions = 0
                return True
            if lost or figure.down > down:
                figure.actions = max(figure.actions - max(lost - 1, 0), 0)
                return True
    return False


@part_kernel
def end_turn_in_zones(field: Field) -> None:
    for index in range(field.cloud_count):
        cloud = field.clouds[index]
        if cloud.zone.at_turn_end != END:
            begin_at(field, cloud.x, cloud.y)
            for figure in everyone(field):
                if _counts(field, figure, cloud, index):
                    befall(field, figure, cloud.zone.at_turn_end)
