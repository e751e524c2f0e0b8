"""Closing, choosing a target, and assaults under covering fire."""

from tests.games.warzone.battle.drawn.parts import (
    ATTACKER_WAITS,
    DEFENDER_WAITS,
    NORTH,
    POST,
    TURRET,
    drawn,
    some,
)
from tests.games.warzone.battle.games import at
from tests.games.warzone.battle.puzzles import CAST, UNARMED, position, scenario, wall


@drawn
def close_with_shotguns(chance):
    """They hit only within 6 pas. The walk leaves at least five shots each."""
    away, count = chance.randint(9, 26), chance.randint(1, 3)
    terms = scenario(
        chance.choice(["hold", "annihilation"]), -(-((away - 3) // 3 + 6) // 3),
        at(chance.randint(-2, 2), 8 - away, count, 1), at(0, 8, count, 1), at(0, 8, 4, 4),
    )  # fmt: skip
    keys = DEFENDER_WAITS if terms["victory"] == "annihilation" else {}
    hunters = some(chance, "hunter", count, count)
    return position("attacker", hunters, ["trooper"] * count + ["idle"], terms, **keys)


@drawn
def close_with_a_blade(chance):
    """Its rifle cannot wound, and its blade cannot fail. It has time for four blows."""
    away = chance.randint(8, 24)
    terms = scenario("hold", -(-(away // 3 + 4) // 3), at(0, 8 - away), at(0, 8), at(0, 8, 3, 3))
    profiles = {"swordsman": {"combat": 19, "strength": 20, "blade": 20}, "plated": {"armour": 28}}
    return position("attacker", ["swordsman"], ["plated", "idle"], terms, profiles)


@drawn
def find_a_line_of_fire(chance):
    """The target is behind a building or deep in a wood, two or three turns' walk away."""
    x = chance.randint(-6, 6)
    screen = chance.choice(
        [f"building {at(x, 5, chance.randint(6, 14), 2)}", f"wood {at(x, 8, 10, 10)}"]
    )
    terms = scenario(
        "hold", 5, at(x + chance.randint(-3, 3), -12, 2, 1), at(x, 8), at(x, 8, 3, 3),
        terrain=[screen],
    )  # fmt: skip
    profiles = {"marksman": {"weapon": "long_gun"}}
    marksmen = some(chance, "marksman", 1, 2)
    return position("attacker", marksmen, ["trooper", "idle"], terms, profiles)


@drawn
def close_under_fire(chance):
    """The sentries hit on 1 at any range. Five hunters can afford the walk, and nothing else."""
    terms = scenario(
        "hold", 4, at(chance.randint(-5, 5), chance.randint(-16, -10), 6, 1), at(0, 8, 3, 2),
        at(0, 8, 4, 3), special=["steadfast", "confined"],
    )  # fmt: skip
    profiles = {"sentry": {"shooting": 0, "wounds": 3, "combat": 0}}
    return position("attacker", some(chance, "hunter", 5, 6), ["3 sentry"], terms, profiles)


@drawn
def outrange_it(chance):
    """The turret is deadly within 6 pas and harmless beyond 12. Rifles kill it from afar."""
    terms = scenario("annihilation", 8, at(0, chance.randint(-22, -8), 6, 2), at(0, 10))
    profiles = {"turret": TURRET | {"armour": 8, "wounds": 3, "combat": 19, "strength": 20}}
    army = some(chance, "trooper", 3, 5)
    return position("attacker", army, ["turret"], terms, profiles, **DEFENDER_WAITS)


@drawn
def cover_the_sapper(chance):
    """The gun cannot get there in time, but it can kill the sentry who would stop the sapper."""
    terms = scenario(
        "demolition", 8, at(chance.randint(-6, 6), -21, 4, 2), at(chance.choice([-4, 4]), -2),
        at(0, 0, 2, 2), terrain=[f"building {at(0, 0, 2, 2)}"], special=["confined"],
    )  # fmt: skip
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1, "actions": 2},
        "sapper": UNARMED | {"leadership": 19},
        "sentry": {"weapon": "shotgun", "wounds": 5, "move": 1},
    }
    return position("attacker", ["gun", "sapper"], ["sentry"], terms, profiles, **DEFENDER_WAITS)


@drawn
def stop_the_runner(chance):
    """The courier would be home in its third turn. It is the cheapest target, and the only one."""
    terms = scenario("prize", 5, at(chance.randint(-6, 6), -12, 2, 1), at(0, 22, 8, 2), at(0, 0))
    profiles = {
        "gun": TURRET | {"weapon": "long_gun", "actions": 2},
        "courier": CAST["courier"] | {"cost": 1, "move": 5},
        "treasure": CAST["treasure"] | {"move": 1, "actions": 1, "wounds": 2, "leadership": 30},
    }
    army = ["courier", "5 treasure"]
    return position("attacker", ["gun"], army, terms, profiles, **ATTACKER_WAITS)


@drawn
def pick_the_target(chance):
    """It has three shots, and only the costliest enemy counts."""
    x = chance.randint(-8, 8)
    terms = scenario("assassination", 1, at(x, -10), at(0, 8, 8, 2))
    profiles = {"gun": {"weapon": "long_gun"}, "chief": {"cost": 19}}
    army = [*chance.sample(["4 trooper", "chief", "3 trooper"], 3), "idle"]
    return position("attacker", ["gun"], army, terms, profiles, **DEFENDER_WAITS)


@drawn
def plant_it_now(chance):
    """The fuse takes two turns, so it must go straight there. It has four tries at 19."""
    away, place = chance.randint(6, 20), at(0, 0, 3, 3)
    terms = scenario(
        "demolition", -(-(away // 3 + 4) // 3) + 2, at(0, -1.5 - away, 2, 1), at(10, 4, 4, 2),
        place, terrain=[f"building {place}"],
    )  # fmt: skip
    profiles = {"sapper": {"leadership": 19}}
    army = some(chance, "sapper", 1, 2)
    return position("attacker", army, ["6 trooper", "idle"], terms, profiles, **DEFENDER_WAITS)


@drawn
def clear_the_gap_first(chance):
    """The sentry in the gap is deadly within 6 pas. The escort's gun kills it from afar."""
    x = chance.randint(-6, 6)
    terms = scenario("escort", 10, at(0, -18, 6, 2), at(x, 2), NORTH, terrain=[wall(2, x, 3)])
    profiles = {
        "marksman": {"weapon": "long_gun"},
        "sentry": {"weapon": "blunderbuss", "wounds": 3, "move": 1, "actions": 3},
    }
    army = chance.choice([["2 marksman"], ["2 trooper", "marksman"]])
    return position("attacker", army, ["sentry"], terms, profiles, **DEFENDER_WAITS)


@drawn
def take_it_from_the_carrier(chance):
    """The enemy is at the prize first, and is shot down as soon as it is in range."""
    terms = scenario("prize", 12, at(chance.randint(-8, 8), -20, 4, 2), at(0, 22, 4, 2), at(0, 8))
    profiles = {"marksman": {"weapon": "long_gun"}, "mule": UNARMED | {"move": 2, "wounds": 4}}
    army = ["mule", "statue"]
    profiles["statue"] = CAST["statue"] | {"move": 1, "actions": 1}
    return position(
        "attacker", some(chance, "marksman", 1, 2), army, terms, profiles, **DEFENDER_WAITS
    )


@drawn
def clear_the_pad(chance):
    """Two zombies would keep the helicopter off. It has five turns to shoot them and walk in."""
    terms = scenario(
        "airlift", 8, at(0, 0, 3, 3), at(chance.randint(-10, 10), -20, 4, 2), at(0, 0, 5, 5)
    )
    profiles = {"marksman": {"weapon": "long_gun"}}
    return position("defender", ["2 zombie"], some(chance, "marksman", 1, 2), terms, profiles)


@drawn
def stand_off_and_shoot(chance):
    """Its gun carries 36 and the enemy's 12, and it is no slower. It need never be shot at."""
    terms = scenario("annihilation", 8, at(0, -6, 2, 1), at(chance.randint(-6, 6), 20, 4, 2))
    profiles = {
        "marksman": {"weapon": "long_gun"},
        "gunman": {"weapon": "pistol", "shooting": 25, "move": 2, "wounds": 3},
    }
    army = [f"{chance.randint(2, 3)} gunman"]
    return position("attacker", ["marksman"], army, terms, profiles, **DEFENDER_WAITS)


@drawn
def split_up(chance):
    """There is a target to each side, and no time for one hunter to visit both."""
    east, west = chance.randint(10, 14), chance.randint(10, 14)
    zone = f"{at(east, 0)} + {at(-west, chance.randint(-3, 3))}"
    terms = scenario("annihilation", 2, at(0, 0, 1, 2), zone)
    army = ["trooper", "trooper", "idle"]
    return position("attacker", ["hunter"] * 2, army, terms, **DEFENDER_WAITS)


KNIFE = {"weapon": "none", "combat": 19, "strength": 20, "blade": 20}
PLATED = UNARMED | {"armour": 30, "move": 1, "actions": 1, "leadership": 30}


@drawn
def assault_while_the_gun_fires(chance):
    """The knives have no turn to spare. The gun kills the sentries before they are in range."""
    away, victory = chance.randint(20, 26), chance.choice(["hold", "annihilation"])
    zone = at(chance.randint(-4, 4), 10, 4, 2)
    terms = scenario(
        victory, 4, at(0, 10 - away, 6, 1), zone, zone, special=["confined", "steadfast"]
    )
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1},
        "knife": KNIFE,
        "sentry": {"weapon": "blunderbuss", "wounds": 2, "armour": 0},
        "plated": PLATED,
    }
    army = chance.sample(["gun", f"{chance.randint(1, 3)} knife"], 2)
    keys = DEFENDER_WAITS if victory == "annihilation" else {}
    return position("attacker", army, ["2 sentry", "plated"], terms, profiles, **keys)


@drawn
def assault_once_the_gun_has_done(chance):
    """The sentry outranges the knives, and the gun outranges it. They wait for it to fall."""
    zone = at(chance.randint(-4, 4), 14, 3, 1)
    terms = scenario(
        "hold", chance.randint(8, 10), at(0, chance.randint(-18, -14), 6, 1), zone, zone,
        special=["confined", "steadfast"],
    )  # fmt: skip
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1},
        "knife": KNIFE | {"weapon": chance.choice(["none", "pistol"])},
        "sentry": {"weapon": "rifle", "shooting": 25, "wounds": chance.randint(5, 8), "armour": 0},
        "plated": PLATED,
    }
    army = chance.sample(["gun", f"{chance.randint(1, 3)} knife"], 2)
    return position("attacker", army, ["sentry", "plated"], terms, profiles)


@drawn
def assault_what_the_gun_cannot_see(chance):
    """The gun kills the sentry in the open. Only the hunters can get round to the other one."""
    x = chance.randint(-6, 6)
    zone = f"{at(x + 7, 8)} + {at(x, 12)}"
    terms = scenario(
        "annihilation", 8, at(x, -20, 6, 1), zone, special=["confined"],
        deployment="defender_first", terrain=[f"building {at(x, 9, 8, 2)}"],
    )  # fmt: skip
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1, "actions": 2},
        "sentry": {"weapon": "carbine", "wounds": 5, "move": 1},
        "hunter": {"weapon": "shotgun", "wounds": 3},
    }
    army = chance.sample(["gun", f"{chance.randint(4, 5)} hunter"], 2)
    return position("attacker", army, ["sentry"] * 2, terms, profiles, **DEFENDER_WAITS)


