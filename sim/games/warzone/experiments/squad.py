"""What `hazard` and `march` share: one squad, its target, and the stand-ins behind them."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import model_validator

from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.settings import group, ruling, stand_in
from sim.core.language import later
from sim.core.language.names import Choice
from sim.games.warzone.keys.base import (
    STAND_INS,
    BaseRules,
    Profile,
    Weapon,
    default_weapons,
    known_id,
)
from sim.games.warzone.keys.known_hazards import KnownHazards

MAX_FIGHTERS = 100

LOSSES = (
    Metric("wounds"),
    Metric("killed"),
    Metric("actions_lost"),
    Metric("panicked", rate=True),
    Metric("routed", rate=True),
)


class Posture(Choice):
    STANDING = 0
    COVER = 1


class Squad(Profile):
    fighters: int = stand_in("How many fighters", 5, ge=1, le=MAX_FIGHTERS)
    spacing: float = ruling(
        "Pas between neighbours in a line, the leader at one end", 2, ge=0, le=48
    )
    posture: Posture = stand_in("In the open, or prone or in cover", Posture.STANDING)
    medic: bool = stand_in("The fighter beside the leader is a medic", False)


class SquadExperiment(Experiment):
    range: float | None = stand_in(
        "Pas to the target; if not given, spread evenly over the weapon's reach", None, ge=1, le=48
    )
    squad: Squad = group(Squad)
    base: BaseRules = group(BaseRules, STAND_INS["base"])
    weapons: dict[str, Weapon] = default_weapons()

    @model_validator(mode="after")
    def _armed(self) -> Self:
        weapon = known_id(self.squad.weapon, self.weapons, "squad.weapon")
        if weapon != self.squad.weapon:
            vars(self)["squad"] = self.squad.model_copy(update={"weapon": weapon})
        nearest, farthest = self.weapons[weapon].reach()
        if self.range is not None and not nearest - 1 < self.range <= farthest:
            raise InputError(
                later(
                    "a {weapon} fires from {nearest} to {farthest} pas, not at {range:g}.",
                    weapon=weapon,
                    nearest=nearest,
                    farthest=farthest,
                    range=self.range,
                ),
                "range",
            )
        return self

    def ranges(self) -> Sequence[float]:
        """The equally likely ranges of the target."""
        nearest, farthest = self.weapons[self.squad.weapon].reach()
        return range(nearest, farthest + 1) if self.range is None else [self.range]

    def labels(self) -> Mapping[str, Sequence[str]]:
        fighters = [f"fighter {number + 1}" for number in range(self.squad.fighters)]
        return {"fighter": fighters, "unit": ["the squad"]}

    def drill(self, **laws: Any) -> dict[str, Any]:
        """The values of a `drill.Setup` that come from these keys."""
        squad = self.squad
        fighter = squad.figure() | {"in_cover": squad.posture == Posture.COVER}
        medic = min(1, squad.fighters - 1) if squad.medic else None
        return {
            "laws": laws
            | {
                "base": self.base,
                "weapons": [self.weapons[squad.weapon]],
            },
            "fighters": squad.fighters,
            "line": [
                fighter | {"number": number, "x": number * squad.spacing, "medic": number == medic}
                for number in range(squad.fighters)
            ],
            "nearest": self.ranges()[0],
            "ranges": len(self.ranges()),
        }


class HazardedSquad(SquadExperiment):
    """One that has `rules.hazards` and an `environment`."""

    def labels(self) -> Mapping[str, Sequence[str]]:
        return {**super().labels(), **KnownHazards(self).labels()}

    def worked_out(self) -> Mapping[str, Any]:
        return KnownHazards(self).printed_steps()
