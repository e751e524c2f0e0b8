"""Who sees whom, and in what cover."""

from sim.core.kernel import inline_kernel, kernel
from sim.magamance.battle.state import Battle, Unit
from sim.magamance.battle.units import armoured, everyone, has, nth, on_table
from sim.magamance.ids import NO_SAVE, Kind, Skill
from sim.tabletop.geometry import crosses_circle
from sim.tabletop.ground import COVER, OPAQUE, SOLID
from sim.tabletop.rects import contains, crosses
from sim.tabletop.table import Piece, Table, found, gather

_LEANING = 2.0  # a firer this near a piece shoots past it


@inline_kernel
def cover_of(piece: Piece) -> int:
    """Its cover save, which `deployment` keeps in a field left for the game's use."""
    return piece.flag


@kernel
def cover_at(table: Table, x: float, y: float) -> int:
    save = NO_SAVE
    for index in range(gather(table, COVER, x, y, x, y)):
        piece = found(table, index)
        save = min(save, cover_of(piece) if contains(piece.rect, x, y) else NO_SAVE)
    return save


@kernel
def sees(table: Table, ax: float, ay: float, bx: float, by: float) -> bool:
    """Terrain that can be entered hides what is behind it, not what is in it."""
    for index in range(gather(table, OPAQUE, ax, ay, bx, by)):
        piece = found(table, index)
        if crosses(piece.rect, ax, ay, bx, by, 0.0) and (
            piece.traits & SOLID
            or not (contains(piece.rect, ax, ay) or contains(piece.rect, bx, by))
        ):
            return False
    return True


@kernel
def in_view(battle: Battle, unit: Unit, target: Unit) -> bool:
    """A glance, for choosing a target. Each model checks for itself as it fires."""
    one, other = nth(battle, unit, unit.alive - 1), nth(battle, target, target.alive - 1)
    return sees(battle.table, unit.x, unit.y, target.x, target.y) or sees(
        battle.table, one.x, one.y, other.x, other.y
    )


@kernel
def _terrain_cover(battle: Battle, target: Unit, x: float, y: float) -> int:
    table, covered, best = battle.table, 0, NO_SAVE
    west, east = min(x, target.x - target.spread), max(x, target.x + target.spread)
    south, north = min(y, target.y - target.spread), max(y, target.y + target.spread)
    count = 0
    for index in range(gather(table, COVER, west, south, east, north)):
        table.found[count] = table.found[index]
        count += crosses(found(table, index).rect, x, y, target.x, target.y, target.spread)
    for rank in range(target.alive * (count > 0)):
        model, save = nth(battle, target, rank), NO_SAVE
        for index in range(count):
            piece = found(table, index)
            if contains(piece.rect, model.x, model.y):
                save = min(save, cover_of(piece) - piece.material)  # 1 in a smoking ruin
            elif crosses(piece.rect, x, y, model.x, model.y, 0.0) and not contains(
                piece.rect, x, y, _LEANING
            ):
                save = min(save, cover_of(piece))
        covered += save < NO_SAVE
        best = min(best, save)
    return best if 2 * covered >= target.alive else NO_SAVE


@kernel
def _screened(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Another unit stands in between. Only a large model hides a large one."""
    dx, dy = target.x - unit.x, target.y - unit.y
    for other in everyone(battle):
        if on_table(other) and other.number != unit.number and other.number != target.number:
            x, y = other.x - unit.x, other.y - unit.y
            if (
                0 < x * dx + y * dy < dx * dx + dy * dy
                and (other.kind >= Kind.MONSTER or target.kind < Kind.MONSTER)
                and crosses_circle(dx, dy, x, y, 0.7 * other.spread)
            ):
                return True
    return False


@kernel
def cover_save(battle: Battle, unit: Unit, target: Unit) -> int:
    """Half of the target must be covered."""
    save = _terrain_cover(battle, target, unit.x, unit.y)
    if save > battle.laws.base.cover and _screened(battle, unit, target):
        save = battle.laws.base.cover
    if target.boosted:
        save = min(save, 4 if armoured(target) else 3)
    if save < NO_SAVE:
        save -= has(target.own_rules, Skill.STEALTH)
    return max(save - (target.pinned > 0), 2)