@drawn
def cover_the_courier(chance):
    """The sentry kills whoever comes for the prize, until the gun has had three turns at it."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "prize", 9, at(x, -21, 6, 2), f"{at(x, 6)} + {at(20, 22)}", at(x, 0), special=["confined"]
    )
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1, "actions": 2},
        "sentry": {"weapon": "carbine", "wounds": 4, "move": 1},
        "statue": CAST["statue"] | {"move": 1, "actions": 1},
    }
    army = chance.sample(["gun", "courier"], 2)
    return position("attacker", army, ["sentry", "statue"], terms, profiles, **DEFENDER_WAITS)


@drawn
def shoot_the_dangerous_one_first(chance):
    """The sentry is the cheaper target, and the only one who could stop the knives."""
    zone = at(0, 8, 6, 2)
    terms = scenario(
        "assassination", 3, at(chance.randint(-3, 3), chance.randint(-13, -10), 4, 1), zone,
        special=["confined", "steadfast"],
    )  # fmt: skip
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1, "cost": 30, "armour": 40},
        "knife": KNIFE,
        "sentry": {"weapon": "blunderbuss", "wounds": 2, "cost": 5},
        "clerk": UNARMED | {"cost": 30, "move": 1, "actions": 1},
        "plated": PLATED | {"cost": 50},
    }
    rival = ["sentry", "5 clerk", "plated"]
    return position("attacker", ["gun", "2 knife"], rival, terms, profiles, **DEFENDER_WAITS)


@drawn
def close_inside_its_range(chance):
    """The mortar cannot fire within 6 pas, where the hunters hit. It has time to kill only one."""
    terms = scenario(
        "annihilation", 5, at(chance.randint(-4, 4), chance.randint(-9, -6), 6, 1), at(0, 8),
        special=["confined"],
    )  # fmt: skip
    profiles = {"crew": POST | {"weapon": "mortar", "armour": 8, "wounds": 6}}
    army = ["hunter"] * chance.randint(4, 5)
    return position("attacker", army, ["crew"], terms, profiles, **DEFENDER_WAITS)


@drawn
def charge_the_gunner(chance):
    """Nothing but a blow hurts it, and it cannot shoot out of a melee. Three can afford the run."""
    terms = scenario(
        "hold", 5, at(chance.randint(-4, 4), chance.randint(-9, -5), 6, 1), at(0, 8), at(0, 8, 9, 9)
    )
    profiles = {
        "gunner": PLATED | {"weapon": "long_gun", "wounds": 4},
        "knife": KNIFE | {"weapon": "rifle", "leadership": 30},
    }
    return position("attacker", some(chance, "knife", 4, 5), ["gunner"], terms, profiles)


@drawn
def close_through_the_shadow(chance):
    """The gun kills whatever it sees beyond 6 pas. The building hides the way to within that."""
    way = chance.choice([-1, 1])
    terms = scenario(
        "hold", 6, at(9 * way, -20, 3, 2), at(0, 10), at(0, 10, 2, 2), special=["confined"],
        terrain=[f"building {at(2.5 * way, -2, 2, 20)}"],
    )  # fmt: skip
    profiles = {"crew": POST | {"weapon": "mortar", "armour": 8, "actions": 2}}
    return position("attacker", some(chance, "hunter", 2, 3), ["crew"], terms, profiles)


@drawn
def close_on_one_who_runs(chance):
    """The quarry walks 6 and the hunter 12, and the table is too short for it."""
    terms = scenario(
        "annihilation", 5, at(0, -12), at(chance.randint(-8, 8), chance.randint(4, 10))
    )
    profiles = {"hunter": {"weapon": "shotgun", "move": 4}, "quarry": UNARMED | {"move": 2}}
    return position("attacker", ["hunter"], ["quarry"], terms, profiles, **DEFENDER_WAITS)


@drawn
def close_with_a_whole_platoon(chance):
    """Fifteen hunters lose two or three to the riflemen on the way, and hit nothing from afar."""
    zone = at(0, 14, 6, 2)
    terms = scenario(
        "hold",
        5,
        at(0, chance.randint(-16, -10), 12, 2),
        zone,
        zone,
        special=["confined", "steadfast"],
    )
    profiles = {"hunter": {"weapon": "shotgun", "leadership": 30}}
    return position("attacker", ["5 hunter"] * 3, ["2 trooper"], terms, profiles)


@drawn
def assault_from_one_squad(chance):
    """The gunner leads the knives. They go in once it has killed the sentry."""
    zone = at(chance.randint(-4, 4), 12, 3, 1)
    terms = scenario(
        "hold",
        9,
        at(0, chance.randint(-12, -8), 6, 1),
        zone,
        zone,
        special=["confined", "steadfast"],
    )
    profiles = {
        "gun": {"weapon": "long_gun"},
        "knife": KNIFE,
        "sentry": {"weapon": "carbine", "wounds": chance.randint(4, 7), "armour": 0},
        "plated": PLATED,
    }
    army = [chance.choice(["gun + 2 knife", "2 knife + gun"])]
    return position("attacker", army, ["sentry", "plated"], terms, profiles)


@drawn
def cover_the_sappers_run(chance):
    """The rifles kill the sentries from beyond their range, with turns to spare."""
    place = at(0, 4, 2, 2)
    terms = scenario(
        "demolition", 10, at(chance.randint(-4, 4), -18, 10, 2), at(0, 1, 4, 1), place,
        special=["confined"], terrain=[f"building {place}"],
    )  # fmt: skip
    profiles = {
        "rifleman": {"shooting": 16, "move": 1, "leadership": 0},
        "sapper": UNARMED | {"leadership": 19},
        "sentry": {"weapon": "carbine", "wounds": 3, "leadership": 30},
    }
    army = chance.sample([f"{chance.randint(3, 9)} rifleman", "2 sapper"], 2)
    return position("attacker", army, ["3 sentry"], terms, profiles, **DEFENDER_WAITS)


@drawn
def cover_the_column(chance):
    """The sentries cover the only way out. The gun has time to kill them first."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "convoy",
        10,
        at(x, 10, 3, 1),
        at(x, -12, 6, 2),
        at(x, 23.75, 4, 0.5),
        terrain=[wall(6, x, 8)],
    )
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1},
        "wagon": CAST["treasure"] | {"move": 3},
        "sentry": POST | {"weapon": "carbine", "armour": 0, "wounds": 2},
    }
    return position(
        "defender",
        ["2 sentry", "idle"][: chance.randint(1, 2)],
        chance.sample(["gun", "2 wagon"], 2),
        terms,
        profiles,
    )


