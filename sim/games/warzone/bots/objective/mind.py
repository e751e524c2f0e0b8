"""What the player keeps in mind. The rules never see it."""

from typing import Annotated

from sim.core.kernels import singles
from sim.core.kernels.dice import Dice
from sim.core.kernels.lanes import WIDTH
from sim.core.kernels.records import Byte, Index, Long, Record, Short, Slots
from sim.core.kernels.singles import Single
from sim.core.language.names import Choice
from sim.games.warzone.bots.objective.lookouts import MAX_GROUPS, ByGroup, Lookouts
from sim.games.warzone.bots.objective.scenery import Scenery
from sim.games.warzone.ids import MAX_GATES, MAX_SIDES
from sim.games.warzone.keys.base import BANDS
from sim.games.warzone.keys.playbooks import Playbook
from sim.games.warzone.rules.field import MAX_FIGURES, MAX_UNITS, Figure
from sim.tabletop.cordon import Cordon, Post, Race
from sim.tabletop.paths import Search
from sim.tabletop.rects import Rect
from sim.tabletop.table import Table

MELEE = len(BANDS)  # in a `ByRange`, after the range bands
PACE, ACTIONS, REACH, PENDING = range(4)  # in a menace's `traits`
MAX_LEGS = 6
MAX_SPOTS = 64
MAX_STOPS = 320
NEVER = 1e6
FEW, SMALL = 8, 16  # figures: a handful, and a small army

ByRange = Annotated[list[Single], Slots(WIDTH)]
ByFigure = Annotated[list[Single], Slots(MAX_FIGURES + singles.WIDTH)]
_ByStop = Annotated[list[Single], Slots(MAX_STOPS + singles.WIDTH)]
_ByUnit = Annotated[list[float], Slots(MAX_UNITS + WIDTH)]


class Plan(Choice):
    """A side's. `OWN` is only ever asked for: it leaves the choice to the player's judgement."""

    OWN = 0
    STAND = 1  # fight from cover, at the range where it is
    CLOSE = 2  # to a better range
    STORM = 3  # into melee
    EVADE = 4
    RUSH = 5  # the objective before the enemy
    BLOCK = 6


class Role(Choice):
    """A unit's."""

    NONE = 0
    FIGHT = 1
    ASSAULT = 2
    SUPPORT = 3
    FLANK = 4
    RUSH = 5
    HOLD = 6
    HIDE = 7
    KEEP_AWAY = 8
    SCREEN = 9
    REARGUARD = 10
    RELAY = 11
    ESCORT = 12


class Arms(Record):
    """What one action of a figure does at each range, with the better of its weapons."""

    shots: ByRange
    scores: ByRange
    damages: ByRange
    templates: ByRange  # 1 where cover is no help against it
    reach: float
    blast: float  # wounds in a turn, to one who stands beside the target of its templates
    worth: float  # to whoever kills it: partly its cost, and partly the harm that it does


class Menace(Record):
    """A figure's `Arms` as they are now, with its unit's penalties and the state of its gun."""

    shots: ByRange
    scores: ByRange
    damages: ByRange
    traits: ByRange  # its pace, actions and reach, and 1 if it has yet to act


class Duty(Post):
    """A spot that one figure may have been told to stand on, and what it last made of its own."""

    given: bool
    held: bool  # it keeps out of fire, until the side's guns have done their work
    first: bool  # it takes it before its leader moves on
    last: bool  # it takes it only once the runners have passed
    calm: bool  # the enemy is still far from it
    detached: bool  # it stays there even when its leader has gone on
    stayed: int  # the turn in which it looked for a better one, and found none
    pull: float  # of its task then
    had_target: bool


class Orders(Record):
    """A unit's, for this turn."""

    role: Role
    told: Role  # the last that the replay gave
    asked: Role  # by `expert`, in place of the player's own choice
    area: Rect  # where it is going
    due: int  # the turn by whose end it must be there, or 0
    early: int  # actions by which it must be there sooner, to leave room for those behind
    pressing: bool  # it stops for nothing on the way
    urgency: float  # the least acts first
    harm: ByRange  # wounds that it deals in a turn
    opening: float  # the harm that it could do at once, when that was last looked at
    listed: Long  # a digest of its state, when an enemy last listed it as targets
    fenced: bool  # once within the fence, it stays there
    fence: Rect
    bends: bool  # it goes round the enemy, and this turn heads for `by`
    by: Post
    looks_again: int  # the turn from which it searches for a safe way once more
    runner: int  # the one of its figures that goes for an object, or NOBODY for all
    prey: int  # the enemy that it goes after in place of the nearest, or NOBODY
    shy: bool  # it keeps out of harm's way if it can
    keeper: bool  # and tries to, even if it cannot
    refuge: Rect
    scout: int  # the figure that the refuge was chosen for


