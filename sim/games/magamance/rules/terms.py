"""A mission, as a battle reads it."""

from typing import Annotated

from sim.core.kernels.records import Long, Record, Slots
from sim.games.magamance.ids import MAX_MARKERS
from sim.tabletop.rects import Zone


class Orders(Record):
    zone: Zone
    home: Zone
    entry: Zone
    exit: Zone
    clearance: float
    start: int
    deploys: int  # bits of roles, as are the next two
    must_deploy: int
    early_reserves: int
    infiltrates: bool
    exit_turn: int
    skills: Long
    deployed_skills: Long


class Marker(Record):
    x: float
    y: float
    owner: int


class Terms(Record):
    """A mission."""

    objective: int
    special: int
    first: int
    deploys_first: int
    picks_zones: bool
    seize: int  # the roll that the second player needs; 0 where there is none
    marker_count: int
    markers: Annotated[list[Marker], Slots(MAX_MARKERS)]
    orders: Annotated[list[Orders], Slots(2)]
