"""Tempête de sable."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event
from sim.games.warzone.keys.rulings import StormLasts
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.checks import wound
from sim.games.warzone.rules.field import NOBODY, Field, Figure
from sim.games.warzone.rules.figures import THROWN, everyone, present, throw
from sim.tabletop.events import drawn
from sim.tabletop.geometry import heading

LANDS = event("lands", "{who} lands", who="fighter")
TURN_ENDS = drawn("turn_cut_short", "the turn ends at once, for everyone")


@kernel
def sandstorm(field: Field) -> None:
    for figure in everyone(field):
        figure.waiting = False
        if present(figure) and figure.altitude:
            _land(field, figure)
    if field.table.half:
        _part_melees(field)
    field.landed_until = field.turn + 1
    field.storm_until = field.turn + (field.laws.rulings.sandstorm_lasts == StormLasts.NEXT_TURN)
    field.turn_over = True
    note(field.dice, TURN_ENDS)


@kernel
def _land(field: Field, flyer: Figure) -> None:
    flyer.altitude = 0
    note(field.dice, LANDS, flyer.number)
    if field.table.half:
        reach = field.laws.hazards.sandstorm.landing_distance
        if footing.settle_near(field, flyer, flyer.x, flyer.y, reach):
            note(field.dice, THROWN, flyer.number, flyer.x, flyer.y)
        else:
            wound(field, flyer, savable=False, count=flyer.wounds)


@kernel
def _part_melees(field: Field) -> None:
    pas = field.laws.hazards.sandstorm.parting
    for figure in everyone(field):
        foe = footing.foe_in_contact(field, figure) if present(figure) else NOBODY
        if foe != NOBODY:
            dx, dy = heading(figure.x - field.figures[foe].x, figure.y - field.figures[foe].y)
            throw(field, figure, dx * pas, dy * pas)
