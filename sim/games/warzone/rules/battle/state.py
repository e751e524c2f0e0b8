"""What a battle adds to the `Field`: sides, kit, objects, the score and the place in the game."""

from typing import Annotated

from sim.core.kernels.dice import Dice
from sim.core.kernels.lanes import WIDTH
from sim.core.kernels.records import Byte, Index, Record, Short, Slots
from sim.core.language.names import Choice
from sim.games.warzone.ids import MAX_GATES, MAX_SIDES, MAX_WORKS
from sim.games.warzone.keys.armies import Doctrine
from sim.games.warzone.keys.scenarios import (
    Airlift,
    Barricades,
    Demolition,
    Horde,
    Objects,
    Victory,
)
from sim.games.warzone.rules.field import MAX_FIGURES, MAX_MINES, MAX_UNITS, Field, Figure, Laws
from sim.tabletop.ground import Ground
from sim.tabletop.rects import Rect, Zone
from sim.tabletop.scatter import Layout

ATTACKER, DEFENDER = 0, 1
# In place of a side, as the winner.
UNDECIDED, DRAW, UNFINISHED = -1, MAX_SIDES, MAX_SIDES + 1

MAX_TOKENS = 4 * MAX_FIGURES + 256  # ammunition or a charge for each figure, and the objects
MAX_UNIT_MARKERS = 3 * MAX_UNITS  # with the most decoys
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
    mine: Byte  # 1 + the kind of the next mine that it carries
    explosives: bool  # it still has its charge for the structure
    engaged: bool  # it may be in melee
    objects: Short  # how many it carries
    flares: Byte
    due: bool  # it is to be deployed


class Squad(Record):
    """The part of a unit that only battles need."""

    activated: bool
    hidden: bool  # under a marker
    rank: Short  # among its side's units


class Side(Record):
    doctrine: Doctrine  # for whoever plays it: no rule reads this
    zone: Zone
    packed: bool  # its zone is nearly full, so it must deploy in ranks
    hides: bool  # it deploys under markers
    first_unit: int
    end_unit: int
    first: int  # its figures
    end: int
    points: int  # of its figures
    # Kept up to date as the game goes.
    deployed: int  # units
    decoys: int  # still to place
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


class Gate(Record):
    """A barricade."""

    piece: Index
    in_x: float  # the unit vector toward the inside
    in_y: float
    closer: int  # a defender who has spent an action on closing it this turn
    tries: int  # by different attackers, this turn
    last_try: int


class Work(Record):
    """A fortification that a side has bought."""

    planned: Rect  # a place where it would be legal on the scenario's fixed terrain
    length: float
    width: float
    fixed: bool  # there, by the side's keys
    kind: Ground
    side: Short
    traits: int
    material: Short
    placed: bool


class CarriedMine(Record):
    carrier: Short  # -1 once it is laid
    kind: Short


class Marker(Record):
    """A numbered marker, which stands for a unit or for nothing."""

    x: float
    y: float
    side: Short
    unit: Short  # -1 for a decoy. Only its own side knows.
    there: bool


class Ask(Choice):
    """What the rules are waiting for a player to decide."""

    NOTHING = 0  # the game is over
    FORTIFICATION = 1
    DEPLOYMENT = 2
    DECOY = 3
    REINFORCEMENT = 4
    TURN = 5
    UNIT = 6
    FIGURE = 7
    ACTION = 8
    REACTION = 9


class Step(Choice):
    """Where the sequence of play goes on from."""

    FORTIFY = 0
    DEPLOY = 1
    BEGIN_TURN = 2
    REINFORCE = 3
    NEXT_SIDE = 4
    ACTIVATE = 5
    CALL_UP = 6
    DUTIES = 7
    OFFER = 8
    ACTED = 9
    REACT = 10
    END_ACTIVATION = 11
    OVER = 12


class Place(Record):
    """The place in the game: the question that is open, and what it is about."""

    ask: Ask
    fresh: bool  # the first question about this unit, or about this figure's go
    side: int  # that must answer
    unit: int
    figure: int
    mover: int  # whom a waiting figure may react to
    subject: int  # a fortification; for a decoy, 1 until it is placed
    in_hand: int  # 1 + the figure that may take an action now
    chosen: int  # the unit or the figure that the player has picked
    resting: bool  # the player does no more with this unit
    # For the sequence of play alone.
    step: Step
    after_reactions: Step
    rank: int  # in the order of play, of the side that comes next
    arriving: int  # reinforcements still to come this turn


class Go(Record):
    """The figure whose go it is, and what it has done so far."""

    figure: int
    foe: int  # an enemy that it is in melee with
    astray: bool  # it is out of command
    moved: bool
    charged: bool  # with its last action
    noticed: bool  # those who wait have had a chance to react to it
    asked: bool
    has_action: bool  # its duties have left it one
    aimed: int  # 1 + the figure that it aimed at with its last action
    braved: int  # 1 + the ally whose strangling vines it has faced
    tries: int  # to spot
    x: float  # where it stood before its last action
    y: float


class Line(Record):
    """The last line of fire that was traced. A figure mostly fires along one several times."""

    pair: int  # the two figures
    as_of: int  # changes to the crowd and the table
    cover: int
    # For the question that is open.
    shooter: int  # the last figure and hand whose nearest target was looked for
    nearest: int  # its unit


class Terms(Record):
    """The scenario."""

    victory: Victory
    deadline: int  # or the cap on turns
    at_deadline: int  # the winner then; UNDECIDED leaves it to the victory condition
    objective: Zone
    defender_first: bool  # to deploy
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
    work_count: int
    works: Annotated[list[Work], Slots(MAX_SIDES * MAX_WORKS)]
    carried_count: int
    carried: Annotated[list[CarriedMine], Slots(MAX_MINES)]
    columns: Annotated[list[Short], Slots(64)]  # the figure of `results.write` in each


class BattleHead(Record):
    """The part of a `Battle` that is small, and is copied whole."""

    fate: Dice  # initiative, reinforcements and objects' worth
    scenery: Dice  # terrain and objects
    place: Place
    go: Go
    line: Line
    terms: Terms
    side_count: int
    sides: Annotated[list[Side], Slots(MAX_SIDES)]
    order: Annotated[list[int], Slots(MAX_SIDES)]  # the sides, as they take turns
    winner: int
    ending: Ending
    score: Score
    intruders: int  # on the landing pad
    ordered: int  # the unit that an officer has told to act next
    commander: int  # of the unit that is acting
    ammunition: int  # the first tokens; the others belong to the victory condition
    token_count: int
    work_count: int
    carried_count: int
    marker_count: int
    hiding: int  # markers that are still face down
    gate_count: int
    gates: Annotated[list[Gate], Slots(MAX_GATES)]


class Battle(BattleHead):
    """`copying.copy_battle` lists the slots, so a new kind must be added there."""

    tokens: Annotated[list[Token], Slots(MAX_TOKENS)]
    works: Annotated[list[Work], Slots(MAX_SIDES * MAX_WORKS)]
    carried: Annotated[list[CarriedMine], Slots(MAX_MINES)]
    markers: Annotated[list[Marker], Slots(MAX_UNIT_MARKERS)]
    squads: Annotated[list[Squad], Slots(MAX_UNITS)]
    kits: Annotated[list[Kit], Slots(MAX_FIGURES)]
    watch: ByFigure  # if it may be waiting, the square of the farthest that it could react at
    # Scratch.
    results: Annotated[list[int], Slots(64)]
    nearby: Annotated[list[Index], Slots(MAX_FIGURES)]
    field: Field
