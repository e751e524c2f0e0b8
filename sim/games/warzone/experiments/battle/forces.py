"""From a side's keys to its figures, mines and fortifications."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from sim.core.errors import InputError
from sim.core.experiments import dice_tables
from sim.core.language import later, mentioned
from sim.games.warzone.experiments.battle.profiles import Barracks
from sim.games.warzone.ids import MAX_WORKS
from sim.games.warzone.keys import armies
from sim.games.warzone.keys.armies import Soldier
from sim.games.warzone.keys.base import known_id
from sim.games.warzone.keys.fieldworks import Bought
from sim.games.warzone.keys.playbooks import Playbook
from sim.games.warzone.keys.scenarios import Horde, Scenario
from sim.games.warzone.keys.sides import Side

MOST_FIGURES = 2000  # in a battle, with every reinforcement that could come
PERSONALITY = "personality"
_GUARDS = 2
_NUMBER = r"(-?\d{1,3}(?:\.\d{1,3})?)"
_PLACED = re.compile(rf"(.+?)\s+at\s+{_NUMBER}\s+{_NUMBER}(\s+turned)?\s*", re.IGNORECASE)


@dataclass
class Force:
    name: str
    doctrine: Playbook
    units: list[list[str]]  # profile ids
    reserves: list[list[str]]  # for each unit
    mines: list[str]
    works: list[Bought]
    listed: list[list[str]]  # the units of its army list, bought or not
    allowance: int  # the scenario's points for it
    bought: list[list[str]]  # its units, before the scenario rearranges them

    @property
    def fortifications(self) -> list[str]:
        return [work.name for work in self.works]

    @property
    def figures(self) -> int:
        return sum(map(len, self.units))


def _bought(text: str, ids: list[str], key: str) -> list[str]:
    listed = armies.resolved(text, ids, key)
    if sum(count for count, _ in listed) > MAX_WORKS:
        raise InputError(later("a side may buy {most} at most.", most=MAX_WORKS), key)
    return [name for count, name in listed for _ in range(count)]


def _fortifications(text: str, ids: list[str], key: str) -> list[Bought]:
    """Read "4 sandbags + trench at 0 5 turned"."""
    parts = [(part, _PLACED.fullmatch(part)) for part in text.split("+")]
    _bought("+".join(placed[1] if placed else part for part, placed in parts), ids, key)
    return [
        Bought(name, (float(placed[2]), float(placed[3])), bool(placed[4]))
        if placed
        else Bought(name)
        for part, placed in parts
        for name in _bought(placed[1] if placed else part, ids, key)
    ]


def raise_force(barracks: Barracks, scenario: Scenario, name: str, army: str, points: int) -> Force:
    """`army` and `points` are the scenario's, which the side's own keys override."""
    settings, profiles = barracks.settings, barracks.profiles
    side: Side = getattr(settings, name)
    rules, allowance, points = settings.rules, points, side.points or points
    works = vars(rules.fortifications)
    mines = _bought(side.mines, list(rules.mines), f"{name}.mines")
    fortifications = _fortifications(side.fortifications, list(works), f"{name}.fortifications")
    left = (
        points
        - sum(rules.mines[m].cost for m in mines)
        - sum(works[f.name].cost for f in fortifications)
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
                army=mentioned(army, "army"),
            ),
            f"{name}.points",
        )
    vehicle = next((p for unit in units for p in unit if profiles[p].vehicle), None)
    if vehicle and "no_vehicles" in scenario.special:
        raise InputError(
            later(
                "{scenario} allows no vehicle, and {army} has a {vehicle}; take another.",
                scenario=mentioned(settings.scenario, "scenario"),
                army=mentioned(army, "army"),
                vehicle=mentioned(barracks.name(vehicle), "profile"),
            ),
            f"{name}.army",
        )
    doctrine = settings.doctrines[known_id(side.doctrine, settings.doctrines, f"{name}.doctrine")]
    reserves: list[list[str]] = [[] for _ in units]
    bought = [list(unit) for unit in units]
    return Force(name, doctrine, units, reserves, mines, fortifications, listed, allowance, bought)


def sappers_of(force: Force, profiles: Mapping[str, Soldier]) -> list[tuple[int, int]]:
    """Who carries its mines, by unit and place in it.

    Only those with charges may. In an army with none, the second fighter of each squad is given
    charges, or the first of each unit if it has no squad.
    """
    fighters = [
        (number, place, profiles[name].charges)
        for number, unit in enumerate(force.units)
        for place, name in enumerate(unit)
    ]
    return (
        [(number, place) for number, place, charges in fighters if charges]
        or [(number, place) for number, place, _ in fighters if place == 1]
        or [(number, place) for number, place, _ in fighters]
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
