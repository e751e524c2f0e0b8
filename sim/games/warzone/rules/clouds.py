"""Markers that cover an area, and what they do to sight."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import tenths
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.games.warzone.rules.field import MAX_MARKERS, NOBODY, Cloud, Field, Figure, Veil
from sim.games.warzone.rules.figures import pace, walk
from sim.tabletop.events import drawn
from sim.tabletop.geometry import crosses_circle, within

SPREADS = drawn(
    "cloud",
    "{cloud}: a cloud of {radius} pas around ({x}, {y})",
    cloud=Veil,
    x=tenths,
    y=tenths,
    radius=tenths,
)
CLEARS = drawn(
    "cloud_gone", "{cloud}: the cloud at ({x}, {y}) is gone", cloud=Veil, x=tenths, y=tenths
)


@kernel
def disperse(field: Field, index: int) -> None:
    """The last cloud takes this one's slot, so loops that call this count down."""
    cloud = field.clouds[index]
    note(field.dice, CLEARS, cloud.veil, cloud.x, cloud.y)
    field.cloud_count -= 1
    copy(cloud, field.clouds[field.cloud_count])


@inline_kernel
def spread(field: Field, veil: Veil, x: float, y: float, radius: float) -> None:
    if field.cloud_count == MAX_MARKERS:
        disperse(field, 0)
    cloud = field.clouds[field.cloud_count]
    cloud.veil, cloud.x, cloud.y, cloud.radius = veil, x, y, radius
    field.cloud_count += 1
    field.menaced |= veil == Veil.SWARM or veil == Veil.FUMES
    note(field.dice, SPREADS, veil, x, y, radius)


@inline_kernel
def covers(cloud: Cloud, figure: Figure) -> bool:
    return within(figure.x - cloud.x, figure.y - cloud.y, cloud.radius)


@kernel
def cloud_over(field: Field, figure: Figure, veil: Veil) -> int:
    for index in range(field.cloud_count):
        if field.clouds[index].veil == veil and covers(field.clouds[index], figure):
            return index
    return NOBODY


@kernel
def leave(field: Field, figure: Figure, veil: Veil) -> bool:
    """If the figure is in such a cloud, take one move straight out. It is an ordinary move."""
    index = cloud_over(field, figure, veil)
    if index == NOBODY:
        return False
    cloud, unit, pas = field.clouds[index], field.units[figure.unit], pace(field, figure)
    if not walk(field, figure, figure.x - cloud.x, figure.y - cloud.y):
        return False
    unit.escapes += 1
    unit.escaped += pas
    return True


@inline_kernel
def veiled(field: Field, figure: Figure, dx: float, dy: float) -> bool:
    """Whether a cloud keeps the figure from seeing what lies (dx, dy) away."""
    hidden = False
    for cloud in span(field.clouds, 0, field.cloud_count):
        if cloud.veil == Veil.SWARM:
            at_it = within(figure.x + dx - cloud.x, figure.y + dy - cloud.y, cloud.radius)
            far = not within(dx, dy, field.laws.hazards.insect_swarm.sight)
            hidden |= (covers(cloud, figure) | at_it) & far
        elif cloud.veil == Veil.ERUPTION and covers(cloud, figure):  # as nearly all are
            return True
        elif cloud.veil != Veil.FUMES:
            hidden |= crosses_circle(dx, dy, cloud.x - figure.x, cloud.y - figure.y, cloud.radius)
    return hidden
