"""One squad with no enemy: the kernels of `hazard` and `march`.

The squad stands in a line along x, and its target is straight ahead. With no enemy there is no
reason to prefer a move to a shot, so each action that a fighter has for itself is counted as both:
its shot is rolled, and the ground that it could have covered is added up.
"""

from typing import Annotated

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Row, Rows, inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import deal, note, roll
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.games.warzone.experiments.squad import MAX_FIGHTERS
from sim.games.warzone.keys.base import Weapon
from sim.games.warzone.keys.hazard_script import END, Lasting
from sim.games.warzone.rules import activation, attacks
from sim.games.warzone.rules.clouds import cloud_over, covers
from sim.games.warzone.rules.field import NOBODY, Field, Figure, Hold, Laws, Morale, State, Unit
from sim.games.warzone.rules.figures import able, everyone, members, pace, present
from sim.games.warzone.rules.rescue import can_struggle

FLEES = event("flees", "{who} flees the table", who="fighter")
AIMS = event("target", "{who} has a target {pas} pas away", who="fighter", pas=float)
BLIND = event("no_sight", "{who} cannot see the target", who="fighter")
REGROUPS = event("regroups", "the squad marches on, in line again")


class Setup(Record):
    laws: Laws
    fighters: int
    line: Annotated[list[Figure], Slots(MAX_FIGHTERS)]
    hazard: int
    turns: int
    # The target's range is `nearest`, or up to `ranges` - 1 more.
    nearest: float
    ranges: int
    target_fired: bool


class Score(Record):
    actions_due: int
    actions_had: int
    shots_blocked: int
    fled: int
    hits: int
    distance: int


class Drill(Record):
    score: Score
    fresh: Unit
    field: Field


@kernel
def _prepare(setup: Setup, drill: Drill) -> None:
    field = drill.field
    copy(field.laws, setup.laws)
    field.figure_count, field.unit_count = setup.fighters, 1
    clear(drill.fresh)
    drill.fresh.end = setup.fighters
    _stand_in_line(setup, field)
    activation.muster(field, drill.fresh)


@inline_kernel
def _stand_in_line(setup: Setup, field: Field) -> None:
    for number in range(setup.fighters):
        copy(field.figures[number], setup.line[number])


@inline_kernel
def _line_up(setup: Setup, drill: Drill, batch: Batch, trial: int) -> None:
    field = drill.field
    if field.laws.climate.level:
        deal(field.weather, batch, trial, 0)
    deal(field.dice, batch, trial, 1)
    deal(field.fighting[0], batch, trial, 2)
    activation.begin_game(field)
    clear(drill.score)
    copy(field.units[0], drill.fresh)
    _stand_in_line(setup, field)


@inline_kernel
def _range(setup: Setup, field: Field, figure: Figure) -> float:
    dice = field.fighting[0]
    distance = setup.nearest + (roll(dice, setup.ranges) - 1 if setup.ranges > 1 else 0)
    note(dice, AIMS, figure.number, distance)
    return distance


@inline_kernel
def _blind(setup: Setup, field: Field, figure: Figure, distance: float) -> bool:
    return not attacks.sees(field, figure, 0.0, distance, setup.target_fired)


@inline_kernel
def _blocked(field: Field, figure: Figure, blind: bool) -> bool:
    if field.dice.tracing:  # tested apart, or bulk runs would branch on the dice
        _tell_blind(field, figure, blind)
    return blind


@rare_kernel
def _tell_blind(field: Field, figure: Figure, blind: bool) -> None:
    if blind:
        note(field.dice, BLIND, figure.number)


