"""Taking stock: both armies summed up, as one side sees them."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.spans import span
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective.knowledge import guessed_place, in_play, known, list_markers
from sim.games.warzone.bots.objective.mind import FEW, MELEE, NEVER, SMALL, Force, Mind
from sim.games.warzone.bots.objective.survey import plain_guard
from sim.games.warzone.rules import sight
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Figure, Morale
from sim.games.warzone.rules.figures import members, present
from sim.tabletop.estimates import each, load, store
from sim.tabletop.geometry import length
from sim.tabletop.rects import nearest_point

_SOME = 1e-9
_PROOF = 99
_STILL_HURT = 5  # ARM over the weakest: a few whom nothing wounds do not make an army proof


@inline_kernel
def _place(battle: Battle, figure: Figure, side: int, markers: int) -> tuple[float, float]:
    if present(figure) and (figure.side == side or known(battle, figure)):
        return figure.x, figure.y
    place = battle.terms.objective.rects[0]
    if figure.side == side:
        zone = battle.sides[side].zone
        return nearest_point(zone.rects[figure.unit % zone.count], place.x, place.y)
    return guessed_place(battle, figure, markers, place.x, place.y)


@inline_kernel
def force_of(mind: Mind, own: bool) -> Force:
    return mind.own if own else mind.enemy


@kernel
def _count(battle: Battle, mind: Mind, side: int) -> None:
    field, markers = battle.field, 0
    mind.own.weakest = mind.enemy.weakest = _PROOF
    for number in range(field.unit_count):
        unit, stock = field.units[number], mind.stocks[number]
        clear(stock)
        stock.chief, stock.speed, force = NOBODY, NEVER, force_of(mind, unit.side == side)
        if not number or unit.side != field.units[number - 1].side:
            markers = list_markers(battle, unit.side)
        for figure in members(field, unit):
            if not in_play(battle, figure) or unit.morale == Morale.ROUTED:
                continue
            x, y = _place(battle, figure, side, markers)
            if stock.chief == NOBODY:
                stock.chief, stock.x, stock.y = figure.number, x, y
            stock.points += battle.kits[figure.number].cost
            stock.wounds, stock.figures = stock.wounds + figure.wounds, stock.figures + 1
            stock.speed = min(stock.speed, armed.speed_of(field, figure))
            force.figures, force.x, force.y = force.figures + 1, force.x + x, force.y + y
            force.speed += armed.speed_of(field, figure)
            force.guard += plain_guard(battle, figure) * (
                unit.side == side or known(battle, figure)
            )
            force.armour, force.weakest = (
                force.armour + figure.armour,
                min(force.weakest, figure.armour),
            )
        force.points, force.wounds = force.points + stock.points, force.wounds + stock.wounds
    for own in (True, False):
        force = force_of(mind, own)
        share = 1 / max(force.figures, 1)
        force.armour = min(int(force.armour * share + 0.5), force.weakest + _STILL_HURT)
        force.x, force.y, force.guard = force.x * share, force.y * share, force.guard * share
        force.speed, force.wounds = max(force.speed * share, 1.0), force.wounds + _SOME


@kernel
def _arm(battle: Battle, mind: Mind, side: int) -> None:
    """It expects to be lying down when it is shot at, and the enemy to stay as it is."""
    field, laws = battle.field, battle.field.laws
    dug_in = min(
        mind.own.guard, max(mind.own.guard, laws.combat.hard_cover) + laws.base.shot_at_prone
    )
    for number in range(field.unit_count):
        unit, stock = field.units[number], mind.stocks[number]
        own = unit.side == side
        force, target = force_of(mind, own), force_of(mind, not own)
        harm = in_the_open = each(0.0)
        for figure in members(field, unit):
            if stock.chief != NOBODY and in_play(battle, figure):
                arms, times = mind.arms[figure.number], armed.actions_of(field, figure)
                guard = target.guard if own else dug_in
                harm = harm + armed.harm_of(field, arms, figure, target.armour, guard) * times
                if not own:
                    dealt = armed.harm_of(field, arms, figure, target.armour, laws.combat.obscured)
                    in_the_open = in_the_open + dealt * times
        store(stock.harm, 0, harm)
        store(force.harm, 0, load(force.harm, 0) + harm)
        store(force.harm_in_the_open, 0, load(force.harm_in_the_open, 0) + in_the_open)
    for own in (True, False):
        force = force_of(mind, own)
        force.brawls = max(force.harm[0], force.harm[2]) <= 0.1 * force.harm[MELEE]


@kernel
def _pair_off(battle: Battle, mind: Mind, side: int) -> None:
    """Find each unit's nearest enemy."""
    own = battle.sides[side]
    for number in range(battle.field.unit_count):
        mind.stocks[number].nearest, mind.ranks[number] = number, NEVER
    for other in range(battle.field.unit_count):
        theirs = mind.stocks[other]
        if theirs.chief == NOBODY or own.first_unit <= other < own.end_unit:
            continue
        least = NEVER
        for number in range(own.first_unit, own.end_unit):
            stock = mind.stocks[number]
            gap = (
                (theirs.x - stock.x) ** 2
                + (theirs.y - stock.y) ** 2
                + NEVER * (stock.chief == NOBODY)
            )
            if gap < least:
                theirs.nearest, least = number, gap
            if gap < mind.ranks[number]:
                stock.nearest, mind.ranks[number] = other, gap


@kernel
def _measure(battle: Battle, mind: Mind) -> None:
    field, gaps, seen, count = battle.field, 0.0, 0.0, _SOME
    for stock in span(mind.stocks, 0, field.unit_count):
        if stock.chief == NOBODY:
            continue
        nearest = mind.stocks[stock.nearest]
        stock.gap = length(nearest.x - stock.x, nearest.y - stock.y)
        stock.sees = sight.clear_line(field, stock.x, stock.y, nearest.x, nearest.y)
        gaps, count = gaps + stock.gap * stock.points, count + stock.points
        seen += stock.sees * stock.points
    mind.gap, mind.seen = gaps / count, seen / count


@part_kernel
def take_stock(battle: Battle, mind: Mind, side: int) -> None:
    mind.viewer = side
    clear(mind.own)
    clear(mind.enemy)
    _count(battle, mind, side)
    army = battle.sides[side]
    mind.own.few = mind.own.figures <= FEW or army.end - army.first <= SMALL
    _arm(battle, mind, side)
    _pair_off(battle, mind, side)
    _measure(battle, mind)
