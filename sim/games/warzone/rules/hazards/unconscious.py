"""Those whom a hazard has left unconscious. They wake once out of its zone."""

import math

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.rules.clouds import cloud_over, covers
from sim.games.warzone.rules.field import CONTACT, NOBODY, Field, Figure
from sim.games.warzone.rules.figures import apart, pace, release, throw, walk
from sim.tabletop.geometry import HAIR, heading, length, within

DRAGS = event("drags", "{who} drags {victim}", who="fighter", victim="fighter")


@inline_kernel
def _zone_over(field: Field, victim: Figure) -> int:
    return cloud_over(field, victim, field.laws.scripts.snares[victim.snare].hazard)


@kernel
def can_drag_out(field: Field, figure: Figure, victim: Figure, actions: int) -> bool:
    """Whether these actions can bring both the victim and its rescuer out of the cloud."""
    index, pas = _zone_over(field, victim), pace(field, figure)
    if index == NOBODY or not pas:
        return False
    cloud, drag = field.clouds[index], pas * field.laws.scripts.snares[victim.snare].drag
    moves = math.ceil(max(apart(figure, victim) - CONTACT - HAIR, 0.0) / pas)
    radial = length(victim.x - cloud.x, victim.y - cloud.y)
    drags = math.floor((cloud.radius - radial + HAIR) / drag) + 1
    if moves + drags != actions:
        return moves + drags < actions
    # Where the rescuer then stands: beside the victim, on the side that it came from.
    out_x, out_y = heading(victim.x - cloud.x, victim.y - cloud.y)
    side_x, side_y = heading(figure.x - victim.x, figure.y - victim.y)
    radial += drags * drag
    return not within(out_x * radial + side_x, out_y * radial + side_y, cloud.radius)


@kernel
def drag_out(field: Field, figure: Figure, victim: Figure) -> None:
    """One move of both, straight out, at reduced DEP. The victim wakes outside."""
    index = _zone_over(field, victim)
    if index == NOBODY:
        return
    cloud = field.clouds[index]
    pas = pace(field, figure) * field.laws.scripts.snares[victim.snare].drag
    dx, dy = heading(victim.x - cloud.x, victim.y - cloud.y)
    note(field.dice, DRAGS, figure.number, victim.number)
    throw(field, victim, dx * pas, dy * pas)
    walk(field, figure, dx, dy, field.laws.scripts.snares[victim.snare].drag)
    if not covers(cloud, victim):
        release(field, victim)


@kernel
def wake_in_clear_air(field: Field, figure: Figure) -> None:
    if _zone_over(field, figure) == NOBODY:
        release(field, figure)
