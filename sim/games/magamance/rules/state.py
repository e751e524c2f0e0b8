"""Everything that a battle reads and writes."""

from typing import Annotated

from sim.core.kernels.dice import Dice
from sim.core.kernels.lanes import WIDTH
from sim.core.kernels.records import Index, Long, Record, Short, Slots
from sim.core.language.names import Choice
from sim.games.magamance.ids import MAX_ENTRIES, MAX_GUNS, MAX_MODELS, MAX_UNITS
from sim.games.magamance.keys.missions import BaseRules, SharedRules
from sim.games.magamance.rules.bases import ALL_SLOTS, Bases
from sim.games.magamance.rules.kits import Gun, Kit
from sim.games.magamance.rules.scratch import Bends, Berth, Blow, Plan, Surroundings
from sim.games.magamance.rules.terms import Terms
from sim.tabletop.paths import Search
from sim.tabletop.rects import Rect, Zone
from sim.tabletop.scatter import Layout
from sim.tabletop.table import Table

DRAW = 2  # as a winner
ALL_MODELS = 4 * MAX_MODELS  # two against two
ALL_UNITS = 4 * MAX_UNITS


class Place(Choice):
    RESERVE = 0
    TABLE = 1
    EMBARKED = 2
    JOINED = 3  # a character, whose models are counted with the unit that it leads
    WITHDRAWN = 4
    DESTROYED = 5
    FLED = 6


class Arrival(Choice):
    EDGE = 0
    DEEP_STRIKE = 1
    OUTFLANK = 2
    WALK_ON = 3  # on turn 1, with no roll


class Ask(Choice):
    """What the rules are waiting for a player to decide."""

    NOTHING = 0  # the game is over
    MARKER = 1
    FIRST_TURN = 2
    ZONE = 3
    EDGE = 4
    DEPLOYMENT = 5
    INFILTRATION = 6
    SCOUTING = 7
    TURN = 8
    ARRIVAL = 9
    MOVEMENT = 10
    SHOOTING = 11
    UNDER_FIRE = 12
    ASSAULT = 13
    HIT_AND_RUN = 14
    CONSOLIDATION = 15


class Moment(Record):
    """The place in the game."""

    ask: int
    side: int  # who must answer
    unit: int  # that the question is about, if it is about one
    answered: bool
    fresh: bool  # the first time that this phase asks
    inches: float  # rolled for a consolidation
    step: int  # of the sequence, in `turns`
    index: int  # how far that step has got


class Model(Record):
    x: float
    y: float
    number: Index
    label: Index
    unit: Index  # its own, even when it has joined another
    profile: Index
    slot: Index  # in `Battle.living` and `Battle.bases`
    wounds: Short
    lost_guns: Short  # bits, as is the next
    spent_guns: Short
    fallen: bool  # in this phase
    # Vehicles. The first two count the owner's turn-ends until they wear off.
    shaken: Short
    stunned: Short
    immobilised: bool
    explodes: bool
    # In melee.
    initiative: Short
    foe: Short  # the unit that it strikes
    kit: Kit


class Battery(Record):
    """Guns of one kind in a unit."""

    gun: Index
    count: Short


