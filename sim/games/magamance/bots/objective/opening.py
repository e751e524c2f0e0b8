"""The choices before anyone deploys: markers, the first turn, the zones and a secret edge."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.singles import (
    WIDTH,
    Singles,
    before,
    each,
    greater,
    lane,
    lesser,
    sqrt,
    squared,
    total,
    where,
)
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, planning, ways
from sim.games.magamance.bots.objective.arms import in_play, size_up_all
from sim.games.magamance.bots.objective.lines import bounded
from sim.games.magamance.bots.objective.lineup import best_of
from sim.games.magamance.bots.objective.mind import Mind, by_size
from sim.games.magamance.bots.objective.roles import hold
from sim.games.magamance.ids import NOBODY, First, Objective, Special, Start
from sim.games.magamance.rules import battlefield, turns, zones
from sim.games.magamance.rules.paces import WALK, wheeled
from sim.games.magamance.rules.state import Battle
from sim.games.magamance.rules.units import army, special
from sim.tabletop.geometry import length
from sim.tabletop.ground import COVER, OPAQUE, SHUNNED, SOLID
from sim.tabletop.rects import distance_to, nearest_part, parts, random_point
from sim.tabletop.table import any_at

_TRIES = 40  # for each block of places
_CLAIM = 1.5  # the worth of a marker that is one side's alone, against 1 for a zone full of cover
_HINDRANCE = 0.1  # the cost of each inch of building before its zone
_SHELTERED = 0.1  # what standing in cover adds to that
_MARKER = 0.04  # of an army's fire, for a marker's lead in the choice of zones


@kernel
def _shelter(battle: Battle, mind: Mind, side: int, image: int) -> float:
    """A few units want cover to hide in. An army wants a clear way, and view, to the middle."""
    (across, along), zone, own = (
        zones.signs(image),
        battle.terms.orders[side].zone,
        mind.hosts[side],
    )
    area = hindrance = 0.0
    for piece in span(battle.table.pieces, 0, battle.table.count):
        x, y, rect = piece.rect.x * across, piece.rect.y * along, piece.rect
        outside = distance_to(nearest_part(zone, x, y), x, y)
        away = outside - min(rect.half_width, rect.half_depth)
        use = (
            1.0 if piece.traits & OPAQUE else (piece.traits & COVER != 0) * (0.8 * own.afoot - 0.1)
        )
        frontage = 2 * max(rect.half_width, rect.half_depth)
        area += use * frontage * min(max(1 - away / WALK, 0.0), 1.0)
        ahead = min(max((34 - length(x, y)) / 16, 0.0), 1.0) * min(
            max(1.2 - outside / 12, 0.0), 1.0
        )
        bars = 1.0 if piece.traits & SOLID else 0.6 * (piece.traits & SHUNNED != 0)
        hindrance += bars * frontage * ahead
    shelter = area / (abs(area) + 10 + 0.5 * own.models)
    return by_size(
        mind,
        0.1 * shelter - _HINDRANCE * hindrance,
        shelter * (0.5 if battle.terms.marker_count else 1.0),
    )


@kernel
def _muster(battle: Battle, mind: Mind) -> None:
    """Once: how fast each side gets to a marker, and what use woods and ruins are to it."""
    if mind.hosts[0].speed:
        return
    size_up_all(battle, mind)
    for party in range(2):
        own, scorers, speed, afoot, worth = mind.hosts[party], 0.0, 0.0, 0.0, 1e-9
        own.scores, own.models = False, 0
        for unit in army(battle, party):
            if in_play(unit):
                weight = 1.0 if hold.scores(battle, unit) else 0.05
                scorers, speed = scorers + weight, speed + weight * mind.arms[unit.number].speed
                afoot, worth = afoot + unit.worth * (not wheeled(unit)), worth + unit.worth
                own.scores, own.models = own.scores or weight == 1, own.models + unit.alive
        own.speed, own.afoot = max(speed / max(scorers, 0.05), 1.0), afoot / worth
        for image in range(zones.IMAGES):
            own.shelters[image] = _shelter(battle, mind, party, image)


@inline_kernel
def _way(battle: Battle, mind: Mind, side: int, image: int, x: Singles, y: Singles) -> Singles:
    """From where the side starts, in one mirror image of the zones."""
    orders, (across, along) = battle.terms.orders[side], zones.signs(image)
    if orders.start == Start.DEEP_STRIKE:
        return each(ways.SCATTER)
    if orders.start == Start.WALK_ON and special(battle, Special.SECRET_EDGE):
        bounds = battle.table.bounds
        return lesser(bounds.half_width - abs(x), bounds.half_depth - abs(y))
    dx, dy = each(1e3), each(1e3)
    for rect in parts(orders.zone if orders.start == Start.DEPLOY else orders.home):
        to_x, to_y = x - rect.x * across, y - rect.y * along
        to_x, to_y = bounded(to_x, rect.half_width) - to_x, bounded(to_y, rect.half_depth) - to_y
        nearer = squared(to_x, to_y) < squared(dx, dy)
        dx, dy = where(nearer, to_x, dx), where(nearer, to_y, dy)
    inches = sqrt(squared(dx, dy)) + ways.detours(battle, mind, SOLID, x, y, dx, dy)
    return greater(inches, orders.clearance - sqrt(squared(x, y)))


@kernel
def _claim(battle: Battle, mind: Mind, side: int, image: int, x: Singles, y: Singles) -> Singles:
    """From `_CLAIM`, for a marker that only this side can get to, to its opposite."""
    dominating = battle.terms.objective == Objective.DOMINATION  # where every turn counts
    share = 0.17 if dominating else by_size(mind, 0.3, 0.45)
    claim, allowed = each(0.0), share * clock.turns_left(battle)
    for party in range(2):
        own = mind.hosts[party]
        late = _way(battle, mind, party, image, x, y) / (own.speed * allowed)
        weight = (
            _CLAIM * (1 + dominating) * (1.0 if own.scores else 0.5) * (1 if party == side else -1)
        )
        claim = claim + each(weight) / (late * late + 1.0)
    return claim


@kernel
def _lead_in(battle: Battle, mind: Mind, side: int, image: int) -> float:
    """In one mirror image of the zones."""
    lead, (x, y) = (
        mind.hosts[side].shelters[image] - mind.hosts[1 - side].shelters[image],
        hold.markers(battle),
    )
    across, along = (1, 1) if battle.markers_wanted else zones.signs(image)  # printed ones follow
    claims = _claim(battle, mind, side, image, x * across, y * along)
    return lead + total(where(before(battle.terms.marker_count), claims, 0.0))


@kernel
def _best_image(battle: Battle, mind: Mind, side: int) -> tuple[int, float]:
    _muster(battle, mind)
    best, most = 0, _lead_in(battle, mind, side, 0)
    for image in range(1, zones.IMAGES * battle.terms.picks_zones):
        lead = _lead_in(battle, mind, side, image)
        if lead > most:
            best, most = image, lead
    return best, most


@kernel
def _best_marker(battle: Battle, mind: Mind, side: int) -> tuple[float, float, float]:
    """Among a block of places drawn at random, with its merit."""
    spacing = battle.laws.rules.markers.spacing
    x, y, sheltered, count = each(0.0), each(0.0), 0, 0
    for _ in range(_TRIES):
        one_x, one_y = random_point(mind.dice, battle.table.bounds, spacing, spacing)
        one_x, one_y = lane(each(one_x), 0), lane(each(one_y), 0)  # rounded as it will be kept
        if battlefield.may_place_marker(battle, one_x, one_y):
            x, y = where(1 << count, one_x, x), where(1 << count, one_y, y)
            sheltered, count = (
                sheltered | any_at(battle.table, COVER, one_x, one_y, 1.0) << count,
                count + 1,
            )
            if count == WIDTH:
                break
    picked, left = each(-1e9), each(1e9)  # its lead if it picks the zones, and if the enemy does
    for image in range(zones.IMAGES if battle.terms.picks_zones else 1):
        leads = _claim(battle, mind, side, image, x, y) * where(sheltered, 1 + _SHELTERED, 1.0)
        leads = leads + _lead_in(battle, mind, side, image)
        picked, left = greater(picked, leads), lesser(left, leads)
    best, most = best_of(where(before(count), picked + left, -1e9))
    return most, lane(x, best), lane(y, best)


@kernel
def place_marker(battle: Battle, mind: Mind, side: int) -> None:
    """On its own ground, whoever then wins the roll-off for the zones."""
    _muster(battle, mind)
    one, other = _best_marker(battle, mind, side), _best_marker(battle, mind, side)
    merit, x, y = one if one[0] > other[0] else other
    if merit > -1e9:
        battlefield.place_marker(battle, x, y)


@kernel
def choose_turn(battle: Battle, mind: Mind, side: int) -> None:
    """The first volley and the better zone, against deploying second and the last word."""
    planning.survey(battle, mind, side)
    ours, our_worth = planning.firepower(battle, mind, side)
    theirs, their_worth = planning.firepower(battle, mind, 1 - side)
    first, stance = ours / their_worth + theirs / our_worth, mind.stances[side]
    if battle.terms.picks_zones and battle.terms.first == First.ROLL_OFF:
        leads = _best_image(battle, mind, side)[1] + _best_image(battle, mind, 1 - side)[1]
        first += _MARKER * leads
    objective = battle.terms.objective
    second = stance.book.last_word * (1.0 if objective >= Objective.CAPTURE else 0.2)
    second *= objective != Objective.DOMINATION  # where the first player scores once more
    if stance.wish.pick > 0 or (stance.wish.pick == NOBODY and first < second):
        turns.go_second(battle)


@kernel
def pick_zones(battle: Battle, mind: Mind, side: int) -> None:
    wished = mind.stances[side].wish.pick
    zones.pick_zones(battle, _best_image(battle, mind, side)[0] if wished == NOBODY else wished)


@kernel
def pick_edge(battle: Battle, mind: Mind, side: int) -> None:
    """The one from which most markers are in reach."""
    best, most, speed, count = 0, -1e9, 0.0, 0
    planning.survey(battle, mind, side)
    for unit in army(battle, side):
        speed, count = speed + mind.arms[unit.number].speed * in_play(unit), count + in_play(unit)
    for edge in range(zones.IMAGES):
        zones.set_edge(battle, battle.rect, edge)
        merit = 0.01 * battle.rect.half_width  # with no markers, the longer edge
        for marker in span(battle.terms.markers, 0, battle.terms.marker_count):
            turns_away = distance_to(battle.rect, marker.x, marker.y) * count / max(speed, 1.0)
            merit += 1 / (1 + (turns_away / 3) ** 2)
        if merit > most:
            best, most = edge, merit
    wished = mind.stances[side].wish.pick
    zones.pick_edge(battle, best if wished == NOBODY else wished)
