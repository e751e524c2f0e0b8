"""All that the player remembers. No rule reads it.

Worth is counted in army points, and harm as a share of the unit that suffers it.
"""

from typing import Annotated

from sim.core.kernels.decorator import inline_kernel
from sim.core.kernels.dice import Dice
from sim.core.kernels.records import Byte, Index, Long, Record, Slots
from sim.core.kernels.singles import WIDTH, Single
from sim.core.language.names import Choice
from sim.games.magamance.keys.playbooks import Playbook
from sim.games.magamance.rules.state import ALL_UNITS
from sim.games.magamance.rules.zones import IMAGES
from sim.tabletop.ground import MAX_PIECES

MAX_TIERS = 10
MAX_FIGHTERS = 4
MAX_EFFECTS = 128  # kinds of gun, for each side
MAX_SPOTS = 2 * WIDTH
MAX_NEIGHBOURS = 16
MAX_PASSAGES = 4
MAX_CORNERS = 4 * WIDTH
GIRTHS = (0.0, 0.7, 1.5)  # what the sizes of base add to the usual radius
REMEMBERED = 32  # units of a side whose duels are kept at once

STILL, WALKING, CRUISING, RACING = range(4)  # how fast a unit has moved, as its guns see it
# What is known of a hit: its harm on each facing, and on the one that a vehicle usually shows; and
# the share of it that a cover save of 4+ stops.
FRONT, SIDE, REAR, USUAL, STOPPED = range(5)

UNIT_SLOTS = ALL_UNITS + WIDTH

BySpot = Annotated[list[Single], Slots(MAX_SPOTS)]
ByMarker = Annotated[list[Single], Slots(WIDTH)]
ByUnit = Annotated[list[Single], Slots(UNIT_SLOTS)]
ByCorner = Annotated[list[Single], Slots(MAX_CORNERS)]
ByFighters = Annotated[list[Single], Slots(MAX_FIGHTERS)]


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

    range: Single
    hits: Annotated[list[Single], Slots(RACING)]  # at each speed
    effect: Index


class GunKind(Record):
    gun: Index
    firer: Index  # a model that has it
    hunter: bool  # of tanks
    melting: bool  # only what a melta gains at half range


class Effect(Record):
    """What one hit from a kind of gun does to each enemy unit."""

    values: Annotated[list[Single], Slots((STOPPED + 1) * UNIT_SLOTS)]


class Arms(Record):
    """A unit as either player sizes it up."""

    signature: float  # it changes when the unit does
    breed: float  # it changes when its kinds of fighter do
    stamp: Long  # of that
    x: float  # where it is, or is expected
    y: float
    rim: float  # from there to its nearest model, as seen from most sides
    depth: float  # that its models stand before or behind that point
    presence: float  # how surely it acts in its next turn
    firing: float  # the share of it that is not shaken
    pace: float
    speed: float  # in a turn without firing
    lunge: float  # the gap that it can charge across, with its move
    horizon: float  # from its centre, beyond which a base has nothing to fear from it
    per_model: float  # the share of it that a whole model's wounds make
    per_inch: float  # the share of its models that a step brings into range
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
    planned_stake: float  # as the turn began, and its might then
    planned_might: float
    brittle: float  # the share of it that is lost by breaking; 0 if it is fearless
    # The worth of its best two targets as things stand, and which is the best.
    best: float
    second: float
    victim: int
    charger: int  # who has moved to charge it in this turn, or NOBODY
    claimed: float  # that of the friends who have taken it as their prey
    tier_count: int
    fighter_count: int
    fighters: Annotated[list[Index], Slots(MAX_FIGHTERS)]  # a model of each kind
    numbers: ByFighters  # of each kind
    tiers: Annotated[list[Tier], Slots(MAX_TIERS)]  # the longest first


class Lineup(Record):
    """The units as targets, side by side, to be weighed many at once. Flags are 0 or 1."""

    x: ByUnit
    y: ByUnit
    rim: ByUnit
    depth: ByUnit
    facing_x: ByUnit
    facing_y: ByUnit
    # Losing a share of it is worth that share of the first, and its cube of the second.
    linear: ByUnit
    cubic: ByUnit
    expected: ByUnit  # it will be there to attack next turn
    standing: ByUnit  # on the table, and in no combat
    pressure: ByUnit  # the harm that all its enemies' fire could do it in their next turn
    # As prey.
    weight: ByUnit
    cover: ByUnit  # 1 for a save of 4+
    spill: ByUnit  # inches
    locked: ByUnit
    armoured: ByUnit  # 2 once it is on the table, where its facing is known
    pace: ByUnit
    brawler: ByUnit
    # As the target of the unit that is choosing one: the harm in the open, and its worth.
    aimed: ByUnit
    appeal: ByUnit
    all_appeal: float


