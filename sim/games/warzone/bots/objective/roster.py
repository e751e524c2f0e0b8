"""Listing the enemy's figures, and sorting them into groups by where they stand."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.singles import (
    WIDTH,
    each,
    greater,
    greatest,
    lane,
    lesser,
    load,
    sqrt,
    squared,
    store,
    where,
)
from sim.games.warzone.bots.objective.knowledge import guessed_place, list_markers, rival, unknown
from sim.games.warzone.bots.objective.mind import NEVER, Roster
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import troops
from sim.games.warzone.rules.field import Figure
from sim.games.warzone.rules.figures import present
from sim.tabletop.crowd import on_table

_FAR_OFF = 32.0  # pas, with each of which groups are coarser by their own size again


@inline_kernel
def _add(roster: Roster, count: int, number: int, x: float, y: float) -> int:
    roster.numbers[count], roster.xs[count], roster.ys[count] = number, x, y
    return count + 1


@inline_kernel
def call_roll(battle: Battle, roster: Roster, viewer: Figure) -> None:
    crowd, count = battle.field.crowd, 0
    for step in range(1, battle.side_count):
        side = rival(battle, viewer.side, step)
        army, markers = battle.sides[side], list_markers(battle, side)
        if markers or not battle.field.turn:
            for enemy in troops(battle, army):
                if unknown(battle, enemy):
                    x, y = guessed_place(battle, enemy, markers, viewer.x, viewer.y)
                    count = _add(roster, count, enemy.number, x, y)
                elif present(enemy):
                    count = _add(roster, count, enemy.number, enemy.x, enemy.y)
            continue
        for first in range(army.first, army.end, lanes.WIDTH):
            there = on_table(crowd, first, army.end)
            while there:
                number, there = first + lanes.lowest(there), there & there - 1
                count = _add(roster, count, number, crowd.xs[number], crowd.ys[number])
    roster.count = count
    store(roster.xs, count, each(roster.xs[0]))  # the last lanes repeat the first
    store(roster.ys, count, each(roster.ys[0]))


@inline_kernel
def sort_out(roster: Roster, viewer: Figure, together: float, most: int) -> int:
    """Each new group begins at the figure that is farthest from all the others. It counts them."""
    for first in range(0, roster.count, WIDTH):
        away = sqrt(squared(load(roster.xs, first) - viewer.x, load(roster.ys, first) - viewer.y))
        coarseness = away * (1 / _FAR_OFF) + 0.5
        store(roster.aways, first, away)
        store(roster.scales, first, each(1.0) / (coarseness * coarseness))
        store(roster.gaps, first, each(NEVER))
    count, seed, gap = 0, 0, NEVER
    while roster.count and count < most and gap > together * together:
        x, y, widest, blocks = roster.xs[seed], roster.ys[seed], each(0.0), each(0.0)
        for first in range(0, roster.count, WIDTH):
            squares = squared(load(roster.xs, first) - x, load(roster.ys, first) - y)
            apart, held = squares * load(roster.scales, first), load(roster.gaps, first)
            store(roster.groups, first, where(apart < held, count, load(roster.groups, first)))
            apart = lesser(apart, held)
            store(roster.gaps, first, apart)
            blocks, widest = where(apart > widest, first, blocks), greater(apart, widest)
        gap, count = greatest(widest), count + 1
        slot = lanes.lowest(each(gap) <= widest)
        seed = int(lane(blocks, slot)) + slot
    return count
