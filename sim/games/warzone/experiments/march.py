"""The `march` experiment."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from sim.core.experiments.experiment import Engine, Metric
from sim.core.experiments.settings import Legal, group, printed, stand_in
from sim.core.kernels.records import pack
from sim.games.warzone.experiments.squad import LOSSES, HazardedSquad
from sim.games.warzone.keys.base import Weapon
from sim.games.warzone.keys.environments import HIGHEST_LEVEL, LOWEST_LEVEL
from sim.games.warzone.keys.places import (
    Place,
    check_hazards,
    environment_laws,
    place_id,
    place_warnings,
)
from sim.games.warzone.keys.rules import Rules
from sim.games.warzone.keys.rulings import Rulings


@lru_cache(maxsize=256)  # every cell of a sweep asks, and other threads wait while it does
def _hits(weapon: Weapon, skill: int, ranges: tuple[float, ...]) -> tuple[float, float]:
    """Those expected of one shot, and of one action, at a range drawn from these."""
    scores = [
        20 if weapon.flame else min(max(skill + weapon.modifier(pas), 1), 19) for pas in ranges
    ]
    volleys = [score * weapon.shots_at(pas) for score, pas in zip(scores, ranges, strict=True)]
    return sum(scores) / 20 / len(ranges), sum(volleys) / 20 / len(ranges)


class March(HazardedSquad):
    """One squad's activations over a game, with no enemy.

    `firepower` (hits) and `distance` are shares of what the same squad would do by day in no
    environment. `hazards` counts those met. The other metrics are those of `Hazard`.
    """

    name: ClassVar[str] = "march"
    default_trials: ClassVar[int] = 200_000

    environment: Annotated[
        Place, Legal("jungle, desert, arctic, underground, none, or a spreadsheet")
    ] = printed("Where the game is played", "jungle")
    level: int = printed("Difficulty; lower is harsher", 15, ge=LOWEST_LEVEL, le=HIGHEST_LEVEL)
    night: bool = printed("The game is played at night", False)
    turns: int = stand_in("Length of the game; most scenarios last 8 turns", 8, ge=1, le=1000)
    target_fired: bool = stand_in("The target has fired, so at night it shows from afar", False)
    rules: Rules = group(Rules)
    rulings: Rulings = group(Rulings)

    @model_validator(mode="after")
    def _known_environment(self) -> Self:
        vars(self)["environment"] = place_id(self.rules, self.environment, self.level, "none")
        check_hazards(self)
        return self

    def warnings(self) -> Sequence[str]:
        return place_warnings(self.environment)

    def metrics(self) -> Sequence[Metric]:
        squad = self.squad
        return (
            *LOSSES,
            Metric("hazards"),
            Metric("firepower", scale=squad.fighters * self._hits_in_fair_weather()),
            Metric("distance", scale=squad.fighters * self.turns * squad.actions * squad.move),
        )

    def _hits_in_fair_weather(self) -> float:
        """One fighter's expected hits over the game, worked out rather than rolled."""
        weapon = self.weapons[self.squad.weapon]
        actions = self.turns * (1 if weapon.once_a_turn else self.squad.actions)
        skill, ranges = self.squad.shooting, tuple(self.ranges())
        usual, shaken = (_hits(weapon, skill + own, ranges) for own in (0, self.base.fumble))
        # One shot in twenty follows a natural 20, but never the first of the game.
        return actions * usual[1] - (actions * (usual[1] - shaken[1]) - (usual[0] - shaken[0])) / 20

    def engine(self) -> Engine:
        from sim.games.warzone.experiments import squad_engine

        values = self.drill(
            **environment_laws(self),
            dark=self.night,
            penalties=self.rules.penalties,
            night=self.rules.night,
            rulings=self.rulings,
        )
        setup = pack(squad_engine.Setup, **values, turns=self.turns, target_fired=self.target_fired)
        return Engine(squad_engine.play_march, setup)
