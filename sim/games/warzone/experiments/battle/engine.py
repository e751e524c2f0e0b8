"""The battle loop: initiative, alternating activations, and actions."""

from sim.core.kernels import lanes
from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, kernel
from sim.core.kernels.dice import deal, note, roll
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.lanes import WIDTH, load, where
from sim.core.kernels.spans import span
from sim.games.warzone.bots import tactics, targets
from sim.games.warzone.experiments.battle import results
from sim.games.warzone.ids import MAX_SIDES
from sim.games.warzone.rules import activation
from sim.games.warzone.rules.battle import deployment, fighting, moves, scenario
from sim.games.warzone.rules.battle.state import FAR, UNDECIDED, Battle, Setup, Task
from sim.games.warzone.rules.field import NOBODY, Figure, Unit
from sim.games.warzone.rules.fieldworks import mines
from sim.games.warzone.rules.figures import able, leader, members, present

INITIATIVE = event(
    "initiative",
    "{side} rolls {roll} for initiative, {total} in all",
    side="side",
    roll=int,
    total=int,
)

_MOST_REROLLS = 100


@kernel
def _roll_initiative(battle: Battle) -> None:
    """A d20 plus the side's best AUT. On a tie, all roll again."""
    for _ in range(_MOST_REROLLS):
        tied = False
        for number in range(battle.side_count):
            side, best = battle.sides[number], 0
            for figure in moves.troops(battle, side):
                if able(figure):
                    best = max(
                        best, figure.leadership + battle.field.units[figure.unit].limits.leadership
                    )
            face = roll(battle.fate, 20)
            side.initiative = face + best
            note(battle.fate, INITIATIVE, number, face, side.initiative)
            for other in range(number):
                tied |= battle.sides[other].initiative == side.initiative
        if not tied:
            return


@kernel
def _side_in_place(battle: Battle, place: int) -> int:
    for number in range(battle.side_count):
        ahead = 0
        for other in range(battle.side_count):
            lead = battle.sides[other].initiative - battle.sides[number].initiative
            ahead += lead > 0 or (lead == 0 and other < number)
        if ahead == place:
            return number
    return 0


@kernel
def _rank_units(battle: Battle) -> None:
    """Players move first the units nearest the enemy, unless the scenario gives cause."""
    field = battle.field
    for number in range(field.unit_count):
        chief = leader(field, field.units[number])
        battle.squads[number].activated = not present(chief)
        battle.leaders_x[number] = chief.x if present(chief) else FAR
        battle.leaders_y[number] = chief.y
    for number in range(field.unit_count):
        squad, unit = battle.squads[number], field.units[number]
        if not squad.activated:
            squad.urgency = scenario.urgency(battle, unit, _gap_to_enemy(battle, number))


@kernel
def _gap_to_enemy(battle: Battle, number: int) -> float:
    """The square of the distance from a unit's leader to the nearest enemy one."""
    x, y, nearest = battle.leaders_x[number], battle.leaders_y[number], lanes.each(1e9)
    for other in range(battle.side_count):
        side = battle.sides[other]
        if other != battle.field.units[number].side:
            for first in range(side.first_unit, side.end_unit, WIDTH):
                dx, dy = load(battle.leaders_x, first) - x, load(battle.leaders_y, first) - y
                gaps = lanes.squared(dx, dy)
                nearest = lanes.lesser(
                    nearest, where(lanes.before(side.end_unit - first), gaps, FAR)
                )
    return lanes.least(nearest)


@kernel
def _next_unit(battle: Battle, side: int) -> int:
    found, least, first = NOBODY, 2e9, battle.sides[side].first_unit
    for squad in span(battle.squads, first, battle.sides[side].end_unit):
        if (FAR if squad.activated else squad.urgency) < least:
            number = first + squad.rank
            squad.activated = not present(leader(battle.field, battle.field.units[number]))
            if not squad.activated:
                found, least = number, squad.urgency
    return found