class Duel(Record):
    """The models that one fighter of each kind takes from an enemy unit, in a round."""

    stamp: Long
    target_stamp: Long
    charging: ByFighters
    standing: ByFighters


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
    tie: float  # what holding its prey in a combat is worth, besides the blows
    marker: int
    # Where it makes for: the marker itself or, from `outside` a wall, a place within its reach.
    door_x: float
    door_y: float
    outside: bool
    prize: float
    nerve: float  # what its side's caution is multiplied by
    danger: float  # where it has just gone, as much as it minds it
    idle: int  # the turns for which it has stood at (stood_x, stood_y) with no target
    stood_x: float
    stood_y: float
    wary: bool  # it kept back from its goal, for the danger there
    done: bool  # in this phase
    rank: float  # the highest acts first
    bids: ByMarker
    tolls: ByMarker
    nearness: ByMarker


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
    relief: float  # how little it fears an enemy who has other targets
    drive: float
    taken: float  # the points that the enemy had lost as its last turn began
    stalled: int  # the turns for which it has lost no more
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
    shelters: Annotated[list[float], Slots(IMAGES)]  # in each mirror image of its zone


class Passage(Record):
    """A gap between two long walls."""

    x: float
    y: float
    width: float


class Maze(Record):
    """The open corners of walls that touch, and the shortest ways between them."""

    count: int  # 0 where every wall can be walked round by itself
    clearance: float  # that the centre of a base keeps from them
    x: ByCorner
    y: ByCorner
    from_start: ByCorner  # of the last way that was measured
    lengths: Annotated[list[Single], Slots(MAX_CORNERS * MAX_CORNERS)]


class Aims(Record):
    """The points that a unit might make for, and how far it would get."""

    count: int
    detours: Long  # bits of those that are worth going round something for
    leading: Long  # and of those on the way to its main goal
    x: BySpot
    y: BySpot
    limit: BySpot
    to_x: BySpot
    to_y: BySpot
    inches: BySpot


class Spots(Record):
    """The places that a unit is choosing among."""

    count: int
    weighed: int  # the first so many are
    chosen: int
    speeds: Annotated[list[Long], Slots(RACING + 1)]  # for each, the bits of the spots
    may_charge: Long
    jostled: Long  # where it minds a crowd
    fighting: bool  # it fires or charges after the move
    forestalled: bool  # the enemy acts before the unit does
    neighbour_count: int
    neighbours: Annotated[list[Index], Slots(MAX_NEIGHBOURS)]  # units that may be in the way
    x: BySpot
    y: BySpot
    aim_x: BySpot  # what to ask the rules for, which may be beyond it
    aim_y: BySpot
    inches: BySpot
    shortcut: BySpot  # inches nearer to its goal than it looks, on the rules' own way round walls
    toll: BySpot  # the worth that it risks on the way
    offence: BySpot
    danger: BySpot
    errand: BySpot
    worth: BySpot


class Mind(Record):
    dice: Dice
    few: float  # 1 in a skirmish of a few units, and near 0 between whole armies
    stamps: Long  # never reset, so that no duel of an earlier game passes for a fresh one
    # The last volley's target, and those who may have come out of it.
    last_target: int
    last_cargo: int
    last_escort: int
    charted: int  # pieces of terrain
    dead_ends: Annotated[list[Byte], Slots(MAX_PIECES)]  # bits of each one's corners
    mazes: Annotated[list[Maze], Slots(len(GIRTHS))]
    stances: Annotated[list[Stance], Slots(2)]
    passage_count: int
    passages: Annotated[list[Passage], Slots(MAX_PASSAGES)]
    hosts: Annotated[list[Host], Slots(2)]
    aims: Aims
    spots: Spots
    hits: Annotated[list[Single], Slots(MAX_TIERS * WIDTH)]  # of the unit that is taking aim
    kind_counts: Annotated[list[int], Slots(2)]
    gun_kinds: Annotated[list[GunKind], Slots(2 * MAX_EFFECTS)]
    lineup: Lineup
    orders: Annotated[list[Order], Slots(ALL_UNITS)]
    arms: Annotated[list[Arms], Slots(ALL_UNITS)]
    duels: Annotated[list[Duel], Slots(2 * REMEMBERED * REMEMBERED)]
    effects: Annotated[list[Effect], Slots(2 * MAX_EFFECTS)]  # of each of the `gun_kinds`


@inline_kernel
def by_size(mind: Mind, among_many: float, among_few: float) -> float:
    """In an army a unit counts on the others, and in a skirmish only on itself."""
    return among_many + (among_few - among_many) * mind.few
