"""From a side's keys to its figures, mines and fortifications."""

import math
from dataclasses import dataclass

from sim.core.errors import InputError
from sim.core.experiments import dice_tables
from sim.core.language import later
from sim.games.warzone.experiments.battle.profiles import Barracks
from sim.games.warzone.ids import MAX_WORKS
from sim.games.warzone.keys import armies
from sim.games.warzone.keys.armies import Doctrine
from sim.games.warzone.keys.base import known_id
from sim.games.warzone.keys.scenarios import Horde, Scenario
from sim.games.warzone.keys.sides import Side

MOST_FIGURES = 2000  # in a battle, with every reinforcement that could come
PERSONALITY = "personality"
_GUARDS = 2


@dataclass
class Force:
    name: str
    doctrine: Doctrine
    units: list[list[str]]  # profile ids
    reserves: list[list[str]]  # for each unit
    mines: list[str]
    fortifications: list[str]
    listed: list[list[str]]  # the units of its army list, bought or not
    allowance: int  # the scenario's points for it

    @property
    def figures(self) -> int:
        return sum(map(len, self.units))


def _bought(text: str, ids: list[str], key: str) -> list[str]:
    listed = armies.resolved(text, ids, key)
    if sum(count for count, _ in listed) > MAX_WORKS:
        raise InputError(later("a side may buy {most} at most.", most=MAX_WORKS), key)
    return [name for count, name in listed for _ in range(count)]


def raise_force(barracks: Barracks, scenario: Scenario, name: str, army: str, points: int) -> Force:
    """`army` and `points` are the scenario's, which the side's own keys override."""
    settings, profiles = barracks.settings, barracks.profiles
    side: Side = getattr(settings, name)
    rules, allowance, points = settings.rules, points, side.points or points
    works = vars(rules.fortifications)
    mines = _bought(side.mines, list(rules.mines), f"{name}.mines")
    fortifications = _bought(side.fortifications, list(works), f"{name}.fortifications")
    left = (
        points
        - sum(rules.mines[m].cost for m in mines)
        - sum(works[f].cost for f in fortifications)
    )

    if listed := barracks.lists.get(name, []):
        army, left = str(side.army), left if side.points else barracks.points(name)
    else:
        army = known_id(side.army or army, settings.armies, f"{name}.army")
        listed = settings.armies[army].listed(settings.profiles, f"armies.{army}.units")
    units, count = [], 0
    for unit in armies.buy(listed, profiles, left):
        units.append(unit)
        count += len(unit)
        if count > MOST_FIGURES:
            raise too_many(f"{name}.points")
    if not units:
        raise InputError(
            later(
                "{points} points leave too few to buy one figure of {army}; give more.",
                points=points,
                army=army,
            ),
            f"{name}.points",
        )
    vehicle = next((p for unit in units for p in unit if profiles[p].vehicle), None)
    if vehicle and "no_vehicles" in scenario.special:
        raise InputError(
            later(
                "{scenario} allows no vehicle, and {army} has a {vehicle}; take another.",
                scenario=settings.scenario,
                army=army,
                vehicle=barracks.name(vehicle),
            ),
            f"{name}.army",
        )
    if len(mines) > count:
        raise InputError(
            later(
                "{count} figures cannot carry {mines} mines; buy fewer.",
                count=count,
                mines=len(mines),
            ),
            f"{name}.mines",
        )
    doctrine = settings.doctrines[known_id(side.doctrine, settings.doctrines, f"{name}.doctrine")]
    return Force(
        name, doctrine, units, [[] for _ in units], mines, fortifications, listed, allowance
    )


def too_many(key: str) -> InputError:
    return InputError(
        later(
            "the battle would have more than the limit of {most:,} figures, reinforcements "
            "included; give fewer points.",
            most=MOST_FIGURES,
        ),
        key,
    )


def make_horde(force: Force, players: int, horde: Horde, turns: int) -> None:
    """Each attacking player has one squad, with room for its share of the largest waves."""
    figures = [profile for unit in force.units for profile in unit]
    force.units = [figures[player::players] for player in range(min(players, len(figures)))]
    wave = int(
        max(dice_tables.by_face(horde.reinforcements, int)) * horde.reinforcement_share + 0.5
    )
    force.reserves = [
        [unit[-1]] * math.ceil(wave * turns / len(force.units)) for unit in force.units
    ]


def add_personality(force: Force) -> None:
    """It gets two fighters of the first unit as guards, or the whole unit if that is small."""
    first = force.units[0]
    if len(first) > 2 * _GUARDS:
        force.units.insert(0, [first.pop(1) for _ in range(_GUARDS)])
        force.reserves.insert(0, [])
    force.units[0].insert(0, PERSONALITY)
