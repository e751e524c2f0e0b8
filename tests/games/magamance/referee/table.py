"""What the referee knows: the armies, the terrain, and what each unit has done."""

import math
from collections import Counter
from dataclasses import dataclass, field

SLACK = 0.15  # a replay rounds positions to a tenth, so a distance may be out by this much
SIDES = ("attacker", "defender")
RADII = {"monster": 1.2, "walker": 1.2, "vehicle": 2.0}
ARMOURED = ("walker", "vehicle")
DIFFICULT = ("wood", "ruin", "rough")


class FoulError(AssertionError):
    pass


def require(condition, rule):
    if not condition:
        raise FoulError(rule)


@dataclass(eq=False)
class Model:
    key: str  # of its profile
    profile: object
    weapons: list  # (name, weapon)
    rules: set
    own: "Unit"
    wounds: int
    at: tuple = None
    fell_at: tuple = None
    fell_at_step: int = 0
    spent: Counter = field(default_factory=Counter)
    silenced: int = -1  # until this player turn, as is the next
    stunned: int = -1
    immobilised: bool = False

    def __post_init__(self):
        self.kind = str(self.profile.type)
        self.radius = RADII.get(self.kind, 0.5)

    @property
    def unit(self):
        return self.own.host or self.own

    def relentless(self):
        return self.kind in ("bike", "monster", *ARMOURED) or "relentless" in self.rules


@dataclass
class Deeds:
    """Of a unit, since its turn began."""

    gaits: Counter = field(default_factory=Counter)
    moved: float = 0.0  # at least, by its farthest model
    has_moved: bool = False
    arrived: str = ""
    mounted: bool = False
    no_move: bool = False
    no_charge: str = ""  # why not
    target: "Unit" = None
    fired: dict = field(default_factory=dict)  # each model's weapons
    smoke: bool = False
    spotted: bool = False  # its target, at night
    surprised: bool = False


@dataclass(eq=False)
class Unit:
    tag: str
    side: str
    role: str
    own_models: list = field(default_factory=list)
    host: "Unit" = None
    character: "Unit" = None
    ride: "Unit" = None
    last_ride: "Unit" = None
    deeds: Deeds = field(default_factory=Deeds)
    pinned: int = -1  # until this player turn
    fleeing: bool = False
    fighting: set = field(default_factory=set)
    smoked: bool = False

    @property
    def kind(self):
        return self.own_models[-1].kind

    @property
    def models(self):
        led = self.character.own_models if self.character else []
        return [model for model in led + self.own_models if model.wounds > 0]

    @property
    def placed(self):
        return [] if self.host else [model for model in self.models if model.at]

    def all_have(self, rule):
        return all(rule in model.rules for model in self.models)

    def flies(self):
        return self.kind == "jump_infantry" or self.all_have("skimmer")

    def pace(self):
        return 12 if self.kind in ("jump_infantry", "bike", "vehicle") else 6

    def top_speed(self):
        if self.kind == "vehicle" and self.all_have("fast"):
            return 24 if self.flies() else 18
        return self.pace()

    def is_tank(self):
        light = self.all_have("skimmer") or self.all_have("open_topped")
        return self.kind == "vehicle" and not light

    def locked(self):
        """Beyond doubt: rounding can make a near miss look like contact."""
        return any(unit_gap(self, enemy) <= 0.05 for enemy in self.fighting)

    def majority(self, stat):
        counts = Counter(getattr(model.profile, stat) for model in self.models)
        return max(counts, key=lambda value: (counts[value], value))


@dataclass
class Attack:
    """A weapon being fired, or a model's blows."""

    by: Model
    target: Unit
    strength: int
    ap: int
    rules: set
    needed: int  # to hit
    rolls: int  # that it may still make to hit
    toughness: int  # of the target, as the volley or the step began
    melee: bool = False
    wound_roll: int = 0


@dataclass
class Piece:
    kind: str
    x: float
    y: float
    half_width: float
    half_depth: float
    dangerous: bool

    def holds(self, point, margin=0.0):
        x, y = abs(point[0] - self.x), abs(point[1] - self.y)
        return x < self.half_width + margin and y < self.half_depth + margin

    def gap(self, model):
        x, y = (
            abs(model.at[0] - self.x) - self.half_width,
            abs(model.at[1] - self.y) - self.half_depth,
        )
        return math.hypot(max(x, 0), max(y, 0)) - model.radius


