"""Which part of the table, and which edges, are whose."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import roll
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.games.magamance.ids import Party, Special
from sim.games.magamance.rules.state import Ask, Battle
from sim.games.magamance.rules.units import special
from sim.tabletop.rects import Rect, Zone, parts, set_rect

IMAGES = 4  # of a mission in a mirror, and edges of the table


@kernel
def set_edge(battle: Battle, rect: Rect, edge: int) -> None:
    """South, east, north or west."""
    bounds, sign = battle.table.bounds, 1 - (edge & 2)
    if edge & 1:
        set_rect(rect, sign * (bounds.half_width - 0.5), 0.0, 0.5, bounds.half_depth)
    else:
        set_rect(rect, 0.0, -sign * (bounds.half_depth - 0.5), bounds.half_width, 0.5)


@kernel
def add_edge(battle: Battle, zone: Zone, edge: int) -> None:
    set_edge(battle, zone.rects[zone.count], edge)
    zone.count += 1


@kernel
def _keep_edge(battle: Battle, zone: Zone, edge: int) -> None:
    zone.count = 0
    add_edge(battle, zone, edge)


@inline_kernel
def signs(image: int) -> tuple[int, int]:
    """What every x, and every y, is multiplied by in a mirror image."""
    return 1 - 2 * (image & 1), 1 - (image & 2)


@kernel
def may_pick(battle: Battle, ask: int, number: int) -> bool:
    return battle.moment.ask == ask and not battle.moment.answered and 0 <= number < IMAGES


@kernel
def pick_zones(battle: Battle, image: int) -> bool:
    """One of the mission's mirror images. Printed markers follow the zones."""
    if not may_pick(battle, Ask.ZONE, image):
        return False
    (across, along), battle.moment.answered = signs(image), True
    for orders in span(battle.terms.orders, 0, 2):
        for zone in (orders.zone, orders.home, orders.entry, orders.exit):
            for rect in parts(zone):
                rect.x, rect.y = rect.x * across, rect.y * along
    printed = battle.terms.marker_count * (not battle.markers_wanted)
    for marker in span(battle.terms.markers, 0, printed):
        marker.x, marker.y = marker.x * across, marker.y * along
    return True


@kernel
def pick_edge(battle: Battle, edge: int) -> bool:
    """The attacker's secret one."""
    if not may_pick(battle, Ask.EDGE, edge):
        return False
    battle.secret_edge, battle.moment.answered = edge, True
    return True


@kernel
def draw_edge(battle: Battle) -> None:
    attacker, defender = battle.terms.orders[Party.ATTACKER], battle.terms.orders[Party.DEFENDER]
    if special(battle, Special.RANDOM_EDGE):
        edge = (3, 0, 0, 1, 2, 2)[roll(battle.fate, 6) - 1]
        _keep_edge(battle, defender.entry, edge)
        _keep_edge(battle, attacker.home, edge ^ 2)
        copy(attacker.entry, attacker.home)


@kernel
def reveal_edge(battle: Battle) -> None:
    """The defender falls back to the edge that faces the secret one."""
    for side in range(2 * special(battle, Special.SECRET_EDGE)):
        orders = battle.terms.orders[side]
        _keep_edge(battle, orders.home, battle.secret_edge ^ 2 * side)
        copy(orders.entry, orders.home)