@kernel
def _act(setup: Setup, field: Field, figure: Figure, score: Score, firing: bool) -> None:
    """The figure has one action of its own in hand. Play that, and those that follow."""
    unit, distance = field.units[0], _range(setup, field, figure)
    while True:
        if field.turn > field.storm_until and attacks.avoids_vines(field, figure):
            # Out of trouble, no duty comes between one action and the next.
            calm = not (unit.troubled | unit.in_vines or activation.in_peril(field, figure))
            more = figure.actions * calm
            figure.actions -= more
            score.actions_had += 1 + more
            if unit.morale == Morale.STEADY:  # the panicked do not advance
                score.distance += (1 + more) * pace(field, figure)
            _shoot(setup, field, figure, score, distance, 1 + more, firing)
        if not (figure.actions and activation.own_action(field, figure)):
            return


@inline_kernel
def _shoot(
    setup: Setup,
    field: Field,
    figure: Figure,
    score: Score,
    distance: float,
    actions: int,
    firing: bool,
) -> None:
    weapon, blind = field.laws.weapons[figure.weapon], _blind(setup, field, figure, distance)
    to_hit = attacks.score_to_hit(field, figure, weapon, distance) if firing else 0
    shots = attacks.shots_at(weapon, distance) if firing else 0
    for _ in range(actions):
        if not attacks.loaded(field, figure, weapon):
            pass
        elif _blocked(field, figure, blind):
            score.shots_blocked += 1
        elif not attacks.trusts_eyes(field, figure):
            score.actions_had -= 1
        elif firing:
            _fire(field, figure, weapon, to_hit, shots, score)
        else:
            figure.fired = 1


@inline_kernel
def _act_at_once(setup: Setup, field: Field, figure: Figure, score: Score, actions: int) -> None:
    """The same where no shot is rolled, and one action cannot change the next."""
    if (figure.glare or field.cloud_count or field.units[0].penalised) and actions:
        blind = _blind(setup, field, figure, _range(setup, field, figure))
        score.shots_blocked += actions * _blocked(field, figure, blind)
    for _ in range(actions * field.units[0].in_mirage):
        actions -= not attacks.trusts_eyes(field, figure)
    score.actions_had += actions


@inline_kernel
def _fire(
    field: Field, figure: Figure, weapon: Weapon, to_hit: int, shots: int, score: Score
) -> None:
    for _ in range(shots):
        outcome = attacks.shoot(field, field.fighting[0], figure, weapon, to_hit)
        score.hits += outcome >= attacks.HIT
        if outcome == attacks.JAMMED:
            score.actions_had -= 1
            break


@kernel
def _act_in_turn(setup: Setup, drill: Drill, firing: bool, one_by_one: bool) -> None:
    """Each figure's go, in the order that the squad's troubles call for."""
    field, unit = drill.field, drill.field.units[0]
    while activation.next_figure(field, unit):
        figure = field.figures[unit.acting]
        if not activation.own_action(field, figure):
            continue
        if one_by_one:
            _act(setup, field, figure, drill.score, firing)
        else:
            _act_at_once(setup, field, figure, drill.score, 1 + figure.actions)


@inline_kernel
def _go(setup: Setup, drill: Drill, figure: Figure) -> None:
    field, unit = drill.field, drill.field.units[0]
    actions = activation.actions_in_calm(field, unit, figure)
    if figure.glare or field.cloud_count or unit.in_mirage or unit.penalised:
        _act_at_once(setup, field, figure, drill.score, actions)
        activation.after_figure(field)
    else:
        drill.score.actions_had += actions


@inline_kernel
def _act_in_line(setup: Setup, drill: Drill) -> bool:
    """The same for a squad that is calm and stays so: there is no order of play to work out.

    True if that is the end of the hazard, as it is in most trials.
    """
    field, unit = drill.field, drill.field.units[0]
    tried = False
    for figure in everyone(field):
        if unit.morale == Morale.STEADY and not tried:
            if _count_out(drill, figure.number):
                return True
            tried = True
        if present(figure):
            _go(setup, drill, figure)
    return False


