"""Army lists as a kernel reads them, and buying a list of a given size from one."""

from typing import Annotated

from sim.core.kernels.decorator import kernel
from sim.core.kernels.records import Index, Long, Record, Short, Slots
from sim.games.magamance.ids import MAX_MODELS, MAX_UNITS

# Points left over buy part of a unit, but no token force.
_FEWEST_MODELS = 3
_FEWEST_POINTS = 40


class Entry(Record):
    """A unit of a list."""

    rules: Long  # given to all its models
    innate: Long  # with those of their profile
    role: int
    kind: int
    first: int
    models: int
    points: float
    escort: int  # the character who joins it
    host: int  # the unit that it joins
    cargo: int
    table: int  # of veteran skills, the one that suits it


class Roster(Record):
    first_unit_label: int  # in a replay
    first_model_label: int
    count: int
    entries: Annotated[list[Entry], Slots(MAX_UNITS)]
    by_cost: Annotated[list[Index], Slots(MAX_UNITS)]  # the costliest unit first
    profiles: Annotated[list[Short], Slots(MAX_MODELS)]
    costs: Annotated[list[float], Slots(MAX_MODELS)]


class Company(Record):
    """What a player brings to one battle, unit by unit of the roster."""

    models: Annotated[list[Short], Slots(MAX_UNITS)]
    points: Annotated[list[float], Slots(MAX_UNITS)]
    skills: Annotated[list[Long], Slots(MAX_UNITS)]


@kernel
def buy(roster: Roster, budget: float, company: Company) -> None:
    """Take units in the list's order, each whole or as far as the points go."""
    for number in range(roster.count):
        entry = roster.entries[number]
        models, points = entry.models, entry.points
        while models and points > budget + 1e-6:
            models -= 1
            points -= roster.costs[entry.first + models]
        too_few = models < entry.models and (models < _FEWEST_MODELS or points < _FEWEST_POINTS)
        if too_few or (0 <= entry.cargo < number and not company.models[entry.cargo]):
            models, points = 0, 0.0
        company.models[number], company.points[number] = models, points
        budget -= points