class Unit(Record):
    place: int
    side: int
    x: float
    y: float
    spread: float  # from there to the far edge of its farthest base
    number: int
    label: int
    entry: int
    role: int
    kind: int
    points: float
    player: int  # the number of the first unit of its army list
    first: Index  # its own models run from here to `end`
    end: Index
    lead: Index  # its first slot in `Battle.living` and `Battle.bases`
    alive: int  # with its character
    escort: int  # the character who has joined it
    host: int  # the unit that it has joined
    independent: bool
    transport: int  # its own, which it may board again
    ride: int
    cargo: int
    arrival: int
    due: int  # the first turn on which it may arrive
    fate: int
    spacing: float  # that its player wants between its bases
    smoke_spent: bool
    # Of the living.
    all_rules: Long
    any_rules: Long
    own_rules: Long  # of the rank and file
    typical: Index  # one of the rank and file
    radius: float  # of its largest base
    leadership: int
    toughness: int  # of the majority, as are the next two
    weapon_skill: int
    initiative: int
    immobilised: bool
    worth: float
    # Since its turn began.
    moved: float  # by its farthest model
    has_moved: bool  # before the game: its player has said where it starts
    has_shot: bool  # or run
    has_charged: bool  # or tried to
    mounted: bool  # it got in or out of a transport
    boosted: bool  # or went flat out
    smoking: bool
    surprised: bool
    may_assault: bool
    fired_at: int  # the only unit that it may then charge
    pinned: int  # as `Model.shaken`
    fleeing: bool
    mustered: int  # alive as the phase began
    facing_x: float
    facing_y: float
    # In an assault phase.
    combat: int  # units locked together share a number above 0
    assailed: bool  # a target of the charge being measured
    charged: bool
    blunted: bool  # by defensive grenades
    slowed: bool  # it charged through terrain
    reacts: bool  # to a charge, by closing up
    countering: bool
    halted: bool  # it could not move as its combat began
    fought: bool
    # Under one volley.
    struck: bool
    bereaved: bool  # a model has fallen since the last `roll_call`
    allotted: int
    pinning: bool
    # A summary, for any player.
    shelter: int  # the cover save of the terrain that it stands in
    brawler: bool  # its blows are worth more than its fire
    planted: bool  # most of its fire needs it to stand still
    reach: float
    longest: float  # range
    battery_count: int
    batteries: Annotated[list[Battery], Slots(MAX_GUNS)]


class Laws(Record):
    """What is the same in every battle of an experiment."""

    rules: SharedRules
    base: BaseRules
    layout: Layout
    gun_count: int
    guns: Annotated[list[Gun], Slots(MAX_ENTRIES)]
    kits: Annotated[list[Kit], Slots(MAX_ENTRIES)]


class Side(Record):
    dice: Dice
    first: int  # of its units
    end: int
    score: float
    losses: int
    points_lost: float
    wounds_dealt: int  # in the combat being fought
    waaagh: int  # the turn on which it was called, or 0


class Volley(Record):
    """The fire that a unit has declared."""

    unit: int  # NOBODY once it is resolved
    target: int
    held: int  # the guns that are held back: bits, in `volleys`
    cover: int
    clear: bool  # every firer sees every model of the target
    d3: int  # one roll for all the unit's guns that need it


class BattleHead(Record):
    """The part of a battle that is copied whole."""

    fate: Dice
    scenery: Dice
    sides: Annotated[list[Side], Slots(2)]
    moment: Moment
    # Rolled or noted beforehand, so that variants of a game stay alike. No player may read them.
    last_turn: int
    seizing: int
    secret_edge: int
    lucky: int  # the side that wins the roll-off for the first turn, which follows the markers
    # Known to all.
    sky: int  # the roll for dusk and dawn
    placer: int  # the side that won the roll-off to place the first marker
    markers_wanted: int  # that the players place
    turn: int
    active: int
    opener: int
    seized: bool
    night: bool
    perilous: bool  # some terrain is dangerous to all
    reanimating: bool  # a model that may get up again has fallen in this phase
    winner: int
    annihilation: bool
    combats: int
    unit_count: int
    model_count: int
    slot_count: int
    volley: Volley
    gate: Zone  # where the unit that is arriving may enter
    terms: Terms


class Battle(BattleHead):
    units: Annotated[list[Unit], Slots(ALL_UNITS)]
    models: Annotated[list[Model], Slots(ALL_MODELS)]
    living: Annotated[list[Index], Slots(ALL_SLOTS)]  # a unit's start at its `lead`
    laws: Laws
    table: Table
    bases: Bases
    spreads: Bases  # a disc round each unit
    # Scratch space.
    blow: Blow
    berth: Berth
    rect: Rect
    near: Surroundings
    plan: Plan
    found: Annotated[list[Index], Slots(ALL_UNITS + 1)]  # by the last `around`
    front: Annotated[list[int], Slots(MAX_MODELS // WIDTH)]  # bits of a unit's bases in contact
    search: Search
    bends: Bends
