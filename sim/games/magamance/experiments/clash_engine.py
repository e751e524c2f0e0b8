"""The kernel of `clash`: the battle's own sequence of play, for two units on a bare table.

Nobody manoeuvres. Before each volley or charge, both units are set down where the question puts
them, which counts as no move.
"""

import math
from typing import Annotated

from sim.core.kernels.batch import MAX_EVENTS, Batch
from sim.core.kernels.decorator import Row, Rows, inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import deal
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.core.running.standings import AHEAD, LEVEL, STANDS
from sim.games.magamance.ids import MAX_MODELS, NOBODY
from sim.games.magamance.rules import (
    charges,
    harm,
    muster,
    placing,
    scoreboard,
    shooting,
    turns,
    volleys,
)
from sim.games.magamance.rules.rolls import ROLLS, Check
from sim.games.magamance.rules.rosters import Company, Roster
from sim.games.magamance.rules.state import Ask, Battle, Laws, Unit
from sim.games.magamance.rules.terms import Terms
from sim.games.magamance.rules.units import locate, nth, on_table
from sim.tabletop.duel_rows import Column, Stakes, conclude, noted_since
from sim.tabletop.events import TABLE, ZONE
from sim.tabletop.geometry import HAIR
from sim.tabletop.ground import HARD_COVER, Ground
from sim.tabletop.rects import set_rect
from sim.tabletop.table import add_piece

_ATTACKS, _HITS, _WOUNDING, _SAVES = (Column.STAGES + 2 * stage for stage in range(4))
_OF_A_MISSION = (
    *(TABLE, ZONE, AHEAD, LEVEL, STANDS, turns.ENDS, scoreboard.KILL, scoreboard.LASTS),
    *(scoreboard.WIPED_OUT, scoreboard.BOTH_WIPED_OUT),
)
_LEAST_RANK = 5  # models abreast
_COVERED = 50.0  # half the side of the defender's cover


class Setup(Record):
    laws: Laws
    terms: Terms
    stakes: Stakes
    rosters: Annotated[list[Roster], Slots(2)]
    companies: Annotated[list[Company], Slots(2)]
    charging: bool
    cover: int  # the save that it gives, or 0
    rounds: int
    range: float  # between the front ranks
    spacing: float


@inline_kernel
def _abreast(unit: Unit) -> int:
    return min(unit.alive, max(_LEAST_RANK, math.ceil(1.5 * math.sqrt(unit.alive))))


@kernel
def _form_ranks(setup: Setup, battle: Battle, unit: Unit) -> None:
    pitch, abreast, back = 2 * unit.radius + setup.spacing, _abreast(unit), 2 * unit.side - 1
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        x = (rank % abreast - (abreast - 1) / 2) * pitch
        y = setup.range / 2 + model.kit.radius + rank // abreast * pitch
        placing.stand(battle, model, x, back * y)
    locate(battle, unit)
    unit.facing_x, unit.facing_y = 0.0, -back


@kernel
def _face_off(setup: Setup, battle: Battle) -> None:
    if not battle.units[0].combat and on_table(battle.units[0]) and on_table(battle.units[1]):
        _form_ranks(setup, battle, battle.units[0])
        _form_ranks(setup, battle, battle.units[1])


@kernel
def _take_range(setup: Setup, battle: Battle, unit: Unit, target: Unit) -> None:
    """One line, each model of it at the range asked from the nearest target, and to its front."""
    back, half = 2 * unit.side - 1, (2 * target.radius + setup.spacing) * (_abreast(target) - 1) / 2
    widest = 2 * (half + setup.range / 2) / max(unit.alive - 1, 1)
    pitch = min(2 * unit.radius + setup.spacing, widest)
    for rank in range(unit.alive):
        model, x, y = nth(battle, unit, rank), (rank - (unit.alive - 1) / 2) * pitch, -1e9
        for other in range(_abreast(target)):
            mark = nth(battle, target, other)
            apart = setup.range + model.kit.radius + mark.kit.radius - HAIR
            if abs(x - mark.x) < apart:
                y = max(y, back * mark.y + math.sqrt(apart * apart - (x - mark.x) ** 2))
        placing.stand(battle, model, x, back * y)
    locate(battle, unit)


