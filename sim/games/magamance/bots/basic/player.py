"""How `basic` answers each question of the rules. It places markers at random, and goes first."""

from sim.core.kernels.decorator import kernel, part_kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.basic import deploying, fighting, goals, judgement, moving
from sim.games.magamance.bots.basic.memory import Memory
from sim.games.magamance.rules import moves, shooting, sight
from sim.games.magamance.rules.state import Ask, Battle, Unit
from sim.games.magamance.rules.units import army, ready


@kernel
def _shoot(battle: Battle, memory: Memory, side: int) -> None:
    """Unit by unit, until one declares a volley."""
    if battle.moment.fresh:
        memory.next_firer = battle.sides[side].first
        for unit in army(battle, side):
            fighting.consider_waaagh(battle, memory, unit)
    for unit in span(battle.units, memory.next_firer, battle.sides[side].end):
        memory.next_firer += 1
        if shooting.may_fire(battle, unit):
            fighting.shoot(battle, memory, unit)
            if battle.moment.answered:
                return


@kernel
def _under_fire(battle: Battle, memory: Memory, unit: Unit) -> None:
    if battle.turn < battle.laws.rules.turns - 1 or not battle.terms.marker_count:
        return
    if memory.looked != 2 * battle.turn + battle.active:
        goals.look_over(battle, memory)
    firer = battle.units[battle.volley.unit]
    if judgement.ducks(battle, memory, unit, firer, sight.cover_save(battle, firer, unit)):
        shooting.go_to_ground(battle, unit)


@kernel
def _act(battle: Battle, memory: Memory, ask: int, side: int) -> None:
    """The questions that an idle player leaves unanswered."""
    if ask == Ask.SHOOTING:
        _shoot(battle, memory, side)
    elif ask == Ask.UNDER_FIRE:
        _under_fire(battle, memory, battle.units[battle.moment.unit])
    elif ask == Ask.HIT_AND_RUN:
        fighting.hit_and_run(battle, battle.units[battle.moment.unit])
    elif ask == Ask.CONSOLIDATION:
        fighting.consolidate(battle, memory, battle.units[battle.moment.unit])
    else:
        for unit in army(battle, side):
            if ask == Ask.MOVEMENT and ready(unit) and not (unit.moved or unit.has_moved):
                moving.move(battle, memory, unit)
            elif ask == Ask.ASSAULT and ready(unit):
                fighting.assault(battle, memory, unit)
            elif ask == Ask.SCOUTING and moves.may_scout(battle, unit):
                deploying.scout(battle, memory, unit)


@part_kernel
def answer(battle: Battle, memory: Memory) -> None:
    ask, side = battle.moment.ask, battle.moment.side
    if ask == Ask.ZONE:
        deploying.pick_zones(battle, side)
    elif ask == Ask.EDGE:
        deploying.pick_edge(battle)
    elif ask == Ask.DEPLOYMENT or ask == Ask.INFILTRATION:
        deploying.deploy(battle, memory, side)
    elif ask == Ask.TURN:
        goals.share_markers(battle, memory, side)
    elif ask == Ask.ARRIVAL:
        deploying.arrive(battle, memory, battle.units[battle.moment.unit])
    elif not memory.doctrines[side].idle:
        _act(battle, memory, ask, side)
