"""Plausible ranges: how far each stand-in, and each ruling, could be from the real game.

A game gives them in `data/ranges.toml`, and a study may replace any under `[ranges]`.
"""

import fnmatch
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from sim.core.errors import InputError
from sim.core.experiments import catalogue, keys
from sim.core.experiments.experiment import Experiment, defaults
from sim.core.experiments.keys import Key
from sim.core.experiments.settings import read_data
from sim.core.experiments.values import Values, choices, read_values
from sim.core.language import fixed, later, names

GROUPS = (
    later("armies"),
    later("base rules"),
    later("terrain"),
    later("rulings"),
    later("players"),
)
_BASE_RULES, _RULINGS = GROUPS[1], GROUPS[3]
_EVERY_READING = later("Every reading of the text.")
_YOURS = later("From your study.")


class Range(NamedTuple):
    """One doubt. Its first key names it, and the others move with that one."""

    members: Mapping[str, Values]  # by key
    group: str  # empty for a doubt that is a cause by itself
    why: str
    name: str = ""  # in words, as a sentence holds it

    @property
    def key(self) -> str:
        return next(iter(self.members))

    @property
    def values(self) -> Values:
        return self.members[self.key]

    def at(self, share: float) -> dict[str, Any]:
        """Each key's value, this far along the range, from 0 to 1."""
        return {key: values.at(share) for key, values in self.members.items()}

    def without(self, left_out: Iterable[str]) -> "Range | None":
        gone = set(left_out)
        kept = {key: values for key, values in self.members.items() if key not in gone}
        return self._replace(members=kept) if kept else None


class _Declared(NamedTuple):
    ranges: list[Range]
    reasons: dict[str, str]  # for each key that has no range


def data_of(game: catalogue.Game) -> dict[str, Any]:
    """Empty for a game that gives no ranges."""
    present = (game.folder / "data" / "ranges.toml").is_file()
    return read_data(str(game.folder / "__init__.py"), "ranges.toml") if present else {}


def matching(patterns: Sequence[str], known: Iterable[str]) -> list[str]:
    matches = re.compile("|".join(map(fnmatch.translate, patterns)) or "$^").match
    return list(filter(matches, known))


def _members(
    first: str, entry: Mapping[str, Any], known: Mapping[str, tuple[Key, Any]]
) -> dict[str, Values]:
    """A number that moves along keeps its distance from the first. Anything else is made equal."""
    listed = [first] * (first in known) + matching(entry.get("along", ()), known)
    if not listed:
        return {}
    # Where an experiment lacks the first key, the first that it has takes its place.
    lead, usual = known[listed[0]]
    values = read_values(lead, entry["values"])
    shifts = lead.numeric and usual is not None
    return {name: values.shifted(known[name][1] - usual) if shifts else values for name in listed}


@cache
def _declared(kind: type[Experiment]) -> _Declared:
    game = catalogue.game_of(kind.name)
    data = data_of(game) if game else {}
    known = {key.name: (key, value) for key, value in keys.walk(defaults(kind))}
    ranges = [
        Range(members, group, fixed(entry["why"]), fixed(entry["name"]))
        for group in GROUPS
        for first, entry in data.get(group, {}).items()
        if (members := _members(first, entry, known))
    ]
    ranged = {name for own in ranges for name in own.members}
    left = {name: key for name, (key, _) in known.items() if key.origin != "rulebook"}
    left = {name: key for name, key in left.items() if name not in ranged}
    reasons: dict[str, str] = {}
    for entry in reversed(data.get("fixed", ())):
        reasons |= dict.fromkeys(matching(entry["keys"], left), fixed(entry["why"]))
    ranges += [
        Range({name: Values(choices(key))}, _RULINGS, _EVERY_READING)
        for name, key in left.items()
        if key.origin == "ruling" and name not in reasons and choices(key)
    ]
    return _Declared(ranges, reasons)


def read_own(experiment: Experiment, table: Any) -> dict[str, Values | None]:
    """A study's `[ranges]`. None stands for a key that it puts beyond doubt."""
    if not isinstance(table, Mapping):
        raise InputError(
            later("{title} must be a section: write [{title}].", title="ranges"), "ranges"
        )
    found: dict[str, Values | None] = {}
    try:
        for name, given in keys.flatten(experiment, table).items():
            sure = isinstance(given, str) and names.fold(given) in ("none", "aucun", "aucune")
            found[name] = None if sure else read_values(keys.find_key(experiment, name), given)
    except InputError as error:
        raise InputError(error, f"ranges.{error.key}") from None
    return found


def plausible(experiment: Experiment, own: Mapping[str, Values | None]) -> list[Range]:
    """The game's ranges, under a study's `own`. Keys that move along follow a new range too."""
    declared = _declared(type(experiment)).ranges
    return [
        *filter(None, (_replaced(experiment, given, own) for given in declared)),
        *(
            Range({name: values}, _group(experiment, name, declared), _YOURS)
            for name, values in own.items()
            if values and all(name != given.key for given in declared)
        ),
    ]


def _replaced(
    experiment: Experiment, given: Range, own: Mapping[str, Values | None]
) -> Range | None:
    if given.key not in own:
        return given.without(own)
    if (values := own[given.key]) is None:
        return None
    usual = {name: keys.value_of(defaults(type(experiment)), name) for name in given.members}
    shifts = values.ordered and usual[given.key] is not None
    members = {
        name: values.shifted(usual[name] - usual[given.key]) if shifts else values
        for name in given.members
        if name == given.key or name not in own
    }
    return given._replace(members=members, why=_YOURS)


def _group(experiment: Experiment, name: str, declared: Sequence[Range]) -> str:
    """That of the keys which start like this one."""
    start = name.partition(".")[0] + "."
    alike = [own.group for own in declared if name in own.members]
    alike += [own.group for own in declared if any(key.startswith(start) for key in own.members)]
    is_ruling = keys.find_key(experiment, name).origin == "ruling"
    return _RULINGS if is_ruling else next(iter(alike), _BASE_RULES)


def described(
    experiment: Experiment, own: Mapping[str, Values | None]
) -> Iterator[tuple[str, str | None, str]]:
    """Each key that is in doubt or might be: its range as `--doubt` takes it or None, and why."""
    for name, why in _declared(type(experiment)).reasons.items():
        yield name, None, why
    for given in _declared(type(experiment)).ranges:
        yield from ((name, None, _YOURS) for name in given.members)
    for given in plausible(experiment, own):
        for name, values in given.members.items():
            why = given.why if name == given.key else later("It moves with {key}.", key=given.key)
            yield name, str(values), why
