"""Placing the fortifications that a side has bought, before any unit deploys."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.rules.battle.state import Ask, Battle, Work
from sim.tabletop import ground
from sim.tabletop.geometry import HAIR
from sim.tabletop.ground import Ground
from sim.tabletop.rects import Rect, encloses, overlaps, parts, set_rect
from sim.tabletop.table import add_piece, found, gather

_IN_THE_WAY = ground.SOLID | ground.ROOFED | ground.GATE


@inline_kernel
def _outline(battle: Battle, work: Work, x: float, y: float, along_x: bool) -> Rect:
    width, depth = (work.length, work.width) if along_x else (work.width, work.length)
    set_rect(battle.field.scratch, x, y, width / 2, depth / 2)
    return battle.field.scratch


@kernel
def may_fortify(battle: Battle, x: float, y: float, along_x: bool) -> bool:
    """Far enough from every edge, and on no building or other fortification."""
    table, work = battle.field.table, battle.works[battle.place.subject]
    if battle.place.ask != Ask.FORTIFICATION or work.placed:
        return False
    rect = _outline(battle, work, x, y, along_x)
    from_edge = min(
        table.bounds.half_width - abs(x) - rect.half_width,
        table.bounds.half_depth - abs(y) - rect.half_depth,
    )
    legal = from_edge >= battle.field.laws.fieldworks.edge_distance - HAIR
    at_home = False
    for part in parts(battle.sides[work.side].zone):
        at_home |= encloses(part, rect)
    reach = work.length + work.width
    for index in range(gather(table, ground.ANY, x - reach, y - reach, x + reach, y + reach)):
        other = found(table, index)
        if other.traits & _IN_THE_WAY or Ground.SANDBAGS <= other.kind <= Ground.BARREL:
            legal &= not overlaps(rect, other.rect, -HAIR)
    return legal and (at_home or work.kind != Ground.TRENCH)


@kernel
def fortify(battle: Battle, x: float, y: float, along_x: bool) -> bool:
    if not may_fortify(battle, x, y, along_x):
        return False
    field, work = battle.field, battle.works[battle.place.subject]
    rect = _outline(battle, work, x, y, along_x)
    piece = add_piece(field.table, battle.scenery, work.kind, work.traits, rect)
    piece.material, piece.wounds = work.material, field.laws.materials[work.material].wounds
    work.placed = True
    return True


@inline_kernel
def lies_along_x(work: Work) -> bool:
    """As it is planned."""
    return abs(2 * work.planned.half_width - work.length) <= HAIR
