"""The figures, units and markers that hazards act on: one squad alone, or a whole battle.

A unit's figures are neighbours in `Field.figures`, its leader first. The lost keep their slots.
"""

from typing import Annotated

from sim.core.kernels.dice import Dice
from sim.core.kernels.records import Byte, Index, Record, Short, Slots
from sim.core.language.names import Choice
from sim.games.warzone.ids import MAX_SIDES, PENALTIES
from sim.games.warzone.keys.base import MAX_WEAPONS, BaseRules, CombatRules, Weapon
from sim.games.warzone.keys.environments import Climate
from sim.games.warzone.keys.fieldworks import MAX_KINDS, FieldworkNumbers, Material, MineKind
from sim.games.warzone.keys.hazard_script import MAX_WAITING, Onset, Scripts, Zone
from sim.games.warzone.keys.hazards import CodedHazards
from sim.games.warzone.keys.rules import Night, Penalties
from sim.games.warzone.keys.scenarios import Barrels, BattleRulings, Convoy
from sim.tabletop.crowd import Crowd
from sim.tabletop.paths import Search
from sim.tabletop.rects import Rect
from sim.tabletop.table import Table

MAX_FIGURES = 2048
MAX_UNITS = 512
MAX_MARKERS = 64
MAX_MINES = 128
HANDS = 2  # a figure's weapons

NOBODY = -1
CONTACT = 1.0  # between the centres of two bases that touch
CLEAR_SIGHT = 999
ALL_ACTIONS = 50


class State(Choice):
    PRESENT = 0
    BURIED = 1  # alive, but off the table
    DEAD = 2
    FLED = 3
    SAFE = 4  # it left the table as its scenario asked
    RESERVE = 5


class Hold(Choice):
    """What keeps a figure from acting."""

    FREE = 0
    STUCK = 1  # until someone frees it, as its snare says
    BARBED_VINES = 2
    FUMES = 3  # or whatever else has left it unconscious
    FAINT = 4
    COMA = 5


class Morale(Choice):
    STEADY = 0
    PANICKED = 1
    ROUTED = 2


class Gun(Choice):
    READY = 0
    JAMMED = 1
    EMPTY = 2
    BROKEN = 3


class Figure(Record):
    x: float
    y: float
    number: Short  # its own slot
    unit: Index
    side: Index
    # Its profile.
    combat: Byte
    shooting: Byte
    leadership: Byte
    full_actions: Byte
    full_wounds: Byte
    strength: Byte
    move: Byte
    armour: Byte
    size: Byte
    survival: Byte
    weapon: Index
    medic: bool
    flyer: bool
    climber: bool
    vehicle: bool
    undead: bool
    sapper: bool  # it carries explosive charges
    blade: Byte
    # How it stands.
    state: State
    hold: Hold
    wounds: Byte  # left
    altitude: Byte
    down: bool
    lying: bool  # down by its own choice, so it need not get up
    in_cover: bool
    waiting: bool
    felled_by: Byte  # 1 + the side that killed it
    guns: Annotated[list[Gun], Slots(HANDS)]
    ground: Index  # the traits of the terrain under it
    smothering: bool  # buried since before this turn
    leeches: Byte
    infested: bool  # by four leeches, which only allies can remove
    fumble: Byte  # modifier to its next attack
    task: Short  # 1 + the figure that it has begun to free, or to stand up
    effort: Byte  # actions already spent on that task
    # This turn only.
    actions: Byte  # left
    acted: bool  # this and the next seven are cleared together, as one word
    docked: Byte  # actions taken from it before it acts
    jam: Byte  # modifier to its next shot
    glare: Byte  # its sight, if not 0
    fired: Byte  # a bit for each hand
    shielded: bool  # it has tried to take a hit for the personality
    savable: bool  # lost this turn, in a way that a medic can undo
    marked: Byte  # scratch, for a hazard that picks its victims before it strikes
    # What hazards have left on it.
    snare: Byte  # the last that held it
    owed: int  # a bit for each step that is still to be played on it
    preyed_in: int  # the last of its unit's `hazards_met` to take it as prey


class Limits(Record):
    """What all of a unit's penalties come to. Modifiers are 0 or less."""

    actions: Byte
    leadership: Short
    move: Short
    combat: Short
    night_shooting: Short  # by day, shooting takes `combat`
    long_shooting: Short
    sight: Short
    immobile: bool
    jamming: bool
    no_comms: bool


