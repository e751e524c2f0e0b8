"""Which part of the table, and which edges, are whose."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import roll
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.games.magamance.ids import Party, Special
from sim.games.magamance.rules.state import Battle
from sim.games.magamance.rules.units import FAR, special
from sim.tabletop.ground import COVER, SOLID
from sim.tabletop.rects import Zone, distance_to, in_zone, nearest_part, parts, set_rect

_COVER_WORTH = 0.2  # inches nearer to a marker, for each quarter of a square inch of cover


@kernel
def keep_edge(battle: Battle, zone: Zone, edge: int) -> None:
    """South, east, north or west."""
    bounds, sign = battle.table.bounds, 1 - (edge & 2)
    zone.count = 1
    if edge & 1:
        set_rect(zone.rects[0], sign * (bounds.half_width - 0.5), 0.0, 0.5, bounds.half_depth)
    else:
        set_rect(zone.rects[0], 0.0, -sign * (bounds.half_depth - 0.5), bounds.half_width, 0.5)


@kernel
def _way_to_markers(battle: Battle, zone: Zone) -> float:
    inches = 0.0
    for marker in span(battle.terms.markers, 0, battle.terms.marker_count):
        inches += distance_to(nearest_part(zone, marker.x, marker.y), marker.x, marker.y)
    return inches


@kernel
def _appeal(battle: Battle, zone: Zone) -> float:
    """To a bot: near the markers, and with cover to stand in."""
    appeal = -_way_to_markers(battle, zone)
    for piece in span(battle.table.pieces, 0, battle.table.count):
        rect = piece.rect
        if piece.traits & COVER and not piece.traits & SOLID and in_zone(zone, rect.x, rect.y):
            appeal += _COVER_WORTH * rect.half_width * rect.half_depth
    return appeal


@kernel
def _mirror(battle: Battle, across: int, along: int, markers: bool) -> None:
    """Multiply every x of the mission by `across`, and every y by `along`."""
    for orders in span(battle.terms.orders, 0, 2):
        for zone in (orders.zone, orders.home, orders.entry, orders.exit):
            for rect in parts(zone):
                rect.x, rect.y = rect.x * across, rect.y * along
    for marker in span(battle.terms.markers, 0, battle.terms.marker_count * markers):
        marker.x, marker.y = marker.x * across, marker.y * along


@kernel
def pick(battle: Battle, side: int, printed_markers: bool) -> None:
    """The best for `side` of the mission's four mirror images. Printed markers follow the zones."""
    orders, best, most = battle.terms.orders, (1, 1), -FAR
    for image in range(4):
        across, along = 1 - 2 * (image & 1), 1 - (image & 2)
        _mirror(battle, across, along, printed_markers)
        lead = _appeal(battle, orders[side].zone) - _appeal(battle, orders[1 - side].zone)
        _mirror(battle, across, along, printed_markers)
        if lead > most:
            best, most = (across, along), lead
    _mirror(battle, best[0], best[1], printed_markers)


@kernel
def draw_edges(battle: Battle) -> None:
    attacker, defender = battle.terms.orders[Party.ATTACKER], battle.terms.orders[Party.DEFENDER]
    if special(battle, Special.RANDOM_EDGE):
        edge = (3, 0, 0, 1, 2, 2)[roll(battle.fate, 6) - 1]
        keep_edge(battle, defender.entry, edge)
        keep_edge(battle, attacker.home, edge ^ 2)
        copy(attacker.entry, attacker.home)
    if special(battle, Special.SECRET_EDGE):
        best, least = 0, FAR
        for edge in range(4):
            keep_edge(battle, attacker.home, edge)
            if _way_to_markers(battle, attacker.home) < least:
                best, least = edge, _way_to_markers(battle, attacker.home)
        keep_edge(battle, attacker.home, best)
        keep_edge(battle, defender.home, best ^ 2)
        copy(attacker.entry, attacker.home)
        copy(defender.entry, defender.home)
