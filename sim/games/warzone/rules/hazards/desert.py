"""Combat en milieu désertique. The vipers have a file of their own."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event, tenths
from sim.core.kernels.spans import span
from sim.games.warzone.keys.rulings import StormLasts
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.attacks import pushes_through
from sim.games.warzone.rules.checks import saves, strength, wound
from sim.games.warzone.rules.clouds import disperse, spread
from sim.games.warzone.rules.field import NOBODY, Field, Figure, Hold, Unit, Veil
from sim.games.warzone.rules.figures import (
    THROWN,
    deviate,
    everyone,
    knock_down,
    leader,
    members,
    near,
    present,
    release,
    seize,
    straggler_spot,
    throw,
)
from sim.tabletop.events import drawn
from sim.tabletop.geometry import heading, random_heading, within

DRIFTS = drawn("drift", "the dust devil drifts to ({x}, {y})", x=tenths, y=tenths, cloud=Veil)
SWEEPS = event("swept", "it carries them {pas} pas", pas=int)
LANDS = event("lands", "{who} lands", who="fighter")
TURN_ENDS = drawn("turn_cut_short", "the turn ends at once, for everyone")


@kernel
def dust_devil(field: Field, unit: Unit) -> None:
    """Tornade de sable."""
    chief = leader(field, unit)
    x, y = deviate(field, chief.x, chief.y, field.laws.hazards.dust_devil.extra_distance)
    spread(field, Veil.DUST_DEVIL, x, y, field.laws.base.large_template / 2)
    _blow_away_gas(field, x, y)


@kernel
def _blow_away_gas(field: Field, x: float, y: float) -> None:
    for index in range(field.cloud_count - 1, -1, -1):
        gas = field.clouds[index]
        touching = within(gas.x - x, gas.y - y, gas.radius + field.laws.base.large_template / 2)
        if gas.veil == Veil.FUMES and touching:
            disperse(field, index)


@inline_kernel
def drift_dust_devil(field: Field) -> None:
    """After each fighter has acted."""
    for cloud in span(field.clouds, 0, field.cloud_count):
        if cloud.veil == Veil.DUST_DEVIL:
            dx, dy = random_heading(field.dice)
            cloud.x += dx * field.laws.hazards.dust_devil.drift
            cloud.y += dy * field.laws.hazards.dust_devil.drift
            note(field.dice, DRIFTS, cloud.x, cloud.y, cloud.veil)
            if field.menaced:
                _blow_away_gas(field, cloud.x, cloud.y)
            break


@kernel
def open_pit(field: Field, unit: Unit, radius: float, hold: Hold) -> None:
    """Trou de sable, and Crevasse dissimulée."""
    x, y = straggler_spot(field, unit)
    for figure in members(field, unit):
        if near(figure, x, y, radius):
            knock_down(field, figure)
            seize(field, figure, hold)


@kernel
def mud_torrent(field: Field, unit: Unit) -> None:
    """Torrent de boue: friend and foe alike."""
    numbers, chief = field.laws.hazards.mud_torrent, leader(field, unit)
    x, y = deviate(field, chief.x, chief.y)
    dx, dy = heading(x - chief.x, y - chief.y)
    pas = roll(field.dice, numbers.die)
    note(field.dice, SWEEPS, pas)
    for figure in everyone(field):
        if near(figure, x, y, numbers.radius) and figure.size <= numbers.largest_size:
            throw(field, figure, dx * pas, dy * pas)
            knock_down(field, figure)


@kernel
def barbed_vines(field: Field, unit: Unit) -> None:
    """Vignes barbelées. Those still standing meet them in `attacks.avoids_vines`."""
    unit.in_vines = True
    for figure in members(field, unit):
        if present(figure) and (figure.down or figure.in_cover):
            if not saves(field, field.dice, figure, field.laws.hazards.barbed_vines.damage_down):
                wound(field, figure, savable=False)
            knock_down(field, figure)
            seize(field, figure, Hold.BARBED_VINES)


@kernel
def tear_from_vines(field: Field, figure: Figure, victim: Figure) -> None:
    """One action, by the victim or by a helper. Success leaves the victim on its feet."""
    helping = figure.number != victim.number
    if helping and not pushes_through(field, figure, field.laws.hazards.barbed_vines.damage_helper):
        return
    if strength(field, figure, victim.strength * helping):
        victim.down = False
        release(field, victim)


@kernel
def sandstorm(field: Field) -> None:
    """Tempête de sable."""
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
