"""Each question of the rules, sent to the part of the player that answers it."""

from sim.core.kernels.decorator import kernel, part_kernel
from sim.core.kernels.dice import fork
from sim.core.kernels.intrinsics import clear
from sim.games.magamance.bots.objective import (
    arriving,
    charging,
    deploying,
    disengaging,
    firing,
    moving,
    opening,
    planning,
    ways,
)
from sim.games.magamance.bots.objective.mind import Duty, Mind, Plan
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules.state import Ask, Battle

_OWN_DICE = 1 << 20  # a number that no copy of a battle is rerolled with
_SKIRMISH = 11  # units, on both sides together


@kernel
def begin_game(battle: Battle, mind: Mind) -> None:
    """Its dice only suggest places to look at, and tell it nothing of the battle's."""
    fork(mind.dice, battle.scenery, _OWN_DICE)
    mind.charted = mind.passage_count = mind.mazes[0].count = 0
    mind.few = min(_SKIRMISH / battle.unit_count, 1.0) ** 3
    clear(mind.aims)
    for side in range(2):
        stance, mind.kind_counts[side], mind.hosts[side].speed = mind.stances[side], 0, 0.0
        wish, stance.caution, stance.lead = stance.wish, stance.book.caution, 0.0
        stance.taken, stance.stalled = -1.0, 0
        wish.plan = stance.told = stance.plan = Plan.OWN
        wish.daring, wish.unit, wish.duty, wish.pick = 1.0, NOBODY, Duty.NONE, NOBODY
    for number in range(battle.unit_count):
        clear(mind.arms[number])
        clear(mind.orders[number])
        mind.lineup.pressure[number] = 0.0
        mind.orders[number].marker = mind.orders[number].prey = NOBODY


@part_kernel
def answer(battle: Battle, mind: Mind) -> None:
    now = battle.moment
    ask, side, unit = now.ask, now.side, battle.units[max(now.unit, 0)]
    ways.chart(battle, mind)
    if ask == Ask.SHOOTING:
        firing.shooting_phase(battle, mind, side)
    elif ask == Ask.UNDER_FIRE:
        firing.under_fire(battle, mind, unit)
    elif ask == Ask.TURN:
        planning.plan_turn(battle, mind, side)
    elif ask == Ask.ARRIVAL:
        arriving.arrive(battle, mind, unit)
    elif ask == Ask.MOVEMENT:
        moving.movement_phase(battle, mind, side)
    elif ask == Ask.ASSAULT:
        charging.assault_phase(battle, mind, side)
    elif ask == Ask.HIT_AND_RUN:
        disengaging.hit_and_run(battle, mind, unit)
    elif ask == Ask.CONSOLIDATION:
        disengaging.consolidate(battle, mind, unit)
    elif ask == Ask.DEPLOYMENT or ask == Ask.INFILTRATION:
        deploying.deploy_army(battle, mind, side)
    elif ask == Ask.SCOUTING:
        deploying.scout(battle, mind, side)
    elif ask == Ask.MARKER:
        opening.place_marker(battle, mind, side)
    elif ask == Ask.FIRST_TURN:
        opening.choose_turn(battle, mind, side)
    elif ask == Ask.ZONE:
        opening.pick_zones(battle, mind, side)
    elif ask == Ask.EDGE:
        opening.pick_edge(battle, mind, side)
    mind.stances[side].wish.pick = NOBODY
