"""The keys of the 24 printed hazards, and of a designer's own.

The printed numbers are in `data/rules.toml`, and the steps that use them in `data/hazards.toml`.
"""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, ConfigDict, model_validator

from sim.core.errors import InputError
from sim.core.experiments import dice_tables
from sim.core.experiments.settings import Legal, Settings, group, printed, read_data
from sim.core.kernels.records import Byte, Packed, Slots
from sim.core.language import later, names
from sim.core.language.names import Choice
from sim.games.warzone.keys.base import STAND_INS
from sim.games.warzone.keys.hazard_steps import Step, Written, numbers_named, read_steps, tidy

STEPPED: Mapping[str, list[Written]] = read_data(__file__, "hazards.toml")
_NUMBERS = read_data(__file__, "rules.toml")["hazards"]
# What any step may name beside its hazard's own keys. An experiment has its own values.
SHARED_NUMBERS = {"fumes_lasts": "turn", "large_template": STAND_INS["base"]["large_template"]}
LONGEST_NAME = 60


class Venom(Choice):
    PARANOIA = 0
    HALLUCINATION = 1
    BLEEDING = 2
    ATTACK = 3
    COMA = 4


STALL = 0  # in the mirage's table, where the other rows give the altitude lost
INFESTED = 4  # leeches

_Faces = Annotated[list[Byte], Slots(20)]


def _table(entries: dict[str, int]) -> tuple[Any, ...]:
    """The marks of a d20 table whose rows each hold one of these entries."""

    def read(text: str) -> str:
        return names.resolve(text, entries)

    return (
        BeforeValidator(lambda table: dice_tables.read_table(table, read)),
        Packed(_Faces, lambda table: dice_tables.by_face(table, entries.__getitem__)),
        Legal(f"rows of d20 faces, each with one of {', '.join(entries)}"),
    )


_VENOMS = _table({str(venom): venom for venom in Venom})
_DIVES = _table({"stall": STALL} | {str(pas): pas for pas in range(1, 7)})
_LEECHES = _table({str(count): count for count in range(1, INFESTED + 1)})


def _pas(meaning: str) -> Any:
    return printed(f"{meaning}, in pas", ge=0, le=48)


def _score(meaning: str) -> Any:
    return printed(meaning, ge=0, le=40)


def _count(meaning: str, least: int = 1) -> Any:
    return printed(meaning, ge=least, le=20)


_STEPS = (
    BeforeValidator(lambda steps: None if steps in (None, "null") else tidy(steps)),
    Legal("a list of steps; see `sim steps`"),
)


class Stepped(Settings):
    """A hazard that is made of steps. Its other keys are numbers that they name."""

    steps: Annotated[tuple[Written, ...] | None, *_STEPS] = printed(
        "Who is hit, which test, what happens, and when", None
    )

    def numbers(self) -> dict[str, Any]:
        return {name: own for name, own in vars(self).items() if name not in ("steps", "name")}

    def read(self, id_: str = "", shared: Mapping[str, Any] = SHARED_NUMBERS) -> tuple[Step, ...]:
        """Its own steps, or else those that are printed for `id_`."""
        return read_steps(self.steps or STEPPED[id_], self.numbers() | dict(shared))

    def check_used(self, changed: list[str]) -> None:
        for name in set(changed) - numbers_named(self.steps or ()):
            raise InputError(
                later(
                    "no step of this hazard names it, so it would change nothing; write {{{name}}} "
                    "in a step, or remove it.",
                    name=name,
                ),
                name,
            )

    @model_validator(mode="after")
    def _readable(self) -> Self:
        try:
            if self.steps:
                self.read()
        except ValueError as error:
            raise InputError(error, "steps") from None
        return self


def _own(meaning: str, least: int, most: int) -> Any:
    return printed(f"{meaning}, if its steps name it", None, ge=least, le=most)


