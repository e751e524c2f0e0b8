"""The small changes that `sensitivity` tries: each number nudged, each ruling flipped."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from sim.core.errors import InputError, shown
from sim.core.experiments import keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.keys import Key
from sim.core.experiments.provenance import unpacked
from sim.core.experiments.values import choices
from sim.core.language import later

_SHARE = 0.1  # of a number's value
_FROM_ZERO = 0.1  # for a decimal number that is 0


class Nudge(NamedTuple):
    key: Key
    usual: Any
    value: Any
    from_a_file: bool = False

    @property
    def origin(self) -> str:
        return "file" if self.from_a_file else self.key.origin

    def applied(self, experiment: Experiment) -> Experiment | None:
        """None if the rules refuse it."""
        try:
            return experiment.changed({self.key.name: self.value})
        except InputError:
            return None


def nudges(key: Key, usual: Any) -> Iterator[Nudge]:
    values = choices(key)
    if key.numeric and usual is not None:
        step = _SHARE * abs(usual)
        step = max(1, int(step)) if key.kind is int else step or _FROM_ZERO
        low, high = key.bounds
        values = [key.kind(round(min(max(usual + way * step, low), high), 9)) for way in (-1, 1)]
    return (Nudge(key, usual, value) for value in values if value != usual)


def under(name: str, groups: Sequence[str]) -> bool:
    return any(name == group or name.startswith(f"{group}.") for group in groups)


def is_ruling(key: Key) -> bool:
    """Not one of the main keys, which set the question."""
    return key.name.startswith("rulings.") or (key.origin == "ruling" and "." in key.name)


def _is_a_rule(key: Key) -> bool:
    """Any other switch makes another game, as a rifle that flames would, not another reading."""
    starting_position = key.origin == "rulebook" and "." in key.name
    ruled = key.name.startswith("rules.") or not starting_position
    return is_ruling(key) or (key.numeric and ruled)


def _matching(experiment: Experiment, pattern: str, known: Sequence[str]) -> list[str]:
    if "*" in pattern:
        found = [name for name in known if fnmatchcase(name, pattern.lower())]
    else:
        located = keys.locate(experiment, pattern)
        group = located if isinstance(located, str) else located.name
        found = [name for name in known if under(name, [group])]
    if not found:
        raise InputError(
            later(
                "--keys {pattern} names no number or switch; see `sim rules {experiment}`.",
                pattern=shown(pattern),
                experiment=experiment.name,
            ),
            "keys",
        )
    return found


def chosen(experiment: Experiment, patterns: Any) -> tuple[list[Nudge], list[str]]:
    """The nudges to play, and the keys left out because no rule reads them here.

    `patterns` are keys or groups, with * for any text. A key named alone is always played.
    """
    experiment, filed = unpacked(experiment)
    every = {
        key.name: [
            own._replace(from_a_file=key.name.startswith(filed)) for own in nudges(key, value)
        ]
        for key, value in keys.walk(experiment)
    }
    every = {name: own for name, own in every.items() if own}
    if patterns is None:
        matches = [[name] for name, own in every.items() if _is_a_rule(own[0].key)]
    else:
        listed = patterns if isinstance(patterns, list | tuple) else str(patterns).split(",")
        matches = [_matching(experiment, str(pattern).strip(), [*every]) for pattern in listed]
    wanted, groups = {name for found in matches for name in found}, experiment.unread()
    by_name = {found[0] for found in matches if len(found) == 1 and patterns is not None}
    unread = sorted(name for name in wanted - by_name if under(name, groups))
    wanted -= {*unread}
    # Of equal effects, a rule's is then listed before a setting's.
    order = sorted((name for name in every if name in wanted), key=lambda name: "." not in name)
    return [nudge for name in order for nudge in every[name]], unread
