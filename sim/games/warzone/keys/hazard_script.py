"""Hazards as a kernel reads them. `keys/hazard_packing.py` writes them from their steps.

A `Step` chooses fighters. Each of them then goes through a chain of `Op`: one test or one effect,
and the place of the next. A chain only runs forward, so it always ends.
"""

from typing import Annotated

from sim.core.kernels.records import Byte, Index, Record, Short, Slots
from sim.core.language.names import Choice
from sim.games.warzone.ids import MAX_HAZARDS

# For all the hazards of one table together.
MAX_STEPS = 96
MAX_OPS = 384
MAX_WAITING = 31  # steps that a unit can owe, each a bit of `Unit.owed`
MAX_ZONES = 21
MAX_TABLES = 24

END = 0  # of a chain, so no op has this place
ANYWHERE = 1e9  # as a radius


class Code(Choice):
    """What an op does. A condition or a test that fails goes on at `otherwise`.

    Each is a bit: a switch over plain numbers compiles to a jump that the processor guesses badly.
    """

    IF = 1 << 0
    SURVIVAL = 1 << 1
    LEADERSHIP = 1 << 2
    STRENGTH = 1 << 3
    ARMOUR = 1 << 4
    WOUND = 1 << 5
    KNOCK_DOWN = 1 << 6
    STICK = 1 << 7
    OWE = 1 << 8  # a later step is to be played on this fighter
    SPARE = 1 << 9  # and no longer
    SWEEP = 1 << 10
    SIGHT = 1 << 11
    FIRE = 1 << 12
    ROLL = 1 << 13
    LEECHES = 1 << 14
    LOSE_ACTIONS = 1 << 15
    STUN = 1 << 16
    BURY = 1 << 17
    AIM = 1 << 18  # settles which way CARRY goes
    CARRY = 1 << 19
    PENALTY = 1 << 20


class Trait(Choice):
    """What an IF asks of a fighter."""

    SIZE_UP_TO = 0
    STRENGTH_UNDER = 1
    CONSCIOUS = 2
    STUCK_IN = 3
    IN_ZONE_OF = 4
    WOUNDED = 5
    PRONE = 6
    FLYING = 7


class Op(Record):
    code: int
    which: Short  # a trait, a penalty, a snare, a waiting step, a table; or a switch
    amount: Short
    next: Index
    otherwise: Index
    pas: float


class Choose(Choice):
    ALL = 0
    AROUND_LEADER = 1
    AROUND_FARTHEST = 2
    AROUND_MARKER = 3
    OWING = 4
    LEADER = 5
    FARTHEST = 6
    RANDOM = 7
    PREY = 8


class When(Choice):
    NOW = 0
    TURN_END = 1
    NEXT_TURN = 2


class Rolled(Record):
    """A die over `per`, rounded up. With no die, it is `per` itself."""

    die: Byte
    per: Byte


class Step(Record):
    radius: float
    beyond: float  # added to a marker's deviation
    count: Rolled  # of victims
    sweep: Rolled  # pas
    chain: Index  # after a morale test, that of a failure
    if_steady: Index
    hazard: Byte
    choose: Choose
    conditions: Byte  # the IFs that open its chain
    anyone: bool  # friend and foe alike
    zone: Byte  # 1 + the zone that it leaves
    when: When
    slot: Byte  # its bit in `owed`, if it waits
    each_turn: bool
    times: Byte
    until_a_kill: bool
    until_passed: bool
    morale: bool
    modifier: Byte
    fear: Byte  # added once the hazard has killed
    plain: bool  # it is played once, at once, on the whole of an area, with no morale test


class Snare(Record):
    """What holds a fighter, and the ways out."""

    reach: float
    drag: float  # the share of DEP left to whoever drags the unconscious
    risk: Index  # the chain that a rescuer goes through
    hazard: Byte
    actions: Byte
    climb: Byte  # actions for a climber alone, if it can
    search: Byte
    spends_turn: bool


class Lasting(Choice):
    TURNS = 0
    ACTIVATION = 1
    UNTIL_EMPTY = 2
    GAME = 3


class Zone(Record):
    sight: float  # into it and out of it
    drift: float
    at_turn_end: Index  # the chains of those inside
    at_action: Index
    hazard: Byte
    lasts: Lasting
    turns: Byte
    blocks: bool
    drifts: bool
    gas: bool
    clears_gas: bool
    hinders: bool  # so that fighters walk out of it


class Scripts(Record):
    """A hazard's steps run from its `first` to its `end`. One that has none is played by code."""

    first: Annotated[list[Byte], Slots(MAX_HAZARDS)]
    end: Annotated[list[Byte], Slots(MAX_HAZARDS)]
    waiting: Annotated[list[Byte], Slots(MAX_WAITING)]  # the step of each slot
    steps: Annotated[list[Step], Slots(MAX_STEPS)]
    ops: Annotated[list[Op], Slots(MAX_OPS)]
    tables: Annotated[list[Index], Slots(20 * MAX_TABLES)]  # the chain of each face
    snares: Annotated[list[Snare], Slots(MAX_STEPS)]
    zones: Annotated[list[Zone], Slots(MAX_ZONES)]


class Onset(Record):
    """What the ops of one step share."""

    x: float  # where it comes from
    y: float
    sweep_x: float
    sweep_y: float
    aim_x: float
    aim_y: float
    killed: bool  # since the hazard struck
    feared: bool  # the same, at the last morale test
    unit: Short  # the last to take a penalty from it,
    imposed: Short  # and a bit for each that it took
