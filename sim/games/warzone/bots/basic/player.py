"""Answering each question that the rules ask."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.lanes import WIDTH, load, where
from sim.games.warzone.bots.basic import deploying, errands, tactics, targets
from sim.games.warzone.bots.basic.memory import Memory, Task
from sim.games.warzone.rules.battle import moves, turns
from sim.games.warzone.rules.battle.state import FAR, Ask, Battle
from sim.games.warzone.rules.battle.troops import hidden
from sim.games.warzone.rules.battle.victory import objects
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.figures import leader, present


@part_kernel
def answer(battle: Battle, memory: Memory) -> None:
    place, ask, figures = battle.place, battle.place.ask, battle.field.figures
    if ask == Ask.ACTION:
        _act(battle, memory, figures[place.figure])
    elif ask == Ask.FIGURE:
        if place.fresh:
            _begin_unit(battle, memory)
    elif ask == Ask.REACTION:
        tactics.react(battle, memory, figures[place.figure], figures[place.mover])
    elif ask == Ask.UNIT:
        turns.activate(battle, _most_urgent(battle, memory))
    elif ask == Ask.TURN:
        _begin_turn(battle, memory)
    elif ask == Ask.DEPLOYMENT:
        deploying.deploy_unit(battle, memory, place.unit)
    elif ask == Ask.REINFORCEMENT:
        deploying.reinforce(battle, memory, figures[place.figure])
    elif ask == Ask.DECOY:
        deploying.place_decoy(battle, memory)
    elif ask == Ask.FORTIFICATION:
        deploying.fortify(battle)


@kernel
def _begin_turn(battle: Battle, memory: Memory) -> None:
    """Players move first the units nearest the enemy, unless the scenario gives cause."""
    field = battle.field
    for number in range(battle.ammunition, battle.token_count):
        memory.claimed[number] = 0
    for number in range(field.unit_count):
        chief = leader(field, field.units[number])
        memory.leaders_x[number] = chief.x if present(chief) and not hidden(battle, chief) else FAR
        memory.leaders_y[number] = chief.y
    for number in range(field.unit_count):
        if not battle.squads[number].activated:
            gap = _gap_to_enemy(battle, memory, leader(field, field.units[number]))
            memory.urgency[number] = errands.urgency(battle, field.units[number], gap)


@kernel
def _gap_to_enemy(battle: Battle, memory: Memory, chief: Figure) -> float:
    """The square of the distance from a unit's leader to the nearest enemy one, or marker."""
    x, y, nearest = chief.x, chief.y, lanes.each(1e9)
    if battle.hiding:
        nearest = lanes.each(min(targets.nearest_marker(battle, chief)[2] ** 2, 1e9))
    for other in range(battle.side_count):
        side = battle.sides[other]
        if other != chief.side:
            for first in range(side.first_unit, side.end_unit, WIDTH):
                dx, dy = load(memory.leaders_x, first) - x, load(memory.leaders_y, first) - y
                gaps = lanes.squared(dx, dy)
                nearest = lanes.lesser(
                    nearest, where(lanes.before(side.end_unit - first), gaps, FAR)
                )
    return lanes.least(nearest)


@kernel
def _most_urgent(battle: Battle, memory: Memory) -> int:
    found, least, side = NOBODY, 2e9, battle.sides[battle.place.side]
    for number in range(side.first_unit, side.end_unit):
        if memory.urgency[number] < least and turns.ready(battle, number):
            found, least = number, memory.urgency[number]
    return found


@kernel
def _begin_unit(battle: Battle, memory: Memory) -> None:
    field, unit = battle.field, battle.field.units[battle.place.unit]
    if battle.sides[unit.side].doctrine.idle:
        turns.rest(battle)
        return
    errands.mark_wanted(battle, memory, unit.side)
    chief = leader(field, unit) if battle.commander == NOBODY else field.figures[battle.commander]
    _plan(battle, memory, chief)


@kernel
def _plan(battle: Battle, memory: Memory, chief: Figure) -> None:
    errand, doctrine = memory.errand, battle.sides[chief.side].doctrine
    targets.list_enemies(battle, memory, chief)
    errands.set_errand(battle, memory, chief)
    keen = (errand.race and doctrine.races) or errand.spare <= doctrine.slack
    errand.rush = errand.task != Task.HUNT and (errand.pressing or keen)
    if errand.fenced:
        moves.keep_within(battle, battle.field.units[chief.unit], errand.fence)
    else:
        moves.roam(battle.field.units[chief.unit])


@inline_kernel
def _act(battle: Battle, memory: Memory, figure: Figure) -> None:
    doing = memory.doing
    if battle.sides[figure.side].doctrine.idle:  # its unit is routed, or it would be resting
        return
    if battle.place.fresh:
        clear(doing)
        doing.rooted = battle.kits[figure.number].objects > 0 and objects.pinned(battle, figure)
        if figure.undead:  # with no leader to keep near, each has its own enemies and errand
            _plan(battle, memory, figure)
    memory.shot.stale |= battle.place.fresh | (doing.x != figure.x) | (doing.y != figure.y)
    doing.x, doing.y = figure.x, figure.y
    tactics.act(battle, memory, figure)
