"""The closed lists of the game, and its limits."""

from collections.abc import Iterable

from sim.core.language import later, name, relayed
from sim.core.language.names import Choice

MAX_UNITS = 64  # in one army, as are the models
MAX_MODELS = 512
MAX_POINTS = 4000
MAX_GUNS = 8  # on one model
MAX_ENTRIES = 640  # profiles, and weapons
MAX_MARKERS = 8
NO_SAVE = 7  # also the AP of a weapon that has none
NOBODY = -1


class Party(Choice):
    ATTACKER = 0
    DEFENDER = 1


class Role(Choice):
    HQ = 0
    TROOPS = 1
    ELITES = 2
    FAST_ATTACK = 3
    HEAVY_SUPPORT = 4
    TRANSPORT = 5  # a dedicated one
    MOUNTED_TROOPS = 6  # Troops with a transport, where a mission tells them apart


class Kind(Choice):
    INFANTRY = 0
    JUMP_INFANTRY = 1
    BIKE = 2
    BEAST = 3
    MONSTER = 4
    WALKER = 5  # this and the next have armour values
    VEHICLE = 6


class Skill(Choice):
    """A model's special rules. Each is the number of a bit."""

    INFILTRATE = 0
    MOVE_THROUGH_COVER = 1
    STEALTH = 2
    SCOUTS = 3
    FLEET = 4
    FEARLESS = 5
    FEEL_NO_PAIN = 6
    FURIOUS_CHARGE = 7
    COUNTER_ATTACK = 8
    HIT_AND_RUN = 9
    PREFERRED_ENEMY = 10
    NIGHT_VISION = 11
    RELENTLESS = 12
    TANK_HUNTERS = 13
    CREW_GUNNERY = 14
    CREW_DRIVING = 15
    CREW_NERVE = 16
    CREW_ARMOUR = 17
    SKILLED_RIDER = 18
    STUBBORN = 19
    KNOW_NO_FEAR = 20
    ETERNAL_WARRIOR = 21
    DEEP_STRIKE = 22
    OUTFLANK = 23
    ASSAULT_GRENADES = 24
    SWARM = 25
    FAST = 26
    SKIMMER = 27
    OPEN_TOPPED = 28
    MOB_RULE = 29
    SMOKE_LAUNCHERS = 30
    KRAK_GRENADES = 31
    MELTA_BOMBS = 32
    DEFENSIVE_GRENADES = 33
    INDEPENDENT_CHARACTER = 34
    LUMBERING = 35  # a Leman Russ
    WAAAGH = 36
    SYNAPSE = 37
    REANIMATION = 38


class Fire(Choice):
    """A weapon's type."""

    RAPID_FIRE = 0
    ASSAULT = 1
    HEAVY = 2
    PISTOL = 3
    ORDNANCE = 4
    MELEE = 5


class Quality(Choice):
    """A weapon's special rules. Each is the number of a bit."""

    TWIN_LINKED = 0
    BLAST = 1
    LARGE_BLAST = 2
    TEMPLATE = 3
    GETS_HOT = 4
    RENDING = 5
    SNIPER = 6
    PINNING = 7
    MELTA = 8
    POWER_WEAPON = 9
    POWER_FIST = 10
    BARRAGE = 11
    MASTER_CRAFTED = 12
    ONE_SHOT = 13  # such as the second barrel of a combi-weapon
    LANCE = 14
    GAUSS = 15
    NEEDS_NO_SIGHT = 16
    D3_SHOTS = 17
    POISONED = 18
    REROLLS_WOUNDS = 19
    IGNORES_COVER = 20


class Objective(Choice):
    KILLS = 0
    KILLS_SURVIVORS = 1
    WEIGHTED_KILLS = 2
    DESTRUCTION = 3
    CAPTURE = 4  # this and the next are played for markers
    CONTROL = 5
    SECURE = 6
    DOMINATION = 7


class Special(Choice):
    """The special rules of a mission that bear on both sides. Each is the number of a bit."""

    NIGHT = 0
    DUSK_DAWN = 1
    RISING_SUN = 2
    SURPRISE = 3
    NO_OUTFLANK = 4
    RANDOM_EDGE = 5
    SECRET_EDGE = 6
    ENDLESS_TROOPS = 7
    ENDLESS_WAR = 8
    TO_THE_DEATH = 9
    SCORCHED_EARTH = 10
    TELEPORTER = 11
    LANDSLIDE = 12


class Start(Choice):
    """How an army comes to the table."""

    DEPLOY = 0
    DEEP_STRIKE = 1
    WALK_ON = 2
    HALF_WALK_ON = 3


class First(Choice):
    ATTACKER = 0
    DEFENDER = 1
    ROLL_OFF = 2


class Fate(Choice):
    """How a unit ends a battle, as its veterans see it."""

    FIT = 0
    MAULED = 1  # under half strength, or fled
    WIPED_OUT = 2


class Outcome(Choice):
    WIN = 0
    DRAW = 1
    LOSS = 2


def bits(members: Iterable[int]) -> int:
    return sum({1 << member for member in members})


def played(written: Iterable[str], known: type[Choice]) -> int:
    """The bits of those special rules that the engine plays."""
    return bits(known.parse(rule) for rule in written if rule in known.ids())


def unit_label(unit: str, tag: str = "") -> str:
    """A unit in a replay. French says "l'unité …", so that any name agrees in the same way."""
    return relayed(unit + tag, later("unit{tag} “{name}”", tag=tag, name=name(unit, "unit")))


class Measure(Choice):
    """What a replay's scoreboard counts."""

    KILL_POINTS = 0
    POINTS = 1
    OBJECTIVES_HELD = 2
