"""What a rule keeps while it resolves a hit, or measures a move. No copy of a battle needs it."""

from typing import Annotated

from sim.core.kernels.lanes import WIDTH
from sim.core.kernels.records import Index, Record, Short, Slots
from sim.games.magamance.ids import MAX_MODELS, MAX_UNITS
from sim.tabletop.ground import MAX_PIECES
from sim.tabletop.rects import Zone

BENDS = WIDTH


class Blow(Record):
    """The hits being resolved."""

    x: float  # where they come from
    y: float
    strength: int
    ap: int
    rules: int
    cover: int
    melee: bool
    from_above: bool  # a barrage strikes a vehicle's side
    penetration: int  # how it is rolled: the bits of `odds`
    bonus: int


class Berth(Record):
    """Where a unit may be put down."""

    zone: Zone
    reach: float  # beyond the zone
    clearance: float  # from the table's centre
    pitch: float  # between bases
    walked: bool  # each model needs a clear way from the zone


class Obstacle(Record):
    """Up to `WIDTH` bases of one unit."""

    first: int
    used: int  # bits
    margin: float  # to keep from them
    bars: bool  # nor may the unit pass that near on its way


class Surroundings(Record):
    """All that is in the way of the unit being moved, within a circle."""

    x: float
    y: float
    radius: float
    walls: int  # the traits of the pieces that it must go round, or 0 if none is in its way
    shunned: int  # those that it goes round only to avoid a test
    on_the_ground: bool
    barred: bool  # some obstacle `bars`
    piece_count: int
    obstacle_count: int
    pieces: Annotated[list[Index], Slots(MAX_PIECES)]
    obstacles: Annotated[list[Obstacle], Slots(4 * (MAX_UNITS + MAX_MODELS // WIDTH) + 1)]


class Bends(Record):
    """The last ways round terrain that were searched for. A move asks for each several times."""

    count: int
    keys: Annotated[list[int], Slots(BENDS)]
    asked: Annotated[list[float], Slots(4 * BENDS)]  # from x and y, to x and y
    via_x: Annotated[list[float], Slots(BENDS)]
    via_y: Annotated[list[float], Slots(BENDS)]
    way: Annotated[list[Short], Slots(BENDS)]


class Plan(Record):
    """A move being measured. The bases stand at its end, and the models still at its start."""

    # The last corner of the model being placed, and the inches that it has left there.
    x: float
    y: float
    left: float
    farthest: float  # that any model walks
    held: bool  # an enemy stopped a model short
    # The chain of coherency.
    linked: int
    chain: Annotated[list[Short], Slots(MAX_MODELS)]  # ranks
    loose: Annotated[list[int], Slots(MAX_MODELS // WIDTH)]  # bits of the others
    # Ranks in some order, and what they are sorted by.
    order: Annotated[list[Short], Slots(MAX_MODELS)]
    keys: Annotated[list[float], Slots(MAX_MODELS)]