class OwnHazard(Stepped):
    name: Annotated[str, Legal("a name of 60 characters at most")] = printed(
        "Its name, as tables and replays show it", "", max_length=LONGEST_NAME
    )
    steps: Annotated[tuple[Written, ...], BeforeValidator(tidy), _STEPS[1]] = printed(
        "Who is hit, which test, what happens, and when"
    )
    radius: float | None = _own("A radius, in pas", 0, 48)
    distance: float | None = _own("A distance, in pas", 0, 48)
    difficulty: int | None = _own("The difficulty of a survival test", 0, 40)
    damage: int | None = _own("A DOM", 0, 40)
    modifier: int | None = _own("A modifier", -20, 0)
    actions: int | None = _own("A number of actions", 0, 20)
    count: int | None = _own("A number of victims, attacks or turns", 0, 20)

    @model_validator(mode="after")
    def _no_idle_number(self) -> Self:
        self.check_used([name for name, own in self.numbers().items() if own is not None])
        return self


class InsectSwarm(Stepped):
    radius: float = _pas("Radius of the swarm around the leader")
    sight: float = _pas("Sight inside the swarm")
    difficulty: int = _score("Survival test for each action inside the swarm")


class StranglingVine(Stepped):
    exempt_strength: int = _score("Force from which no test is needed")
    rescue_actions: int = _count("Actions for an ally to cut a victim free")


class Quicksand(Stepped):
    radius: float = _pas("Radius around the fighter farthest from the leader")
    rescue_actions: int = _count("Actions for an ally to pull a victim out")


class CarnivorousPlant(Settings):
    wounds: int = _count("The plant's BLE")
    armour: int = _score("The plant's ARM")
    reach: float = _pas("How far the plant charges")
    combat: int = _score("The plant's COM")
    damage: int = _score("The plant's DOM")


class VenusianDevil(Stepped):
    faces_per_creature: int = _count("One devil comes for each this many faces of a d20")
    largest_size: int = _count("Largest TAI that a devil attacks", 0)
    helpless_size: int = _count("TAI up to which the Force tests fail", 0)
    carry: float = _pas("How far a victim is carried at each stage")
    actions_lost: int = _count("Actions lost by a victim who fails the first test", 0)


class Predator(Stepped):
    attacks: int = _count("Most attacks")
    fear: int = printed("Modifier to morale once it has killed", ge=-20, le=0)


class DustDevil(Stepped):
    extra_distance: float = _pas("Added to its deviation from the leader")
    drift: float = _pas("How far it moves after each fighter acts")


class SandPit(Stepped):
    radius: float = _pas("Radius around the fighter farthest from the leader")
    rescue_reach: float = _pas("How close a rescuer must come")
    rescue_actions: int = _count("Actions for an ally to haul a victim out")


class MudTorrent(Stepped):
    radius: float = _pas("Radius around the marker")
    largest_size: int = _count("Largest TAI that is swept away", 0)
    die: int = _count("Sides of the die that gives the distance")


class BarbedVines(Settings):
    damage_down: int = _score("DOM on fighters who are prone or in cover")
    damage_standing: int = _score("DOM to save against for any action but a move")
    damage_helper: int = _score("DOM to save against before helping a victim")


class SandVipers(Settings):
    faces_per_creature: int = _count("One viper comes for each this many faces of a d20")
    strikes_on: int = _count("Lowest d20 on which a viper bites")
    bleeding_actions: int = _count("Actions to stop the bleeding", 0)
    effects: Annotated[tuple[str, ...], *_VENOMS] = printed("What a bite does")


class Sandstorm(Settings):
    landing_distance: float = _pas("How far a flyer may go to land")
    parting: float = _pas("How far fighters in melee are moved")


class Glare(Stepped):
    die: int = printed("Sides of the die that gives each fighter's sight", ge=1, le=100)


class Crevasse(SandPit):
    climb_actions: int = _count("Actions for a climber to get out alone")


class Blizzard(Stepped):
    difficulty: int = _score("Survival test against a wound")


