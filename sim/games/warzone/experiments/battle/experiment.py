"""The `warzone` experiment."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, cast

from pydantic import model_validator

from sim.analysis.choices import Menu
from sim.analysis.levers import Lever, Subjects
from sim.core import language
from sim.core.experiments.experiment import Engine, Metric
from sim.core.language import later
from sim.games.warzone.experiments.battle import columns, relevance, warnings
from sim.games.warzone.experiments.battle.order_of_battle import OrderOfBattle
from sim.games.warzone.experiments.battle.profiles import as_keys, completed
from sim.games.warzone.experiments.battle.settings import BattleSettings
from sim.games.warzone.ids import MAX_SIDES, Measure
from sim.games.warzone.keys.base import known_id
from sim.games.warzone.keys.known_hazards import KnownHazards
from sim.games.warzone.keys.places import check_hazards, place_id, place_warnings
from sim.games.warzone.keys.playbooks import Player
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.tools import levers, menus

_OWN_METRICS = {
    Victory.ESCORT: {Metric("escaped"): columns.ESCAPED},
    Victory.DEMOLITION: {Metric("charges"): columns.CHARGES},
    Victory.CONVOY: {Metric("escaped"): columns.ESCAPED},
    Victory.AIRLIFT: {
        Metric("landed", rate=True): columns.LANDED,
        Metric("escaped"): columns.ESCAPED,
    },
}


class Warzone(BattleSettings):
    """A whole battle, played figure by figure by bots, on terrain laid out anew for each trial.

    `losses.SIDE` counts figures killed or fled, and `points_lost.SIDE` their cost. `end.*` says how
    the game was decided. Base rules, terrain, bots and the stock armies are all stand-ins.
    """

    __slots__ = ("_order",)  # which no copy or pickle takes along

    name: ClassVar[str] = "warzone"
    default_trials: ClassVar[int] = 2000

    @model_validator(mode="before")
    @classmethod
    def _edits_of_files(cls, values: dict[str, Any]) -> dict[str, Any]:
        return completed(values)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        vars(self)["scenario"] = known_id(self.scenario, self.rules.scenarios, "scenario")
        vars(self)["environment"] = place_id(self.rules, self.environment, self.level, "none")
        check_hazards(self)
        self.order()
        return self

    def order(self) -> OrderOfBattle:
        """Worked out once, since the checks, the metrics and the engine each ask."""
        if not hasattr(self, "_order"):
            object.__setattr__(self, "_order", OrderOfBattle(self))
        return cast(OrderOfBattle, self._order)  # type: ignore[attr-defined]

    def _columns(self, order: OrderOfBattle) -> dict[Metric, int]:
        def by_side(name: str, first: int, rate: bool = False) -> dict[Metric, int]:
            return {Metric(f"{name}.{side}", rate): first + n for n, side in enumerate(order.sides)}

        found = by_side("win", columns.WIN, rate=True)
        found[Metric("draw", rate=True)] = columns.WIN + MAX_SIDES
        found[Metric("unfinished", rate=True)] = columns.WIN + MAX_SIDES + 1
        found[Metric("turns")] = columns.TURNS
        found |= by_side("losses", columns.LOSSES) | by_side("points_lost", columns.POINTS_LOST)
        found |= _OWN_METRICS.get(order.victory, {})
        if order.victory == Victory.LOOT:
            found |= by_side("objects", columns.OBJECTS)
        if "horde" in order.scenario.special:
            found[Metric("reinforcements")] = columns.REINFORCEMENTS
        found[Metric("hazards", detail=self.environment == "none")] = columns.HAZARDS
        for offset, ending in enumerate(("objective", "annihilation", "deadline")):
            found[Metric(f"end.{ending}", rate=True, detail=True)] = columns.ENDING + offset
        return found

    def metrics(self) -> Sequence[Metric]:
        return list(self._columns(self.order()))

    def labels(self) -> Mapping[str, Sequence[str]]:
        order = self.order()
        fighters, profiles, units = [], [], []
        for force in order.forces:
            letter = force.name[0].upper() + force.name[6:] * force.name.startswith("player")
            for number, (unit, reserve) in enumerate(
                zip(force.units, force.reserves, strict=True), 1
            ):
                name = f"{letter}{'-' * (len(letter) > 1)}{number}"
                units.append(f"unit {name}")
                own = list(map(order.barracks.name, unit + reserve))
                fighters += [f"{p} {name}.{place}" for place, p in enumerate(own, 1)]
                profiles += own
        winners = [later("{side} wins", side=language.name(side)) for side in order.sides] + [
            ""
        ] * (MAX_SIDES - len(order.sides))
        return {
            "fighter": fighters,
            "profile": profiles,
            "unit": units,
            "side": order.sides,
            "measure": Measure.ids(),
            "outcome": [*winners, "a draw", "unfinished"],
            "weapon": ["none", *map(order.barracks.weapon_name, order.barracks.weapons)],
            "material": order.materials,
            "mine": list(self.rules.mines),
            **KnownHazards(self).labels(),
        }

    def worked_out(self) -> Mapping[str, Any]:
        return KnownHazards(self).printed_steps()

    def warnings(self) -> Sequence[str]:
        said = place_warnings(self.environment)
        if warnings.has_own_armies(self):
            said += warnings.of_armies(self.order())
        if warnings.has_own_terrain(self):
            said += warnings.of_terrain(self.order())
        return said

    def unread(self) -> Sequence[str]:
        return relevance.unread(self.order())

    def settled(self) -> Sequence[str]:
        has_its_own = self.rules.scenarios[self.scenario].attacker_army != "line"
        return ["attacker.army"] * has_its_own

    def files_as_keys(self) -> Mapping[str, Any]:
        return as_keys(self)

    def styles(self) -> Mapping[str, Mapping[str, str]]:
        sides = self.order().sides
        return {
            name: {f"{side}.doctrine": name for side in sides}
            for name, doctrine in self.doctrines.items()
            if not doctrine.idle and doctrine.player != Player.EXPERT
        }

    def subjects(self) -> Subjects:
        """What `errata` goes through."""
        return Subjects("scenario", later("errata::scenario"), list(self.rules.scenarios))

    def printed_in(self, key: str) -> str:
        if key in ("attacker.points", "defender.points", "deadline"):
            return f"rules.scenarios.{self.scenario}.{key.replace('.', '_')}"
        return key

    def levers(self) -> list[Lever]:
        """What `errata` may change."""
        return list(levers.of_a_scenario(self.order()))

    def menus(self) -> list[Menu]:
        """What `rank` lets each side choose."""
        return [menus.of_a_side(self.order(), side, self.styles()) for side in self.order().sides]

    def engine(self) -> Engine:
        from sim.games.warzone.experiments.battle import engine, packing

        order = self.order()
        match = packing.pack_match(order, list(self._columns(order).values()))
        doctrines = [force.doctrine for force in order.forces]
        if any(own.player == Player.EXPERT for own in doctrines):
            return Engine(engine.play_with_expert, match)
        if any(own.player == Player.BASIC or own.idle for own in doctrines):
            return Engine(engine.play_with_basic, match)
        return Engine(engine.play_objective, match)
