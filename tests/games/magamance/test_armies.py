"""The real armies against their codexes, which are typed here apart from the data files."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pytest

import sim

REAL = ("marines", "orks", "guard", "eldar", "necrons", "tyranids")
PLAIN = ("elite", "horde", "gunline", "mechanised", "fast")
SIZES = (1000, 1500, 2000)
SLOTS = {
    "hq": (1, 2),
    "troops": (2, 6),
    "elites": (0, 3),
    "fast_attack": (0, 3),
    "heavy_support": (0, 3),
}


@dataclass
class Choice:
    """An entry of a codex. An option is (how many may take one, {the weapon: its price})."""

    role: str
    sizes: tuple[int, int]
    each: int
    profile: str  # of the rank and file: WS BS S T W I A Ld Sv, or BS and three armours
    arms: str  # standard, or a free swap
    options: list = field(default_factory=list)
    leader: tuple[int, str] | None = None  # what he adds to the price, and his profile
    rides: str = ""
    seats: int = 0


def at_ten(models):
    return int(models == 10)


def one_in_ten(models):
    return models // 10


def every(models):
    return models


MARINE, SERGEANT = "4 4 4 4 1 4 1 8 3", "4 4 4 4 1 4 2 9 3"
BOY, NOB = "4 2 3 4 1 2 2 7 6", "4 2 4 4 2 3 3 7 6"
GUARDSMAN, VETERAN, TEAM = "3 3 3 3 1 3 1 7 5", "3 4 3 3 1 3 1 7 5", "3 3 3 3 2 3 2 7 5"
ASPECT = "4 4 3 3 1 5 1 9 4"
FIST = (1, {"power_fist": 25})
SPECIALS = {"flamer": 5, "meltagun": 10, "plasma_gun": 15}
BOLTERS, LASGUNS = "bolter bolt_pistol blade frag_missile", "lasgun laspistol blade"

# fmt: off
CODEX = {
    "marines": {
        "captain": Choice("hq", (1, 1), 100, "6 5 4 4 3 5 3 10 3", BOLTERS,
                          [(1, {"power_weapon": 15, "power_fist": 25})]),
        "tactical": Choice("troops", (5, 10), 16, MARINE, BOLTERS, [
            FIST,
            (at_ten, {"flamer": 0, "meltagun": 5, "plasma_gun": 10}),
            (at_ten, {"krak_missile": 0, "heavy_bolter": 0, "multi_melta": 0, "lascannon": 10}),
        ], (10, SERGEANT), "rhino"),
        "scouts": Choice("troops", (5, 10), 13, "3 3 4 4 1 4 1 8 4", "sniper_rifle bolt_pistol",
                         leader=(10, "4 4 4 4 1 4 2 9 4")),
        "terminators": Choice("elites", (5, 10), 40, "4 4 4 4 1 4 2 9 2", "storm_bolter power_fist",
                              [(1, {"assault_cannon": 30}), (1, {"power_weapon": 0})]),
        "dreadnought": Choice("elites", (1, 1), 105, "4 12 12 10",
                              "multi_melta storm_bolter walker_fist",
                              [(1, {"assault_cannon": 10})]),
        "assault_squad": Choice("fast_attack", (5, 10), 18, MARINE, BOLTERS,
                                [FIST, (lambda n: n // 5, {"flamer": 10})], (10, SERGEANT)),
        "speeder": Choice("fast_attack", (1, 3), 50, "4 10 10 10", "heavy_bolter",
                          [(every, {"multi_melta": 20})]),
        "devastators": Choice("heavy_support", (5, 10), 16, MARINE, BOLTERS,
                              [(4, {"krak_missile": 15, "lascannon": 35})], (10, SERGEANT)),
        "predator": Choice("heavy_support", (1, 1), 60, "4 13 11 10", "autocannon",
                           [(2, {"lascannon": 30, "heavy_bolter": 12.5})]),
        "rhino": Choice("transport", (1, 1), 35, "4 11 11 10", "storm_bolter", seats=10),
    },
    "orks": {
        # With 5 points of heavy armour.
        "warboss": Choice("hq", (1, 1), 65, "5 2 5 5 3 4 4 9 4", "slugga", [FIST]),
        **{
            mob: Choice("troops", (10, 30), 6, BOY, arms,
                        [FIST, (one_in_ten, {"big_shoota": 5, "rokkit": 10})], (10, NOB), "trukk")
            for mob, arms in (("boyz", "slugga blade"), ("trukk_boyz", "slugga blade"),
                              ("shootas", "slugga shoota"))
        },
        "lootas": Choice("elites", (5, 15), 15, BOY, "deffgun"),
        "stormboyz": Choice("fast_attack", (5, 20), 12, BOY, "slugga blade", [FIST], (10, NOB)),
        "kans": Choice("heavy_support", (1, 3), 35, "3 11 11 10", "walker_klaw",
                       [(every, {"rokkit": 15})]),
        "deff_dread": Choice("heavy_support", (1, 1), 75, "2 12 12 10", "walker_klaw",
                             [(2, {"big_shoota": 5})]),
        "trukk": Choice("transport", (1, 1), 35, "2 10 10 10", "big_shoota", seats=12),
    },
    "guard": {
        "company_command": Choice("hq", (5, 5), 10, VETERAN, LASGUNS, [(4, SPECIALS)],
                                  (0, "4 4 3 3 3 3 3 9 5"), "chimera"),
        "platoon_command": Choice("troops", (5, 5), 6, GUARDSMAN, LASGUNS, [(4, SPECIALS)],
                                  (0, "4 4 3 3 1 3 2 8 5"), "chimera"),
        "infantry": Choice("troops", (10, 10), 5, GUARDSMAN, LASGUNS,
                           [(1, SPECIALS), (1, {"autocannon": 10})], (0, "3 3 3 3 1 3 2 8 5")),
        **{
            squad: Choice("troops", (6, 6), 10, TEAM, "mortar",
                          [(3, {"autocannon": 5, "lascannon": 15})])
            for squad in ("mortars", "autocannons", "lascannons")
        },
        "veterans": Choice("troops", (10, 10), 7, VETERAN, LASGUNS, [(3, SPECIALS)],
                           (0, "3 4 3 3 1 3 2 8 5"), "chimera"),
        "sentinels": Choice("fast_attack", (1, 3), 35, "3 10 10 10", "",
                            [(every, {"autocannon": 5})]),
        "tank": Choice("heavy_support", (1, 3), 150, "3 14 13 10", "battle_cannon heavy_bolter"),
        "chimera": Choice("transport", (1, 1), 55, "3 12 10 10", "multi_laser heavy_bolter",
                          seats=12),
    },
    "eldar": {
        "autarch": Choice("hq", (1, 1), 70, "6 6 3 3 3 6 3 10 3", "shuriken_pistol",
                          [(1, {"power_weapon": 10}), (1, {"fusion_gun": 10})]),
        "avatar": Choice("hq", (1, 1), 155, "10 5 6 6 4 6 4 10 3", "wailing_doom"),
        "guardians": Choice("troops", (10, 20), 8, "3 3 3 3 1 4 1 8 5", "shuriken_catapult",
                            [(1, {"scatter_platform": 15})]),
        "avengers": Choice("troops", (5, 10), 12, ASPECT, "avenger_catapult", rides="serpent"),
        "dragons": Choice("elites", (5, 10), 16, ASPECT, "fusion_gun", rides="serpent"),
        "banshees": Choice("elites", (5, 10), 16, ASPECT, "shuriken_pistol power_weapon",
                           rides="serpent"),
        "vypers": Choice("fast_attack", (1, 3), 45, "3 10 10 10", "twin_catapult",
                         [(every, {"scatter_laser": 15})]),
        "reapers": Choice("heavy_support", (3, 5), 35, "4 4 3 3 1 5 1 9 3", "reaper_launcher"),
        "wraithlord": Choice("heavy_support", (1, 1), 90, "4 4 10 8 3 4 2 10 3", "flamer",
                             [(1, {"bright_lance": 40})]),
        "war_walkers": Choice("heavy_support", (1, 3), 30, "3 10 10 10", "",
                              [(lambda n: 2 * n, {"scatter_laser": 15})]),
        "serpent": Choice("transport", (1, 1), 90, "3 12 12 10", "twin_catapult",
                          [(1, {"twin_scatter_laser": 25})], seats=12),
    },
    "necrons": {
        "overlord": Choice("hq", (1, 1), 90, "4 4 5 5 3 2 3 10 3", "", [(1, {"warscythe": 10})]),
        "warriors": Choice("troops", (5, 20), 13, "4 4 4 4 1 2 1 10 4", "gauss_flayer"),
        "immortals": Choice("troops", (5, 10), 17, "4 4 4 4 1 2 1 10 3", "gauss_blaster"),
        "lychguard": Choice("elites", (5, 10), 40, "4 4 5 5 1 2 2 10 3", "warscythe"),
        "destroyers": Choice("fast_attack", (1, 5), 40, "4 4 4 5 1 2 1 10 3", "gauss_cannon",
                             [(3, {"heavy_gauss_cannon": 20})]),
    },
    "tyranids": {
        "tyrant": Choice("hq", (1, 1), 170, "8 3 6 6 4 5 4 10 3", "",
                         [(2, {"twin_devourer": 15, "heavy_venom_cannon": 25})]),
        "warriors": Choice("troops", (3, 9), 30, "5 3 4 4 3 4 3 10 4", "devourer"),
        "termagants": Choice("troops", (10, 30), 5, "3 3 3 3 1 4 1 6 6", "fleshborer"),
        "hormagaunts": Choice("troops", (10, 30), 6, "3 3 3 3 1 5 2 6 6", "blade"),
        "genestealers": Choice("troops", (5, 20), 14, "6 0 4 4 1 6 2 10 5", "rending_claws"),
        "hive_guard": Choice("elites", (1, 3), 50, "4 4 5 6 2 2 2 7 4", "impaler_cannon"),
        "gargoyles": Choice("fast_attack", (10, 30), 6, "3 3 3 3 1 4 1 6 6", "fleshborer"),
        "carnifex": Choice("heavy_support", (1, 3), 160, "3 3 9 6 4 1 4 7 3", "",
                           [(2, {"twin_devourer": 15})]),
    },
}
# fmt: on
WEAPON_SQUADS = ("mortars", "autocannons", "lascannons")


def kind_of(unit):
    return unit.rstrip("_0123456789")


def printed(profile):
    on_foot = ("ws", "bs", "s", "t", "w", "i", "a", "ld", "save")
    armoured = str(profile.type) in ("vehicle", "walker")
    stats = ("bs", "front", "side", "rear") if armoured else on_foot
    return " ".join(str(getattr(profile, stat)) for stat in stats)


def unit_faults(choice, role, models):
    lines = [printed(model) for model in models]
    men = len(lines) + lines.count(TEAM)  # a team is two guardsmen
    price = choice.each * men + (choice.leader[0] if choice.leader else 0)
    if role != choice.role:
        yield "role"
    if not choice.sizes[0] <= men <= choice.sizes[1]:
        yield "size"
    led = not choice.leader or lines.pop(0) == choice.leader[1]
    if not led or set(lines) - {choice.profile, *[TEAM] * (choice.profile == GUARDSMAN)}:
        yield "profile"
    taken = Counter(w for model in models for w in model.weapons if w not in choice.arms.split())
    for most, prices in choice.options:
        counts = {weapon: taken.pop(weapon, 0) for weapon in prices}
        price += sum(prices[weapon] * count for weapon, count in counts.items())
        if sum(counts.values()) > (most(men) if callable(most) else most):
            yield "too many options"
    if taken:
        yield "weapon"
    if price != sum(model.points for model in models):
        yield "cost"


def faults(battle, points):
    """What a tournament's judge would find in the attacker's list."""
    codex, bought = CODEX[battle.attacker.army], battle.bought("attacker")
    units = {u.name: (u, n) for u, n in zip(battle.units("attacker"), bought, strict=False) if n}
    found, total = [], 0
    for name, (unit, count) in units.items():
        choice, models = codex[kind_of(name)], [battle.profiles[m] for m in unit.models[:count]]
        found += [f"{name}: {fault}" for fault in unit_faults(choice, str(unit.role), models)]
        total += sum(model.points for model in models)
        if choice.role == "transport":
            aboard = sum(n for u, n in units.values() if unit.carries in (u.name, u.joins))
            if (
                codex[kind_of(unit.carries)].rides != kind_of(name)
                or not 0 < aboard <= choice.seats
            ):
                found.append(f"{name}: passengers")
    kinds = Counter(map(kind_of, units))
    platoons, weapon_squads = kinds["platoon_command"], sum(kinds[kind] for kind in WEAPON_SQUADS)
    if not (2 * platoons <= kinds["infantry"] <= 5 * platoons >= weapon_squads):
        found.append("platoon")
    slots = Counter(
        codex[kind].role for kind in kinds.elements() if kind not in ("infantry", *WEAPON_SQUADS)
    )
    found += [role for role, (low, high) in SLOTS.items() if not low <= slots[role] <= high]
    return found + ["points"] * (not points - 20 <= total <= points)


@cache
def fielded(army, points):
    return sim.Mission(attacker={"army": army, "points": points}, defender={"army": army})


@pytest.mark.parametrize("points", SIZES)
@pytest.mark.parametrize("army", REAL)
def test_a_real_army_is_legal(army, points):
    battle = fielded(army, points)
    assert faults(battle, points) == []
    assert not [said for said in battle.warnings() if "force organisation" in said]


@pytest.mark.parametrize(
    ("army", "key", "value", "fault"),
    [
        ("marines", "profiles.sergeant.points", 41, "tactical_1: cost"),
        ("marines", "profiles.marine.t", 5, "tactical_1: profile"),
        ("orks", "units.boyz_1.models", "nob; 3 rokkit_boy; 9 boy", "boyz_1: too many options"),
        ("marines", "units.terminators.models", "4 terminator", "terminators: size"),
        ("marines", "units.speeder.role", "troops", "speeder: role"),
        ("marines", "units.rhino_1.carries", "terminators", "rhino_1: passengers"),
        ("orks", "profiles.loota.weapons", "lascannon", "lootas_1: weapon"),
    ],
)
def test_the_judge_sees_an_illegal_list(army, key, value, fault):
    key = f"armies.{army}.{key}" if key.startswith("units") else key
    assert fault in faults(fielded(army, 1000).changed({key: value}), 1000)


def test_the_judge_counts_slots_platoons_and_points():
    assert {"troops", "platoon", "points"} <= set(faults(fielded("guard", 260), 1000))


@pytest.mark.parametrize("army", PLAIN)
def test_a_plain_list_pays_the_published_costs_and_fills_each_size(army):
    for points in SIZES:
        assert 0.96 * points <= sum(fielded(army, points).army("attacker")[1].points) <= points
    costs = {"sergeant": 51, "lascannon_marine": 26, "flamer_marine": 16, "scout": 13, "nob": 41}
    costs |= {"dreadnought": 115, "sentinel": 40, "warboss": 90, "lascannon_devastator": 51}
    assert {name: fielded(army, 1000).profiles[name].points for name in costs} == costs


def test_a_season_draws_the_real_armies_and_a_studys_own():
    own = {"odds": Path(__file__).with_name("odds.toml")}
    assert tuple(sim.Magamance(**own).fielded()) == REAL
    own |= {"armies.cult.units.mob.models": "20 boy", "player2.army": "horde"}
    season = sim.Magamance(**own)
    assert (season.drawn(), list(season.fielded())[-1]) == ([*REAL, "cult"], "horde")
    assert sim.Magamance(drawn_armies="Orks; fast").drawn() == ["orks", "fast"]
    with pytest.raises(sim.InputError, match=r"drawn_armies.*did you mean orks"):
        sim.Magamance(drawn_armies="orcs")


def test_odds_that_know_only_the_plain_lists_are_played_with_those():
    season = sim.Magamance(odds=Path(__file__).parents[2] / "released" / "odds.toml")
    assert tuple(season.drawn()) == PLAIN
    assert not [said for said in season.warnings() if "not fitted" in said]


def test_a_studys_own_list_replaces_the_real_army_of_its_name():
    units = {"mob": {"models": ["20 boy"]}, "warboss": {"role": "hq", "models": ["1 nob"]}}
    battle = sim.Mission(armies={"orks": {"units": units}}, attacker={"army": "orks"})
    for made in (battle, sim.Mission().changed(battle.departures())):
        assert [(u.name, str(u.role), u.joins) for u in made.units("attacker")] == [
            ("mob", "troops", "none"),
            ("warboss", "hq", "none"),
        ]
    grown = battle.changed({"armies.orks.units.more.models": "10 boy"})
    assert list(grown.armies["orks"].units) == ["mob", "warboss", "more"]


def test_a_change_to_a_real_army_keeps_its_other_units():
    battle = sim.Mission(**{"armies.orks.units.lootas_1.models": "5 loota"})
    assert battle.armies["orks"].units.keys() == sim.Mission().armies["orks"].units.keys()
    assert battle.departures() == {"armies.orks.units.lootas_1.models": ["5 loota"]}
