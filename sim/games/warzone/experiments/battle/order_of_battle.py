"""A battle's keys worked out: its sides, their forces and zones, the table and the deadline."""

import itertools
import math
from typing import Any

from sim.core.errors import InputError
from sim.core.language import either, later, mentioned
from sim.games.warzone.bots.basic import fieldworks
from sim.games.warzone.experiments.battle import forces
from sim.games.warzone.experiments.battle.profiles import Barracks
from sim.games.warzone.experiments.battle.settings import BattleSettings, DeadlineWinner
from sim.games.warzone.ids import MAX_GATES, SEATS
from sim.games.warzone.keys.base import known_id
from sim.games.warzone.keys.scenarios import Horde, HordePoints, TargetMode, Victory
from sim.games.warzone.keys.sides import Side
from sim.tabletop import areas, ground
from sim.tabletop.areas import Box
from sim.tabletop.ground import Ground

MOST_UNITS = 512
HOUSE_MATERIAL, DOOR_MATERIAL = "brick", "wood"  # a stand-in, and as printed

_UNSET = Side()
_TWO_SIDES = ("attacker", "defender")
_FOUR_SIDES = ("player1", "player2", "player3", "player4")
_LOOT_PACKING = 0.62  # objects per square of their spacing that random placing surely reaches


def _barrel(box: Box) -> dict[str, Any]:
    step = {"kind": Ground.BARREL, "traits": ground.TRAITS[Ground.BARREL], "material": "barrel"}
    return step | {"rect": box._asdict(), "line": -1}