class Stock(Record):
    """A unit, as the side that is planning finds it."""

    chief: int  # NOBODY if none of it can act
    figures: int
    points: float
    wounds: float
    x: float
    y: float
    speed: float  # pas in a turn
    nearest: int  # enemy unit
    gap: float  # to that unit
    sees: bool  # that unit
    closes: bool  # the plan has it move up
    harm: ByRange  # wounds that it deals in a turn


class Force(Record):
    """The same for a whole side, or for all its enemies."""

    figures: int
    points: float
    wounds: float
    few: bool  # as `knowledge.is_few` has it
    weakest: int  # ARM
    armour: int  # on average, like the next four
    guard: float  # what cover and posture take from a shot at it
    speed: float
    x: float
    y: float
    brawls: bool  # it does harm only in melee, or nearly
    harm: ByRange
    harm_in_the_open: ByRange


class Stance(Record):
    """A side's view of the game."""

    doctrine: Playbook
    asked: Plan  # by `expert`
    daring: float  # the same: what it multiplies its caution by
    plan: Plan
    told: Plan  # the last that the replay gave
    range: float  # that it wants to fight at
    leading: bool  # it wins if nothing changes
    surviving: bool  # and for that, it has only to stay alive
    pressure: float  # from 0 to 1: how much it needs to kill, whatever that costs
    contest: float  # from 0 to 1: how soon the enemy will be at a place that decides the game
    hopes: float  # the share of the enemy that its plan should destroy in time
    life: float  # the worth of a point of its own army, against 1 for the enemy's
    odds: float  # the share of its army that a fight would leave, less the enemy's
    quarry: int  # the enemy that it must stop above all, or NOBODY
    relays: bool  # the way from `way_in` to `way_out` is to be kept clear
    way_in: Post
    guarded: bool  # it has a rearguard in a gap
    way_out: Post  # of the runners that a rearguard covers
    seen: float  # as in `Mind`, when it last planned
    their_armour: int
    their_guard: float
    their_wound: float  # the worth of one
    quiet: float  # turns in which few have fallen, lately
    standing: int  # figures of all sides, when it last counted
    news: int  # a digest of the objective's state, when it last planned


class _Band(Record):
    wounds: ByGroup  # if every attack of one action hits
    scores: ByGroup


class Foes(Record):
    """The enemy in a few groups, as the unit that is acting sees it."""

    lookouts: Lookouts
    armour: int  # that `bands` are for
    nearest: int  # the group
    leash: float  # the farthest that any can go, if it must stay in its zone; or else NEVER
    blasts: float  # the wounds that a figure can expect for each friend that it stands beside
    figures: Annotated[list[Short], Slots(MAX_GROUPS)]  # the one that stands for each, or NOBODY
    bands: Annotated[list[_Band], Slots(MELEE + 1)]
    paces: ByGroup
    actions: ByGroup
    pending: ByGroup  # 1 if it has yet to act this turn
    reaches: ByGroup
    shares: ByGroup  # of its fire, that one figure of the unit would draw
    busy: ByGroup  # from 0 to 1: how surely it has other targets anyway
    # As targets.
    worths: ByGroup  # of one wound
    armours: ByGroup
    guards: ByGroup
    aloft: ByGroup  # 1 if terrain hides nothing from it


class Sums(Record):
    """Of a group's figures."""

    wounds: ByRange
    scores: ByRange  # each times its wounds
    traits: ByRange  # the greatest of each


class Roster(Record):
    """The enemy's figures, while they are sorted into groups."""

    count: int
    numbers: Annotated[list[Index], Slots(MAX_FIGURES)]
    xs: ByFigure
    ys: ByFigure
    aways: ByFigure  # from the viewer
    scales: ByFigure  # of the square of a distance, which counts for less far from the viewer
    groups: ByFigure
    gaps: ByFigure  # to the figure that began its group
    sums: Annotated[list[Sums], Slots(MAX_GROUPS)]


class Leaders(Record):
    """Those of the enemy's units that it knows of, while it chooses the unit to act."""

    count: int
    numbers: Annotated[list[Index], Slots(MAX_UNITS)]
    xs: _ByUnit
    ys: _ByUnit
    weights: _ByUnit


class Prospect(Record):
    """What a spot offers a figure."""

    shot: float  # the worth of one action's fire
    aimed: float  # of an aimed shot, which takes two
    wounds: float  # that the enemy could deal there, if it all turned on that spot
    upright: float  # the share of those that the figure should fear
    prone: float
    safety: float  # turns before any enemy can attack it


