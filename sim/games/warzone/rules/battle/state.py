"""What a battle adds to the `Field`: sides, kit, orders, objects and the score."""

from typing import Annotated

from sim.core.kernels.dice import Dice
from sim.core.kernels.lanes import WIDTH
from sim.core.kernels.records import Byte, Index, Record, Short, Slots
from sim.core.language.names import Choice
from sim.games.warzone.ids import MAX_GATES, MAX_SIDES
from sim.games.warzone.keys.armies import Doctrine
from sim.games.warzone.keys.scenarios import (
    Airlift,
    Barricades,
    Demolition,
    Horde,
    Objects,
    Victory,
)
from sim.games.warzone.rules.field import MAX_FIGURES, MAX_UNITS, Field, Figure, Laws
from sim.tabletop.rects import Rect, Zone
from sim.tabletop.scatter import Layout

ATTACKER, DEFENDER = 0, 1
# In place of a side, as the winner.
UNDECIDED, DRAW, UNFINISHED = -1, MAX_SIDES, MAX_SIDES + 1

MAX_TOKENS = 4 * MAX_FIGURES + 256  # ammunition or a charge for each figure, and the objects
SHORTLIST, UNSORTED = 16, -1
NO_HURRY = 10_000
FAR = 1e18

ByFigure = Annotated[list[float], Slots(MAX_FIGURES + WIDTH)]  # to be read as `Lanes`


class Ending(Choice):
    OBJECTIVE = 0
    ANNIHILATION = 1
    DEADLINE = 2


class Kit(Record):
    """The part of a figure that only battles need."""

    cost: int
    second_weapon: Index
    # How far its main weapon carries, and the longer of the two.
    main_range: Byte
    longest_range: Byte
    officer: bool
    mine: Byte  # 1 + the kind that it carries
    explosives: bool
    engaged: bool  # it may be in melee
    objects: Short  # how many it carries


class Squad(Record):
    """The part of a unit that only battles need."""

    activated: bool
    rank: Short  # among its side's units
    urgency: float  # the least acts first


class Side(Record):
    doctrine: Doctrine
    zone: Zone
    packed: bool  # its zone is nearly full, so it deploys in ranks
    first_unit: int
    end_unit: int
    first: int  # its figures
    end: int
    points: int  # of its figures
    # Kept up to date as the game goes.
    active: int  # figures on the table that can act
    watching: bool  # it may have a figure that waits
    initiative: int
    mark: int  # its priority target
    objects_home: int
    points_safe: int
    points_scored: float


class Token(Record):
    """An object, the plans, a charge or ammunition."""

    number: int

    x: float
    y: float
    there: bool  # still in play
    owner: int  # the side that may not take it, or -1
    carrier: int
    moved_by: int  # the carrier that has moved it this turn
    turn: int  # in which it was placed
    claimed: int  # the unit that is going for it


class Gate(Record):
    piece: Index
    in_x: float  # the unit vector toward the inside
    in_y: float
    closer: int  # a defender who has spent an action on closing it this turn
    tries: int  # by different attackers, this turn
    last_try: int


class Task(Choice):
    HUNT = 0  # go where the enemy is
    REACH = 1
    HOLD = 2  # reach, and never leave


class Errand(Record):
    """What the scenario asks of the unit that is acting."""

    task: Task
    area: Rect
    spare: int  # actions that it can waste and still be there in time
    pressing: bool  # no doctrine would stop to fight
    race: bool  # being there first may decide the game
    fenced: bool  # it keeps within `Field.fence`
    tight: bool  # there is no time for any move but toward it
    rush: bool


class Aim(Record):
    """The best shot found for the figure that is acting."""

    target: int
    weapon: Index
    score: int
    value: float  # army points that it is expected to destroy
    rank: float  # the same, as the doctrine weighs it
    distance: float
    stale: bool
    aimed: bool


class Turn(Record):
    """What the acting figure has done so far."""

    cover_moves: int
    charged: bool
    moved: bool
    rooted: bool  # its post is where it stands
    nearest: int  # 1 + the enemy
    nearest_as_of: int  # `Crowd.changes`


class Terms(Record):
    """The scenario."""

    victory: Victory
    deadline: int  # or the cap on turns
    at_deadline: int  # the winner then; UNDECIDED leaves it to the victory condition
    objective: Zone
    steadfast: bool
    confined: bool
    has_horde: bool
    object_count: int
    objects: Objects
    demolition: Demolition
    airlift: Airlift
    barricades: Barricades
    horde: Horde


class Score(Record):
    """The scenario's own metrics."""

    reinforcements: int
    escaped: int
    charges: int
    landed: int


class Setup(Record):
    laws: Laws
    terms: Terms
    layout: Layout
    side_count: int
    sides: Annotated[list[Side], Slots(MAX_SIDES)]
    unit_count: int
    unit_ends: Annotated[list[Short], Slots(MAX_UNITS)]
    figure_count: int
    figures: Annotated[list[Figure], Slots(MAX_FIGURES)]
    kits: Annotated[list[Kit], Slots(MAX_FIGURES)]
    columns: Annotated[list[Short], Slots(64)]  # the figure of `results.write` in each


class Battle(Record):
    fate: Dice  # initiative, reinforcements and objects' worth
    scenery: Dice  # terrain and deployment
    terms: Terms
    side_count: int
    sides: Annotated[list[Side], Slots(MAX_SIDES)]
    winner: int
    ending: Ending
    score: Score
    intruders: int  # on the landing pad
    ordered: int  # the unit that an officer has told to act next
    commander: int  # of the unit that is acting
    errand: Errand
    aim: Aim
    saved_aim: Aim  # while a waiting enemy reacts
    doing: Turn
    looking: int  # the side that `ranks` are for
    worst_rank: float  # that can be on the shortlist
    listed: int  # or UNSORTED, until the shortlist is needed
    shortlist: Annotated[list[Index], Slots(SHORTLIST + 1)]  # of that unit's enemies, nearest first
    ammunition: int  # the first tokens; the others belong to the victory condition
    token_count: int
    tokens: Annotated[list[Token], Slots(MAX_TOKENS)]
    gate_count: int
    gates: Annotated[list[Gate], Slots(MAX_GATES)]
    results: Annotated[list[int], Slots(64)]
    squads: Annotated[list[Squad], Slots(MAX_UNITS)]
    kits: Annotated[list[Kit], Slots(MAX_FIGURES)]
    wanted: ByFigure  # how many times its worth again the enemy would give to kill it
    watch: ByFigure  # if it may be waiting, the square of the farthest that it could react at
    ranks: ByFigure  # of enemies
    # Scratch.
    nearby: Annotated[list[Index], Slots(MAX_FIGURES)]
    places: ByFigure
    candidates: Annotated[list[Index], Slots(MAX_FIGURES + WIDTH)]
    leaders_x: Annotated[list[float], Slots(MAX_UNITS + WIDTH)]
    leaders_y: Annotated[list[float], Slots(MAX_UNITS + WIDTH)]
    field: Field
