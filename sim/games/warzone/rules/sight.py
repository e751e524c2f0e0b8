"""Who sees whom on a table, and in what cover."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.spans import span
from sim.games.warzone.rules import attacks
from sim.games.warzone.rules.field import Field, Figure
from sim.tabletop import ground
from sim.tabletop.sight import Cover, cover, seen_through, surely_hidden
from sim.tabletop.templates import under_blast


@inline_kernel
def clear_line(field: Field, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether the terrain lets two spots on the ground see each other."""
    return seen_through(field.table, ax, ay, bx, by, field.laws.combat.sight_depth)


@inline_kernel
def lit(field: Field, x: float, y: float) -> bool:
    """Whether a base here is in the light of a flare."""
    light = False
    for flare in span(field.flares, 0, field.flare_count):
        light |= under_blast(x - flare.x, y - flare.y, field.laws.base.large_template)
    return light


@inline_kernel
def in_view(field: Field, figure: Figure, target: Figure) -> bool:
    """Whether weather, hazards and night let one see the other."""
    shows = field.units[target.unit].fired or lit(field, target.x, target.y)
    return attacks.sees(field, figure, target.x - figure.x, target.y - figure.y, shows)


@inline_kernel
def in_line(field: Field, figure: Figure, target: Figure) -> bool:
    """Whether the terrain does. Flyers, and figures on a platform, see over all but a roof."""
    under = figure.ground | target.ground
    above = (
        figure.altitude or target.altitude or under & ground.RAISED
    ) and not under & ground.ROOFED
    return bool(above) or clear_line(field, figure.x, figure.y, target.x, target.y)


@kernel
def maybe_in_line(field: Field, figure: Figure, first: int, among: int) -> int:
    """Of these among eight figures, all that `in_line` holds for, and a few more. It is quicker."""
    if lanes.count(among) < 3 or figure.altitude or figure.ground & ground.RAISED:
        return among
    xs, ys = lanes.load(field.crowd.xs, first), lanes.load(field.crowd.ys, first)
    depth = field.laws.combat.sight_depth
    hidden = surely_hidden(field.table, figure.x, figure.y, xs, ys, among, depth)
    while hidden:
        lane, hidden = lanes.lowest(hidden), hidden & hidden - 1
        other = field.figures[first + lane]
        among ^= ((other.altitude == 0) & (other.ground & ground.RAISED == 0)) << lane
    return among


@kernel
def visible(field: Field, figure: Figure, target: Figure) -> bool:
    return in_view(field, figure, target) and in_line(field, figure, target)


@kernel
def cover_modifier(field: Field, x: float, y: float, from_x: float, from_y: float) -> int:
    """To a shot at a base on the ground at (x, y)."""
    rules = field.laws.combat
    level = cover(field.table, x, y, from_x, from_y, rules.obscured_within)
    if level == Cover.HARD:
        return rules.hard_cover
    return rules.soft_cover if level == Cover.SOFT else rules.obscured * (level == Cover.OBSCURED)


@inline_kernel
def cover_of(field: Field, target: Figure, shooter: Figure) -> int:
    if target.altitude:
        return 0
    if target.ground & ground.HARD_COVER:  # it stands in the best that there is
        return field.laws.combat.hard_cover
    return cover_modifier(field, target.x, target.y, shooter.x, shooter.y)
