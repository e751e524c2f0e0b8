"""All that the player remembers. No rule reads it.

Worth is counted in army points, and harm as a share of the unit that suffers it.
"""

from typing import Annotated

from sim.core.kernels.dice import Dice
from sim.core.kernels.lanes import WIDTH
from sim.core.kernels.records import Byte, Index, Long, Record, Slots
from sim.core.language.names import Choice
from sim.games.magamance.ids import MAX_MARKERS
from sim.games.magamance.keys.playbooks import Playbook
from sim.games.magamance.rules.state import ALL_UNITS
from sim.tabletop.ground import MAX_PIECES

MAX_TIERS = 10
MAX_FIGHTERS = 4
MAX_SPOTS = 4 * WIDTH
MAX_NEIGHBOURS = 16
MAX_PASSAGES = 4
REMEMBERED = 32  # units of a side whose duels are kept at once

STILL, WALKING, CRUISING, RACING = range(4)  # how fast a unit has moved, as its guns see it
FRONT, SIDE, REAR = range(3)

BySpot = Annotated[list[float], Slots(MAX_SPOTS)]
ByMarker = Annotated[list[float], Slots(MAX_MARKERS)]


class Plan(Choice):
    OWN = 0  # as asked of the player: whichever it thinks best
    PRESS = 1
    STAND = 2
    GAMBLE = 3
    EVADE = 4


class Duty(Choice):
    """A unit's role."""

    NONE = 0
    FIGHT = 1
    ASSAULT = 2
    FLANK = 3
    HOLD = 4
    CONTEST = 5
    SCREEN = 6
    HIDE = 7
    LEAVE = 8
    CARRY = 9


class Tier(Record):
    """The fire that a unit gains by coming within some range."""

    range: float
    hits: Annotated[list[float], Slots(RACING)]  # at each speed
    gun: Index
    melting: bool  # only what a melta gains at half range


class Fighters(Record):
    model: Index
    count: Index


class Arms(Record):
    """A unit as either player sizes it up."""

    signature: float  # it changes when the unit does
    stamp: Long
    x: float  # where it is, or is expected
    y: float
    rim: float  # from there to its nearest model, as seen from most sides
    depth: float  # that its models stand before or behind that point
    presence: float  # how surely it acts in its next turn
    firing: float  # the share of it that is not shaken
    pace: float
    speed: float  # in a turn without firing
    lunge: float  # the gap that it can charge across, with its move
    bulk: float  # whole models' worth of wounds
    frailty: float  # 1 if one hit may destroy it, and near 0 for a crowd
    might: float  # its points, or less if its weapons are not worth them
    facing_x: float
    facing_y: float
    exposure: float  # how surely it can be fired at: passengers, once their transport is opened
    indirect: bool
    blasts: int
    # What harming it is worth: `stake` in proportion, and `bounty` once it is destroyed.
    stake: float
    bounty: float
    # The worth of its best two targets as things stand, and which is the best.
    best: float
    second: float
    victim: int
    pressure: float  # the harm that all its enemies' fire could do it in their next turn
    charger: int  # who has moved to charge it in this turn, or NOBODY
    claimed: float  # that of the friends who have taken it as their prey
    # As a target of the unit that is choosing one: the harm in the open, and its worth.
    aimed: float
    appeal: float
    tier_count: int
    fighter_count: int
    fighters: Annotated[list[Fighters], Slots(MAX_FIGHTERS)]
    tiers: Annotated[list[Tier], Slots(MAX_TIERS)]  # the longest first


class Duel(Record):
    """What one unit does to another."""

    stamp: Long
    target_stamp: Long
    covered: float  # the share of its fire's harm that a cover save of 4+ lets through
    charging: float  # a round of blows, or -1 until that is worked out
    standing: float
    fire: Annotated[list[float], Slots(3 * MAX_TIERS)]  # a hit of each tier, on each facing


class Order(Record):
    duty: int
    told: int  # the last that a replay was told of
    asked: int  # by an expert
    # Its post: within `radius` of (x, y). Each inch short of it costs `pull`.
    x: float
    y: float
    radius: float
    pull: float
    prey: int
    output: float  # the worth of a turn at its post
    claim: float  # the share of its prey's worth that it takes in this turn
    marker: int
    prize: float
    nerve: float  # what its side's caution is multiplied by
    danger: float  # where it has just gone, as much as it minds it
    wary: bool  # it kept back from its goal, for the danger there
    done: bool  # in this phase
    rank: float  # the highest acts first
    bids: ByMarker
    tolls: ByMarker


class Wish(Record):
    """What an expert asks of the player, in place of its own choices."""

    plan: int
    daring: float  # it divides the caution
    unit: int  # that takes `duty`, or NOBODY
    duty: int
    pick: int  # the answer to a question before the first turn, or NOBODY


class Stance(Record):
    book: Playbook
    plan: int
    told: int
    wish: Wish
    lead: float  # in the mission's points, if the game ended now
    caution: float
    drive: float
    output: float  # of all its units, less for those that have far to go
    work: float  # the turns of fighting that would destroy the enemy
    marker_worth: float
    threat_x: float  # where the enemy's fire mostly comes from
    threat_y: float
    needs: ByMarker
    hostility: ByMarker
    blocked: ByMarker  # the chance that an enemy who stands on it is there to stay
    rivals: ByMarker  # how near to it an enemy who scores could end the game
    coveted: ByMarker  # the chance that the enemy would hold it


class Host(Record):
    """An army as a whole, before it deploys."""

    speed: float  # of those that score
    afoot: float  # the share of it that is neither on wheels nor on tracks
    scores: bool
    models: int


class Passage(Record):
    """A gap between two long walls."""

    x: float
    y: float
    width: float


class Spots(Record):
    """The places that a unit is choosing among."""

    count: int
    chosen: int
    speeds: Annotated[list[Long], Slots(RACING + 1)]  # for each, the bits of the spots
    may_charge: Long
    forestalled: bool  # the enemy acts before the unit does
    neighbour_count: int
    neighbours: Annotated[list[Index], Slots(MAX_NEIGHBOURS)]  # units that may be in the way
    x: BySpot
    y: BySpot
    aim_x: BySpot  # what to ask the rules for, which may be beyond it
    aim_y: BySpot
    inches: BySpot
    cover: BySpot  # from 0 to 1
    shortcut: BySpot  # inches nearer to its goal than it looks, on the rules' own way round walls
    doom: BySpot  # the chance that it is destroyed there
    toll: BySpot  # the worth that it risks on the way
    offence: BySpot
    danger: BySpot
    errand: BySpot
    worth: BySpot


class Mind(Record):
    dice: Dice
    stamps: Long  # never reset, so that no duel of an earlier game passes for a fresh one
    # The last volley's target, and those who may have come out of it.
    last_target: int
    last_cargo: int
    last_escort: int
    charted: int  # pieces of terrain
    dead_ends: Annotated[list[Byte], Slots(MAX_PIECES)]  # bits of each one's corners
    stances: Annotated[list[Stance], Slots(2)]
    passage_count: int
    passages: Annotated[list[Passage], Slots(MAX_PASSAGES)]
    hosts: Annotated[list[Host], Slots(2)]
    spots: Spots
    orders: Annotated[list[Order], Slots(ALL_UNITS)]
    arms: Annotated[list[Arms], Slots(ALL_UNITS)]
    duels: Annotated[list[Duel], Slots(2 * REMEMBERED * REMEMBERED)]