class PolarMirage(Settings):
    recovery_altitude: int = _count("Altitude at which a stalled flyer recovers")
    effects: Annotated[tuple[str, ...], *_DIVES] = printed("Altitude that a fooled flyer loses")


class Avalanche(Stepped):
    die: int = _count("Sides of the die that gives the distance")
    search: int = _count("Highest d20 on which a search finds someone", 0)
    rescue_actions: int = _count("Actions for an ally to dig out a trapped fighter")


class PolarWorm(Stepped):
    radius: float = _pas("Radius around the fighter farthest from the leader")
    damage: int = _score("DOM of its flame")
    attacks: int = _count("Most attacks")


class PoisonFumes(Stepped):
    radius: float = _pas("Radius of the cloud around the leader")
    difficulty: int = _score("Survival test against falling unconscious")
    drag_share: float = printed("Share of DEP left when dragging a victim", ge=0.1, le=1)


class Eruption(Stepped):
    radius: float = _pas("Radius around the leader")
    difficulty: int = _score("Survival test against a wound")


class RockLeeches(Stepped):
    radius: float = _pas("Radius around the fighter farthest from the leader")
    damage_one: int = _score("DOM of one leech")
    damage_two: int = _score("DOM of two leeches")
    damage_three: int = _score("DOM of three leeches")
    leeches: Annotated[tuple[str, ...], *_LEECHES] = printed("How many leeches attach")

    def numbers(self) -> dict[str, Any]:
        harm = [f"damage {own}" for own in (self.damage_one, self.damage_two, self.damage_three)]
        rows = (row.split(" ") for row in self.leeches)
        table = [f"{faces} leeches {n}, {[*harm, 'wound'][int(n) - 1]}" for faces, n in rows]
        return super().numbers() | {"leeches": "; ".join(table)}


class CodedHazards(Settings):
    """What kernels read by name. The other hazards reach them as steps."""

    strength_multiple: int = _count("A Force test passes on this many times FOR")
    carnivorous_plant: CarnivorousPlant
    barbed_vines: BarbedVines
    sand_vipers: SandVipers
    sandstorm: Sandstorm
    polar_mirage: PolarMirage


class OwnHazards(Settings):
    model_config = ConfigDict(extra="allow")
    added: ClassVar = OwnHazard
    __pydantic_extra__: dict[str, OwnHazard]


class Hazards(OwnHazards, CodedHazards):
    model_config = ConfigDict(extra="allow")

    insect_swarm: InsectSwarm
    strangling_vine: StranglingVine
    quicksand: Quicksand
    venusian_devil: VenusianDevil
    python: Predator
    dust_devil: DustDevil
    sand_pit: SandPit
    mud_torrent: MudTorrent
    glare: Glare
    crevasse: Crevasse
    blizzard: Blizzard
    avalanche: Avalanche
    polar_worm: PolarWorm
    rockfall: Stepped = group(Stepped)
    tremor: Stepped = group(Stepped)
    poison_fumes: PoisonFumes
    eruption: Eruption
    rock_leeches: RockLeeches
    komodo_dragon: Predator

    @model_validator(mode="after")
    def _numbers_still_count(self) -> Self:
        for id_ in STEPPED:
            if getattr(self, id_).steps:
                vars(self)[id_] = _rewritten(id_, getattr(self, id_))
        return self


def _rewritten(id_: str, hazard: Stepped) -> Stepped:
    """Steps that only repeat what `sim rules` printed leave the numbers in charge."""
    usual = type(hazard).model_validate(_NUMBERS.get(id_, {}))
    as_printed = hazard.model_copy(update={"steps": None})
    if not numbers_named(hazard.steps or ()) and hazard.read() in (
        usual.read(id_),
        as_printed.read(id_),
    ):
        return as_printed
    try:
        hazard.check_used([k for k, own in vars(as_printed).items() if own != vars(usual)[k]])
    except InputError as error:
        raise InputError(error, f"{id_}.{error.key}") from None
    return hazard


class HazardRules(Settings):
    hazards: Hazards = group(Hazards, _NUMBERS)
