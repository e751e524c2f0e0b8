"""The numbers of fortifications, mines and obstacles, from `data/fieldworks.toml`."""

from typing import Any, NamedTuple

from sim.core.experiments.settings import Settings, entries, group, printed, read_data, ruling
from sim.core.language.names import Choice

_PRINTED = read_data(__file__, "fieldworks.toml")

MAX_KINDS = 32  # of mines, and of obstacles


class Material(Settings):
    armour: int = printed("ARM", ge=0, le=40)
    wounds: int = printed("BLE", ge=1, le=100)
    vulnerability: int = printed("Modifier to its saves", 0, ge=-20, le=0)
    impenetrable: bool = printed("Its save has a floor", False)
    blast_only: bool = printed("Only explosions harm it", False)


class Fortification(Material):
    cost: int = printed("Army points", ge=0, le=1000)
    length: float = printed("In pas", ge=0.5, le=12)
    width: float = printed("In pas", ge=0.5, le=6)


class Bought(NamedTuple):
    """One fortification of a side."""

    name: str
    place: tuple[float, float] | None = None  # of its middle, unless its player is to choose
    turned: bool = False  # it runs from south to north


class Fortifications(Settings):
    sandbags: Fortification
    barbed_wire: Fortification
    dragon_teeth: Fortification
    trench: Fortification


class Template(Choice):
    SMALL = 0
    LARGE = 1
    FLAME = 2


class Victims(Choice):
    ALL = 0
    HEAVY = 1
    FLYERS = 2
    HUMANS = 3


class MineKind(Settings):
    cost: int = printed("Army points", ge=0, le=1000)
    deviation: float = printed(
        "Pas from its marker; with 0, it bursts under its victim", ge=0, le=12
    )
    actions: int = printed(
        "Actions to lay it; an aerial mine takes more to go higher", 1, ge=1, le=10
    )
    template: Template = printed("Its template", Template.SMALL)
    victims: Victims = printed(
        "Only the heavy or flyers set it off; only humans suffer", Victims.ALL
    )
    damage: int = printed("DOM, if above 0", 0, ge=0, le=40)
    incendiary: bool = printed("It burns until a save is passed", False)
    anti_tank: int = printed("DOM added against vehicles and structures", 0, ge=0, le=20)
    gas: int = printed("Survival test against death, if above 0", 0, ge=0, le=20)
    sight: int = printed("Its victims' sight for the turn, if above 0", 0, ge=0, le=48)


class FieldworkNumbers(Settings):
    edge_distance: float = printed("Fortifications stay this far from any edge", ge=0, le=24)
    mine_radius: float = printed("A move this close to a mine may set it off", ge=0, le=12)
    sapper_bonus: int = printed("Bonus to that test, prone and with charges", ge=0, le=20)
    flame_targets: int = printed("Most victims of a mine's flame template", ge=1, le=20)
    heavy_size: int = printed("TAI from which a figure sets off anti-tank mines", ge=1, le=10)
    wire_size: int = printed("Largest TAI that barbed wire slows", ge=0, le=10)
    trench_save: int = ruling("Bonus to saves in a trench against explosions", 3, ge=0, le=20)
    impenetrable_save: int = ruling("The floor of an impenetrable piece's save", 10, ge=1, le=19)


class ObstacleRules(Settings):
    fieldworks: FieldworkNumbers = group(FieldworkNumbers, _PRINTED["fieldworks"])
    fortifications: Fortifications = group(Fortifications, _PRINTED["fortifications"])
    obstacles: dict[str, Material] = entries(Material, _PRINTED["obstacles"], MAX_KINDS)

    def materials(self) -> dict[str, Any]:
        return {**self.obstacles, **vars(self.fortifications)}


class MineRules(Settings):
    fieldworks: FieldworkNumbers = group(FieldworkNumbers, _PRINTED["fieldworks"])
    mines: dict[str, MineKind] = entries(MineKind, _PRINTED["mines"], MAX_KINDS)


class Trigger(Choice):
    EACH_MOVE = 0
    ONCE_PER_UNIT = 1


class FlameAnchor(Choice):
    CENTRE = 0
    TIP = 1


class ObstacleRulings(Settings):
    impenetrability: bool = ruling("Impenetrability puts a floor under the save", True)


class MineRulings(Settings):
    mine_trigger: Trigger = ruling(
        "A mine is tested for at each move near it, or once per unit and activation",
        Trigger.EACH_MOVE,
    )
    mine_flame: FlameAnchor = ruling(
        "Which point of a mine's flame template lies where it deviates to", FlameAnchor.CENTRE
    )
    hazard_survival_bonus: bool = ruling("The survival bonus counts against gas", True)
    survival_natural_20: bool = ruling("A natural 20 always fails a survival test", False)