class Task(Record):
    """What the acting figure is after. Worths are in army points."""

    x: float
    y: float
    stop: float  # so near is near enough
    pull: float  # the worth of a pas toward there
    enough: float  # pas beyond which there is no such hurry
    life: float  # of the figure itself
    zeal: float  # of a point that it destroys now
    fidget: float  # what a move or a change of posture must gain
    ahead: float  # turns of the enemy's moves that it looks out for
    fenced: bool
    fence: Rect
    rooted: bool  # once there, it does not leave
    ready: bool  # it stays on its feet
    alone: bool  # it does not mind ending out of command
    careful: bool  # so much rests on it that it looks at many more spots
    brawls: bool  # it only runs at the enemy, or at the objective
    pressing: bool
    partner: int  # the ally that it hands an object to, or the enemy that it runs at
    gate: int  # the barricade that it goes by, or NOBODY
    detours: bool  # it goes by the chart


class Intent(Record):
    """How the acting figure means to spend its actions."""

    value: float
    x: float
    y: float
    stop: float
    moves: int
    shots_first: int
    crawls: bool
    lies: bool  # it ends prone
    victim: int  # whom it charges, or NOBODY
    returns: bool  # after its shots, to where it started
    from_x: float
    from_y: float


class Shot(Record):
    target: int
    hand: int
    score: int
    value: float
    fresh: bool


class _Leg(Record):
    x: float
    y: float
    walked: float


class Route(Record):
    count: int
    length: float
    legs: Annotated[list[_Leg], Slots(MAX_LEGS + 2)]


class Stop(Record):
    """The best way that a search knows to a place."""

    slowness: float  # of its ground
    pas: float
    wounds: float
    before: int


class Trail(Record):
    """A search for a safe way, and the places that it may pass."""

    count: int
    xs: _ByStop
    ys: _ByStop
    lefts: _ByStop  # pas from the goal
    dangers: _ByStop  # wounds in a turn; under 0 until it is looked at
    costs: _ByStop
    stops: Annotated[list[Stop], Slots(MAX_STOPS)]
    # What it found.
    wounds: float
    pas: float
    straight: float  # the wounds on the straight way
    bends: bool
    by: Post  # where a turn's walk leads
    end: Post


class Spots(Record):
    """Places that are worth a look."""

    count: int
    reach: float  # from the figure, beyond which none is listed
    hasty: bool
    places: Annotated[list[Post], Slots(MAX_SPOTS)]


class Mind(Record):
    dice: Dice
    scenery: Scenery
    sealed: bool  # the barricades are the only way in
    stances: Annotated[list[Stance], Slots(MAX_SIDES)]
    orders: Annotated[list[Orders], Slots(MAX_UNITS)]
    posts: Annotated[list[Duty], Slots(MAX_FIGURES)]
    arms: Annotated[list[Arms], Slots(MAX_FIGURES)]
    menaces: Annotated[list[Menace], Slots(MAX_FIGURES)]
    # For the unit that is acting.
    foes: Foes
    xs: ByFigure
    ys: ByFigure
    worths: ByFigure  # of one wound on each enemy
    armours: ByFigure
    guards: ByFigure  # the least that each is known to have
    unseen: ByFigure  # how many of the unit have looked for it in vain
    surveyed: bool
    charted: int  # a digest of what the chart was drawn from
    recharts: bool  # a charge has tied down an enemy since
    plugs: int  # enemies that are drawn on it
    queues: Annotated[list[Byte], Slots(MAX_GATES)]  # of its own side, at each barricade
    held: Annotated[list[Byte], Slots(MAX_GATES)]  # 1 where defenders stand in the gap
    # For the figure that is acting.
    rethink: bool  # its task has changed in the middle of its go
    task: Task
    best_shot: float  # the most that one action's fire could be worth, anywhere in its reach
    stride: float  # of its first move
    here: Prospect
    there: Prospect
    intent: Intent
    shot: Shot
    answer: Shot  # of a figure that reacts
    # For the side that is planning.
    viewer: int
    own: Force
    enemy: Force
    gap: float  # between the two, on average
    seen: float  # the share of their units that have an enemy in sight
    stocks: Annotated[list[Stock], Slots(MAX_UNITS)]
    # Scratch.
    ranks: ByFigure
    roster: Roster
    former: Intent
    pieces: Annotated[list[Short], Slots(16)]
    likeness: Figure
    leaders: Leaders
    spots: Spots
    route: Route
    trail: Trail
    berth: float  # pas added to the range of every enemy gun
    spare: float  # points that may drop out of the running units, to stand in a gap
    area: Rect
    race: Race
    cordon: Cordon
    search: Search
    chart: Table  # the table, with barricades and enemies in gaps drawn as walls
