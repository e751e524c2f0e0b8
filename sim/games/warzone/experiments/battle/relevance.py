"""Which keys cannot matter in a given battle. Most of its hundreds of keys are for other ones."""

from collections.abc import Collection, Iterator

from sim.core.language import names
from sim.games.warzone.experiments.battle.order_of_battle import DOOR_MATERIAL, OrderOfBattle
from sim.games.warzone.keys.known_hazards import KnownHazards
from sim.games.warzone.keys.places import band_in
from sim.games.warzone.keys.rulings import Rulings
from sim.games.warzone.keys.scenarios import Difficulty, Markers, TerrainStyle, Victory
from sim.tabletop.ground import Ground

_CARRYING = (Victory.LOOT, Victory.PRIZE, Victory.PLANS, Victory.ASSASSINATION)
_AGAINST_GAS = ("hazard_survival_bonus", "survival_natural_20")


def _others(group: str, ids: Collection[str], used: Collection[str]) -> list[str]:
    proper = {names.find(typed, ids) for typed in used}
    return [f"{group}.{id_}" for id_ in ids if id_ not in proper]


def unread(order: OrderOfBattle) -> list[str]:
    return [*_of_the_forces(order), *_of_the_scenario(order), *_of_the_weather(order)]


def _of_the_forces(order: OrderOfBattle) -> Iterator[str]:
    settings, rules = order.settings, order.settings.rules
    profiles = {name for force in order.forces for unit in force.units for name in unit}
    for force in order.forces:  # a figure that was too dear may be bought at another cost
        profiles |= {name for unit in force.listed for name in unit}
    carried = [order.barracks.profiles[name] for name in profiles]
    if len(order.barracks.lists) == len(order.sides):
        yield "armies"
    yield "army_limits"  # they only warn
    yield from _others("profiles", settings.profiles, profiles)
    yield from _others(
        "weapons", settings.weapons, [w for own in carried for w in (own.weapon, own.second_weapon)]
    )
    doctrines = [getattr(settings, side).doctrine for side in order.sides]
    yield from _others("doctrines", settings.doctrines, doctrines)
    yield from _others("rules.mines", rules.mines, [m for own in order.forces for m in own.mines])
    materials = [step["material"] for step in order.terrain if step["material"]]
    materials += [bought.name for _, bought, _ in order.works]
    materials += [DOOR_MATERIAL for step in order.terrain if step["kind"] == Ground.HOUSE]
    yield from _others("rules.obstacles", rules.obstacles, materials)
    yield from _others("rules.fortifications", vars(rules.fortifications), materials)


def _of_the_scenario(order: OrderOfBattle) -> Iterator[str]:
    settings, victory, special = order.settings, order.victory, order.scenario.special
    yield from _others("rules.scenarios", settings.rules.scenarios, [settings.scenario])
    hordes = [str(settings.difficulty)] * ("horde" in special)
    yield from _others("rules.horde", Difficulty.ids(), hordes)
    kinds = {step["kind"] for step in order.terrain}
    scattered = any("count" in step for step in order.terrain)
    yield from _others("terrain_styles", TerrainStyle.ids(), [str(settings.terrain)] * scattered)
    hiding = order.scenario.markers != Markers.NONE
    played = {
        "rules.objects": victory in _CARRYING,
        "rules.demolition": victory == Victory.DEMOLITION,
        "rules.convoy": victory == Victory.CONVOY or "road" in special,
        "rules.airlift": victory == Victory.AIRLIFT,
        "rules.barricades": Ground.BARRICADE in kinds,
        "rules.barrels": "horde" in special or Ground.BARREL in kinds,
        "rulings.plunder_score": victory == Victory.LOOT,
        "rulings.priority_target_mode": order.scenario.victory == Victory.PLANS,
        "rulings.vip_intercept": victory == Victory.ESCORT,
        "rulings.object_relay": victory in _CARRYING,
        "rulings.sabotage_fuse": victory == Victory.DEMOLITION,
        "rulings.ambush_road": "road" in special,
        "rulings.living_dead_points": "horde" in special,
        "rulings.mine_trigger": any(force.mines for force in order.forces),
        "terrain": scattered,
        "combat.sight_depth": Ground.WOOD in kinds or Ground.RUIN in kinds,
        "combat.marker_reach": hiding,
        "combat.decoys": hiding and order.scenario.decoys,
        "combat.flare_range": settings.night,
        "rulings.turn_cap": not order.deadline,
    }
    yield from (group for group, matters in played.items() if not matters)


def _of_the_weather(order: OrderOfBattle) -> Iterator[str]:
    settings, hazards = order.settings, []
    known = KnownHazards(settings)
    if settings.environment == "none":
        mined = any(force.mines for force in order.forces)
        yield "level"
        yield from _others("rulings", Rulings.model_fields, _AGAINST_GAS * mined)
        yield from _others("rules.penalties", vars(settings.rules.penalties), ["jam_modifier"])
    else:
        band = band_in(settings.rules, settings.environment, settings.level)
        hazards = [known.ids[number] for number in known.by_face(band)]
    yield from _others("rules.hazards", known.ids, hazards)
    if not settings.night:
        yield "rules.night"
