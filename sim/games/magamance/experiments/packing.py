"""From keys to the records that a battle reads."""

from typing import Any

from sim.core.experiments.caching import by_entries
from sim.games.magamance import lists
from sim.games.magamance.ids import (
    NO_SAVE,
    Fire,
    Kind,
    Objective,
    Quality,
    Role,
    Skill,
    Special,
    played,
)
from sim.games.magamance.keys.armies import Weapon
from sim.games.magamance.keys.battle import BattleSettings
from sim.games.magamance.keys.missions import (
    TABLE,
    MissionRules,
    Orders,
    Seize,
    SurvivorPoints,
    boxes,
)
from sim.tabletop import areas, ground

_RADII = {Kind.MONSTER: 1.2, Kind.WALKER: 1.2, Kind.VEHICLE: 2.0}  # stand-ins; others are 0.5
_FLAME = 8.0


def _gun(weapon: Weapon) -> dict[str, Any]:
    reach = _FLAME if "template" in weapon.rules else weapon.range
    rules = [*weapon.rules, *("rending", "pinning") * ("sniper" in weapon.rules)]
    rules += ["pinning"] * ("barrage" in weapon.rules)
    return vars(weapon) | {"rules": played(rules, Quality), "range": reach}


def _punch(strength: int, ap: int) -> float:
    """A bot's yardstick for one hit: Toughness 4, and a 4+ save."""
    return min(max(strength - 1, 1), 7) * (1 if ap <= 4 else 0.5)


def _kit(settings: BattleSettings, name: str) -> dict[str, Any]:
    profile, carried = settings.profiles[name], lists.weapons_of(settings, name).values()
    guns = [(name, weapon) for name, weapon in carried if weapon.type != Fire.MELEE]
    blades = [weapon for _, weapon in carried if weapon.type == Fire.MELEE]
    # A model strikes with one weapon: the first that is more than a plain blade.
    blade = next((w for w in blades if w.rules or w.strength or w.ap < NO_SAVE), Weapon())
    fist = "power_fist" in blade.rules
    strength = min(profile.s * (1 + fist) + blade.strength, 10)
    cleaves = fist or "power_weapon" in blade.rules or profile.type == Kind.MONSTER
    in_hand = len(blades) + any(weapon.type == Fire.PISTOL for _, weapon in guns)
    if fist:  # only a second one gives another attack
        in_hand = sum("power_fist" in weapon.rules for weapon in blades)
    attacks = profile.a + (in_hand > 1)
    fired = [weapon for _, weapon in guns[: None if profile.type >= Kind.MONSTER else 1]]
    fires = [
        _punch(w.strength, w.ap)
        * max(w.shots, 2 * (w.type in (Fire.RAPID_FIRE, Fire.HEAVY, Fire.ORDNANCE)))
        for w in fired
    ]
    reach = _gun(fired[0])["range"] / (1 + (fired[0].type == Fire.RAPID_FIRE)) if fired else 0
    stats = (
        "points",
        "ws",
        "bs",
        "s",
        "t",
        "w",
        "i",
        "ld",
        "save",
        "invulnerable",
        "front",
        "side",
        "rear",
        "capacity",
        "fire_points",
    )
    return {stat: getattr(profile, stat) for stat in stats} | {
        "kind": profile.type,
        "radius": _RADII.get(profile.type, 0.5),
        "rules": played(profile.rules, Skill),
        "a": attacks,
        "melee_strength": strength,
        "melee_ap": 0 if cleaves else blade.ap,
        "melee_rules": played(blade.rules, Quality),
        "gun_rules": played([rule for _, weapon in guns for rule in weapon.rules], Quality),
        "longest": max((_gun(weapon)["range"] for _, weapon in guns), default=0),
        "gun_count": len(guns),
        "guns": [list(settings.weapons).index(name) for name, _ in guns],
        "blows": 0.7 * attacks * profile.ws * _punch(strength, 0 if cleaves else NO_SAVE),
        "fire": profile.bs * sum(fires),
        "reach": reach,
    }


def layout(settings: BattleSettings) -> dict[str, Any]:
    terrain, scale = settings.terrain, settings.terrain.scale
    steps = ground.unfold(terrain.pieces, TABLE, 0, density=terrain.density)
    for step in steps:
        step["material"] = 0
        if "count" in step:
            step["count"] = max(1, round(step["count"] / scale**2))
            step["sizes"] = [size * scale for size in step["sizes"]]
    ground.check_size(steps, spare=1)
    return {"width": TABLE[0], "depth": TABLE[1], "count": len(steps), "steps": steps}


@by_entries("profiles", "weapons")
def _armoury(settings: BattleSettings) -> dict[str, bytes]:
    from sim.core.kernels.records import pack
    from sim.games.magamance.rules.state import Laws

    guns = [_gun(weapon) for weapon in settings.weapons.values()]
    kits = [_kit(settings, name) for name in settings.profiles]
    packed: Any = pack(Laws, guns=guns, kits=kits)
    return {"guns": packed.guns[: len(guns)].tobytes(), "kits": packed.kits[: len(kits)].tobytes()}


def laws(settings: BattleSettings) -> dict[str, Any]:
    return {
        "rules": settings.rules,
        "base": settings.base,
        "layout": layout(settings),
        "gun_count": len(settings.weapons),
        **_armoury(settings),
    }


def _orders(orders: Orders) -> dict[str, Any]:
    entry = orders.home if orders.entry == "none" else orders.entry
    zones = {"zone": orders.zone, "home": orders.home, "entry": entry, "exit": orders.exit}
    return (
        vars(orders)
        | {name: areas.zone(boxes(area)) for name, area in zones.items()}
        | {
            name: played(getattr(orders, name), Role)
            for name in ("deploys", "must_deploy", "early_reserves")
        }
        | {name: played(getattr(orders, name), Skill) for name in ("skills", "deployed_skills")}
    )


def terms(settings: BattleSettings, mission: MissionRules) -> dict[str, Any]:
    objective, printed = mission.objective, mission.initiative
    if (
        objective == Objective.KILLS_SURVIVORS
        and settings.rulings.survivor_points == SurvivorPoints.KILLS_ONLY
    ):
        objective = Objective.KILLS
    seize = {Seize.KEEP_ROLL: 8 - printed, Seize.SIX_EVERYWHERE: 6, Seize.LITERAL: printed}
    markers = [dict(zip("xy", map(float, point.split()), strict=True)) for point in mission.markers]
    return {
        "objective": objective,
        "special": played(mission.special, Special),
        "first": mission.first,
        "deploys_first": mission.deploys_first,
        "picks_zones": mission.picks_zones,
        "seize": printed and seize[settings.rulings.seize_initiative],
        "marker_count": len(markers),
        "markers": markers,
        "orders": [_orders(mission.attacker), _orders(mission.defender)],
    }
