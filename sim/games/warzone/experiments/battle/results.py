"""A finished battle's row."""

from sim.core.kernels.decorator import Row, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.spans import span
from sim.games.warzone.experiments.battle import columns
from sim.games.warzone.rules.battle.state import UNFINISHED, Battle, Ending, Setup
from sim.games.warzone.rules.field import State
from sim.games.warzone.rules.figures import everyone
from sim.tabletop.events import drawn

ENDS = drawn("result", "result: {outcome} ({ending})", depth=0, outcome="outcome", ending=Ending)


@kernel
def write(setup: Setup, battle: Battle, row: Row) -> None:
    field, results = battle.field, battle.results
    note(battle.fate, ENDS, battle.winner, battle.ending)
    for column in range(columns.COUNT):
        results[column] = 0
    results[columns.WIN + battle.winner], results[columns.TURNS] = 1, field.turn
    results[columns.ENDING + battle.ending] = battle.winner != UNFINISHED
    for figure in everyone(field):
        if figure.state in (State.DEAD, State.FLED):
            results[columns.LOSSES + figure.side] += 1
            bought = figure.number + 1 != field.ward  # the personality is free
            results[columns.POINTS_LOST + figure.side] += battle.kits[figure.number].cost * bought
    for side in range(battle.side_count):
        results[columns.OBJECTS + side] = battle.sides[side].objects_home
    for unit in span(field.units, 0, field.unit_count):
        results[columns.HAZARDS] += unit.hazards_met
    score = battle.score
    results[columns.REINFORCEMENTS], results[columns.ESCAPED] = score.reinforcements, score.escaped
    results[columns.CHARGES], results[columns.LANDED] = score.charges, score.landed
    for column in range(len(row)):
        row[column] = results[setup.columns[column]]
