"""Combat en milieu arctique. The crevasse is `desert.open_pit`."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event, tenths
from sim.games.warzone.keys.hazards import STALL
from sim.games.warzone.rules import footing
from sim.games.warzone.rules.attacks import avoids_vines
from sim.games.warzone.rules.checks import Check, burn, chance, endures, leadership, wound
from sim.games.warzone.rules.field import CONTACT, Field, Figure, Hold, State, Unit
from sim.games.warzone.rules.figures import (
    everyone,
    knock_down,
    members,
    near,
    place,
    present,
    seize,
    straggler_spot,
    throw,
)
from sim.games.warzone.rules.hazards.desert import SWEEPS
from sim.tabletop.events import drawn
from sim.tabletop.geometry import random_heading

DAZZLED = event("glare", "{who} sees only {pas} pas", who="fighter", pas=int)
DIVES = event(
    "dive", "{who} rolls {roll}, and drops to altitude {left}", who="fighter", roll=int, left=int
)
STALLS = event("stall", "{who} rolls {roll}, and stalls", who="fighter", roll=int)
BURIED = drawn("buried", "{who} is buried", who="fighter")
FOUND = drawn("found", "{who} is found", who="fighter", x=tenths, y=tenths, hold=Hold)
BREATHES = event("worm", "the worm breathes fire")


@kernel
def glare(field: Field, unit: Unit) -> None:
    """Éblouissement."""
    for figure in members(field, unit):
        if present(figure):
            figure.glare = roll(field.dice, field.laws.hazards.glare.die)
            note(field.dice, DAZZLED, figure.number, figure.glare)


@kernel
def blizzard(field: Field, unit: Unit) -> None:
    for figure in members(field, unit):
        if present(figure) and not endures(field, figure, field.laws.hazards.blizzard.difficulty):
            wound(field, figure)


@kernel
def polar_mirage(field: Field, unit: Unit) -> None:
    """Mirage polaire. Figures on the ground meet it in `attacks.trusts_eyes`."""
    numbers = field.laws.hazards.polar_mirage
    unit.in_mirage = True
    for flyer in members(field, unit):
        if not present(flyer) or not flyer.altitude or leadership(field, flyer):
            continue
        face = roll(field.dice, 20)
        drop: int = numbers.effects[face - 1]  # type: ignore[assignment]
        if drop == STALL:
            note(field.dice, STALLS, flyer.number, face)
            flyer.altitude = numbers.recovery_altitude * leadership(field, flyer)
        else:
            flyer.altitude = max(flyer.altitude - drop, 0)
            note(field.dice, DIVES, flyer.number, face, flyer.altitude)
        if not flyer.altitude:
            wound(field, flyer, savable=False, count=flyer.wounds)


@kernel
def avalanche(field: Field, unit: Unit) -> None:
    """One failed AUT test traps a fighter, and a second buries it."""
    dx, dy = random_heading(field.dice)
    pas = roll(field.dice, field.laws.hazards.avalanche.die)
    note(field.dice, SWEEPS, pas)
    for figure in members(field, unit):
        if present(figure):
            throw(field, figure, dx * pas, dy * pas)
            knock_down(field, figure)
            if leadership(field, figure):
                continue
            seize(field, figure, Hold.SNOW)
            if not leadership(field, figure):
                figure.state, figure.smothering = State.BURIED, False
                field.buried += 1
                footing.take_off(field, figure)
                note(field.dice, BURIED, figure.number)


@kernel
def search_snow(field: Field, figure: Figure) -> bool:
    """Spend an action looking for the unit's buried, if it has any."""
    unit = field.units[figure.unit]
    for lost in members(field, unit):
        if lost.state == State.BURIED:
            odds = field.laws.hazards.avalanche.search
            if avoids_vines(field, figure) and chance(field.dice, figure, Check.SEARCH, odds):
                lost.state = State.PRESENT
                lost.hold = Hold.FAINT if lost.hold == Hold.FAINT else Hold.FREE
                field.buried -= 1
                unit.next = unit.first  # it still has its actions
                place(field, lost, figure.x, figure.y + CONTACT)
                note(field.dice, FOUND, lost.number, lost.x, lost.y, lost.hold)
            return True
    return False


@kernel
def suffocate(field: Field, figure: Figure) -> None:
    """A wound at the end of the first turn under the snow."""
    if not figure.smothering:
        figure.smothering = True
        wound(field, figure)


@kernel
def suffocate_further(field: Field, side: int) -> None:
    """After that, one at the end of every allied activation."""
    for figure in everyone(field):
        if figure.state == State.BURIED and figure.smothering and figure.side == side:
            wound(field, figure)


@kernel
def polar_worm(field: Field, unit: Unit) -> None:
    """Ver polaire: each attack hits every target, and it leaves after a kill."""
    numbers, alive = field.laws.hazards.polar_worm, unit.alive
    x, y = straggler_spot(field, unit)
    for _ in range(numbers.attacks):
        note(field.dice, BREATHES)
        for figure in members(field, unit):
            if near(figure, x, y, numbers.radius):
                burn(field, field.dice, figure, numbers.damage)
        if unit.alive < alive:
            break
