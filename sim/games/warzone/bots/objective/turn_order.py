"""Which unit acts next: the one that can strike at an enemy before that enemy strikes at it."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.objective.forecast import harm_at
from sim.games.warzone.bots.objective.knowledge import known
from sim.games.warzone.bots.objective.mind import NEVER, Mind
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle import support, turns
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import command_distance
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import able, apart, leader
from sim.tabletop.estimates import load

_HAS_ACTED = 0.4  # the weight of a target that can do no more this turn
_OUT_OF_SIGHT = 0.3
_UNCONDITIONAL = 100.0  # an urgency beyond this, either way, takes no account of targets


@kernel
def _opening(battle: Battle, mind: Mind, chief: Figure) -> float:
    """The harm that its unit could do now, going by the two leaders."""
    field, harm, best = battle.field, load(mind.orders[chief.unit].harm, 0), 0.0
    for number in range(field.unit_count):
        enemy = field.figures[mind.leaders[number]]
        if enemy.side != chief.side and known(battle, enemy):
            wounds = harm_at(harm, max(apart(chief, enemy) - chief.move, CONTACT))
            wounds *= _HAS_ACTED if battle.squads[number].activated else 1.0
            if wounds > best:
                best = max(
                    best, wounds * (1.0 if sight.in_line(field, chief, enemy) else _OUT_OF_SIGHT)
                )
    return best


@kernel
def most_urgent(battle: Battle, mind: Mind, side: int) -> tuple[int, float]:
    """The unit, and its urgency. NOBODY if all have acted."""
    field, found, least = battle.field, NOBODY, NEVER
    for number in range(field.unit_count):
        mind.leaders[number] = leader(field, field.units[number]).number
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        if turns.ready(battle, number):
            urgency = mind.orders[number].urgency
            if abs(urgency) < _UNCONDITIONAL:
                urgency -= _opening(battle, mind, field.figures[mind.leaders[number]])
            found, least = number if urgency < least else found, min(urgency, least)
    return found, least


@kernel
def by_an_officer(battle: Battle, mind: Mind, number: int) -> int:
    """The unit of a lone officer who could act first and then order this one, or else this one."""
    field = battle.field
    chief = field.figures[mind.leaders[number]]
    reach = command_distance(battle, field.laws.combat.order_distance)
    for other in range(battle.sides[chief.side].first_unit, battle.sides[chief.side].end_unit):
        officer, unit = field.figures[mind.leaders[other]], field.units[other]
        if battle.kits[officer.number].officer and unit.alive == 1 and turns.ready(battle, other):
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
