"""Charging and piling in: moves that end in base contact."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.core.kernels.lanes import WIDTH, before
from sim.games.magamance.ids import NOBODY, Kind, Skill
from sim.games.magamance.rules import bases, coherency, morale, placing, steps, terrain
from sim.games.magamance.rules.losses import remove
from sim.games.magamance.rules.paces import WALK, charge_range, mobile
from sim.games.magamance.rules.rolls import Nerve, holds
from sim.games.magamance.rules.state import Ask, Battle, Model, Place, Unit
from sim.games.magamance.rules.steps import Gait
from sim.games.magamance.rules.units import (
    FAR,
    army,
    asked,
    between,
    everyone,
    gap,
    gap_to,
    has,
    nearest_model,
    nth,
    on_table,
    ready,
    rough_gap,
)
from sim.tabletop.geometry import bearing, heading, length, within
from sim.tabletop.ground import ROUGH
from sim.tabletop.rects import contains

CHARGES = event("charge", "{unit} charges {target}", unit="unit", target="unit")
FALLS_SHORT = event("charge_fails", "{unit} fails to reach {target}", unit="unit", target="unit")

CONTACT = 0.1  # inches between bases that count as touching

_SIDES, _SIDE_DEGREES = 5, 35  # the places that are tried round a foe's base
_ANY_SIDE_DEGREES = 15
_SWERVES, _SWERVE = 9, 0.6  # the bends that are tried, so many inches apart


@kernel
def _opponents(battle: Battle, unit: Unit) -> int:
    """Put in `battle.found` the enemies that it is charging or fighting."""
    count = 0
    for enemy in army(battle, 1 - unit.side):
        battle.found[count] = enemy.number
        count += on_table(enemy) and (enemy.assailed or 0 < unit.combat == enemy.combat)
    return count


@kernel
def _nearest_foe(battle: Battle, opponents: int, model: Model) -> Model:
    best, least = model, FAR
    for index in range(opponents):
        foe = nearest_model(battle, battle.units[battle.found[index]], model.x, model.y)
        if between(model, foe) < least:
            best, least = foe, between(model, foe)
    return best


@kernel
def _nearest_first(battle: Battle, unit: Unit, opponents: int) -> None:
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        steps.line_up(battle, rank, between(model, _nearest_foe(battle, opponents, model)))


@kernel
def _reach_contact(battle: Battle, model: Model, foe: Model, inches: float) -> bool:
    """Plan it for a lifted model, trying the near side of the foe's base first."""
    if between(model, foe) > inches:
        return False
    dx, dy = heading(model.x - foe.x, model.y - foe.y)
    apart = model.kit.radius + foe.kit.radius
    for turn in range(_SIDES):
        cosine, sine = bearing((turn + 1) // 2 * _SIDE_DEGREES)
        sine *= 1 - 2 * (turn & 1)
        x, y = foe.x + (dx * cosine - dy * sine) * apart, foe.y + (dx * sine + dy * cosine) * apart
        if within(x - model.x, y - model.y, inches) and placing.fits(
            battle, model.kit.radius, x, y
        ):
            steps.walk(battle, model, x, y, inches)
            if steps.settles(battle, model, x, y, inches):
                return True
    return False


@inline_kernel
def _has_moved(battle: Battle, rank: int) -> bool:
    return not has(battle.plan.loose[rank // WIDTH], rank % WIDTH)


@inline_kernel
def _mark_moved(battle: Battle, rank: int) -> None:
    plan = battle.plan
    plan.loose[rank // WIDTH] &= ~(1 << rank % WIDTH)
    plan.chain[plan.linked] = rank
    plan.linked += 1


@kernel
def _swerve_to(battle: Battle, model: Model, x: float, y: float, inches: float) -> bool:
    """Plan for a lifted model to end at (x, y), by a way that bends once round what is between."""
    plan, (dx, dy) = battle.plan, heading(x - model.x, y - model.y)
    for turn in range(_SWERVES):
        aside = (turn + 1) // 2 * _SWERVE * (1 - 2 * (turn & 1))
        plan.x, plan.y = (model.x + x) / 2 - dy * aside, (model.y + y) / 2 + dx * aside
        plan.left = inches - length(plan.x - model.x, plan.y - model.y)
        if 2 * plan.left < inches:
            break
        if (
            contains(battle.table.bounds, plan.x, plan.y, -model.kit.radius)
            and placing.clear_way(battle, model.kit.radius, model.x, model.y, plan.x, plan.y)
            and steps.settles(battle, model, x, y, inches)
        ):
            return True
    return False


@kernel
def _squeeze_in(battle: Battle, model: Model, foe: Model, inches: float) -> bool:
    """As `_reach_contact`, but on any side of the foe, and round other enemies."""
    radius, apart = model.kit.radius, model.kit.radius + foe.kit.radius
    for degrees in range(0, 360 * (between(model, foe) <= inches), _ANY_SIDE_DEGREES):
        dx, dy = bearing(degrees)
        x, y = foe.x + dx * apart, foe.y + dy * apart
        room = within(x - model.x, y - model.y, inches) and placing.fits(battle, radius, x, y)
        if room and _swerve_to(battle, model, x, y, inches):
            return True
    return False


@kernel
def _reach_unit(battle: Battle, model: Model, target: Unit, inches: float, hard: bool) -> bool:
    """Any model of it. The `hard` way is tried only when no model has an easy one."""
    nearest = nearest_model(battle, target, model.x, model.y)
    if not CONTACT < between(model, nearest) <= inches:
        return between(model, nearest) <= CONTACT
    bases.lift(battle.bases, model.slot)
    if not hard and _reach_contact(battle, model, nearest, inches):
        return True
    for rank in range(target.alive):
        foe = nth(battle, target, rank)
        if (
            _squeeze_in(battle, model, foe, inches)
            if hard
            else _reach_contact(battle, model, foe, inches)
        ):
            return True
    placing.stand(battle, model, model.x, model.y)
    return False


@kernel
def _lead(battle: Battle, unit: Unit, target: Unit, inches: float) -> int:
    """Plan for the nearest model that can to reach the target, and give its rank, or NOBODY."""
    for hard in (False, True):
        for index in range(unit.alive):
            rank = int(battle.plan.order[index])
            if _reach_unit(battle, nth(battle, unit, rank), target, inches, hard):
                return rank
    return NOBODY


@kernel
def _peel_off(battle: Battle, unit: Unit, target: Unit, second: Unit, inches: float) -> None:
    """Plan for the models on the side of a second target to touch that one."""
    dx, dy = heading(second.x - target.x, second.y - target.y)
    for index in range(unit.alive):
        rank = int(battle.plan.order[index])
        model = nth(battle, unit, rank)
        aside = (model.x - unit.x) * dx + (model.y - unit.y) * dy > -model.kit.radius
        spare = not _has_moved(battle, rank) and 2 * battle.plan.linked < unit.alive + 1
        if aside and spare and _reach_unit(battle, model, second, inches, False):
            _mark_moved(battle, rank)


@kernel
def _rush(battle: Battle, unit: Unit, model: Model, opponents: int, inches: float) -> bool:
    """Plan for it to touch the nearest foe, or else to stand as near as it can."""
    foe = _nearest_foe(battle, opponents, model)
    bases.lift(battle.bases, model.slot)
    if _reach_contact(battle, model, foe, inches):
        return True
    dx, dy = heading(model.x - foe.x, model.y - foe.y)
    apart = 3 * model.kit.radius + foe.kit.radius
    return steps.approach(battle, unit, model, foe.x + dx * apart, foe.y + dy * apart, inches)


@kernel
def _keep_up(battle: Battle, unit: Unit, model: Model, inches: float) -> None:
    """Each model must end in coherency with one that has already moved."""
    plan, stood, near = battle.plan, battle.bases, 0
    x, y, reach = (
        stood.x[model.slot],
        stood.y[model.slot],
        model.kit.radius + placing.coherency(unit),
    )
    for first in range(0, unit.alive, WIDTH):
        moved = ~plan.loose[first // WIDTH] & before(unit.alive - first)
        near |= moved & bases.overlapped(stood, unit.lead + first, reach, x, y)
    if plan.linked and not near:
        mate, least = 0, FAR
        for index in range(plan.linked):
            slot = unit.lead + plan.chain[index]
            if length(stood.x[slot] - x, stood.y[slot] - y) < least:
                mate, least = slot, length(stood.x[slot] - x, stood.y[slot] - y)
        steps.rejoin(battle, unit, model, mate, inches)


@kernel
def _in_good_order(battle: Battle, unit: Unit, opponents: int, lead: int, inches: float) -> bool:
    """Plan again, after a rush that broke the chain: the `lead` keeps its place, the others only
    keep up with it, and each then goes on if the chain holds.
    """
    plan, stood = battle.plan, battle.bases
    for rank in range(unit.alive):
        model = nth(battle, unit, rank)
        if rank != lead:
            placing.stand(battle, model, model.x, model.y)
    if lead != NOBODY and not steps.keep_up_with(battle, unit, lead, inches):
        steps.abandon(battle, unit)
        return False
    for index in range(unit.alive):
        model = nth(battle, unit, plan.order[index])
        if plan.order[index] != lead and plan.keys[index] > CONTACT:
            x, y = stood.x[model.slot], stood.y[model.slot]
            rushed = _rush(battle, unit, model, opponents, inches)
            if not (rushed and coherency.coherent(battle, unit)):
                bases.put(stood, model.slot, x, y, model.kit.radius)
    return True


@part_kernel
def _close_in(battle: Battle, unit: Unit, target: int, also: int, inches: float) -> bool:
    """Plan a charge, which must reach the `target`; or with NOBODY, a move to pile in."""
    plan, was_coherent = battle.plan, coherency.coherent(battle, unit)
    placing.survey(battle, unit, unit.x, unit.y, unit.spread + inches, 0.0, 0)
    opponents, plan.farthest, lead = _opponents(battle, unit), 0.0, NOBODY
    if not opponents:
        return False
    _nearest_first(battle, unit, opponents)
    coherency.unlink(battle, unit)
    if target != NOBODY:
        lead = _lead(battle, unit, battle.units[target], inches)
        if lead == NOBODY:
            return False
        _mark_moved(battle, lead)
        if also != target:
            _peel_off(battle, unit, battle.units[target], battle.units[also], inches)
    for index in range(unit.alive):
        rank = plan.order[index]
        if not _has_moved(battle, rank):
            if plan.keys[index] > CONTACT:
                _rush(battle, unit, nth(battle, unit, rank), opponents, inches)
                _keep_up(battle, unit, nth(battle, unit, rank), inches)
            _mark_moved(battle, rank)
    if not was_coherent or coherency.coherent(battle, unit):
        return True
    if also != target and steps.keep_up_with(battle, unit, lead, inches):  # it bridges the two
        return True
    return _in_good_order(battle, unit, opponents, lead, inches)


@kernel
def touches(battle: Battle, unit: Unit, enemy: Unit) -> bool:
    """Where its bases stand, which may be at the end of a plan."""
    stood = battle.bases
    for slot in range(unit.lead, unit.lead + unit.alive):
        x, y = stood.x[slot], stood.y[slot]
        if gap_to(nearest_model(battle, enemy, x, y), x, y) <= stood.radius[slot] + CONTACT:
            return True
    return False


@kernel
def pile_in(battle: Battle, unit: Unit) -> None:
    if (
        mobile(battle, unit)
        and _close_in(battle, unit, NOBODY, NOBODY, WALK)
        and battle.plan.farthest
    ):
        steps.commit(battle, unit, Gait.PILE_IN, WALK)


@kernel
def merge(battle: Battle, unit: Unit, enemy: Unit) -> None:
    """The unit joins the enemy's combat, with all that it is already fighting."""
    earlier = unit.combat
    for other in everyone(battle):
        if other.number == unit.number or 0 < earlier == other.combat:
            other.combat = enemy.combat


@kernel
def _lock(battle: Battle, unit: Unit, target: Unit) -> None:
    """A unit that is caught falling back regroups, or is destroyed."""
    if target.fleeing:
        if not (has(target.own_rules, Skill.KNOW_NO_FEAR) or morale.keeps_nerve(battle, target, 0)):
            remove(battle, target, Place.DESTROYED)
            return
        morale.regroup(battle, target)
    if not target.combat:
        battle.combats += 1
        target.combat, target.pinned, target.reacts = battle.combats, 0, target.kind != Kind.VEHICLE
        unit.blunted |= has(target.own_rules, Skill.DEFENSIVE_GRENADES)
        if target.reacts and has(target.any_rules, Skill.COUNTER_ATTACK):
            target.countering = holds(battle, target, Nerve.COUNTER_ATTACK, 0)
    merge(battle, unit, target)


@kernel
def _in_reach(battle: Battle, unit: Unit, target: Unit) -> bool:
    reach = charge_range(unit)
    near = on_table(target) and target.side != unit.side and rough_gap(unit, target) <= reach
    return near and gap(battle, unit, target) <= reach


@kernel
def may_charge(battle: Battle, unit: Unit, target: Unit) -> bool:
    """A unit that fired charges its target, or the passengers of a transport that it destroyed."""
    able = ready(unit) and unit.may_assault and unit.kind != Kind.VEHICLE
    if not (asked(battle, unit, Ask.ASSAULT) and able) or unit.has_charged or unit.fleeing:
        return False
    shot = unit.fired_at
    spilled = (
        shot == target.transport and target.mounted and not on_table(battle.units[max(shot, 0)])
    )
    chosen = shot == NOBODY or shot == target.number or spilled
    return chosen and mobile(battle, unit) and _in_reach(battle, unit, target)


@part_kernel
def way_to(battle: Battle, unit: Unit, target: Unit) -> float:
    """The inches that the first model of a charge would go, or FAR if none has a way."""
    inches, target.assailed, battle.plan.farthest = charge_range(unit), True, 0.0
    placing.survey(battle, unit, unit.x, unit.y, unit.spread + inches, 0.0, 0)
    _nearest_first(battle, unit, _opponents(battle, unit))
    lead, target.assailed = _lead(battle, unit, target, inches), False
    steps.abandon(battle, unit)
    return FAR if lead == NOBODY else battle.plan.farthest


@kernel
def _plan_charge(battle: Battle, unit: Unit, target: Unit, also: int) -> tuple[float, bool]:
    """The inches that it has, or 0 if it fails; and whether it goes through terrain."""
    inches = charge_range(unit)
    if not _close_in(battle, unit, target.number, also, inches):
        return 0.0, False
    rough = steps.plan_meets(battle, unit, ROUGH | terrain.DANGEROUS)
    if rough and unit.kind != Kind.BIKE:
        inches *= terrain.difficult_roll(battle, unit) / WALK
        if inches < battle.plan.farthest:
            steps.abandon(battle, unit)
            inches *= _close_in(battle, unit, target.number, also, inches)
    return inches, rough


@kernel
def charge(battle: Battle, unit: Unit, target: Unit, also: int) -> bool:
    """Up to half of its models, and any that are nearer to it, charge the unit `also`.

    If no model can reach the target, the charge fails: nobody moves, and it cannot try again.
    """
    if not may_charge(battle, unit, target):
        return False
    twofold = (
        also != NOBODY and also != target.number and _in_reach(battle, unit, battle.units[also])
    )
    second = battle.units[also] if twofold else target
    unit.has_charged = target.assailed = second.assailed = True
    inches, rough = _plan_charge(battle, unit, target, second.number)
    target.assailed = second.assailed = False
    if not inches:
        note(battle.fate, FALLS_SHORT, unit.label, target.label)
        return True
    twofold = twofold and touches(battle, unit, second)
    note(battle.fate, CHARGES, unit.label, target.label)
    if twofold:
        note(battle.fate, CHARGES, unit.label, second.label)
    unit.charged, unit.slowed = True, rough and not (target.combat or target.pinned)
    escort = unit.escort
    steps.commit(battle, unit, Gait.CHARGE, inches)
    if not on_table(unit) and escort != NOBODY:  # dangerous terrain has left its character alone
        unit = battle.units[escort]
    if on_table(unit) and on_table(target):
        _lock(battle, unit, target)
    if twofold and on_table(unit) and on_table(second):
        _lock(battle, unit, second)
    return True
