"""All that is not played as a file has it, sorted so that what matters comes first."""

from collections import Counter
from dataclasses import dataclass, field

from sim.core.language import later, names
from sim.games.magamance.files import words


@dataclass
class _Unplayed:
    """A special rule or a piece of wargear."""

    name: str
    bearers: Counter[str] = field(default_factory=Counter)  # how many of each kind of model
    worth: float = 0  # the points of those models


@dataclass
class Notes:
    """Each is said once. Dictionaries keep the order in which they were met."""

    grave: dict[str, None] = field(default_factory=dict)  # repeated by every result
    assumed: dict[str, None] = field(default_factory=dict)
    weapons: dict[str, None] = field(default_factory=dict)
    powers: dict[str, None] = field(default_factory=dict)
    rules: dict[str, None] = field(default_factory=dict)
    paid: dict[str, float] = field(default_factory=dict)  # for wargear, by its folded name
    _borne: dict[str, _Unplayed] = field(default_factory=dict)
    _readings: dict[tuple[str, str], tuple[object, dict[str, None]]] = field(default_factory=dict)

    def warn(self, phrase: str) -> None:
        self.grave[phrase] = None

    def assume(self, phrase: str) -> None:
        self.assumed[phrase] = None

    def played_as(self, owner: str, written: str, played: object) -> None:
        self._readings.setdefault((written, str(played)), (played, {}))[1][owner] = None

    def pay(self, wargear: str, points: float) -> None:
        self.paid[names.fold(wargear)] = self.paid.get(names.fold(wargear), 0) + points

    def borne_by(self, model: str, points: float, rules: list[str]) -> None:
        """One model has these rules, which are not played."""
        self.rules |= dict.fromkeys(rules)
        for key, rule in {names.fold(rule): rule for rule in rules}.items():
            unplayed = self._borne.setdefault(key, _Unplayed(rule))
            unplayed.bearers[model] += 1
            unplayed.worth += points

    def assumptions(self) -> list[str]:
        readings = (
            later(
                "{owner}: {written} is played as {played}.",
                owner=[*owners],
                written=written,
                played=played,
            )
            for (written, _), (played, owners) in self._readings.items()
        )
        return [*self.assumed, *readings]

    def _ranked(self) -> tuple[list[_Unplayed], list[_Unplayed], list[_Unplayed]]:
        """Those that are known to matter, any others, and those that are known not to."""
        weighty, others, idle = list[_Unplayed](), list[_Unplayed](), list[_Unplayed]()
        distinct = {names.fold(rule): _Unplayed(rule) for rule in self.rules} | self._borne
        for key, rule in sorted(distinct.items(), key=lambda item: -item[1].worth):
            if self.paid.get(key, 0) > 0 or (rule.bearers and words.mentions("weighty", key)):
                weighty.append(rule)
            else:
                (idle if words.mentions("bookkeeping", key) else others).append(rule)
        return weighty, others, idle

    def unplayed(self) -> list[str]:
        """Every name, from those that matter most."""
        rules = (rule.name for group in self._ranked() for rule in group)
        return [*self.weapons, *self.powers, *rules]

    def _with_its_weight(self, rule: _Unplayed) -> str:
        if (points := self.paid.get(names.fold(rule.name), 0)) > 0:
            return later("{name} for {points:,g} points", name=rule.name, points=points)
        if (count := rule.bearers.total()) > 1:
            return later("{name} on {count} models", name=rule.name, count=count)
        return later("{name} on {model}", name=rule.name, model=next(iter(rule.bearers)))

    def foremost(self) -> list[str]:
        """What may change who wins."""
        found = [*self.grave]
        if self.weapons:
            found.append(later("Weapons that are not played: {names}.", names=[*self.weapons]))
        if self.powers:
            found.append(later("Psychic powers are not played: {names}.", names=[*self.powers]))
        if weighty := [*map(self._with_its_weight, self._ranked()[0])]:
            found.append(later("Likely to matter, and not played: {names}.", names=weighty))
        return found

    def lesser(self) -> list[str]:
        found = self.assumptions()
        others, idle = ([rule.name for rule in group] for group in self._ranked()[1:])
        if others:
            found.append(later("Rules and wargear that are not played: {names}.", names=others))
        if idle:
            said = later("Of little or no effect here, and not played: {names}.", names=idle)
            found.append(said)
        return found
