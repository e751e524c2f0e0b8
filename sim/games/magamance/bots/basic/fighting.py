"""What each unit shoots, whom it charges, and where it goes after a combat."""

from sim.core.kernels.decorator import kernel
from sim.games.magamance.bots.basic import judgement
from sim.games.magamance.bots.basic.goals import arrived, goal, manner
from sim.games.magamance.bots.basic.memory import Memory, errand
from sim.games.magamance.ids import NOBODY, Kind
from sim.games.magamance.rules import charges, combats, melee, moves, paces, shooting, volleys
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import enemies_around, gap, on_table, rough_gap, scoring
from sim.tabletop.geometry import heading
from sim.tabletop.rects import nearest_part, nearest_point

_FLEET_REACH = 4  # inches that it counts on from a run
_ALONGSIDE = 2  # inches from its target within which a second enemy is charged too


@kernel
def _quarry(battle: Battle, memory: Memory, unit: Unit, reach: float) -> int:
    """A unit that holds a marker late in the game does not leave it to charge."""
    if unit.kind == Kind.VEHICLE or unit.fleeing or not unit.may_assault:
        return NOBODY
    if (
        scoring(unit)
        and errand(memory, unit).marker != NOBODY
        and battle.turn >= battle.laws.rules.turns
    ):
        held = memory.holders[errand(memory, unit).marker] == unit.side
        reach = 2.0 if held and arrived(battle, memory, unit) else reach
    return judgement.best_charge(battle, memory, unit, reach)


@kernel
def consider_waaagh(battle: Battle, memory: Memory, unit: Unit) -> None:
    """It is called for the first mob that only a run would bring into a charge."""
    if moves.may_call_waaagh(battle, unit) and unit.brawler and moves.may_run(battle, unit):
        reach = paces.charge_range(unit)
        quarry = _quarry(battle, memory, unit, reach + _FLEET_REACH)
        if quarry != NOBODY and gap(battle, unit, battle.units[quarry]) > reach:
            moves.call_waaagh(battle, unit)


@kernel
def _fire(battle: Battle, memory: Memory, unit: Unit, target: int) -> None:
    """No shot that could hurt is withheld. A vehicle that moved and has none uses smoke."""
    if target == NOBODY or not volleys.could_hurt(battle, unit, battle.units[target]):
        target = judgement.any_target(battle, memory, unit)
    if target != NOBODY:
        shooting.shoot(battle, unit, battle.units[target], volleys.NONE_HELD)
    elif unit.moved:
        shooting.pop_smoke(battle, unit)


@kernel
def shoot(battle: Battle, memory: Memory, unit: Unit) -> None:
    """Or run."""
    if not on_table(unit):
        _fire(battle, memory, unit, NOBODY)
        return
    own, fleet, reach = errand(memory, unit), paces.fleet(battle, unit), paces.charge_range(unit)
    quarry = _quarry(battle, memory, unit, reach + _FLEET_REACH * (fleet and unit.brawler))
    travelling = not arrived(battle, memory, unit) if own.marker != NOBODY else unit.moved > 0
    runs = travelling and moves.may_run(battle, unit)
    keen = quarry != NOBODY and (unit.brawler or own.marker != NOBODY)
    target, worth, own.quarry = NOBODY, 0.0, NOBODY
    if not (keen or (runs and own.hurried and not own.on_marker)):
        target, worth = judgement.best_target(battle, memory, unit, unit.moved > 0)
    if keen or (quarry != NOBODY and worth < 0.05 * unit.worth):
        enemy = battle.units[quarry]
        if not fleet or rough_gap(unit, enemy) < reach - 2 or paces.wheeled(unit):
            if gap(battle, unit, enemy) > reach:
                _fire(battle, memory, unit, NOBODY if enemy.combat else quarry)
            else:
                own.quarry = quarry
                shooting.shoot(battle, unit, enemy, volleys.FOR_A_CHARGE)
            return
        target = NOBODY
    else:
        quarry = NOBODY
    eager = (unit.brawler or own.hurried) and worth < 0.15 * unit.worth
    if runs and (target == NOBODY or eager):
        chased = battle.units[max(quarry, 0)]
        x, y = goal(battle, memory, unit) if quarry == NOBODY else (chased.x, chased.y)
        if moves.run(battle, unit, x, y, manner(memory, unit)):
            return
    _fire(battle, memory, unit, target)


@kernel
def _alongside(battle: Battle, unit: Unit, target: Unit) -> int:
    """A second enemy that is as good as part of the target, and no match for the charge."""
    for index in range(enemies_around(battle, unit, paces.charge_range(unit) + unit.spread)):
        enemy = battle.units[battle.found[index]]
        if enemy.number != target.number and gap(battle, target, enemy) <= _ALONGSIDE:
            taken = judgement.melee_worth(battle, enemy, unit, False)
            if judgement.melee_worth(battle, unit, enemy, True) > 4 * taken:
                return enemy.number
    return NOBODY


@kernel
def assault(battle: Battle, memory: Memory, unit: Unit) -> None:
    quarry, errand(memory, unit).quarry = errand(memory, unit).quarry, NOBODY
    if quarry == NOBODY or not charges.may_charge(battle, unit, battle.units[quarry]):
        quarry = _quarry(battle, memory, unit, paces.charge_range(unit))
    if quarry != NOBODY:
        target = battle.units[quarry if unit.fired_at == NOBODY else unit.fired_at]
        if (target.number == quarry or unit.brawler) and charges.may_charge(battle, unit, target):
            charges.charge(battle, unit, target, _alongside(battle, unit, target))


@kernel
def hit_and_run(battle: Battle, unit: Unit) -> None:
    """It leaves to charge again on its own turn, or to get out of a losing fight."""
    foe = battle.units[melee.nearest_foe(battle, unit)]
    dealt = judgement.melee_worth(battle, unit, foe, False)
    losing = dealt < judgement.melee_worth(battle, foe, unit, False)
    if losing or unit.side != battle.active:
        dx, dy = heading(unit.x - foe.x, unit.y - foe.y)
        far = 3 * paces.WALK if losing else paces.WALK
        combats.break_off(battle, unit, unit.x + dx * far, unit.y + dy * far)


@kernel
def consolidate(battle: Battle, memory: Memory, unit: Unit) -> None:
    """Toward its marker or its next prey, or else back toward its own lines."""
    home = nearest_part(battle.terms.orders[unit.side].home, unit.x, unit.y)
    x, y = nearest_point(home, unit.x, unit.y)
    prey = judgement.prey(battle, memory, unit) if unit.brawler else NOBODY
    if errand(memory, unit).marker != NOBODY:
        x, y = goal(battle, memory, unit)
    elif prey != NOBODY:
        x, y = battle.units[prey].x, battle.units[prey].y
    combats.consolidate(battle, unit, x, y, manner(memory, unit))
