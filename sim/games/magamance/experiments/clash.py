"""The `clash` experiment."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self, cast

from pydantic import model_validator

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.experiment import Engine, Experiment, Metric, defaults
from sim.core.experiments.settings import Legal, Settings, entries, group, stand_in
from sim.core.language import later, names
from sim.games.magamance import lists
from sim.games.magamance.experiments import fielding, file_edits, packing, warnings
from sim.games.magamance.ids import MAX_ENTRIES, MAX_MODELS, Kind, Measure, Role, unit_label
from sim.games.magamance.keys.armies import STOCK, Army, ArmyName, Profile, Weapon
from sim.games.magamance.keys.battle import MAX_ARMIES, BattleSettings
from sim.games.magamance.keys.missions import BaseRules, MissionRules
from sim.tabletop import areas
from sim.tabletop.duels import SIDES, Duel, Engagement, Shelter

STAGES = ("attacks", "hits", "wounding", "saves")

_USUAL_UNIT = "5 marine"
_COVER_SAVES = {Shelter.NONE: 0, Shelter.SOFT: 5, Shelter.HARD: 4}
_RUN_UP = 2.0  # inches between the front ranks as a charge begins
_TABLE = (240.0, 240.0)  # nobody falls back off it


class Party(Settings):
    unit: Annotated[
        str | None, Legal('models such as "sergeant + 9 marine", or the name or number of a unit')
    ] = stand_in("Who fights; by default its army's first unit, or five marines", None)
    army: Annotated[ArmyName | None, Legal(", ".join([*STOCK["armies"], "or a file"]))] = stand_in(
        "The list that its unit or its profiles come from", None
    )


class Clash(Duel):
    """One 40K unit shoots at another, or charges it, by the battle's own rules.

    Its metrics are those of `Skirmish`. `wounding.SIDE` counts that side's hits that wounded, or
    that got through a vehicle's armour, before any save.
    """

    name: ClassVar[str] = "clash"
    default_trials: ClassVar[int] = 10_000

    attacker: Party = group(Party)
    defender: Party = group(Party)
    spacing: float = stand_in("Inches between the bases of a unit", 1, ge=0.1, le=1.9)
    base: BaseRules = group(BaseRules)
    armies: dict[str, Army] = entries(Army, STOCK["armies"], MAX_ARMIES)
    profiles: dict[str, Profile] = entries(Profile, STOCK["profiles"], MAX_ENTRIES)
    weapons: dict[str, Weapon] = entries(Weapon, STOCK["weapons"], MAX_ENTRIES)

    def _validate(self, base: Experiment, changes: Mapping[str, Any]) -> None:
        super()._validate(base, file_edits.completed(cast(Self, base), changes))

    def files_as_keys(self) -> Mapping[str, Any]:
        return file_edits.as_keys(self)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        for side in SIDES:
            party: Party = getattr(self, side)
            if party.army:
                army = fielding.army(party.army, self.armies, f"{side}.army")
                vars(self)[side] = party.model_copy(update={"army": file_edits.applied(army, self)})
        stocked = self._stocked()
        for model in {model for unit in self._units(stocked) for model in unit.models}:
            lists.weapons_of(stocked, model)
        return self

    def _stocked(self) -> BattleSettings:
        """A battle's keys with these in place, and with what the armies' files hold."""
        own = {key: getattr(self, key) for key in ("base", "armies", "profiles", "weapons")}
        files = {f"{side}.army": getattr(self, side).army for side in SIDES}
        usual = cast(BattleSettings, defaults(BattleSettings))
        return fielding.stocked(usual.model_copy(update=own), files)

    def _units(self, stocked: BattleSettings) -> list[lists.Listed]:
        return [self._unit(stocked, side) for side in SIDES]

    def _unit(self, stocked: BattleSettings, side: str) -> lists.Listed:
        party: Party = getattr(self, side)
        units = lists.army_list(stocked, party.army, 0) if party.army else []
        listed = {str(n): unit for n, unit in enumerate(units, 1)} | {u.name: u for u in units}
        typed = party.unit or ("1" if units else _USUAL_UNIT)
        if found := names.find(typed, listed):
            return listed[found]
        try:
            models = lists.written_unit(typed, units, self.profiles, stocked)
        except ValueError as error:
            raise InputError(error, f"{side}.unit") from None
        name = lists.untagged(models[-1:])[0]
        return lists.listed_unit(stocked, name, Role.TROOPS, models, "none", "none")

    def _offered(self, side: str) -> tuple[list[str], list[str], str]:
        """For a menu: the profiles, the units of the side's army, and its unit by default."""
        if not (army := getattr(self, side).army):
            return [*self.profiles], [], _USUAL_UNIT
        listed = lists.army_list(self._stocked(), army, 0)
        profiles = dict.fromkeys(lists.untagged([own for unit in listed for own in unit.models]))
        units = [*dict.fromkeys(unit.name for unit in listed)]
        return [own for own in profiles if own not in units], units, units[0]

    def _points(self, stocked: BattleSettings, unit: lists.Listed) -> float:
        return max(round(sum(stocked.profiles[model].points for model in unit.models)), 1)

    def metrics(self) -> Sequence[Metric]:
        stocked = self._stocked()
        attacker, defender = units = self._units(stocked)
        carried = [
            w for own in set(attacker.models) for _, w in lists.weapons_of(stocked, own).values()
        ]
        risky = any({"gets_hot", "blast", "large_blast"} & set(own.rules) for own in carried)
        risky |= defender.kind >= Kind.WALKER and self.range <= 6  # it may explode
        contest = self.rounds > 1 or self.action == Engagement.CHARGE
        points = [self._points(stocked, unit) for unit in units]
        return self.duel_metrics(STAGES, points, len(defender.models), contest, risky)

    def labels(self) -> Mapping[str, Sequence[str]]:
        stocked = self._stocked()
        fighters, units, unit_of = list[str](), list[str](), list[str]()
        for side, unit in zip(SIDES, self._units(stocked), strict=True):
            tag = f"{side[0].upper()}1"
            units.append(unit_label(unit.name, f" {tag}"))
            models = enumerate(lists.untagged(unit.models), 1)
            named = [f"{model} {tag}.{n}" for n, model in models]
            fighters += named + [""] * (MAX_MODELS - len(named))
            unit_of += units[-1:] * MAX_MODELS
        wins = [later("{side} wins", side=language.name(side)) for side in SIDES]
        return {
            "fighter": fighters,
            "unit": units,
            "unit_of": unit_of,
            "side": SIDES,
            "measure": Measure.ids(),
            "profile": lists.untagged(stocked.profiles),
            "weapon": lists.untagged(stocked.weapons),
            "outcome": [*wins, "a draw"],
        }

    def warnings(self) -> Sequence[str]:
        armies = [getattr(self, side).army for side in SIDES]
        said = [
            w for army in armies if isinstance(army, lists.ArmyFile) for w in army.content.warnings
        ]
        stocked = self._stocked()
        return [*dict.fromkeys(said), *warnings.unplayed(stocked, [], self._units(stocked))]

    def unread(self) -> Sequence[str]:
        stocked = self._stocked()
        fielded = {model for unit in self._units(stocked) for model in unit.models}
        carried = {name for own in fielded for name, _ in lists.weapons_of(stocked, own).values()}
        fielded = file_edits.entries_of(self, "profiles", fielded)
        carried = file_edits.entries_of(self, "weapons", carried)
        return [
            "armies",
            *(f"profiles.{id_}" for id_ in self.profiles if id_ not in fielded),
            *(f"weapons.{id_}" for id_ in self.weapons if id_ not in carried),
        ]

    def settled(self) -> Sequence[str]:
        return [f"{side}.army" for side in SIDES]

    def engine(self) -> Engine:
        from sim.core.kernels.records import pack
        from sim.games.magamance.experiments import clash_engine

        stocked, shooting = self._stocked(), self.action == Engagement.SHOOT
        units = self._units(stocked)
        setup = pack(
            clash_engine.Setup,
            laws=packing.laws(stocked) | {"layout": {"width": _TABLE[0], "depth": _TABLE[1]}},
            terms=_terms(stocked),
            rosters=[
                lists.roster(stocked, [unit])
                | {"first_unit_label": side, "first_model_label": side * MAX_MODELS}
                for side, unit in enumerate(units)
            ],
            companies=[{"models": [len(own.models)], "points": [own.points]} for own in units],
            stakes={
                "figures": [len(unit.models) for unit in units],
                "points": [self._points(stocked, unit) for unit in units],
                "stages": len(STAGES),
            },
            charging=not shooting,
            cover=_COVER_SAVES[self.cover] * shooting,
            rounds=self.rounds,
            range=self.range if shooting else _RUN_UP,
            spacing=self.spacing,
        )
        return Engine(clash_engine.play, setup)


def _terms(stocked: BattleSettings) -> dict[str, Any]:
    """Those of a mission with no rule of its own, in which each side runs for its own edge."""
    anywhere = {"zone": "table"}
    mission = MissionRules.model_validate({"attacker": anywhere, "defender": anywhere})
    terms = packing.terms(stocked, mission)
    for orders, edge in zip(terms["orders"], ("south 1", "north 1"), strict=True):
        orders["home"] = areas.zone(areas.boxes(edge, _TABLE))
    return terms | {"seize": 0}
