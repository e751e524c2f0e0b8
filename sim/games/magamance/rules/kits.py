"""Weapons and profiles, as a battle reads them."""

from typing import Annotated

from sim.core.kernels.records import Index, Long, Record, Short, Slots
from sim.games.magamance.ids import MAX_GUNS


class Gun(Record):
    range: float
    type: int
    strength: int
    ap: int
    shots: int
    rules: int


class Kit(Record):
    """A profile."""

    rules: Long
    points: float
    radius: float
    kind: Short
    ws: Short
    bs: Short
    s: Short
    t: Short
    w: Short
    i: Short
    a: Short  # with the bonus for two weapons
    ld: Short
    save: Short
    invulnerable: Short
    front: Short
    side: Short
    rear: Short
    melee_strength: Short
    melee_ap: Short
    capacity: Short
    fire_points: Short
    melee_rules: int
    gun_rules: int  # of all its guns together
    gun_count: Short
    guns: Annotated[list[Index], Slots(MAX_GUNS)]
    longest: float  # range
    # A summary, for any player.
    blows: float  # what a round of each is worth against a yardstick
    fire: float
    reach: float
