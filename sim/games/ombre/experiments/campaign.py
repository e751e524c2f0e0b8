"""The `ombre` experiment."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, ClassVar, Self

from pydantic import Field, PlainValidator, ValidationInfo, field_validator, model_validator

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.settings import FileName, Legal, group, printed, stand_in
from sim.core.language import later, names
from sim.games.ombre.experiments import metrics
from sim.games.ombre.files import maps
from sim.games.ombre.keys import position
from sim.games.ombre.keys.position import Coalition, Start
from sim.games.ombre.keys.rules import (
    MAX_GENERALS,
    MAX_TURNS,
    BuildOnRuins,
    CampaignRules,
    CampaignRulings,
    Colour,
    Duels,
)
from sim.games.ombre.keys.strategies import RANDOM, Coded, Weights, shipped

if TYPE_CHECKING:
    from sim.analysis.contest import Contest, Decision


class Ombre(Experiment):
    """A whole campaign of Le Pillage d'Ombre, or the rest of one."""

    name: ClassVar[str] = "ombre"
    default_trials: ClassVar[int] = 200_000

    turns: int = printed("Turns in the campaign", 4, ge=1, le=MAX_TURNS)
    map: Annotated[
        str, PlainValidator(maps.setting), FileName, Legal("blocks, pinwheel, a file or a drawing")
    ] = stand_in("The hexes, with their terrain, owners and buildings", "blocks")
    draws: float = stand_in("Chance that a duel is drawn, and earns no action", 0.0, ge=0, le=1)
    strategies: dict[str, Weights] = Field(default_factory=lambda: dict(shipped()))
    yellow: Coalition = group(Coalition)
    blue: Coalition = group(Coalition)
    red: Coalition = group(Coalition)
    green: Coalition = group(Coalition)
    start: Start = group(Start)
    duels: Duels = group(Duels)
    rules: CampaignRules = group(CampaignRules)
    rulings: CampaignRulings = group(CampaignRulings)

    @field_validator("strategies")
    @classmethod
    def _random_has_no_weights(cls, strategies: dict[str, Weights]) -> dict[str, Weights]:
        for name in strategies:
            if names.fold(name) == RANDOM:
                raise InputError(
                    later("random has no weights; give your strategy another name."), name
                )
        return strategies

    @field_validator(*Colour.ids())
    @classmethod
    def _known_strategy(cls, coalition: Coalition, info: ValidationInfo) -> Coalition:
        if isinstance(coalition.strategy, Coded) or "strategies" not in info.data:
            return coalition
        try:
            name = names.resolve(coalition.strategy, [RANDOM, *info.data["strategies"]])
        except ValueError as error:
            raise InputError(error, "strategy") from None
        return coalition.model_copy(update={"strategy": name})

    @model_validator(mode="after")
    def _could_happen(self) -> Self:
        position.check(self.start, self._coalitions(), self.rules, self.turns)
        if self.rulings.build_on_ruins == BuildOnRuins.FORBIDDEN:
            for number, hex_ in enumerate(maps.load(self.map).hexes):
                if hex_.ruins and hex_.building:
                    raise InputError(
                        later(
                            "hex {number} has a {building} on ruins, which rulings.build_on_ruins "
                            "forbids; move it or allow it.",
                            number=number,
                            building=language.name(hex_.building),
                        ),
                        "map",
                    )
        return self

    def __hash__(self) -> int:
        return hash((self.turns, self.map, *(side.strategy for side in self._coalitions())))

    def _coalitions(self) -> list[Coalition]:
        return [self.yellow, self.blue, self.red, self.green]

    def metrics(self) -> Sequence[Metric]:
        return metrics.campaign(len(maps.load(self.map).hexes), self.start.turn, self.turns)

    def labels(self) -> Mapping[str, Sequence[str]]:
        armageddon = self.rules.generals.armageddon
        titles = [
            f"general {slot + 1}" if slot < armageddon else f"NetEpic {slot + 1 - armageddon}"
            for slot in range(MAX_GENERALS)
        ]
        generals = [
            later("{colour} {title}", colour=language.name(colour), title=language.name(title))
            for colour in Colour
            for title in titles
        ]
        return {"generals": generals}

    def styles(self) -> Mapping[str, Mapping[str, str]]:
        return {
            name: {f"{colour}.strategy": name for colour in Colour}
            for name, weights in self.strategies.items()
            if not weights.budget  # those that think ahead are hundreds of times slower
        }

    def engine(self) -> Engine:
        from sim.games.ombre.experiments import packing

        return packing.engine(self)

    def contest(self) -> "Contest":
        """What `rank` needs to know."""
        from sim.games.ombre.tools.contest import OmbreContest

        return OmbreContest(self)

    def decision(self) -> "Decision":
        """What `advise` needs to know."""
        from sim.games.ombre.tools.contest import decision

        return decision(self)
