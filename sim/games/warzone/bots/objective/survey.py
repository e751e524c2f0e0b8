"""Looking at the enemy: what each figure is worth as a target, and what it could do."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.lanes import WIDTH
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective.goals.bounties import bounty
from sim.games.warzone.bots.objective.knowledge import is_few, known, rival
from sim.games.warzone.bots.objective.mind import MELEE, NEVER, Mind
from sim.games.warzone.ids import MAX_SIDES
from sim.games.warzone.keys.playbooks import Playbook
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Figure, Morale, Unit
from sim.games.warzone.rules.figures import members, present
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
    mind.worths[number], mind.armours[number] = worth, enemy.armour
    lit = field.flare_count > 0 and sight.lit(field, enemy.x, enemy.y)
    mind.guards[number] = plain_guard(battle, enemy) + _IN_THE_LIGHT * lit
    mind.xs[number], mind.ys[number] = enemy.x, enemy.y


@kernel
def _list_unit(battle: Battle, mind: Mind, doctrine: Playbook, unit: Unit) -> None:
    for enemy in members(battle.field, unit):
        mind.worths[enemy.number] = 0.0
        if present(enemy) or battle.kits[enemy.number].due:
            armed.note_menace(battle, mind, enemy)
        if known(battle, enemy):
            _list_target(battle, mind, doctrine, enemy)


@inline_kernel
def _digest(battle: Battle, number: int, moment: int) -> int:
    """A number that changes when the unit deploys, shows itself, acts, is hurt or loses heart."""
    unit, squad = battle.field.units[number], battle.squads[number]
    deployed = present(battle.field.figures[unit.first])
    state = 8 * unit.morale + 4 * squad.activated + 2 * squad.hidden + deployed
    return ((moment * 4096 + unit.wounds_taken) * 4096 + unit.alive) * 32 + state


@part_kernel
def list_targets(battle: Battle, mind: Mind, side: int) -> None:
    """Within a turn, an army looks again only at the units that it has seen change."""
    field, doctrine = battle.field, mind.stances[side].doctrine
    afresh = is_few(battle.sides[side]) and field.turn > 0
    afresh |= field.laws.climate.level > 0 or field.flare_count > 0
    moment = (mind.stances[side].news * 128 + field.turn) * MAX_SIDES + side
    for step in range(1, battle.side_count):
        army = battle.sides[rival(battle, side, step)]
        for first in range(army.first, army.end, WIDTH):
            store(mind.unseen, first, each(0.0))
        for number in range(army.first_unit, army.end_unit):
            digest = _digest(battle, number, moment)
            if afresh or digest != mind.orders[number].listed:
                mind.orders[number].listed = digest
                _list_unit(battle, mind, doctrine, field.units[number])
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