@drawn
def assault_once_the_gun_is_in_place(chance):
    """The gun must first walk into range, or round the hut. The knives wait for its fire."""
    zone, x = at(0, 18, 3, 1), chance.randint(-3, 3)
    terms = scenario(
        "hold", 11, at(x, -22, 6, 1), zone, zone, special=["confined", "steadfast"],
        terrain=[chance.choice(["none", f"building {at(x, -16, 8, 2)}"])],
    )  # fmt: skip
    profiles = {
        "gun": {"weapon": "long_gun", "move": 2},
        "knife": KNIFE | {"move": 4},
        "sentry": {"weapon": "rifle", "shooting": 25, "wounds": 4, "armour": 0},
        "plated": PLATED,
    }
    army = chance.sample(["gun", f"{chance.randint(1, 3)} knife"], 2)
    return position("attacker", army, ["sentry", "plated"], terms, profiles)


@drawn
def assault_the_ground_to_hold(chance):
    """Only the runners can reach the objective. By then the gun must have killed its sentries."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "hold", chance.randint(7, 8), at(x, 14, 3, 1), at(x, -18, 6, 1), at(x, 10, 4, 4)
    )
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1, "actions": 2},
        "runner": UNARMED | {"move": 4},
        "sentry": POST | {"weapon": "carbine", "armour": 0, "wounds": 2, "leadership": 30},
    }
    army = chance.sample(["gun", *some(chance, "runner", 1, 1)], 2)
    return position("defender", ["2 sentry"], army, terms, profiles)


@drawn
def assault_after_the_rifles(chance):
    """Rifles thin out the guards from 20 pas. The knives would lose to them, and must wait."""
    zone = at(0, 10, 8, 2)
    terms = scenario(
        "annihilation",
        12,
        at(0, chance.randint(-13, -11), 12, 1),
        zone,
        special=["confined", "steadfast"],
    )
    profiles = {
        "rifleman": {"shooting": 14},
        "knife": KNIFE,
        "guard": {"weapon": "carbine", "leadership": 30},
        "plated": PLATED,
    }
    army = chance.sample([f"{chance.randint(3, 5)} rifleman", "2 knife"], 2)
    rival = [f"{chance.randint(4, 7)} guard", "plated"]
    return position("attacker", army, rival, terms, profiles, **DEFENDER_WAITS)


@drawn
def fire_first_and_then_charge(chance):
    """All is in one turn's reach. The gun must act first, for the sentry fires at whoever moves."""
    terms = scenario(
        "annihilation", 2, at(chance.randint(-2, 2), -4, 3, 1), at(0, 8, 2, 1), special=["confined"]
    )
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1, "actions": 4},
        "knife": KNIFE | {"move": 6},
        "sentry": {"weapon": "blunderbuss", "wounds": 2, "armour": 0},
        "plated": PLATED,
    }
    army = chance.sample(["gun", "knife"], 2)
    return position("attacker", army, ["sentry", "plated"], terms, profiles, **DEFENDER_WAITS)
