"""The kernel of `skirmish`: two lines on a bare table, and every attack by the battle's own code.

Nobody manoeuvres. For each attack, a figure is set down where the question puts it: straight
across from its target at the range asked, or a step away from it for a charge.
"""

from typing import Annotated

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Row, Rows, inline_kernel, kernel
from sim.core.kernels.dice import deal
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.games.warzone.keys.armies import MAX_UNIT
from sim.games.warzone.rules import activation, attacks, footing
from sim.games.warzone.rules.battle import actions, melee, shooting
from sim.games.warzone.rules.battle.state import Ask, Battle, Kit
from sim.games.warzone.rules.checks import TEST, Check, save_target
from sim.games.warzone.rules.field import HANDS, NOBODY, Figure, Laws, Morale, State, Unit
from sim.games.warzone.rules.figures import everyone, present
from sim.tabletop import crowd, ground
from sim.tabletop.duel_rows import Column, Stakes, conclude, noted_since
from sim.tabletop.duels import Shelter
from sim.tabletop.geometry import bearing
from sim.tabletop.rects import set_rect
from sim.tabletop.table import add_piece, bare

_ATTACKS, _HITS, _SAVES = (Column.STAGES + 2 * stage for stage in range(3))
_RUN_UP = 1.5  # pas between centres as a charge begins, which any figure can cover


class Setup(Record):
    laws: Laws
    stakes: Stakes
    figures: Annotated[list[Figure], Slots(2 * MAX_UNIT)]
    kits: Annotated[list[Kit], Slots(2 * MAX_UNIT)]
    charging: bool
    cover: Shelter
    rounds: int
    range: float
    spacing: float
    line: float  # the length of the longer one
    table: float


@kernel
def _lay_table(setup: Setup, battle: Battle) -> None:
    field = battle.field
    copy(field.laws, setup.laws)
    field.figure_count, field.unit_count = setup.stakes.figures[0] + setup.stakes.figures[1], 2
    field.mine_count = field.ward = field.striking = battle.hiding = 0
    bare(field.table, setup.table, setup.table)
    if setup.cover != Shelter.NONE:
        hard = setup.cover == Shelter.HARD
        set_rect(field.scratch, 0.0, setup.range / 2, setup.table / 2, 0.5)
        kind = ground.Ground.RUIN if hard else ground.Ground.HEDGE
        traits = ground.HARD_COVER if hard else ground.SOFT_COVER
        clear(field.dice)
        add_piece(field.table, field.dice, kind, traits, field.scratch)


@kernel
def _line_up(setup: Setup, battle: Battle) -> None:
    """The lines are half a step out of true, so that a firer never stands on a friend."""
    field = battle.field
    activation.begin_game(field)
    clear(battle.line)
    crowd.empty(field.crowd, setup.table, field.figure_count)
    for side in range(2):
        unit = field.units[side]
        clear(unit)
        unit.first, unit.side = side * setup.stakes.figures[0], side
        unit.end = unit.first + setup.stakes.figures[side]
        for number in range(unit.first, unit.end):
            figure = field.figures[number]
            copy(figure, setup.figures[number])
            copy(battle.kits[number], setup.kits[number])
            figure.number, figure.unit, figure.side = number, side, side
            figure.altitude = field.laws.base.altitude * figure.flyer
            x = (number - unit.first + side / 2) * setup.spacing - setup.line / 2
            footing.stand_at(field, figure, x, (side - 0.5) * setup.range)
        activation.muster(field, unit)


@kernel
def _worth(battle: Battle, figure: Figure, target: Figure, hand: int, distance: float) -> int:
    """In proportion to the saves that the target should fail. -1 if that hand cannot fire."""
    score = shooting.score(battle, figure, target, hand)
    if score == shooting.NO_SHOT:
        return -1
    weapon = shooting.weapon_in(battle, figure, hand)
    damage = weapon.damage + weapon.anti_tank * target.vehicle
    fails = max(20 - save_target(battle.field, target.armour, damage), 0)
    return min(max(score, 1), 20) * attacks.shots_at(weapon, distance) * weapon.saves * fails


