"""The published limits on an army's make-up. A list that breaks one is still played."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sim.core.language import later
from sim.games.warzone.keys.armies import ArmyLimits, Soldier


class _Squad(NamedTuple):
    number: int
    size: int
    elite: bool
    specialists: int


def _squad(number: int, unit: Sequence[str], profiles: Mapping[str, Soldier]) -> _Squad:
    """Its commonest profile is its rank and file. Any other but its leader is a specialist."""
    rank_and_file = Counter(unit[1:] or unit).most_common(1)[0][0]
    specialists = sum(name != rank_and_file for name in unit[1:])
    return _Squad(number, len(unit), profiles[rank_and_file].elite, specialists)


def breaches(
    units: Sequence[Sequence[str]], profiles: Mapping[str, Soldier], limits: ArmyLimits
) -> Iterator[str]:
    """A sentence for each limit that these units break. The undead come from no army list."""
    squads, support, individuals = [], 0, 0
    for number, unit in enumerate(units, 1):
        if any(profiles[name].vehicle for name in unit):
            support += 1
        elif len(unit) == 1 and profiles[unit[0]].officer:
            individuals += 1
        elif not all(profiles[name].undead for name in unit):
            squads.append(_squad(number, unit, profiles))
    grunts = sorted((squad.size for squad in squads if not squad.elite), reverse=True)
    elites = sorted((squad.size for squad in squads if squad.elite), reverse=True)

    for squad in squads:
        each = limits.elites_per_specialist if squad.elite else limits.grunts_per_specialist
        if squad.specialists * each > squad.size - squad.specialists:
            yield later(
                "unit {unit} has more than one specialist for every {each} other fighters",
                unit=squad.number,
                each=each,
            )
            break  # a list that is bought round and round would say so for each copy
    if len(elites) > len(grunts) or any(a > b for a, b in zip(elites, grunts, strict=False)):
        yield later("each elite squad needs a grunt squad of its own, at least as large")
    if support * limits.squads_per_support > len(grunts):
        yield later(
            "each support unit, such as a vehicle, needs {each} grunt squads",
            each=limits.squads_per_support,
        )
    if individuals > len(squads):
        yield later("each officer on their own needs a squad")
