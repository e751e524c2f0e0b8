"""A scenario is data: zones, terrain, a deadline, one victory condition and some special rules."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from sim.core.errors import InputError, shown
from sim.core.experiments import dice_tables
from sim.core.experiments.settings import (
    Legal,
    Settings,
    group,
    printed,
    read_data,
    ruling,
    stand_in,
)
from sim.core.kernels.records import Byte, Packed, Slots
from sim.core.language import later, names
from sim.core.language.names import Choice
from sim.games.warzone.keys.armies import MAX_POINTS
from sim.games.warzone.keys.fieldworks import MineRulings, ObstacleRulings
from sim.games.warzone.keys.rulings import Rulings
from sim.tabletop.areas import MAX_TABLE, read_area
from sim.tabletop.ground import read_terrain

_PRINTED = read_data(__file__, "battle.toml")

MAX_TURNS = 100
_ORDER = "last_stand plunder priority_target annihilation exfiltration rescue sabotage ambush"
_FILES = [path.stem for path in sorted(Path(__file__).parents[1].glob("data/scenarios/*.toml"))]
SHIPPED = {
    name: read_data(__file__, f"scenarios/{name}.toml")
    for name in dict.fromkeys(_ORDER.split() + _FILES)
}

# Where the book gives no figure: it asks for equal budgets, for a ratio or for a range.
UNPRINTED = dict.fromkeys(
    ["priority_target", "annihilation", "exfiltration", "rescue", "sabotage", "ambush"],
    ("attacker_points", "defender_points"),
) | {"plunder": ("attacker_zone", "defender_zone")}


class Victory(Choice):
    ANNIHILATION = 0
    HOLD = 1
    LOOT = 2
    PRIZE = 3
    PLANS = 4
    ASSASSINATION = 5
    ESCORT = 6
    DEMOLITION = 7
    CONVOY = 8
    AIRLIFT = 9


class Deployment(Choice):
    ALTERNATE = 0
    DEFENDER_FIRST = 1


class Markers(Choice):
    NONE = 0
    ATTACKER = 1
    DEFENDER = 2
    EVERYONE = 3


SPECIALS = ("free_for_all", "steadfast", "confined", "no_vehicles", "road", "horde")
_ONE_SIDED = ("steadfast", "confined", "horde")


def _read_specials(value: Any) -> tuple[str, ...]:
    listed = {names.resolve(line, [*SPECIALS, "none"]) for line in dice_tables.lines(value)}
    return tuple(name for name in SPECIALS if name in listed)


def _numbers(low: int, high: int) -> BeforeValidator:
    def read(value: Any) -> tuple[int, ...]:
        listed = value if isinstance(value, list | tuple) else str(value).split(";")
        texts = [str(item).strip() for item in listed]
        if not all(
            text.isdecimal() and len(text) < 5 and low <= int(text) <= high for text in texts
        ):
            raise ValueError(
                later(
                    "must list whole numbers from {low} to {high}, not {value}.",
                    low=low,
                    high=high,
                    value=shown(value),
                )
            )
        return tuple(map(int, texts))

    return BeforeValidator(read)


_Area = Annotated[str, AfterValidator(read_area), Legal("an area, such as south 6 or centre 12")]


class Scenario(Settings):
    victory: Victory = printed("How it is won")
    deadline: int = printed("Its last turn, or 0 for none", 0, ge=0, le=MAX_TURNS)
    players: Annotated[tuple[int, ...], _numbers(2, 12), Legal("a list of even numbers")] = printed(
        "How many may play", (2,)
    )
    tables: Annotated[tuple[int, ...], _numbers(12, MAX_TABLE), Legal("a list of sizes")] = ruling(
        "The least table that its distances need, for each number of players", ()
    )
    growth: float = printed("Pas added to its centre areas per extra defender", 0, ge=0, le=48)
    special: Annotated[
        tuple[str, ...], BeforeValidator(_read_specials), Legal(f"any of {', '.join(SPECIALS)}")
    ] = printed("Its special rules", ())
    attacker_army: Annotated[str, Legal("an id under armies.")] = stand_in(
        "The attacker's army list", "line"
    )
    attacker_points: int = printed("Points per attacking player", 1000, ge=1, le=MAX_POINTS)
    defender_points: int = printed("Points per defending player", 1000, ge=1, le=MAX_POINTS)
    attacker_zone: _Area = printed("Where the attacker deploys", "south 6")
    defender_zone: _Area = printed("Where the defender deploys", "north 6")
    deployment: Deployment = printed(
        "Sides take turns to deploy a unit, or the defender deploys all first", Deployment.ALTERNATE
    )
    markers: Markers = printed("Who deploys under numbered markers", Markers.NONE)
    decoys: bool = printed("Some of those markers are decoys", True)
    objective: _Area = printed("The area to hold, reach, blow up or land on", "centre 1")
    terrain: Annotated[
        tuple[str, ...], BeforeValidator(read_terrain), Legal('lines such as "15% wood table"')
    ] = stand_in("How the table is set up", ())

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.players or any(count % 2 for count in self.players):
            raise InputError(later("must list even numbers of players."), "players")
        if self.tables and len(self.tables) != len(self.players):
            raise InputError(
                later(
                    "must give one size for each of {players} players.", players=list(self.players)
                ),
                "tables",
            )
        lopsided = [name for name in self.special if name in _ONE_SIDED]
        if self.victory == Victory.HOLD or self.victory >= Victory.ESCORT:
            lopsided.insert(0, str(self.victory))
        if lopsided and "free_for_all" in self.special:
            raise InputError(
                later("{lopsided} needs two sides, so remove free_for_all.", lopsided=lopsided[0]),
                "special",
            )
        return self


class TerrainStyle(Choice):
    SPARSE = 0
    USUAL = 1
    DENSE = 2


class TerrainStyles(Settings):
    sparse: float = stand_in("Multiplies every share of scattered terrain", 0.5, ge=0.1, le=4)
    usual: float = stand_in("Multiplies every share of scattered terrain", 1, ge=0.1, le=4)
    dense: float = stand_in("Multiplies every share of scattered terrain", 1.5, ge=0.1, le=4)


class Objects(Settings):
    per_player: int = printed("Objects to plunder, per player", ge=0, le=16)
    edge_distance: float = printed("They lie at least this far from the edges", ge=0, le=100)
    spacing: float = printed("And this far from each other", ge=0, le=24)
    home_points: float = printed("An object brought home scores this times a d20", ge=0, le=1000)
    held_points: float = printed("An object still carried scores this times a d20", ge=0, le=1000)
    plans_distance: float = printed("Plans this near one's zone earn a bonus", ge=0, le=100)
    plans_points: float = printed("That bonus, per pas nearer", ge=0, le=1000)


class Demolition(Settings):
    defuse_modifier: int = printed("Modifier to the AUT test to remove a charge", ge=-20, le=20)


class Convoy(Settings):
    share: float = printed("Share of its points that must get through", ge=0.01, le=1)
    off_road: int = printed("DEP off the road", ge=-10, le=0)
    vehicles_off_road: int = printed("DEP of vehicles off the road", ge=-10, le=0)


class Airlift(Settings):
    first_landing: int = printed("The first turn on which it tries to land", ge=1, le=MAX_TURNS)
    overrun: int = printed("Attackers on the pad who defeat a landed helicopter", ge=1, le=100)


class Barricades(Settings):
    guarded_share: float = printed("Share of AUT left against a guarded barricade", ge=0, le=1)
    push: float = printed("Pas that its guards are pushed back when it falls", ge=0, le=6)
    crush_damage: int = printed("DOM on a guard who is prone", ge=0, le=40)
    reach: int = ruling("Attackers who can try one barricade in a turn", 3, ge=1, le=20)


class Barrels(Settings):
    count: int = ruling("Powder barrels, an optional rule", 0, ge=0, le=32)
    armour: int = printed("A barrel's ARM", ge=0, le=40)
    small_damage: int = printed("DOM of a small explosion", ge=0, le=40)
    large_from: int = printed("Lowest d20 on which the explosion is large", ge=1, le=21)
    large_damage: int = printed("DOM of a large explosion", ge=0, le=40)


def _wave(text: str) -> int:
    if not (text.isdecimal() and len(text) < 4 and int(text) <= 100):
        raise ValueError(later("give a number of figures from 0 to 100."))
    return int(text)


class Horde(Settings):
    jams_from: int = printed("Lowest natural roll on which a weapon jams", ge=1, le=21)
    empty_from: int = printed("Lowest on which it runs out of ammunition", ge=1, le=21)
    broken_from: int = printed("Lowest on which it is lost; 21 for never", ge=1, le=21)
    markers: float = printed("Ammunition markers per defender", ge=0, le=4)
    reinforcements: Annotated[
        tuple[str, ...],
        BeforeValidator(lambda table: dice_tables.read_table(table, _wave)),
        Packed(Annotated[list[Byte], Slots(20)], lambda table: dice_tables.by_face(table, int)),
        Legal("rows of d20 faces, each with a number of figures"),
    ] = printed("Figures that arrive each turn")
    reinforcement_share: float = stand_in("Multiplies every row of that table", 1, ge=0, le=5)


class Difficulty(Choice):
    NIGHTMARE = 0
    HELL = 1


class Hordes(Settings):
    nightmare: Horde
    hell: Horde


class ScenarioRules(Settings):
    objects: Objects = group(Objects, _PRINTED["objects"])
    demolition: Demolition = group(Demolition, _PRINTED["demolition"])
    convoy: Convoy = group(Convoy, _PRINTED["convoy"])
    airlift: Airlift = group(Airlift, _PRINTED["airlift"])
    barricades: Barricades = group(Barricades, _PRINTED["barricades"])
    barrels: Barrels = group(Barrels, _PRINTED["barrels"])
    horde: Hordes = group(Hordes, _PRINTED["horde"])


class PlunderScore(Choice):
    KILLS_AND_OBJECTS = 0
    OBJECTS = 1


class TargetMode(Choice):
    PLANS = 0
    KILL = 1


class Intercept(Choice):
    UNLIMITED = 0
    ONCE_A_TURN = 1


class Relay(Choice):
    UNLIMITED = 0
    ONE_CARRIER = 1


class Priority(Choice):
    FREE = 0
    NEAREST = 1


class Road(Choice):
    TERRAIN = 0
    TERRAIN_AND_SLOWED = 1


class HordePoints(Choice):
    PER_SIDE = 0
    PER_PLAYER = 1


class BattleRulings(Rulings, MineRulings, ObstacleRulings):
    table_size: int = ruling(
        "Side of the table, unless a scenario needs more", 48, ge=24, le=MAX_TABLE
    )
    table_length: int | None = ruling(
        "From its south edge to its north edge, if it is not square", None, ge=24, le=MAX_TABLE
    )
    turn_cap: int = ruling("With no deadline, a game is then unfinished", 30, ge=1, le=MAX_TURNS)
    plunder_score: PlunderScore = ruling("What scores in plunder", PlunderScore.KILLS_AND_OBJECTS)
    priority_target_mode: TargetMode = ruling(
        "Steal the enemy's plans, or kill its costliest fighter", TargetMode.PLANS
    )
    vip_intercept: Intercept = ruling(
        "How often a guard may take a hit for the personality", Intercept.UNLIMITED
    )
    object_relay: Relay = ruling("How many carriers may move an object in a turn", Relay.UNLIMITED)
    target_priority: Priority = ruling(
        "A figure shoots at whom it likes, or only at the nearest unit that it can", Priority.FREE
    )
    sabotage_fuse: int = ruling("A charge explodes this many turns after its own", 2, ge=0, le=10)
    ambush_road: Road = ruling("Which penalties to DEP the road cancels", Road.TERRAIN)
    living_dead_points: HordePoints = ruling(
        "A horde's points and its victims' are side totals, or per player (4 against 2)",
        HordePoints.PER_SIDE,
    )