@kernel
def _muster(setup: Setup, battle: Battle, batch: Batch, trial: int) -> None:
    deal(battle.fate, batch, trial, 0)
    deal(battle.scenery, batch, trial, 1)
    copy(battle.terms, setup.terms)
    muster.begin(battle)
    for side in range(2):
        deal(battle.sides[side].dice, batch, trial, 2 + side)
        battle.sides[side].dice.tracing = True  # for `_count`
        battle.sides[side].wounds_dealt = 0
        muster.muster(battle, side, setup.rosters[side], setup.companies[side])
    turns.begin(battle)
    battle.last_turn = setup.rounds + 1  # it stops before any mission is judged
    if setup.cover:
        set_rect(battle.rect, 0.0, setup.range / 2 + _COVERED - 0.1, _COVERED, _COVERED)
        add_piece(
            battle.table, battle.scenery, Ground.RUIN, HARD_COVER, battle.rect
        ).flag = setup.cover


@rare_kernel
def _drop_the_mission(batch: Batch, mark: int) -> None:
    """A replay keeps nothing of the mission's table, goal or score, which decide nothing here."""
    kept = mark
    for event in span(batch.events, mark, max(min(batch.noted, MAX_EVENTS), mark)):
        if event.code not in _OF_A_MISSION:
            copy(batch.events[kept], event)
            kept += 1
    batch.noted = kept if batch.noted <= MAX_EVENTS else batch.noted


@inline_kernel
def _count(battle: Battle, batch: Batch, mark: int, row: Row) -> None:
    first, end = noted_since(batch, mark)
    for event in span(batch.events, first, end):
        values = event.values
        side, check = int(values[0] >= MAX_MODELS), int(values[1])
        if event.code == harm.PIERCES:
            row[_WOUNDING + 1 - side] += values[1] + values[2] >= values[3]
        elif event.code == ROLLS and check <= Check.TO_STRIKE_AGAIN:
            row[_ATTACKS + side] += check == Check.TO_HIT or check == Check.TO_STRIKE
            row[_HITS + side] += values[2] >= values[3]
        elif event.code == ROLLS:
            wounds = check == Check.TO_WOUND or check == Check.TO_WOUND_AGAIN
            row[_WOUNDING + side] += wounds and values[2] >= values[3]
            row[_SAVES + side] += check == Check.TO_SAVE
    for side in range(2):
        row[Column.WOUNDS + 1 - side] += battle.sides[side].wounds_dealt
        battle.sides[side].wounds_dealt = 0


@kernel
def _answer(setup: Setup, battle: Battle, ask: int) -> None:
    """Every other question takes its default: nobody moves, goes to ground or breaks off."""
    unit, enemy = battle.units[battle.moment.side], battle.units[1 - battle.moment.side]
    if ask == Ask.DEPLOYMENT:
        _form_ranks(setup, battle, unit)
        placing.appear(battle, unit)
        unit.has_moved = True
    elif ask == Ask.MOVEMENT:
        _face_off(setup, battle)
    elif ask == Ask.SHOOTING and not setup.charging:
        _face_off(
            setup, battle
        )  # after the volley too, so that no base overlaps as morale is tested
        if shooting.shoot(battle, unit, enemy, volleys.NONE_HELD):
            _take_range(setup, battle, unit, enemy)
    elif ask == Ask.ASSAULT and setup.charging:
        charges.charge(battle, unit, enemy, NOBODY)


@kernel
def play(setup: Setup, battle: Battle, batch: Batch, rows: Rows) -> None:
    copy(battle.laws, setup.laws)
    for trial in range(len(rows)):
        row, beaten = rows[trial], NOBODY
        _muster(setup, battle, batch, trial)
        if batch.tracing:
            _drop_the_mission(batch, 0)
        while beaten == NOBODY:
            mark = batch.noted
            ask = turns.advance(battle)
            _count(battle, batch, mark, row)
            if batch.tracing and mark <= MAX_EVENTS:
                _drop_the_mission(batch, mark)
            played = battle.turn > setup.rounds or (setup.rounds == 1 and battle.active == 1)
            if ask == Ask.NOTHING or (ask == Ask.TURN and played):
                break
            if ask == Ask.MOVEMENT and battle.units[battle.active].fleeing:
                beaten = battle.active  # it has failed to regroup
            _answer(setup, battle, ask)
        for side in range(2):
            row[Column.LOSSES + side] = battle.sides[side].losses
            row[Column.POINTS_LOST + side] = round(battle.sides[side].points_lost)
            row[Column.BROKEN + side] = battle.units[side].fleeing
        conclude(setup.stakes, row, beaten)
