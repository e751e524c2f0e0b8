"""The `ombre` experiment."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Annotated, ClassVar, Self

from pydantic import Field, PlainValidator, ValidationInfo, field_validator, model_validator

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.settings import FileName, Legal, group, printed, stand_in
from sim.core.language import later, names
from sim.games.ombre.experiments import metrics
from sim.games.ombre.files import maps
from sim.games.ombre.keys import position, steps
from sim.games.ombre.keys.position import Coalition, Start
from sim.games.ombre.keys.rules import (
    MAX_COALITIONS,
    MAX_GENERALS,
    MAX_TURNS,
    USUAL_COALITIONS,
    BuildOnRuins,
    CampaignRules,
    CampaignRulings,
    Colour,
    Duels,
    Planning,
)
from sim.games.ombre.keys.strategies import RANDOM, Coded, Weights, shipped

if TYPE_CHECKING:
    from sim.analysis.contest import Contest, Decision


_USUAL_TRIALS = 200_000
_WORK = 10_000_000  # campaigns between four greedy players
_UNSET = Coalition()


class _DefaultTrials:
    """Fewer where experts play or plans are binding, so that a run takes under a minute."""

    def __get__(self, ombre: "Ombre | None", _: type) -> int:
        if ombre is None:
            return _USUAL_TRIALS
        seated = [ombre.strategies.get(own.strategy, Weights()) for own in ombre._coalitions()]
        if ombre.rulings.planning == Planning.LIVE and not any(own.expert for own in seated):
            return _USUAL_TRIALS
        afforded = _WORK / (1 + sum(map(ombre._cost, seated)))
        return next((n for n in (_USUAL_TRIALS, 50_000, 10_000) if n <= afforded), 2_000)


class Ombre(Experiment):
    """A whole campaign of Le Pillage d'Ombre, or the rest of one."""

    name: ClassVar[str] = "ombre"
    default_trials: ClassVar[int] = _DefaultTrials()  # type: ignore[assignment]

    coalitions: int = printed(
        "Coalitions in the campaign", USUAL_COALITIONS, ge=2, le=MAX_COALITIONS
    )
    turns: int = printed("Turns in the campaign", 4, ge=1, le=MAX_TURNS)
    map: Annotated[
        str,
        PlainValidator(maps.setting),
        FileName,
        Legal("blocks, pinwheel, ring, a file or a drawing"),
    ] = stand_in("The hexes, with their terrain, owners and buildings", "blocks")
    draws: float = stand_in("Chance that a duel is drawn, and earns no action", 0.0, ge=0, le=1)
    strategies: dict[str, Weights] = Field(default_factory=lambda: dict(shipped()))
    yellow: Coalition = group(Coalition)
    blue: Coalition = group(Coalition)
    red: Coalition = group(Coalition)
    green: Coalition = group(Coalition)
    purple: Coalition = group(Coalition)
    orange: Coalition = group(Coalition)
    black: Coalition = group(Coalition)
    white: Coalition = group(Coalition)
    start: Start = group(Start)
    duels: Duels = group(Duels)
    rules: CampaignRules = group(CampaignRules)
    rulings: CampaignRulings = group(CampaignRulings)

    @field_validator("strategies")
    @classmethod
    def _known_rivals(cls, strategies: dict[str, Weights]) -> dict[str, Weights]:
        resolved = {}
        for name, weights in strategies.items():
            if names.fold(name) == RANDOM:
                raise InputError(
                    later("random has no weights; give your strategy another name."), name
                )
            try:
                expects = names.resolve(weights.expects, list(strategies))
            except ValueError as error:
                raise InputError(error, f"{name}.expects") from None
            same = expects == weights.expects
            resolved[name] = weights if same else weights.model_copy(update={"expects": expects})
        return resolved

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
        maps.check_seats(self.map, self.coalitions)
        written = {f"{colour}.plan": getattr(self, colour).plan for colour in self._colours()}
        for key, text in (written | {"start.done": self.start.done}).items():
            steps.check_hexes(text, len(self._map().hexes), key)
        if self.start.action and self.rulings.planning == Planning.BINDING:
            raise InputError(
                later(
                    "cannot be chosen alone when plans are binding; give {key}.",
                    key=f"{self.start.order[0]}.plan",
                ),
                "start.action",
            )
        if self.rulings.build_on_ruins == BuildOnRuins.FORBIDDEN:
            for number, hex_ in enumerate(self._map().hexes):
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

    def _colours(self) -> Sequence[str]:
        return Colour.ids()[: self.coalitions]

    def _coalitions(self) -> list[Coalition]:
        return [getattr(self, colour) for colour in self._colours()]

    def _map(self) -> maps.Map:
        return maps.load(self.map, self.coalitions)

    def _cost(self, weights: Weights) -> float:
        """About how many plain campaigns' time one coalition with this strategy adds to one."""
        glance = 3.0 * weights.expert
        if self.rulings.planning == Planning.BINDING:
            glance = (3 + 10 * glance) * self.coalitions / 4  # it guesses the plans of the others
        # Some twelve choices, four turns to a campaign, and an expert's turns take longer.
        return glance + (5 if weights.expert else 3) * weights.budget

    def _families(self) -> dict[str, list[Metric]]:
        hexes = len(self._map().hexes)
        return metrics.families(self.coalitions, hexes, self.start.turn, self.turns)

    def metrics(self) -> Sequence[Metric]:
        return tuple(chain.from_iterable(self._families().values()))

    def _absent(self) -> Sequence[str]:
        return Colour.ids()[self.coalitions :]

    def unread(self) -> Sequence[str]:
        return [*self._absent(), *["duels.bye"] * (self.coalitions % 2 == 0)]

    def settled(self) -> Sequence[str]:
        return ["map"] * (self.coalitions != USUAL_COALITIONS)  # only the ring seats them

    def warnings(self) -> Sequence[str]:
        owners = {hex_.owner for hex_ in self._map().hexes}
        landless = [
            later(
                "{colour} has no hex on this map, yet still duels, attacks from afar and may win. "
                "If it does not play, lower coalitions.",
                colour=language.name(colour),
            )
            for colour in list(Colour)[: self.coalitions]
            if colour not in owners
        ]
        absent = [
            later(
                "{colour} is not among the {count} coalitions in play, so its keys do nothing.",
                colour=language.name(Colour.parse(colour)),
                count=self.coalitions,
            )
            for colour in self._absent()
            if getattr(self, colour) != _UNSET
        ]
        return landless + absent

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
        return {"generals": generals, "side": Colour.ids(), "measure": ["power"]}

    def styles(self) -> Mapping[str, Mapping[str, str]]:
        return {
            name: {f"{colour}.strategy": name for colour in self._colours()}
            for name, weights in self.strategies.items()
            if not (weights.budget or weights.expert)  # those are hundreds of times slower
        }

    def engine(self) -> Engine:
        from sim.games.ombre.experiments import packing

        return packing.engine(self)

    def contest(self) -> "Contest":
        """What `rank` needs to know."""
        from sim.games.ombre.tools.contest import OmbreContest

        return OmbreContest(self)

    def decision(self, thorough: bool = False) -> "Decision":
        """What `advise` needs to know."""
        from sim.games.ombre.tools.advice import decision

        return decision(self, thorough)
