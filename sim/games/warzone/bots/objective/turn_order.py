"""Which unit acts next: the one that can strike at an enemy before that enemy strikes at it."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import kernel, part_kernel
from sim.core.kernels.lanes import WIDTH, load, where
from sim.games.warzone.bots.objective.knowledge import is_a_host, known
from sim.games.warzone.bots.objective.mind import MELEE, NEVER, Leaders, Mind
from sim.games.warzone.keys.base import BANDS
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle import support, turns
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import command_distance
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import able, apart, leader

_HAS_ACTED = 0.4  # the weight of a target that can do no more this turn
_OUT_OF_SIGHT = 0.3
_UNCONDITIONAL = 100.0  # an urgency beyond this, either way, takes no account of targets


@kernel
def _list_leaders(battle: Battle, leaders: Leaders, side: int) -> None:
    field, count = battle.field, 0
    for number in range(field.unit_count):
        if field.units[number].side != side:
            enemy = leader(field, field.units[number])
            leaders.numbers[count], leaders.xs[count], leaders.ys[count] = (
                enemy.number,
                enemy.x,
                enemy.y,
            )
            leaders.weights[count] = _HAS_ACTED if battle.squads[number].activated else 1.0
            count += known(battle, enemy)
    leaders.count = count


@kernel
def _opening(battle: Battle, mind: Mind, chief: Figure) -> float:
    """The harm that its unit could do now, going by the two leaders."""
    field, leaders, orders, best = battle.field, mind.leaders, mind.orders[chief.unit], 0.0
    for first in range(0, leaders.count, WIDTH):
        squares = lanes.squared(
            load(leaders.xs, first) - chief.x, load(leaders.ys, first) - chief.y
        )
        gaps, harm = lanes.sqrt(squares) - chief.move, lanes.each(0.0)
        for band in range(MELEE - 1, -1, -1):
            harm = where(gaps <= BANDS[band], orders.harm[band], harm)
        harm = where(gaps <= CONTACT, max(orders.harm[0], orders.harm[MELEE]), harm)
        harm = harm * load(leaders.weights, first)
        among = lanes.before(leaders.count - first)
        while among := among & (harm > best):
            lane, among = lanes.lowest(among), among & among - 1
            seen = sight.in_line(field, chief, field.figures[leaders.numbers[first + lane]])
            best = max(best, lanes.lane(harm, lane) * (1.0 if seen else _OUT_OF_SIGHT))
    return best


@part_kernel
def most_urgent(battle: Battle, mind: Mind, side: int) -> tuple[int, float]:
    """The unit, and its urgency. NOBODY if all have acted."""
    field, found, least = battle.field, NOBODY, NEVER
    _list_leaders(battle, mind.leaders, side)
    host = is_a_host(battle.sides[side])
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        if turns.ready(battle, number):
            orders = mind.orders[number]
            urgency = orders.urgency
            if abs(urgency) < _UNCONDITIONAL:
                # Openings mostly close as the turn goes on, so a host checks only the best.
                if not host or urgency - orders.opening < least:
                    orders.opening = _opening(battle, mind, leader(field, field.units[number]))
                urgency -= orders.opening
            found, least = number if urgency < least else found, min(urgency, least)
    return found, least


@kernel
def by_an_officer(battle: Battle, number: int) -> int:
    """The unit of a lone officer who could act first and then order this one, or else this one."""
    field = battle.field
    chief = leader(field, field.units[number])
    reach = command_distance(battle, field.laws.combat.order_distance)
    for other in range(battle.sides[chief.side].first_unit, battle.sides[chief.side].end_unit):
        unit = field.units[other]
        if unit.alive != 1 or not turns.ready(battle, other):
            continue
        officer = leader(field, unit)
        if battle.kits[officer.number].officer:
            heard = apart(officer, chief) <= reach and chief.leadership < officer.leadership
            sure = able(officer) and unit.morale == Morale.STEADY and not unit.limits.no_comms
            if heard and sure and not battle.kits[officer.number].engaged:
                return other
    return number


@kernel
def give_order(battle: Battle, mind: Mind, officer: Figure) -> bool:
    """To the unit that would act next anyway, if it has something to do before the enemy does."""
    if battle.ordered != NOBODY or not battle.place.fresh:
        return False
    number, urgency = most_urgent(battle, mind, officer.side)
    return urgency < 0 and support.order(battle, officer, number)
