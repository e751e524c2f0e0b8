"""Combat en monde souterrain. The rockfall is one morale test, and the dragon a predator."""

import math

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.warzone.keys.hazards import INFESTED
from sim.games.warzone.rules.checks import endures, saves, wound
from sim.games.warzone.rules.clouds import cloud_over, covers, spread
from sim.games.warzone.rules.field import CONTACT, NOBODY, Field, Figure, Hold, Unit, Veil
from sim.games.warzone.rules.figures import (
    apart,
    call_for_help,
    conscious,
    everyone,
    knock_down,
    leader,
    members,
    near,
    pace,
    present,
    release,
    seize,
    straggler_spot,
    throw,
    walk,
)
from sim.tabletop.geometry import HAIR, heading, length, within

LEECHED = event(
    "leeches", "{who} rolls {roll}: {count} attached", who="fighter", roll=int, count=int
)
PLUCKS = event("leech_removed", "{who} pulls a leech off {host}", who="fighter", host="fighter")
DRAGS = event("drags", "{who} drags {victim}", who="fighter", victim="fighter")


@kernel
def tremor(field: Field, unit: Unit) -> None:
    """Secousse sismique."""
    for figure in members(field, unit):
        knock_down(field, figure)


@kernel
def poison_fumes(field: Field, unit: Unit) -> None:
    """Vapeurs empoisonnées: friend and foe alike."""
    numbers, chief = field.laws.hazards.poison_fumes, leader(field, unit)
    spread(field, Veil.FUMES, chief.x, chief.y, numbers.radius)
    for figure in everyone(field):
        inside = conscious(figure) and near(figure, chief.x, chief.y, numbers.radius)
        if inside and not endures(field, figure, numbers.difficulty):
            knock_down(field, figure)
            seize(field, figure, Hold.FUMES)


@kernel
def can_drag_out(field: Field, figure: Figure, victim: Figure, actions: int) -> bool:
    """Whether these actions can bring both the victim and its rescuer out of the cloud."""
    index, pas = cloud_over(field, victim, Veil.FUMES), pace(field, figure)
    if index == NOBODY or not pas:
        return False
    cloud, drag = field.clouds[index], pas * field.laws.hazards.poison_fumes.drag_share
    moves = math.ceil(max(apart(figure, victim) - CONTACT - HAIR, 0.0) / pas)
    radial = length(victim.x - cloud.x, victim.y - cloud.y)
    drags = math.floor((cloud.radius - radial + HAIR) / drag) + 1
    # Where the rescuer then stands: beside the victim, on the side that it came from.
    out_x, out_y = heading(victim.x - cloud.x, victim.y - cloud.y)
    side_x, side_y = heading(figure.x - victim.x, figure.y - victim.y)
    radial += drags * drag
    inside = within(out_x * radial + side_x, out_y * radial + side_y, cloud.radius)
    return moves + drags + inside <= actions


@kernel
def drag_from_fumes(field: Field, figure: Figure, victim: Figure) -> None:
    """One move of both, straight out, at reduced DEP. The victim wakes outside."""
    index = cloud_over(field, victim, Veil.FUMES)
    if index == NOBODY:
        return
    cloud = field.clouds[index]
    pas = pace(field, figure) * field.laws.hazards.poison_fumes.drag_share
    dx, dy = heading(victim.x - cloud.x, victim.y - cloud.y)
    note(field.dice, DRAGS, figure.number, victim.number)
    throw(field, victim, dx * pas, dy * pas)
    walk(field, figure, dx, dy, field.laws.hazards.poison_fumes.drag_share)
    if not covers(cloud, victim):
        release(field, victim)


@kernel
def breathe_fumes(field: Field) -> None:
    """At the end of the turn, anyone still inside takes a wound."""
    for figure in everyone(field):
        if present(figure) and cloud_over(field, figure, Veil.FUMES) != NOBODY:
            wound(field, figure)


@kernel
def wake_in_clear_air(field: Field, figure: Figure) -> None:
    if cloud_over(field, figure, Veil.FUMES) == NOBODY:
        release(field, figure)


@kernel
def eruption(field: Field, unit: Unit) -> None:
    """Éruption: friend and foe alike."""
    numbers, chief = field.laws.hazards.eruption, leader(field, unit)
    spread(field, Veil.ERUPTION, chief.x, chief.y, numbers.radius)
    for figure in everyone(field):
        inside = near(figure, chief.x, chief.y, numbers.radius)
        if inside and not endures(field, figure, numbers.difficulty):
            wound(field, figure)


@kernel
def rock_leeches(field: Field, unit: Unit) -> None:
    """Sangsues des roches."""
    numbers = field.laws.hazards.rock_leeches
    x, y = straggler_spot(field, unit)
    for figure in members(field, unit):
        if near(figure, x, y, numbers.radius):
            face = roll(field.dice, 20)
            count: int = numbers.leeches[face - 1]  # type: ignore[assignment]
            note(field.dice, LEECHED, figure.number, face, count)
            figure.leeches = max(figure.leeches, count)
            figure.infested |= count == INFESTED
            damages = (numbers.damage_one, numbers.damage_two, numbers.damage_three)
            if count == INFESTED or not saves(field, field.dice, figure, damages[count - 1]):
                wound(field, figure)
            if figure.infested and present(figure):
                call_for_help(unit)


@kernel
def pluck_leech(field: Field, figure: Figure, host: Figure) -> None:
    note(field.dice, PLUCKS, figure.number, host.number)
    host.leeches -= 1
    host.infested &= host.leeches > 0
