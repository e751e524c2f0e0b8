"""The kernels of `breach` and `mine`: one piece, or one mine and one squad, on a bare table."""

from typing import Annotated

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, kernel
from sim.core.kernels.dice import deal, note
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.games.warzone.experiments.squad import MAX_FIGHTERS
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.field import NOBODY, Field, Figure, Laws
from sim.games.warzone.rules.fieldworks import mines
from sim.games.warzone.rules.fieldworks.structures import batter, structure_save
from sim.games.warzone.rules.figures import pace, present
from sim.games.warzone.rules.penalties import set_limits
from sim.tabletop import crowd
from sim.tabletop.events import MOVES
from sim.tabletop.table import bare


class Breach(Record):
    laws: Laws
    damage: int
    explosive: bool
    most_hits: int


@kernel
def play_breach(setup: Breach, field: Field, batch: Batch, rows: Rows) -> None:
    copy(field.laws, setup.laws)
    piece, material = field.table.pieces[0], field.laws.materials[0]
    clear(piece)
    harmless = material.blast_only and not setup.explosive
    harmless |= structure_save(field, material, setup.damage) >= 20
    for trial in range(len(rows)):
        deal(field.dice, batch, trial)
        piece.wounds, hits = material.wounds, setup.most_hits * harmless
        while piece.wounds and hits < setup.most_hits:
            batter(field, field.dice, piece, setup.damage, setup.explosive)
            hits += 1
        rows[trial, 0], rows[trial, 1] = hits, piece.wounds > 0


class Crossing(Record):
    laws: Laws
    table: float
    fighters: int
    line: Annotated[list[Figure], Slots(MAX_FIGHTERS)]


@kernel
def _line_up(setup: Crossing, field: Field) -> None:
    unit = field.units[0]
    clear(unit)
    unit.end = unit.alive = field.figure_count = setup.fighters
    unit.fearless = True  # morale is no part of this experiment
    set_limits(field, unit)
    field.turn, field.storm_until, field.mine_count, field.ward = 1, 0, 0, 0
    bare(field.table, setup.table, setup.table)
    crowd.empty(field.crowd, setup.table, setup.fighters)
    for template in span(setup.line, 0, setup.fighters):
        figure = field.figures[template.number]
        copy(figure, template)
        figure.altitude = field.laws.base.altitude * figure.flyer
        footing.stand_at(field, figure, figure.x, figure.y)
    mines.lay(field, 0, NOBODY, 0.0, 0.0)


@kernel
def play_crossing(setup: Crossing, field: Field, batch: Batch, rows: Rows) -> None:
    """The line walks straight ahead, figure by figure, until it is as far past as it began."""
    copy(field.laws, setup.laws)
    unit, end = field.units[0], -setup.line[0].y
    for trial in range(len(rows)):
        deal(field.dice, batch, trial)
        _line_up(setup, field)
        walking = True
        while walking and field.mine_count:
            field.activations += 1
            walking = False
            for figure in span(field.figures, 0, setup.fighters):
                for _ in range(figure.full_actions):
                    y = figure.y
                    if present(figure) and y < end and field.mine_count:
                        walking = True
                        footing.stand_at(field, figure, figure.x, y + pace(field, figure))
                        note(field.dice, MOVES, figure.number, figure.x, figure.y)
                        mines.tread(field, figure, figure.x, y)
        rows[trial, 0] = field.mine_count == 0
        rows[trial, 1], rows[trial, 2] = unit.wounds_taken, unit.end - unit.alive
        for figure in span(field.figures, 0, setup.fighters):
            rows[trial, 3] += figure.glare > 0
