"""What is in doubt: the keys of `--doubt`, or else each plausible range that bears on the game."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sim.analysis.axes import pairs
from sim.analysis.nudges import under
from sim.core.errors import InputError
from sim.core.experiments import keys, ranges
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.options import whole_number
from sim.core.experiments.ranges import Range
from sim.core.experiments.study import Study
from sim.core.experiments.sweep import spelled_out
from sim.core.experiments.values import choices, read_values
from sim.core.language import later, names

MAX_DOUBTS = 32
FEWEST_WORLDS, MAX_WORLDS = 2, 16_384


def read_worlds(given: Any) -> int | None:
    return None if given is None else whole_number("worlds", given, FEWEST_WORLDS, MAX_WORLDS)


def read_doubts(
    study: Study, experiment: Experiment, doubt: Any, varied: Collection[str] = ()
) -> list[Range]:
    """`experiment` is a cell of the study. The keys that a search has `varied` are not in doubt."""
    plausible = ranges.plausible(experiment, study.ranges)
    if doubt is not None:
        named = _named(experiment, doubt, plausible)
        for own in named:
            if own.key in varied:
                raise InputError(
                    later("{key} is both varied and doubted; keep one.", key=own.key), own.key
                )
        return named
    # A study may give one of its own figures a range. The caller's keys are never in doubt.
    of_the_study = {*study.values, *study.sweep} - study.ranges.keys()
    sure = {*of_the_study, *study.overridden, *study.base.given(), *experiment.settled(), *varied}
    left = filter(None, (own.without(sure) for own in plausible))
    return _bearing(experiment, list(left))


def as_typed(doubts: Sequence[Range]) -> dict[str, str]:
    return {key: str(values) for own in doubts for key, values in own.members.items()}


def _named(experiment: Experiment, doubt: Any, plausible: Sequence[Range]) -> list[Range]:
    """Each is a cause by itself, and no other key moves with it."""
    words = [doubt] if isinstance(doubt, str) else doubt
    if isinstance(words, Collection) and all(names.fold(str(word)) == "none" for word in words):
        return []
    known = {key: own for own in plausible for key in own.members}
    found: dict[str, Range] = {}
    for typed, given in pairs(doubt, "doubt", "level=11..19", "verdict"):
        key = keys.find_key(experiment, typed)
        if key.name in found:
            raise InputError(later("{key} is doubted twice; keep one.", key=key.name), key.name)
        usual, given = known.get(key.name), spelled_out(experiment, key, given)
        if given is None and not (usual or key.numeric or choices(key)):
            raise InputError(
                later(
                    "{key} has no plausible range; give its values, as in --doubt {key}=a,b.",
                    key=key.name,
                ),
                key.name,
            )
        values = usual.members[key.name] if usual and given is None else read_values(key, given)
        for value in () if key.numeric else values.listed:
            try:
                experiment.changed({key.name: value})
            except InputError as error:
                if error.key == key.name:  # mistyped, so no world could allow it
                    raise
        name = usual.name if usual and len(usual.members) == 1 else ""
        found[key.name] = Range({key.name: values}, "", "", name)
    if len(found) > MAX_DOUBTS:
        raise InputError(
            later("doubt at most {most} keys at once; fix the others.", most=MAX_DOUBTS), "doubt"
        )
    return list(found.values())


def _bearing(experiment: Experiment, doubts: Sequence[Range]) -> list[Range]:
    """Without the choices that this game forbids, and the keys that none of its worlds reads."""
    allowed = list(filter(None, (_allowed(experiment, own) for own in doubts)))
    games = [experiment, *(game for own in allowed for game in _each_choice(experiment, own))]
    unread = {tuple(game.unread()) for game in games}
    idle = [key for own in allowed for key in own.members if all(under(key, u) for u in unread)]
    return list(filter(None, (own.without(idle) for own in allowed)))


def _allowed(experiment: Experiment, doubt: Range) -> Range | None:
    if doubt.values.ordered:
        return doubt

    def can_change(key: str) -> bool:
        usual = keys.value_of(experiment, key)
        return any(own != usual and _made(experiment, {key: own}) for own in doubt.values.listed)

    members = list(filter(can_change, doubt.members))
    listed = [own for own in doubt.values.listed if _made(experiment, dict.fromkeys(members, own))]
    values = doubt.values._replace(listed=listed)
    return doubt._replace(members=dict.fromkeys(members, values)) if members and listed else None


def _each_choice(experiment: Experiment, doubt: Range) -> Iterator[Experiment]:
    for value in () if doubt.values.ordered else doubt.values.listed:
        yield experiment.changed(dict.fromkeys(doubt.members, value))


def _made(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment | None:
    try:
        return experiment.changed(changes)
    except InputError:
        return None
