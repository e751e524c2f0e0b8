"""The numbers of the 24 hazards. Their values are in `data/rules.toml`."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from sim.core.experiments import dice_tables
from sim.core.experiments.settings import Legal, Settings, group, printed, read_data
from sim.core.kernels.records import Byte, Packed, Slots
from sim.core.language import names
from sim.core.language.names import Choice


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


class InsectSwarm(Settings):
    radius: float = _pas("Radius of the swarm around the leader")
    sight: float = _pas("Sight inside the swarm")
    difficulty: int = _score("Survival test for each action inside the swarm")


class StranglingVine(Settings):
    exempt_strength: int = _score("Force from which no test is needed")
    rescue_actions: int = _count("Actions for an ally to cut a victim free")


class Quicksand(Settings):
    radius: float = _pas("Radius around the fighter farthest from the leader")
    rescue_actions: int = _count("Actions for an ally to pull a victim out")


class CarnivorousPlant(Settings):
    wounds: int = _count("The plant's BLE")
    armour: int = _score("The plant's ARM")
    reach: float = _pas("How far the plant charges")
    combat: int = _score("The plant's COM")
    damage: int = _score("The plant's DOM")


class VenusianDevil(Settings):
    faces_per_creature: int = _count("One devil comes for each this many faces of a d20")
    largest_size: int = _count("Largest TAI that a devil attacks", 0)
    helpless_size: int = _count("TAI up to which the Force tests fail", 0)
    carry: float = _pas("How far a victim is carried at each stage")
    actions_lost: int = _count("Actions lost by a victim who fails the first test", 0)


class Predator(Settings):
    attacks: int = _count("Most attacks")
    fear: int = printed("Modifier to morale once it has killed", ge=-20, le=0)


class DustDevil(Settings):
    extra_distance: float = _pas("Added to its deviation from the leader")
    drift: float = _pas("How far it moves after each fighter acts")


class SandPit(Settings):
    radius: float = _pas("Radius around the fighter farthest from the leader")
    rescue_reach: float = _pas("How close a rescuer must come")
    rescue_actions: int = _count("Actions for an ally to haul a victim out")


class MudTorrent(Settings):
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


class Glare(Settings):
    die: int = printed("Sides of the die that gives each fighter's sight", ge=1, le=100)


class Crevasse(SandPit):
    climb_actions: int = _count("Actions for a climber to get out alone")


class Blizzard(Settings):
    difficulty: int = _score("Survival test against a wound")


class PolarMirage(Settings):
    recovery_altitude: int = _count("Altitude at which a stalled flyer recovers")
    effects: Annotated[tuple[str, ...], *_DIVES] = printed("Altitude that a fooled flyer loses")


class Avalanche(Settings):
    die: int = _count("Sides of the die that gives the distance")
    search: int = _count("Highest d20 on which a search finds someone", 0)
    rescue_actions: int = _count("Actions for an ally to dig out a trapped fighter")


class PolarWorm(Settings):
    radius: float = _pas("Radius around the fighter farthest from the leader")
    damage: int = _score("DOM of its flame")
    attacks: int = _count("Most attacks")


class PoisonFumes(Settings):
    radius: float = _pas("Radius of the cloud around the leader")
    difficulty: int = _score("Survival test against falling unconscious")
    drag_share: float = printed("Share of DEP left when dragging a victim", ge=0.1, le=1)


class Eruption(Settings):
    radius: float = _pas("Radius around the leader")
    difficulty: int = _score("Survival test against a wound")


class RockLeeches(Settings):
    radius: float = _pas("Radius around the fighter farthest from the leader")
    damage_one: int = _score("DOM of one leech")
    damage_two: int = _score("DOM of two leeches")
    damage_three: int = _score("DOM of three leeches")
    leeches: Annotated[tuple[str, ...], *_LEECHES] = printed("How many leeches attach")


class Hazards(Settings):
    """Rockfall and tremor have no numbers."""

    strength_multiple: int = _count("A Force test passes on this many times FOR")
    insect_swarm: InsectSwarm
    strangling_vine: StranglingVine
    quicksand: Quicksand
    carnivorous_plant: CarnivorousPlant
    venusian_devil: VenusianDevil
    python: Predator
    dust_devil: DustDevil
    sand_pit: SandPit
    mud_torrent: MudTorrent
    barbed_vines: BarbedVines
    sand_vipers: SandVipers
    sandstorm: Sandstorm
    glare: Glare
    crevasse: Crevasse
    blizzard: Blizzard
    polar_mirage: PolarMirage
    avalanche: Avalanche
    polar_worm: PolarWorm
    poison_fumes: PoisonFumes
    eruption: Eruption
    rock_leeches: RockLeeches
    komodo_dragon: Predator


class HazardRules(Settings):
    hazards: Hazards = group(Hazards, read_data(__file__, "rules.toml")["hazards"])