@inline_kernel
def _count_out(drill: Drill, first: int) -> bool:
    """Count the actions from this figure on, if none has more to do than to stand up.

    Nothing is played out, so this is only for a hazard that leaves nothing for another turn.
    """
    field, unit = drill.field, drill.field.units[0]
    slow = field.dice.tracing | unit.in_mirage | unit.penalised
    slow |= (unit.owed | field.figures[first].glare) > 0
    if slow | (field.laws.base.stand_actions > 1) or (field.cloud_count and not _all_blind(field)):
        return False
    had, busy, each = 0, 0, field.figures[0].full_actions + unit.limits.actions
    for figure in span(field.figures, 0, first):
        busy |= present(figure) & (figure.down | (figure.leeches > 0))
    for figure in span(field.figures, first, field.figure_count):
        left = max(each - figure.docked, 0) - figure.down
        had += left * present(figure)
        busy |= (figure.leeches | figure.glare | (left < 0)) * present(figure)
    if busy:
        return False
    drill.score.actions_had += had
    drill.score.shots_blocked += had * field.cloud_count
    return True


@inline_kernel
def _all_blind(field: Field) -> bool:
    """Whether the only cloud hides everything from everyone, and clears with the turn."""
    cloud, zone = field.clouds[0], field.clouds[0].zone
    if field.cloud_count > 1 or zone.drifts or zone.lasts != Lasting.TURNS or zone.turns > 1:
        return False
    inside = zone.blocks
    for figure in everyone(field):
        inside &= covers(cloud, figure)
    return inside


@inline_kernel
def _play_turn(setup: Setup, drill: Drill, hazard: int, firing: bool) -> bool:
    """`firing`: whether shots are rolled, as only `march` needs. True if the trial is over."""
    field, unit, score = drill.field, drill.field.units[0], drill.score
    activation.begin_turn(field)
    activation.begin_activation(field, unit, hazard)
    score.actions_due += (unit.alive - score.fled) * setup.line[0].full_actions
    if unit.morale == Morale.ROUTED:
        _flee(field, score)
    else:
        one_by_one = firing | unit.in_vines | field.menaced | (field.turn <= field.storm_until)
        one_by_one |= field.laws.weapons[0].once_a_turn
        if one_by_one | unit.troubled:
            _act_in_turn(setup, drill, firing, one_by_one)
        elif _act_in_line(setup, drill):
            return True
    activation.end_activation(field, unit)
    if not (firing or field.dice.tracing) and _over_already(field):
        return True
    activation.end_turn(field)
    return False


@kernel
def _flee(field: Field, score: Score) -> None:
    for figure in everyone(field):
        if able(figure):
            figure.state = State.FLED
            score.fled += 1
            note(field.dice, FLEES, figure.number)


@inline_kernel
def _has_duties(field: Field) -> bool:
    """For a squad in which nobody is held."""
    pending = (field.turn < field.storm_until) | (field.units[0].morale != Morale.STEADY)
    for figure in everyone(field):
        if (pending | figure.down | (figure.leeches > 0)) & present(figure):
            return True
    return False


@inline_kernel
def _over_already(field: Field) -> bool:
    """Whether the end of this turn can only tidy up, and no other will follow."""
    unit = field.units[0]
    lingers = unit.troubled | field.menaced | (unit.owed > 0)
    for cloud in span(field.clouds, 0, field.cloud_count):
        lingers |= (cloud.zone.lasts != Lasting.TURNS) | (cloud.zone.turns > 1)
    return not (lingers or _has_duties(field))


@inline_kernel
def _unsettled(field: Field) -> bool:
    """Whether a hazard has more to do."""
    unit = field.units[0]
    if not (unit.troubled | (unit.owed | field.cloud_count | field.plant_count > 0)):
        return _has_duties(field)
    pending = field.turn < field.storm_until or unit.morale != Morale.STEADY
    return unit.owed > 0 or _can_change(field, unit, pending)