@kernel
def _plan(battle: Battle, unit: Unit, chief: Figure) -> None:
    errand, doctrine = battle.errand, battle.sides[unit.side].doctrine
    targets.list_enemies(battle, chief)
    scenario.set_errand(battle, chief)
    keen = (errand.race and doctrine.races) or errand.spare <= doctrine.slack
    errand.rush = errand.task != Task.HUNT and (errand.pressing or keen)
    unit.fenced = errand.fenced


@kernel
def _after_action(battle: Battle, figure: Figure, x: float, y: float, first: bool) -> None:
    """The figure stood at (x, y) before it. One that stays put can only be noticed once."""
    moved = figure.x != x or figure.y != y
    if moved and present(figure):
        if battle.field.mine_count and not battle.doing.charged:
            mines.tread(battle.field, figure, x, y)
        battle.aim.stale = battle.doing.moved = True
        scenario.after_move(battle, figure, x, y)
    if (moved or first) and present(figure) and battle.winner == UNDECIDED:
        fighting.react(battle, figure)
    battle.doing.charged = False


@kernel
def _play_figure(battle: Battle, figure: Figure) -> None:
    field = battle.field
    clear(battle.doing)
    battle.aim.stale, first = True, True
    scenario.begin_figure(battle, figure)
    if figure.undead:  # with no leader to keep near, each has its own enemies and errand
        _plan(battle, field.units[figure.unit], figure)
    while battle.winner == UNDECIDED:
        x, y = figure.x, figure.y
        own = activation.own_action(field, figure)
        if figure.x != x or figure.y != y:  # a hazard gave it somewhere to go
            _after_action(battle, figure, x, y, first)
            x, y = figure.x, figure.y
        if not (own and able(figure) and tactics.act(battle, figure)):
            break
        _after_action(battle, figure, x, y, first)
        first = False
    figure.actions = 0


@kernel
def _activate(battle: Battle, number: int) -> None:
    field, unit = battle.field, battle.field.units[number]
    battle.squads[number].activated = True
    field.activations += 1
    for figure in members(field, unit):
        figure.waiting, battle.watch[figure.number] = False, 0.0
    activation.begin_activation(field, unit)
    battle.commander = moves.commander(battle, unit)
    if not battle.sides[unit.side].doctrine.idle:
        _plan(
            battle,
            unit,
            leader(field, unit) if battle.commander == NOBODY else field.figures[battle.commander],
        )
        while battle.winner == UNDECIDED and activation.next_figure(field, unit):
            if battle.commander == NOBODY or not able(field.figures[battle.commander]):
                battle.commander = moves.commander(battle, unit)
            _play_figure(battle, field.figures[unit.acting])
    activation.end_activation(field, unit)
    scenario.review(battle)


@kernel
def _play_turn(battle: Battle) -> None:
    field = battle.field
    activation.begin_turn(field)
    scenario.begin_turn(battle)
    _roll_initiative(battle)
    _rank_units(battle)
    place = passes = 0
    while passes < battle.side_count and battle.winner == UNDECIDED and not field.turn_over:
        number = _next_unit(battle, _side_in_place(battle, place))
        place, passes = (place + 1) % battle.side_count, passes + 1 if number == NOBODY else 0
        while number != NOBODY and battle.winner == UNDECIDED and not field.turn_over:
            battle.ordered = NOBODY
            _activate(battle, number)
            number = battle.ordered
    if battle.winner == UNDECIDED:
        activation.end_turn(field)
        scenario.end_turn(battle)


@kernel
def play(setup: Setup, battle: Battle, batch: Batch, rows: Rows) -> None:
    field = battle.field
    copy(field.laws, setup.laws)
    copy(battle.terms, setup.terms)
    battle.side_count = setup.side_count
    for trial in range(len(rows)):
        deal(field.weather, batch, trial, 0)
        deal(field.dice, batch, trial, 1)
        deal(battle.fate, batch, trial, 2)
        deal(battle.scenery, batch, trial, 3)
        for side in range(MAX_SIDES):
            deal(field.fighting[side], batch, trial, 4 + side)
        activation.begin_game(field)
        deployment.set_up(setup, battle)
        scenario.set_up(battle)
        scenario.review(battle)
        while battle.winner == UNDECIDED:
            _play_turn(battle)
        results.write(setup, battle, rows[trial])
