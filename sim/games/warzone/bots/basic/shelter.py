"""Looking for cover."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.battle.troops import beyond_command
from sim.games.warzone.rules.field import Figure
from sim.games.warzone.rules.sight import clear_line, cover_modifier
from sim.tabletop import ground
from sim.tabletop.geometry import heading, length
from sim.tabletop.rects import Rect, contains, nearest_point
from sim.tabletop.spots import OUT_OF_CONTACT
from sim.tabletop.table import gather, traits_at

_BESIDE = 0.6  # from a wall to the centre of a base that leans on it
_MOST_PIECES = 16


@kernel
def _spot_at(rect: Rect, x: float, y: float, threat: Figure, shift: float) -> tuple[float, float]:
    """Inside an area, or along a wall on the side away from the threat."""
    along_x = rect.half_width >= rect.half_depth
    x, y = nearest_point(rect, x, y, -0.1)
    x, y = nearest_point(rect, x + shift * along_x, y + shift * (not along_x), -0.1)
    if min(rect.half_width, rect.half_depth) > _BESIDE:
        return x, y
    if along_x:
        return x, rect.y + (rect.half_depth + _BESIDE) * (1 if threat.y < rect.y else -1)
    return rect.x + (rect.half_width + _BESIDE) * (1 if threat.x < rect.x else -1), y


@kernel
def better_cover(
    battle: Battle, figure: Figure, threat: Figure, reach: float
) -> tuple[float, float, bool]:
    """The nearest spot within reach that has better cover and still sees the threat, if any."""
    if figure.ground & ground.COVER:
        return figure.x, figure.y, False
    now = cover_modifier(battle.field, figure.x, figure.y, threat.x, threat.y)
    if now <= battle.field.laws.combat.soft_cover:
        return figure.x, figure.y, False
    return _search(battle, figure, threat, figure.x, figure.y, reach, now)


@kernel
def cover_ahead(
    battle: Battle, figure: Figure, threat: Figure, reach: float
) -> tuple[float, float, bool]:
    """A spot in cover within reach, on the side toward the threat, if any."""
    dx, dy = heading(threat.x - figure.x, threat.y - figure.y)
    return _search(
        battle, figure, threat, figure.x + dx * reach * 0.7, figure.y + dy * reach * 0.7, reach, 0
    )


@kernel
def _search(
    battle: Battle,
    figure: Figure,
    threat: Figure,
    near_x: float,
    near_y: float,
    reach: float,
    now: int,
) -> tuple[float, float, bool]:
    """The spot nearest to a point, within reach of both, that is clearly better than `now`."""
    field, table = battle.field, battle.field.table
    count = gather(
        table, ground.COVER, near_x - reach, near_y - reach, near_x + reach, near_y + reach
    )
    count = min(count, _MOST_PIECES) * (not figure.altitude)
    for index in range(count):  # the searches below would overwrite `table.found`
        field.victims[index] = table.found[index]

    best_x, best_y, least = figure.x, figure.y, reach
    for index in range(count):
        piece = table.pieces[field.victims[index]]
        if piece.traits & (ground.SOLID | ground.WALLED) or not contains(
            piece.rect, near_x, near_y, least + _BESIDE
        ):
            continue
        for shift in (0.0, 1.05, -1.05, 2.1, -2.1):
            x, y = _spot_at(piece.rect, near_x, near_y, threat, shift)
            distance = length(x - near_x, y - near_y)
            reachable = 0.1 < length(x - figure.x, y - figure.y) <= reach
            if reachable and distance < least and _will_do(battle, figure, threat, x, y):
                if cover_modifier(field, x, y, threat.x, threat.y) < now - 1:
                    best_x, best_y, least = x, y, distance
                break
    return best_x, best_y, least < reach


@kernel
def _will_do(battle: Battle, figure: Figure, threat: Figure, x: float, y: float) -> bool:
    field = battle.field
    return (
        not beyond_command(battle, figure, x, y)
        and not (field.units[figure.unit].fenced and not contains(field.fence, x, y))
        and footing.can_stand(field, figure, x, y, OUT_OF_CONTACT)
        and clear_line(field, x, y, threat.x, threat.y)
        and not (field.mine_count and traits_at(field.table, x, y, 0.5) & ground.SHUNNED)
    )
