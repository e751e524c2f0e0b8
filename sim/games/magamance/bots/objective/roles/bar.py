"""Filling a narrow passage that the enemy must take, to reach a marker or a friend."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, ways
from sim.games.magamance.bots.objective.arms import in_play, will_deploy
from sim.games.magamance.bots.objective.mind import Duty, Mind, Passage
from sim.games.magamance.bots.objective.roles import screen
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules.paces import flies
from sim.games.magamance.rules.state import Battle, Place, Unit
from sim.games.magamance.rules.units import army, on_table
from sim.tabletop.geometry import length
from sim.tabletop.ground import SOLID

_BERTH = 2.2  # inches on either side of a unit, in which an enemy cannot pass it


@kernel
def _leads_to(
    battle: Battle, mind: Mind, enemy: Unit, passage: Passage, x: float, y: float
) -> bool:
    """Whether the enemy's shortest way there goes through it, and could be walked in time."""
    other = mind.arms[enemy.number]
    inches = ways.between(battle, mind, SOLID, other.x, other.y, x, y)
    through = ways.between(battle, mind, SOLID, other.x, other.y, passage.x, passage.y)
    through += ways.between(battle, mind, SOLID, passage.x, passage.y, x, y)
    in_time = inches < other.speed * (clock.turns_left(battle) + 1) + other.lunge
    return in_time and through < inches + passage.width


@kernel
def _at_stake(battle: Battle, mind: Mind, enemy: Unit, passage: Passage) -> tuple[float, int]:
    """The most that one friend beyond it stands to lose, with its marker; and which friend."""
    most, ward = 0.0, NOBODY
    for friend in army(battle, 1 - enemy.side):
        order, own = mind.orders[friend.number], mind.arms[friend.number]
        if on_table(friend) and order.duty != Duty.SCREEN:
            x, y, worth = own.x, own.y, screen.loss(battle, mind, enemy, friend) * enemy.brawler
            if order.duty == Duty.HOLD:
                marker = battle.terms.markers[order.marker]
                x, y, worth = marker.x, marker.y, max(worth, 0.0) + order.prize
            if worth > most and _leads_to(battle, mind, enemy, passage, x, y):
                most, ward = worth, friend.number
    return most, ward


@kernel
def _fill(battle: Battle, mind: Mind, enemy: Unit, passage: Passage) -> bool:
    other, side = mind.arms[enemy.number], 1 - enemy.side
    worth, ward = _at_stake(battle, mind, enemy, passage)
    turns = length(passage.x - other.x, passage.y - other.y) / other.speed
    chosen, most = NOBODY, 0.0
    for unit in army(battle, side):
        own, order = mind.arms[unit.number], mind.orders[unit.number]
        waiting = unit.place == Place.RESERVE and will_deploy(battle, unit)
        free = unit.number != ward and order.duty != Duty.SCREEN and unit.cargo == NOBODY
        able = (waiting or on_table(unit)) and not (unit.fleeing or order.asked)
        if worth and free and able and own.rim + _BERTH >= passage.width / 2:
            first = ways.to(battle, mind, unit, passage.x, passage.y) / own.speed < turns + 1
            cost = order.output + order.prize * (order.duty == Duty.HOLD)
            gain = worth / 2 - cost - max(screen.loss(battle, mind, enemy, unit), 0.0) / 2
            if first and gain > most:
                chosen, most = unit.number, gain
    if chosen != NOBODY:
        screen.post(mind.orders[chosen], passage.x, passage.y, most)
        mind.orders[chosen].marker, mind.orders[chosen].prize = NOBODY, 0.0
    return chosen != NOBODY


@kernel
def fill_passages(battle: Battle, mind: Mind, side: int) -> None:
    for passage in span(mind.passages, 0, mind.passage_count):
        for enemy in army(battle, 1 - side):
            afoot = in_play(enemy) and enemy.place != Place.EMBARKED and not flies(enemy)
            if afoot and mind.arms[enemy.number].presence and _fill(battle, mind, enemy, passage):
                break
