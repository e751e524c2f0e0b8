"""Mirage polaire."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.warzone.keys.hazards import STALL
from sim.games.warzone.rules.checks import leadership, wound
from sim.games.warzone.rules.field import Field, Unit
from sim.games.warzone.rules.figures import members, present

DIVES = event(
    "dive", "{who} rolls {roll}, and drops to altitude {left}", who="fighter", roll=int, left=int
)
STALLS = event("stall", "{who} rolls {roll}, and stalls", who="fighter", roll=int)


@kernel
def polar_mirage(field: Field, unit: Unit) -> None:
    """Figures on the ground meet it in `attacks.trusts_eyes`."""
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