class OrderOfBattle:
    """Making one checks everything about the keys that no single key can."""

    def __init__(self, settings: BattleSettings) -> None:
        self.settings = settings
        self.key = f"rules.scenarios.{settings.scenario}"
        self.scenario = scenario = settings.rules.scenarios[settings.scenario]
        self.horde: Horde = getattr(settings.rules.horde, str(settings.difficulty))
        self.players = self._players()
        alone = "free_for_all" in scenario.special and self.players > 2
        self.sides = _FOUR_SIDES if alone else _TWO_SIDES
        self._check_sides()

        killing = settings.rulings.priority_target_mode == TargetMode.KILL
        switched = killing and scenario.victory == Victory.PLANS
        self.victory = Victory.ASSASSINATION if switched else scenario.victory
        self.deadline = settings.deadline or (0 if switched else scenario.deadline)
        self.last_turn = self.deadline or settings.rulings.turn_cap

        self.width, self.length = self.size = self._size()
        self.growth = scenario.growth * (self.players // 2 - 1)
        self.objective = self._area(scenario.objective, "objective")
        self.barracks = Barracks(settings, self.sides)
        self.forces = self._forces()
        self.zones = self._zones()
        self.materials = [*settings.rules.materials(), "barrel"]
        self.terrain = self._terrain()
        self._check_room()
        self._check_zones_apart()
        if self.victory == Victory.LOOT and self.object_count:
            self._check_loot()

    def _players(self) -> int:
        allowed, players = self.scenario.players, self.settings.players or self.scenario.players[0]
        if players not in allowed:
            said = either(allowed)
            raise InputError(
                later(
                    "{scenario} is for {said} players, not {players}.",
                    scenario=mentioned(self.settings.scenario, "scenario"),
                    said=said,
                    players=players,
                ),
                "players",
            )
        if "free_for_all" in self.scenario.special and players > len(_FOUR_SIDES):
            raise InputError(later("no more than 4 can each play for themselves."), "players")
        return players

    def _size(self) -> tuple[int, int]:
        """From west to east, then from south to north."""
        scenario, rulings = self.scenario, self.settings.rulings
        least = scenario.tables[scenario.players.index(self.players)] if scenario.tables else 0
        width = max(least, rulings.table_size)
        length = max(least, rulings.table_length or width)
        if length != width and len(self.sides) > 2:
            raise InputError(
                later("four players on their own need a square table; set only its size."),
                "rulings.table_length",
            )
        return width, length

    def _check_sides(self) -> None:
        """A key that would be silently ignored is refused."""
        for name in (*_TWO_SIDES, *_FOUR_SIDES):
            if name not in self.sides and getattr(self.settings, name) != _UNSET:
                raise InputError(
                    later(
                        "this game's sides are {choices}; set those.", choices=", ".join(self.sides)
                    ),
                    name,
                )
        winner = self.settings.deadline_winner
        if len(self.sides) > 2 and winner in (DeadlineWinner.ATTACKER, DeadlineWinner.DEFENDER):
            raise InputError(
                later("this game has no {winner}; choose scenario or draw.", winner=winner),
                "deadline_winner",
            )

    def _area(self, text: str, name: str) -> list[Box]:
        boxes = areas.boxes(text, self.size, self.growth)
        if not boxes:
            raise InputError(
                later("{text} lies off a table of {table} pas.", text=text, table=min(self.size)),
                f"{self.key}.{name}",
            )
        return boxes

    def _forces(self) -> list[forces.Force]:
        settings, scenario = self.settings, self.scenario
        shares = [self.players // len(self.sides)] * len(self.sides)
        horde_players = max(self.players * 2 // 3, 1)
        if "horde" in scenario.special:
            per_player = settings.rulings.living_dead_points == HordePoints.PER_PLAYER
            shares = [horde_players, self.players - horde_players] if per_player else [1, 1]
        known_id(scenario.attacker_army, settings.armies, f"{self.key}.attacker_army")
        raised = [
            forces.raise_force(
                self.barracks,
                scenario,
                name,
                "line" if name == "defender" else scenario.attacker_army,
                share
                * (scenario.defender_points if name == "defender" else scenario.attacker_points),
            )
            for name, share in zip(self.sides, shares, strict=True)
        ]
        if "horde" in scenario.special:
            forces.make_horde(raised[0], horde_players, self.horde, self.last_turn)
        if self.victory == Victory.ESCORT:
            forces.add_personality(raised[0])
        for profile in {name for force in raised for unit in force.units for name in unit}:
            for key in ("weapon", "second_weapon"):
                weapon = getattr(self.barracks.profiles[profile], key)
                known_id(weapon, ["none", *self.barracks.weapons], f"profiles.{profile}.{key}")
        return raised

    def _zones(self) -> list[list[Box]]:
        first = self._zone("attacker_zone")
        if len(self.sides) > 2:  # shortened, so that neighbours' zones do not meet in a corner
            clear = [box for box in map(self._out_of_corners, first) if min(box[2:]) >= 0.5]
            return [[box.turned(quarters) for box in clear] for quarters in SEATS]
        second = self._zone("defender_zone")
        if "road" in self.scenario.special:  # the column is as long as it needs to be
            road = second[0]
            rows = math.ceil(self.forces[1].figures / max(int(2 * road.half_width), 1))
            depth = min(rows / 2, road.half_depth)
            second = [road._replace(y=road.y - road.half_depth + depth, half_depth=depth)]
        return [first, second]

    def _zone(self, name: str) -> list[Box]:
        boxes = self._area(getattr(self.scenario, name), name)
        if any(min(box.half_width, box.half_depth) < 0.5 - 1e-6 for box in boxes):
            raise InputError(
                later(
                    "a base is 1 across, so make each part of the zone at least 1 x 1 on the table."
                ),
                f"{self.key}.{name}",
            )
        return boxes

    def _out_of_corners(self, box: Box) -> Box:
        half = self.width / 2
        reach = half - 2 * min(box.half_width, box.half_depth) - 1
        return box.cut(reach, half) if box.half_width >= box.half_depth else box.cut(half, reach)

    def _terrain(self) -> list[dict[str, Any]]:
        rules = self.settings.rules
        density = getattr(self.settings.terrain_styles, str(self.settings.terrain))
        try:
            steps = ground.unfold(
                self.scenario.terrain, self.size, self.growth, rules.obstacles, density
            )
        except ValueError as error:
            raise InputError(error, f"{self.key}.terrain") from None
        for step in steps:  # a designer's sandbags and barrels are those of the rulebook
            if step["kind"] >= Ground.SANDBAGS and str(step["kind"]) in self.materials:
                step["material"] = step["material"] or str(step["kind"])
            elif step["kind"] == Ground.HOUSE:
                step["material"] = step["material"] or HOUSE_MATERIAL
        gates = [step for step in steps if step["kind"] == Ground.BARRICADE]
        if len(gates) > MAX_GATES or any(gate["material"] for gate in gates):
            raise InputError(
                later(
                    "give {most} barricades at most, and no material: nothing destroys them.",
                    most=MAX_GATES,
                ),
                f"{self.key}.terrain",
            )
        fixed = [(Box(**step["rect"]), step["traits"]) for step in steps if "count" not in step]
        self.solid = [box for box, traits in fixed if traits & (ground.SOLID | ground.GATE)]
        taken = self.solid + [
            Box(**step["rect"])
            for step in steps
            if "count" not in step
            and (step["kind"] == Ground.ROAD or step["kind"] >= Ground.SANDBAGS)
        ]
        self.works = [
            (side, bought, box)
            for side, (force, zone) in enumerate(zip(self.forces, self.zones, strict=True))
            for bought, box in fieldworks.fortify(
                force.works, zone, self.size, taken, rules, f"{force.name}.fortifications"
            )
        ]
        if "horde" in self.scenario.special:
            steps[:0] = map(_barrel, fieldworks.barrels(rules.barrels.count, self.zones[1][0]))
        try:
            ground.check_size(steps, len(self.works) + sum(len(own.mines) for own in self.forces))
        except ValueError as error:
            raise InputError(error, f"{self.key}.terrain") from None
        return steps

    def room(self, zone: list[Box]) -> int:
        """Bases that are sure to fit, wherever houses are scattered in the zone."""
        walls, scattered = [], 0
        for step in self.terrain:
            box = Box(**step["rect"]) if step["kind"] == Ground.HOUSE else None
            if box and "count" not in step:
                walls += box.border(ground.HOUSE_WALLS)
            elif box and any(part.encloses(box) for part in zone):
                scattered += step["count"] * math.ceil(3 * (step["sizes"][1] + step["sizes"][3]))
        return max(areas.room(zone, self.solid + walls) - scattered, 0)

    def _check_room(self) -> None:
        total = units = 0
        for force, zone in zip(self.forces, self.zones, strict=True):
            total += force.figures + sum(map(len, force.reserves))
            units += len(force.units)
            if total > forces.MOST_FIGURES:
                raise forces.too_many(f"{force.name}.points")
            if units > MOST_UNITS:
                raise InputError(
                    later(
                        "a battle may have {most} units at most; use larger ones.", most=MOST_UNITS
                    ),
                    f"{force.name}.army",
                )
            room = self.room(zone)
            if force.figures > room:
                raise InputError(
                    later(
                        "{figures} figures cannot fit in a zone that holds {room}; give fewer "
                        "points, or a larger zone or table.",
                        figures=force.figures,
                        room=room,
                    ),
                    f"{force.name}.points",
                )

    def _check_zones_apart(self) -> None:
        for zone, other in itertools.combinations(self.zones, 2):
            if any(a.overlaps(b, gap=0.25) for a, b in itertools.product(zone, other)):
                raise InputError(
                    later("the sides' zones would touch; give fewer points or a larger table."),
                    "rulings.table_size",
                )

    def _check_loot(self) -> None:
        objects = self.settings.rules.objects
        spans = [side - 2 * objects.edge_distance + objects.spacing for side in self.size]
        crowded = self.object_count * objects.spacing**2 > _LOOT_PACKING * math.prod(spans)
        if crowded or min(spans) <= objects.spacing:
            raise InputError(
                later(
                    "{object_count} objects cannot lie {spacing:g} apart and {edge_distance:g} "
                    "from the edges; take fewer, or a larger table.",
                    object_count=self.object_count,
                    spacing=objects.spacing,
                    edge_distance=objects.edge_distance,
                ),
                "rules.objects.per_player",
            )

    @property
    def object_count(self) -> int:
        return self.settings.rules.objects.per_player * self.players
