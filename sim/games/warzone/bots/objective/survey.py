"""Looking at the enemy: what each figure is worth as a target."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import WIDTH
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective.goals.bounties import bounty
from sim.games.warzone.bots.objective.knowledge import known, rival
from sim.games.warzone.bots.objective.mind import MELEE, NEVER, Mind
from sim.games.warzone.keys.playbooks import Playbook
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import nearby, troops_on_table
from sim.games.warzone.rules.field import NOBODY, Figure, Morale, Unit
from sim.tabletop import ground
from sim.tabletop.crowd import on_table
from sim.tabletop.estimates import Estimates, each, load, squared, store, where

_HELPLESS = 0.3  # of its worth, for a figure that is stuck or in flight
_SHOCK = 0.25  # more, for one whose loss may break its unit
_IN_THE_LIGHT = 8  # the most that a flare adds to a shot


@inline_kernel
def _near_breaking(unit: Unit) -> bool:
    """One or two more losses, and it must test its morale."""
    return (not unit.halved | unit.fearless) & (2 * (unit.alive - 2) <= unit.end - unit.first)


@inline_kernel
def _list_target(battle: Battle, mind: Mind, doctrine: Playbook, enemy: Figure) -> None:
    field, number, unit = battle.field, enemy.number, battle.field.units[enemy.unit]
    helpless = (enemy.hold > 0) | (unit.morale == Morale.ROUTED)
    worth = mind.arms[number].worth * (_HELPLESS if helpless else 1.0)
    worth += bounty(battle, enemy) * doctrine.focus
    worth *= 1 + _SHOCK * _near_breaking(unit)
    worth *= (1 + doctrine.foresight * (not battle.squads[enemy.unit].activated)) / enemy.wounds
    mind.worths[number], mind.armours[number], mind.unseen[number] = worth, enemy.armour, 0.0
    lit = field.flare_count > 0 and sight.lit(field, enemy.x, enemy.y)
    mind.guards[number] = plain_guard(battle, enemy) + _IN_THE_LIGHT * lit
    mind.xs[number], mind.ys[number] = enemy.x, enemy.y


@kernel
def list_targets(battle: Battle, mind: Mind, side: int) -> None:
    field, doctrine = battle.field, mind.stances[side].doctrine
    for first in range(0, field.figure_count, WIDTH):
        store(mind.worths, first, each(0.0))
    for step in range(1, battle.side_count):
        for index in range(troops_on_table(battle, battle.sides[rival(battle, side, step)])):
            enemy = nearby(battle, index)
            if known(battle, enemy):
                _list_target(battle, mind, doctrine, enemy)
    mind.surveyed = False


@inline_kernel
def plain_guard(battle: Battle, enemy: Figure) -> float:
    """What protects it from every side."""
    laws, under = battle.field.laws, enemy.ground * (not enemy.altitude)
    cover = laws.combat.soft_cover * (under & ground.SOFT_COVER > 0)
    hard = under & (ground.HARD_COVER | ground.ROOFED) == ground.HARD_COVER
    return cover + (laws.combat.hard_cover - cover) * hard + laws.base.shot_at_prone * enemy.down


@inline_kernel
def gaps_to(mind: Mind, first: int, figure: Figure) -> Estimates:
    """The squares of the distances to eight enemies, where they stood when they were listed."""
    return squared(load(mind.xs, first) - figure.x, load(mind.ys, first) - figure.y)


@kernel
def nearest_target(battle: Battle, mind: Mind, figure: Figure) -> int:
    """Of those on `list_targets`. One that it cannot hurt, or cannot get at, counts as far away."""
    crowd, found, least = battle.field.crowd, NOBODY, 100 * NEVER
    arms = mind.arms[figure.number]
    damage = max(arms.damages[MELEE], arms.damages[0]) + battle.field.laws.base.charge_damage
    for step in range(1, battle.side_count):
        side = battle.sides[rival(battle, figure.side, step)]
        for first in range(side.first, side.end, WIDTH):
            there = on_table(crowd, first, side.end) & (load(mind.worths, first) > 0.0)
            hurt = armed.pierces(battle.field, damage - load(mind.armours, first)) > 0.0
            hurt &= (load(mind.unseen, first) < 1.0) | lanes.ALL * (arms.reach > 0)
            away = gaps_to(mind, first, figure)
            away = where(hurt, away, away + NEVER)
            away = where(there, away, 100 * NEVER)
            if away < least:
                least = lanes.least(away)
                found = first + lanes.lowest(away <= least)
    return found
