"""The `mission` experiment."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self, cast

from pydantic import model_validator

from sim.analysis.choices import Menu, Slot, usual_first
from sim.analysis.levers import Lever, Subjects
from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.caching import by_entries
from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.settings import Legal, OneOf, group, printed
from sim.core.language import later, mentioned
from sim.games.magamance import lists
from sim.games.magamance.experiments import fielding, file_edits, packing, warnings
from sim.games.magamance.ids import MAX_MODELS, MAX_UNITS, Kind, Measure, Party, Skill, unit_label
from sim.games.magamance.keys.armies import REAL_ARMIES, STOCK, Side
from sim.games.magamance.keys.battle import BattleSettings, known
from sim.games.magamance.keys.missions import SHIPPED
from sim.games.magamance.keys.playbooks import Player
from sim.games.magamance.tools import levers

SIDES = Party.ids()
_CREW_SKILLS = range(Skill.CREW_GUNNERY, Skill.CREW_ARMOUR + 1)


@by_entries("profiles", "weapons")
def _check_weapons(settings: BattleSettings) -> None:
    for profile in settings.profiles:
        lists.weapons_of(settings, profile)


def check_stock(settings: BattleSettings) -> None:
    _check_weapons(settings)
    try:
        packing.layout(settings)
    except ValueError as error:
        raise InputError(error, "terrain.pieces") from None


class Mission(BattleSettings):
    """A whole battle, played model by model by bots, on terrain laid out anew for each trial.

    `losses.SIDE` counts models killed or fled. `opener_wins` is for whoever had the first turn.
    Base rules, terrain and bots are stand-ins, as is any army that is not from a file.
    """

    name: ClassVar[str] = "mission"
    default_trials: ClassVar[int] = 2000
    fate_columns: ClassVar[bool] = False

    mission: Annotated[str, Legal(", ".join(SHIPPED)), OneOf("rules.missions")] = printed(
        "Which mission", "pitched_battle"
    )
    attacker: Side = group(Side)
    defender: Side = group(Side)

    def _validate(self, base: Experiment, changes: Mapping[str, Any]) -> None:
        super()._validate(base, file_edits.completed(cast(Self, base), changes))

    def files_as_keys(self) -> Mapping[str, Any]:
        return file_edits.as_keys(self)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        vars(self)["mission"] = known(self.mission, self.rules.missions, "mission")
        check_stock(self)
        for name in SIDES:
            side = getattr(self, name)
            army = file_edits.applied(fielding.army(side.army, self.armies, f"{name}.army"), self)
            doctrine = known(side.doctrine, self.doctrines, f"{name}.doctrine")
            vars(self)[name] = side.model_copy(update={"army": army, "doctrine": doctrine})
        self.stocked()
        for name in SIDES:
            army = getattr(self, name).army
            units, points = self.units(name), self._points(name)
            if sum(unit.points for unit in units) < points:
                raise InputError(
                    later(
                        "{army} cannot reach {points:g} within {units} units and {models} models; "
                        "ask for fewer.",
                        army=mentioned(army, "army"),
                        points=points,
                        units=MAX_UNITS,
                        models=MAX_MODELS,
                    ),
                    f"{name}.points",
                )
            if points < min(unit.points for unit in units if unit.carries == "none"):
                raise InputError(
                    later(
                        "{points:g} buys no unit of {army}; ask for more.",
                        points=points,
                        army=mentioned(army, "army"),
                    ),
                    f"{name}.points",
                )
            self._skills(name)
        return self

    def stocked(self) -> Self:
        """With the profiles and weapons of the armies that come from files."""
        return fielding.stocked(self, {f"{s}.army": getattr(self, s).army for s in SIDES})

    def _points(self, name: str) -> float:
        side: Side = getattr(self, name)
        if isinstance(side.army, lists.ArmyFile):
            return fielding.budget(side.army.content, side.points)
        usual = self.armies[side.army].points
        return (
            side.points or usual or sum(unit.points for unit in lists.army_list(self, side.army, 0))
        )

    def units(self, name: str) -> list[lists.Listed]:
        """Those that a side's points choose from."""
        return lists.army_list(self, getattr(self, name).army, self._points(name))

    def _skills(self, name: str) -> list[int]:
        units, key = self.units(name), f"{name}.veterans"
        skills = dict.fromkeys((unit.name for unit in units), 0)
        for line in getattr(self, name).veterans:
            who, _, typed = line.rpartition(":")
            skill = Skill.parse(known(typed.strip(), Skill.ids(), key))
            able = [u.name for u in units if (u.kind >= Kind.WALKER) == (skill in _CREW_SKILLS)]
            for unit in [known(who.strip(), skills, key)] if who else able:
                skills[unit] |= 1 << skill
        return list(skills.values())

    def army(self, name: str) -> tuple[Any, Any]:
        """A side's `Roster` and `Company`."""
        side: Side = getattr(self, name)
        if isinstance(side.army, lists.ArmyFile):
            return self._army(name)
        return self._stock_army(name, side.army, side.points, side.veterans)

    @by_entries("armies", "profiles", "weapons")
    def _stock_army(self, name: str, *its_keys: object) -> tuple[Any, Any]:
        return self._army(name)

    def _army(self, name: str) -> tuple[Any, Any]:
        from sim.core.kernels.records import pack
        from sim.games.magamance.rules.rosters import Company, Roster, buy

        side = SIDES.index(name)
        labels = {"first_unit_label": side * MAX_UNITS, "first_model_label": side * MAX_MODELS}
        roster = pack(Roster, **lists.roster(self.stocked(), self.units(name)), **labels)
        company = pack(Company, skills=self._skills(name))
        buy.function(roster, self._points(name), company)
        return roster, company

    def bought(self, name: str) -> list[int]:
        """How many models of each of those units a side fields."""
        return list(self.army(name)[1].models)

    def metrics(self) -> Sequence[Metric]:
        return [
            *(Metric(name, rate=True) for name in ("win.attacker", "win.defender", "draw")),
            Metric("turns"),
            *(
                Metric(f"{name}.{side}")
                for name in ("losses", "points_lost", "score")
                for side in SIDES
            ),
            *(
                Metric(name, rate=True)
                for name in ("opener_wins", "opener_loses", "annihilation", "seized")
            ),
        ]

    def labels(self) -> Mapping[str, Sequence[str]]:
        fighters, units, unit_of = list[str](), list[str](), list[str]()
        for number, side in enumerate(SIDES):
            fighters += [""] * (number * MAX_MODELS - len(fighters))
            unit_of += [""] * (len(fighters) - len(unit_of))
            units += [""] * (number * MAX_UNITS - len(units))
            for place, unit in enumerate(self.units(side), 1):
                tag = f"{side[0].upper()}{place}"
                units.append(unit_label(unit.name, f" {tag}"))
                models = enumerate(lists.untagged(unit.models), 1)
                fighters += [f"{model} {tag}.{n}" for n, model in models]
                unit_of += [units[-1]] * len(unit.models)
        return {
            "fighter": fighters,
            "unit": units,
            "unit_of": unit_of,
            "side": SIDES,
            "measure": Measure.ids(),
            "profile": lists.untagged(self.stocked().profiles),
            "weapon": lists.untagged(self.stocked().weapons),
            "outcome": [
                *(later("{side} wins", side=language.name(own)) for own in SIDES),
                "a draw",
            ],
        }

    def warnings(self) -> Sequence[str]:
        mission, found, fielded = self.rules.missions[self.mission], [], []
        stocked = self.stocked()
        for name in SIDES:
            bought = self.bought(name)
            units = [unit for unit, models in zip(self.units(name), bought, strict=False) if models]
            fielded += units
            orders = getattr(mission, name)
            found += fielding.in_a_battle(name, getattr(self, name), units, orders.deploys)
            found += warnings.of_a_side(stocked, self.mission, name, units)
        if self.attacker.points is self.defender.points is None:
            armies = [self.attacker.army, self.defender.army]
            found += fielding.uneven(armies, [self._points(name) for name in SIDES])
        return [*dict.fromkeys(found), *warnings.unplayed(stocked, [self.mission], fielded)]

    def unread(self) -> Sequence[str]:
        sides, stocked = (self.attacker, self.defender), self.stocked()
        profiles = {model for side in SIDES for unit in self.units(side) for model in unit.models}
        weapons = {w for p in profiles for w, _ in lists.weapons_of(stocked, p).values()}
        used: dict[str, tuple[set[str], Mapping[str, Any]]] = {
            "rules.missions": ({self.mission}, self.rules.missions),
            "armies": ({side.army for side in sides}, self.armies),
            "doctrines": ({side.doctrine for side in sides}, self.doctrines),
            "profiles": (file_edits.entries_of(self, "profiles", profiles), self.profiles),
            "weapons": (file_edits.entries_of(self, "weapons", weapons), self.weapons),
        }
        return [
            f"{key}.{name}"
            for key, (read, known) in used.items()
            for name in known
            if name not in read
        ]

    def styles(self) -> Mapping[str, Mapping[str, Any]]:
        active = [
            name
            for name, doctrine in self.doctrines.items()
            if not doctrine.idle and doctrine.player != Player.EXPERT
        ]
        return {name: {f"{side}.doctrine": name for side in SIDES} for name in active}

    def subjects(self) -> Subjects:
        """What `errata` goes through."""
        return Subjects("mission", later("errata::mission"), list(self.rules.missions))

    def levers(self) -> list[Lever]:
        """What `errata` may change."""
        points = {side: round(self._points(side)) for side in SIDES}
        return list(levers.of_a_mission(self, self.mission, points))

    def menus(self) -> list[Menu]:
        """What `rank` lets each side choose: a real army or a study's own, and a way to play."""
        armies = [
            name for name in self.armies if name in REAL_ARMIES or name not in STOCK["armies"]
        ]
        return [
            Menu(
                name,
                [
                    Slot(f"{name}.doctrine", usual_first(side.doctrine, list(self.styles()))),
                    Slot(f"{name}.army", armies),
                ],
            )
            for name, side in zip(SIDES, (self.attacker, self.defender), strict=True)
        ]

    def engine(self) -> Engine:
        from sim.core.kernels.records import pack
        from sim.games.magamance.bots.play import fight_for
        from sim.games.magamance.experiments import engine

        playbooks = [self.doctrines[side.doctrine] for side in (self.attacker, self.defender)]
        rosters, companies = zip(*map(self.army, SIDES), strict=True)
        setup = pack(
            engine.Setup,
            laws=packing.laws(self.stocked()),
            terms=packing.terms(self, self.rules.missions[self.mission]),
            doctrines=playbooks,
            rosters=rosters,
            companies=companies,
            fate_columns=self.fate_columns,
        )
        return Engine(engine.play, setup, hooks=(fight_for(playbooks),))