@kernel
def _can_change(field: Field, unit: Unit, pending: bool) -> bool:
    """A squad that is stuck for good has no more to lose."""
    anyone_free = medic = fainted = False
    for figure in members(field, unit):
        if figure.state == State.BURIED:
            return True
        if not present(figure):
            continue
        if field.plant_count or figure.infested or figure.hold == Hold.FUMES:
            return True
        if figure.hold == Hold.STUCK and field.cloud_count and _stuck_in_harm(field, figure):
            return True
        if figure.hold == Hold.FAINT:
            fainted = True
        elif able(figure):
            anyone_free, medic = True, medic or figure.medic
            pending |= figure.down | (figure.leeches > 0) | _in_a_cloud(field, figure)
        elif unit.morale != Morale.ROUTED and can_struggle(field, figure):
            return True
        else:
            pending = True
    return anyone_free and (pending or (medic and fainted))


@kernel
def _in_a_cloud(field: Field, figure: Figure) -> bool:
    inside = False
    for cloud in span(field.clouds, 0, field.cloud_count):
        inside |= covers(cloud, figure) & (cloud.zone.hinders | (cloud.zone.lasts != Lasting.GAME))
    return inside


@kernel
def _stuck_in_harm(field: Field, figure: Figure) -> bool:
    index = cloud_over(field, figure, field.laws.scripts.snares[figure.snare].hazard)
    return index != NOBODY and field.clouds[index].zone.at_turn_end != END


@inline_kernel
def _write_losses(drill: Drill, row: Row) -> None:
    """The five columns that `hazard` and `march` share."""
    unit, score = drill.field.units[0], drill.score
    row[0] = unit.wounds_taken
    row[1] = unit.end - unit.alive
    row[2] = score.actions_due - score.actions_had - unit.escapes
    row[3] = unit.worst_morale >= Morale.PANICKED
    row[4] = unit.worst_morale == Morale.ROUTED


@kernel
def play_hazard(setup: Setup, drill: Drill, batch: Batch, rows: Rows) -> None:
    field = drill.field
    _prepare(setup, drill)
    for trial in range(len(rows)):
        _line_up(setup, drill, batch, trial)
        hazard, unsettled = setup.hazard, True
        while unsettled and field.turn < setup.turns:
            unsettled = not _play_turn(setup, drill, hazard, False) and _unsettled(field)
            hazard = activation.BY_THE_TABLES
        _write_losses(drill, rows[trial])
        rows[trial, 5] = drill.score.shots_blocked
        if field.units[0].troubled:
            for figure in span(field.figures, 0, setup.fighters):
                rows[trial, 6] += figure.state <= State.BURIED and figure.hold != Hold.FREE
        rows[trial, 7] = unsettled


@kernel
def _regroup(setup: Setup, field: Field) -> None:
    """Once a hazard is over, the squad leaves it behind and closes ranks."""
    note(field.dice, REGROUPS)
    field.cloud_count = rank = 0
    for figure in span(field.figures, 0, setup.fighters):
        if present(figure):
            spot = setup.line[rank]
            figure.x, figure.y, figure.in_cover = spot.x, spot.y, spot.in_cover
            rank += 1


@kernel
def play_march(setup: Setup, drill: Drill, batch: Batch, rows: Rows) -> None:
    field, unit = drill.field, drill.field.units[0]
    _prepare(setup, drill)
    for trial in range(len(rows)):
        _line_up(setup, drill, batch, trial)
        left_behind = 0
        for _ in range(setup.turns):
            _play_turn(setup, drill, activation.BY_THE_TABLES, True)
            if unit.hazards_met > left_behind and not _unsettled(field):
                left_behind = unit.hazards_met
                _regroup(setup, field)
        _write_losses(drill, rows[trial])
        rows[trial, 5] = unit.hazards_met
        rows[trial, 6] = drill.score.hits
        rows[trial, 7] = drill.score.distance + unit.escaped