class Unit(Record):
    first: Short
    end: Short
    side: Index
    morale: Morale
    worst_morale: Morale
    alive: Short
    survival: Byte
    has_medic: bool
    has_flyers: bool
    fearless: bool
    steadfast: bool  # it panics, but never routs
    fenced: bool  # it will not walk out of `Field.fence`
    halved: bool  # it has taken its test for falling to half strength
    troubled: bool  # it may have a figure that is held, or that needs another's help
    needy: bool  # it may have one that needs help
    rolled: Annotated[list[Short], Slots(PENALTIES)]  # by penalty, as in Climate.automatic
    penalised: bool
    limits: Limits
    owed: int  # a bit for each hazard's step that is still to be played
    turns_left: Annotated[list[Byte], Slots(MAX_WAITING)]
    # This turn only.
    fired: bool
    in_vines: bool
    in_mirage: bool
    acting: Index
    next: Short  # no figure before this one has yet to act, unless there is trouble
    rallying: Short  # 1 + the first figure to act, which is the one that may rally it
    tries: Byte  # to rally it
    # Since the game began.
    wounds_taken: int
    hazards_met: int
    escapes: int  # ordinary moves that took a figure out of a cloud
    escaped: int  # their length


class Cloud(Record):
    x: float
    y: float
    radius: float
    zone: Zone  # whose `turns` count down


class Plant(Record):
    x: float
    y: float
    wounds: int
    prey: int  # the figure that it last charged


class Mine(Record):
    x: float
    y: float
    kind: Index
    layer: int
    altitude: int  # the higher of the two at which an aerial mine works
    piece: int  # the ground around it, which bots avoid
    tested_by: int  # the last activation in which it was tested for


class Flare(Record):
    x: float
    y: float


class Charge(Record):
    """What a template does to those under it."""

    diameter: float
    damage: int
    anti_tank: int
    most: int  # victims of a flame
    saves: int
    fire: bool
    airborne: bool


class Misfires(Record):
    """The lowest natural rolls at which a weapon fails. 0 where the rule is not in play."""

    jams_from: int
    empty_from: int
    broken_from: int


class Laws(Record):
    """What does not change during a game."""

    climate: Climate
    dark: bool
    hazards: CodedHazards
    scripts: Scripts
    penalties: Penalties
    night: Night
    rulings: BattleRulings
    base: BaseRules
    weapons: Annotated[list[Weapon], Slots(MAX_WEAPONS + 1)]
    # On a table only.
    combat: CombatRules
    fieldworks: FieldworkNumbers
    materials: Annotated[list[Material], Slots(MAX_KINDS + 8)]
    mines: Annotated[list[MineKind], Slots(MAX_KINDS)]
    barrels: Barrels
    misfires: Misfires
    convoy: Convoy
    road: bool  # leaving the road slows a move


class FieldHead(Record):
    """The part of a `Field` that has no slots, and is copied whole."""

    weather: Dice  # survival tests
    dice: Dice  # hazards
    fighting: Annotated[list[Dice], Slots(MAX_SIDES)]  # each side's attacks
    turn: int
    turn_over: bool
    menaced: bool  # there may be a zone that hinders, or a plant
    storm_until: int  # the last turn in which a sandstorm stops moves and shots
    landed_until: int  # the last turn that flyers spend on the ground
    figure_count: int
    unit_count: int
    cloud_count: int
    plant_count: int
    buried: int
    onset: Onset
    # On a table only.
    activations: int
    striking: int  # 1 + the side whose attack is being resolved
    ward: int  # 1 + the personality, whose guards may take its hits
    barred_by: int  # the piece that cut the last move short
    fence: Rect
    scratch: Rect
    charge: Charge
    mine_count: int
    flare_count: int


class Field(FieldHead):
    laws: Laws
    clouds: Annotated[list[Cloud], Slots(MAX_MARKERS)]
    plants: Annotated[list[Plant], Slots(MAX_MARKERS)]
    units: Annotated[list[Unit], Slots(MAX_UNITS)]
    figures: Annotated[list[Figure], Slots(MAX_FIGURES)]
    # On a table only.
    flares: Annotated[list[Flare], Slots(MAX_MARKERS)]
    mines: Annotated[list[Mine], Slots(MAX_MINES)]
    victims: Annotated[list[Short], Slots(MAX_FIGURES)]
    search: Search
    crowd: Crowd
    table: Table