def gap(one, other):
    return math.dist(one.at, other.at) - one.radius - other.radius


def unit_gap(unit, other):
    return min((gap(a, b) for a in unit.placed for b in other.placed), default=math.inf)


def coherent(models, slack):
    """Whether the bases make one chain."""
    reach = (4 if models and models[-1].kind in ARMOURED else 2) + slack
    chain, loose = models[:1], models[1:]
    for model in chain:
        near = [other for other in loose if gap(model, other) <= reach]
        chain += near
        loose = [other for other in loose if other not in near]
    return not loose


class Table:
    def __init__(self, experiment, events):
        self.events, self.index, self.keys = events, 0, experiment
        self.mission = experiment.rules.missions[experiment.mission]
        self.units, self.figures, self.pieces = {}, {}, []
        self.zones = {side: [] for side in SIDES}
        self.turn = self.player_turn = 0
        self.side = self.phase = None
        self.night, self.waaagh = False, {}
        self.seen = set()  # the events that were judged with an earlier one
        self.attack = self.volley = None
        self.strength_at_start, self.tested = {}, set()
        self.charged, self.struck, self.engaged = set(), {}, {}
        self.embroiled = set()  # the units that are or were in combat in this phase
        self.steps = {}  # for a target at a step of Initiative: its Toughness, and the rolls to hit
        for side in SIDES:
            self._muster(experiment, side)

    def _muster(self, experiment, side):
        stock, skills = experiment.stocked(), getattr(self.mission, side).skills
        veterans = [line.rpartition(":") for line in getattr(experiment, side).veterans]
        fielded = zip(experiment.units(side), experiment.bought(side), strict=False)
        for number, (listed, count) in enumerate(fielded, 1):
            unit = Unit(f"{side[0].upper()}{number}", side, str(listed.role))
            learnt = {
                skill.strip()
                for who, _, skill in veterans
                if who == listed.name
                or (not who and skill.startswith("crew") == (str(listed.kind) in ARMOURED))
            }
            for rank, key in enumerate(listed.models[:count], 1):
                profile = stock.profiles[key]
                weapons = [(w.partition("\t")[0], stock.weapons[w]) for w in profile.weapons]
                rules = {*profile.rules, *listed.rules, *skills, *learnt}
                unit.own_models.append(Model(key, profile, weapons, rules, unit, profile.w))
                self.figures[f"{unit.tag}.{rank}"] = unit.own_models[-1]
            if count:
                self.units[unit.tag] = unit

    def unit(self, label):
        return self.units[label.split()[-1]]

    def model(self, label):
        return self.figures[label.split()[-1]]

    def enemies(self, unit):
        return [other for other in self.units.values() if other.side != unit.side and other.placed]

    def has_or_carries(self, unit, rule):
        """A dedicated transport scouts and outflanks with its passengers."""
        aboard = [other for other in self.units.values() if other.ride is unit]
        return any(own.all_have(rule) for own in [unit, *aboard * (unit.role == "transport")])

    def terrain(self, *kinds):
        return [piece for piece in self.pieces if piece.kind in kinds]

    def ahead(self):
        """The events after this one, with their numbers."""
        return ((n, self.events[n]) for n in range(self.index + 1, len(self.events)))

    def before(self):
        return self.events[self.index - 1]

    def after(self):
        return self.events[self.index + 1]

    def end_of_next_turn(self, unit):
        return self.player_turn + 1 + (unit.side == self.side)

    def is_pinned(self, unit):
        return unit.pinned >= self.player_turn

    def fearless(self, unit, slack):
        """With a `slack` that favours, or disfavours, a unit at the edge of a synapse's range."""
        rank_and_file = unit.models[-1].rules
        mob = "mob_rule" in rank_and_file and len(unit.models) > 10
        return unit.kind in ARMOURED or "fearless" in rank_and_file or mob or self.led(unit, slack)

    def led(self, unit, slack):
        return any(
            friend.side == unit.side
            and any("synapse" in model.rules for model in friend.placed)
            and unit_gap(unit, friend) <= 12 + slack
            for friend in self.units.values()
        )

    def require_own_phase(self, unit, phase):
        require((self.side, self.phase) == (unit.side, phase), f"only in its own {phase} phase")

    def require_free(self, unit):
        require(not unit.locked(), "a unit in combat does nothing else")
        require(not self.is_pinned(unit), "a unit that has gone to ground loses its turn")
