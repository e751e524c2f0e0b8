"""Who sees whom, and in what cover."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import WIDTH, before, load
from sim.games.magamance.ids import NO_SAVE, Kind, Skill
from sim.games.magamance.rules import bases
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import armoured, has, nth, on_table
from sim.tabletop.geometry import heading
from sim.tabletop.ground import COVER, OPAQUE, SOLID
from sim.tabletop.rects import contains, crosses
from sim.tabletop.table import Piece, Table, containing, crossed, found, gather, having

_LEANING = 2.0  # a firer this near a piece shoots past it


@inline_kernel
def cover_of(piece: Piece) -> int:
    """Its cover save, which `battlefield` keeps in a field left for the game's use."""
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
    for shelf in range(table.shelves_used):
        walls = crossed(table, shelf, having(table, shelf, OPAQUE), ax, ay, bx, by, 0.0)
        open_ = walls & ~having(table, shelf, SOLID)
        entered = containing(table, shelf, open_, ax, ay, 0.0)
        if walls & ~(entered | containing(table, shelf, open_, bx, by, 0.0)):
            return False
    return True


@kernel
def in_view(battle: Battle, unit: Unit, target: Unit) -> bool:
    """A glance, for choosing a target. Each model checks for itself as it fires."""
    one, other = nth(battle, unit, unit.alive - 1), nth(battle, target, target.alive - 1)
    return sees(battle.table, unit.x, unit.y, target.x, target.y) or sees(
        battle.table, one.x, one.y, other.x, other.y
    )


@inline_kernel
def _around(table: Table, traits: int, x: float, y: float, target: Unit, margin: float) -> int:
    """Gather the pieces within `margin` of the box from (x, y) to the target."""
    west, east = min(x, target.x) - margin, max(x, target.x) + margin
    south, north = min(y, target.y) - margin, max(y, target.y) + margin
    return gather(table, traits, west, south, east, north)


@inline_kernel
def _on_the_way(table: Table, traits: int, x: float, y: float, target: Unit) -> int:
    """Gather the pieces that may lie between (x, y) and any model of the target."""
    count = 0
    for index in range(_around(table, traits, x, y, target, target.spread)):
        table.found[count] = table.found[index]
        count += crosses(found(table, index).rect, x, y, target.x, target.y, target.spread)
    return count


@kernel
def in_plain_view(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Nothing could hide any model of one from any of the other."""
    table, margin, hidden = battle.table, max(unit.spread, target.spread), False
    for index in range(_around(table, OPAQUE, unit.x, unit.y, target, margin)):
        hidden |= crosses(found(table, index).rect, unit.x, unit.y, target.x, target.y, margin)
    return not hidden


@kernel
def _terrain_cover(battle: Battle, target: Unit, x: float, y: float) -> int:
    table, covered, best, rank = battle.table, 0, NO_SAVE, 0
    count = _on_the_way(table, COVER, x, y, target)
    while rank < target.alive:
        first, used, sheltered = target.lead + rank, before(target.alive - rank), 0
        for index in range(count):
            piece = found(table, index)
            within = bases.inside(battle.bases, first, piece.rect) & used
            beyond = bases.behind(battle.bases, first, piece.rect, x, y) & used
            beyond *= not contains(piece.rect, x, y, _LEANING)
            save = cover_of(piece) - piece.material * (within != 0)  # 1 in a smoking ruin
            best = min(best, save if within | beyond else NO_SAVE)
            sheltered |= (within | beyond) * (save < NO_SAVE)
        covered, rank = covered + lanes.count(sheltered), rank + WIDTH
    return best if 2 * covered >= target.alive else NO_SAVE


@kernel
def _hull_down(battle: Battle, target: Unit, x: float, y: float) -> int:
    """A monster or a vehicle must be half hidden: terrain counts only between it and the firer."""
    table, covered, best = battle.table, 0, NO_SAVE
    count = _on_the_way(table, COVER, x, y, target)
    for rank in range(target.alive):
        model, save = nth(battle, target, rank), NO_SAVE
        dx, dy = heading(x - model.x, y - model.y)
        near_x, near_y = model.x + dx * model.kit.radius, model.y + dy * model.kit.radius
        for index in range(count):
            piece = found(table, index)
            inside = contains(piece.rect, model.x, model.y)
            leaning = contains(piece.rect, x, y, _LEANING) and not inside
            if crosses(piece.rect, x, y, near_x, near_y, 0.0) and not leaning:
                save = min(save, cover_of(piece) - piece.material * inside)
        covered, best = covered + (save < NO_SAVE), min(best, save)
    return best if 2 * covered >= target.alive else NO_SAVE


@kernel
def _screened(battle: Battle, unit: Unit, target: Unit) -> bool:
    """Another unit stands in between. Only a large model hides a large one."""
    dx, dy, screened = target.x - unit.x, target.y - unit.y, False
    squared = dx * dx + dy * dy
    for first in range(0, battle.unit_count, WIDTH):
        x, y = load(battle.spreads.x, first) - unit.x, load(battle.spreads.y, first) - unit.y
        along, aside, half = (
            x * dx + y * dy,
            x * dy - y * dx,
            load(battle.spreads.radius, first) * 0.7,
        )
        between = (along > 0.0) & (along < squared) & (aside * aside <= half * half * squared)
        between &= before(battle.unit_count - first)
        while between:
            other, between = battle.units[first + lanes.lowest(between)], between & between - 1
            third = (other.number != unit.number) & (other.number != target.number)
            large = (other.kind >= Kind.MONSTER) | (target.kind < Kind.MONSTER)
            screened |= third & large & on_table(other)
    return screened


@kernel
def cover_from(battle: Battle, target: Unit, x: float, y: float, screened: bool) -> int:
    """Against fire that comes from (x, y). Half of the target must be covered."""
    if target.kind >= Kind.MONSTER:
        save = _hull_down(battle, target, x, y)
    else:
        save = _terrain_cover(battle, target, x, y)
    if screened:
        save = min(save, battle.laws.base.cover)
    if target.smoking or (target.boosted and has(target.all_rules, Skill.SKIMMER)):
        save = min(save, 4)
    elif target.boosted and not armoured(target):
        save = min(save, 3)
    if save < NO_SAVE:
        save -= has(target.own_rules, Skill.STEALTH)
    return max(save - (target.pinned > 0), 2)


@kernel
def cover_save(battle: Battle, unit: Unit, target: Unit) -> int:
    return cover_from(battle, target, unit.x, unit.y, _screened(battle, unit, target))