@kernel
def _shoot(setup: Setup, battle: Battle, figure: Figure, foes: Unit) -> bool:
    """At the last of the line, so that its leader falls last, with the better weapon."""
    field, last = battle.field, foes.end - 1
    while not present(field.figures[last]):
        last -= 1
    target = field.figures[last]
    y = target.y + (2 * figure.side - 1) * setup.range
    if figure.x != target.x or figure.y != y:
        footing.stand_at(field, figure, target.x, y)
    best, most = 0, -1
    for hand in range(HANDS if battle.kits[figure.number].second_weapon else 0):
        worth = _worth(battle, figure, target, hand, setup.range)
        if worth > most:
            best, most = hand, worth
    return shooting.shoot(battle, figure, target, best)


@kernel
def _fight(battle: Battle, figure: Figure, foes: Unit) -> bool:
    """Strike the enemy in contact. With none, charge one: each figure starts with its opposite."""
    field = battle.field
    if battle.go.foe != NOBODY:
        return melee.strike(battle, figure, field.figures[battle.go.foe])
    x, y, size = figure.x, figure.y, foes.end - foes.first
    for turn in range(size):
        target = field.figures[
            foes.end - 1 - (field.units[figure.unit].end - 1 - figure.number + turn) % size
        ]
        for sixth in range(6 * present(target)):  # a base has room for six around it
            dx, dy = bearing((270 - 180 * figure.side + 60 * sixth) % 360)
            footing.stand_at(field, figure, target.x + dx * _RUN_UP, target.y + dy * _RUN_UP)
            if melee.charge(battle, figure, target):
                return True
    footing.stand_at(field, figure, x, y)
    return False


@inline_kernel
def _count(battle: Battle, batch: Batch, mark: int, side: int, row: Row) -> None:
    first, end = noted_since(batch, mark)
    for event in span(batch.events, first, end):
        if event.code == attacks.SHOOTS or event.code == attacks.STRIKES:
            row[_ATTACKS + side] += 1
            row[_HITS + side] += event.values[3] > 0
        elif event.code == attacks.FLAMES:
            row[_ATTACKS + side] += 1
            row[_HITS + side] += 1
        elif event.code == TEST and event.values[1] == Check.ARMOUR:
            row[_SAVES + battle.field.figures[int(event.values[0])].side] += 1


@kernel
def _activate(setup: Setup, battle: Battle, batch: Batch, side: int, row: Row) -> None:
    field, place = battle.field, battle.place
    unit, foes = field.units[side], field.units[1 - side]
    activation.begin_activation(field, unit)
    while foes.alive and activation.next_figure(field, unit):
        figure = field.figures[unit.acting]
        while foes.alive and activation.own_action(field, figure):
            clear(battle.go)
            battle.go.foe = actions.foe(battle, figure)
            place.ask, place.in_hand = Ask.ACTION, figure.number + 1
            x, y, mark = figure.x, figure.y, batch.noted
            acted = (
                _fight(battle, figure, foes)
                if setup.charging
                else _shoot(setup, battle, figure, foes)
            )
            _count(battle, batch, mark, side, row)
            if present(figure) and not setup.charging:
                footing.stand_at(field, figure, x, y)
            if not acted:
                break
    activation.end_activation(field, unit)


@kernel
def play(setup: Setup, battle: Battle, batch: Batch, rows: Rows) -> None:
    field = battle.field
    _lay_table(setup, battle)
    for trial in range(len(rows)):
        row = rows[trial]
        deal(field.dice, batch, trial, 0)
        for side in range(2):
            deal(field.fighting[side], batch, trial, 1 + side)
            field.fighting[side].tracing = True  # for `_count`
        _line_up(setup, battle)
        for _ in range(setup.rounds):
            activation.begin_turn(field)
            for side in range(1 + (setup.rounds > 1)):
                if field.units[0].alive and field.units[1].alive:
                    _activate(setup, battle, batch, side, row)
            activation.end_turn(field)
            if not (field.units[0].alive and field.units[1].alive):
                break
        for figure in everyone(field):
            dead = figure.state == State.DEAD
            row[Column.LOSSES + figure.side] += dead
            row[Column.POINTS_LOST + figure.side] += dead * battle.kits[figure.number].cost
        for side in range(2):
            row[Column.WOUNDS + side] = field.units[side].wounds_taken
            row[Column.BROKEN + side] = field.units[side].morale != Morale.STEADY
        conclude(setup.stakes, row, NOBODY)
