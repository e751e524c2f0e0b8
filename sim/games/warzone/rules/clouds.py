"""The zones that hazards leave: how long they last, and what they do to sight."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import tenths
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.spans import span
from sim.games.warzone.keys.hazard_script import END, Lasting, Zone
from sim.games.warzone.rules.field import MAX_MARKERS, NOBODY, Cloud, Field, Figure
from sim.games.warzone.rules.figures import everyone, pace, present, walk
from sim.tabletop.events import drawn
from sim.tabletop.geometry import crosses_circle, random_heading, within

SPREADS = drawn(
    "cloud",
    "{cloud}: a cloud of {radius} pas around ({x}, {y})",
    cloud="cloud",
    x=tenths,
    y=tenths,
    radius=tenths,
)
CLEARS = drawn(
    "cloud_gone", "{cloud}: the cloud at ({x}, {y}) is gone", cloud="cloud", x=tenths, y=tenths
)
DRIFTS = drawn("drift", "the {cloud} drifts to ({x}, {y})", x=tenths, y=tenths, cloud="cloud")


@kernel
def disperse(field: Field, index: int) -> None:
    """The last cloud takes this one's slot, so loops that call this count down."""
    cloud = field.clouds[index]
    note(field.dice, CLEARS, cloud.zone.hazard, cloud.x, cloud.y)
    field.cloud_count -= 1
    copy(cloud, field.clouds[field.cloud_count])


@inline_kernel
def spread(field: Field, zone: Zone, x: float, y: float, radius: float) -> None:
    if field.cloud_count == MAX_MARKERS:
        disperse(field, 0)
    cloud = field.clouds[field.cloud_count]
    cloud.x, cloud.y, cloud.radius = x, y, radius
    copy(cloud.zone, zone)
    field.cloud_count += 1
    field.menaced |= zone.hinders
    note(field.dice, SPREADS, zone.hazard, x, y, radius)
    if zone.clears_gas and field.cloud_count > 1:
        _blow_away_gas(field, x, y, radius)


@kernel
def _blow_away_gas(field: Field, x: float, y: float, radius: float) -> None:
    for index in range(field.cloud_count - 1, -1, -1):
        cloud = field.clouds[index]
        if cloud.zone.gas and within(cloud.x - x, cloud.y - y, cloud.radius + radius):
            disperse(field, index)


@inline_kernel
def drift(field: Field) -> None:
    """After each fighter has acted."""
    blowing = NOBODY
    for index in range(field.cloud_count):
        cloud = field.clouds[index]
        if cloud.zone.drifts:
            dx, dy = random_heading(field.dice)
            cloud.x += dx * cloud.zone.drift
            cloud.y += dy * cloud.zone.drift
            note(field.dice, DRIFTS, cloud.x, cloud.y, cloud.zone.hazard)
            blowing = index if cloud.zone.clears_gas else blowing
    if blowing != NOBODY and field.cloud_count > 1:
        cloud = field.clouds[blowing]
        _blow_away_gas(field, cloud.x, cloud.y, cloud.radius)


@inline_kernel
def clear_spent(field: Field, turn_ends: bool) -> None:
    """At the end of an activation, or of a turn."""
    for index in range(field.cloud_count - 1, -1, -1):
        zone = field.clouds[index].zone
        spent = zone.lasts == Lasting.ACTIVATION
        if zone.lasts == Lasting.TURNS:
            zone.turns -= turn_ends
            spent = not zone.turns
        elif zone.lasts == Lasting.UNTIL_EMPTY:
            spent = _is_empty(field, field.clouds[index])
        if spent:
            disperse(field, index)


@kernel
def _is_empty(field: Field, cloud: Cloud) -> bool:
    occupied = False
    for figure in everyone(field):
        occupied |= present(figure) and covers(cloud, figure)
    return not occupied


@inline_kernel
def covers(cloud: Cloud, figure: Figure) -> bool:
    return within(figure.x - cloud.x, figure.y - cloud.y, cloud.radius)


@kernel
def cloud_over(field: Field, figure: Figure, hazard: int) -> int:
    for index in range(field.cloud_count):
        if field.clouds[index].zone.hazard == hazard and covers(field.clouds[index], figure):
            return index
    return NOBODY


@kernel
def leave(field: Field, figure: Figure, deadly: bool) -> bool:
    """If the figure is in a zone that hinders, take one move straight out. It is an ordinary move.

    `deadly`: among the zones that strike at the turn's end, or else among the others.
    """
    for cloud in span(field.clouds, 0, field.cloud_count):
        zone = cloud.zone
        if zone.hinders and (zone.at_turn_end != END) == deadly and covers(cloud, figure):
            unit, pas = field.units[figure.unit], pace(field, figure)
            if not walk(field, figure, figure.x - cloud.x, figure.y - cloud.y):
                return False
            unit.escapes += 1
            unit.escaped += pas
            return True
    return False


@inline_kernel
def veiled(field: Field, figure: Figure, dx: float, dy: float) -> bool:
    """Whether a cloud keeps the figure from seeing what lies (dx, dy) away."""
    hidden = False
    for cloud in span(field.clouds, 0, field.cloud_count):
        if not cloud.zone.blocks:
            at_it = within(figure.x + dx - cloud.x, figure.y + dy - cloud.y, cloud.radius)
            hidden |= (covers(cloud, figure) | at_it) & (not within(dx, dy, cloud.zone.sight))
        elif not cloud.zone.drifts and covers(cloud, figure):  # as nearly all are, if it is still
            return True
        else:
            hidden |= crosses_circle(dx, dy, cloud.x - figure.x, cloud.y - figure.y, cloud.radius)
    return hidden
