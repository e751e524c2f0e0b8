"""Everything that a battle reads and writes."""

from typing import Annotated

from sim.core.kernels.dice import Dice
from sim.core.kernels.lanes import WIDTH
from sim.core.kernels.records import Index, Long, Record, Short, Slots
from sim.core.language.names import Choice
from sim.games.magamance.ids import MAX_ENTRIES, MAX_GUNS, MAX_MARKERS, MAX_MODELS, MAX_UNITS
from sim.games.magamance.keys.armies import Doctrine
from sim.games.magamance.keys.missions import BaseRules, SharedRules
from sim.games.magamance.rules.bases import Bases
from sim.tabletop.ground import MAX_PIECES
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
    melee_rules: Short
    gun_count: Short
    guns: Annotated[list[Index], Slots(MAX_GUNS)]
    longest: float  # range
    # For the bots.
    blows: float  # what a round of each is worth against a yardstick
    fire: float
    reach: float


class Model(Record):
    x: float
    y: float
    number: Index
    label: Index
    unit: Index  # its own, even when it has joined another
    profile: Index
    slot: Index  # in `Battle.living` and `Battle.bases`
    wounds: Short
    lost_guns: Short  # bits
    # Vehicles. The first two count the owner's turn-ends until they wear off.
    shaken: Short
    stunned: Short
    immobilised: bool
    explodes: bool
    # In melee.
    initiative: Short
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
    # Its own models run from `first` to `end`. Those of its `escort` come just before, from `lead`.
    lead: Index
    first: Index
    end: Index
    alive: int
    escort: int
    transport: int  # its own, which it may board again
    ride: int
    cargo: int
    arrival: int
    due: int  # the first turn on which it may arrive
    fate: int
    # Of the living.
    all_rules: Long
    any_rules: Long
    own_rules: Long  # of the rank and file
    typical: Index  # the model whose profile most share
    leadership: int
    worth: float
    # This turn.
    moved: float
    boosted: bool
    surprised: bool
    may_assault: bool
    fired_at: int  # the only unit that it may then charge
    charged: bool
    reacts: bool  # to a charge, by closing up
    countering: bool
    fought: bool
    slowed: bool  # it charged through terrain
    pinned: int  # as `Model.shaken`
    fleeing: bool
    mustered: int  # alive as the phase began
    facing_x: float
    facing_y: float
    combat: int  # units locked together share a number above 0
    # Under one volley.
    struck: bool
    bereaved: bool  # a model has fallen since the last `roll_call`
    allotted: int
    pinning: bool
    # For the bots.
    marker: int
    on_marker: bool  # near enough to hold or contest one
    shelter: int  # the cover save of the terrain that it stands in
    unassigned: bool
    bid: int  # the marker that it would pick, and at what cost
    bid_cost: float
    hurried: bool
    brawler: bool
    planted: bool  # most of its fire needs it to stand still
    reach: float
    longest: float  # range
    battery_count: int
    batteries: Annotated[list[Battery], Slots(MAX_GUNS)]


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
    # For the bot whose turn it is.
    holder: int
    claims: int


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


class Laws(Record):
    """What is the same in every battle of an experiment."""

    rules: SharedRules
    base: BaseRules
    layout: Layout
    guns: Annotated[list[Gun], Slots(MAX_ENTRIES)]
    kits: Annotated[list[Kit], Slots(MAX_ENTRIES)]


class Side(Record):
    dice: Dice
    doctrine: Doctrine
    first: int  # of its units
    end: int
    score: float
    losses: int
    points_lost: float
    wounds_dealt: int  # in the combat being fought


class Blow(Record):
    """The hits being resolved."""

    x: float  # where they come from
    y: float
    strength: int
    ap: int
    rules: int
    cover: int
    melee: bool
    extra_die: bool  # against armour values
    ordnance: bool
    bonus: int


class Berth(Record):
    """Where a unit may be put down."""

    zone: Zone
    reach: float  # beyond the zone
    clearance: float  # from the table's centre
    pitch: float  # between bases


class Obstacle(Record):
    """Up to `WIDTH` bases of one unit."""

    first: int
    used: int  # bits
    margin: float  # to keep from them


class Surroundings(Record):
    """All that is in the way of the unit being moved, within a circle."""

    x: float
    y: float
    radius: float
    barred: int  # the traits of the pieces that it cannot cross, or 0 if none is in its way
    shunned: int  # those that it goes round and stays out of
    piece_count: int
    obstacle_count: int
    pieces: Annotated[list[Index], Slots(MAX_PIECES)]
    obstacles: Annotated[list[Obstacle], Slots(ALL_UNITS + ALL_MODELS // WIDTH + 1)]


class Battle(Record):
    fate: Dice
    scenery: Dice
    sides: Annotated[list[Side], Slots(2)]
    turn: int
    active: int
    opener: int
    seized: bool
    night: bool
    perilous: bool  # some terrain is dangerous to all
    winner: int
    annihilation: bool
    combats: int
    blow: Blow
    unit_count: int
    model_count: int
    terms: Terms
    berth: Berth
    rect: Rect
    units: Annotated[list[Unit], Slots(ALL_UNITS)]
    models: Annotated[list[Model], Slots(ALL_MODELS)]
    living: Annotated[list[Index], Slots(ALL_MODELS)]  # a unit's start at its `lead`
    laws: Laws
    table: Table
    near: Surroundings
    bases: Bases
    spreads: Bases  # a disc round each unit
    found: Annotated[list[Index], Slots(ALL_UNITS + 1)]  # by the last `around`
    front: Annotated[list[int], Slots(MAX_MODELS // WIDTH)]  # bits of a unit's bases in contact
    search: Search
