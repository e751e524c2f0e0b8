"""Deploying with the enemy and the objective in mind."""

from tests.games.warzone.battle.drawn.parts import (
    DEFENDER_WAITS,
    NORTH,
    TURRET,
    drawn,
    some,
)
from tests.games.warzone.battle.games import at
from tests.games.warzone.battle.puzzles import CAST, UNARMED, position, scenario


@drawn
def deploy_by_the_exit(chance):
    """Only one end of its zone is within a turn's walk of the way out."""
    x = chance.choice([-1, 1]) * chance.randint(8, 18)
    terms = scenario("convoy", 1, at(0, -22), at(0, 17, 44, 3), at(x, 23.75, 6, 0.5))
    return position("defender", ["statue"], some(chance, "trooper", 2, 5), terms)


@drawn
def deploy_in_range(chance):
    """It sees where the target stands, and must start within two moves of its range."""
    x = chance.choice([-1, 1]) * chance.randint(8, 18)
    terms = scenario(
        "hold", 1, at(0, -7, 44, 2), at(x, 0), at(x, 0, 2, 2),
        deployment=chance.choice(["alternate", "defender_first"]),
    )  # fmt: skip
    return position("attacker", some(chance, "hunter", 1, 2), ["trooper", "idle"], terms)


@drawn
def deploy_away(chance):
    """The hounds cover half of its zone in the time, and never the far end."""
    way = chance.choice([-1, 1])
    terms = scenario("annihilation", 2, at(16 * way, 8, 4, 2), at(0, 22, 46, 3))
    army = some(chance, "trooper", 1, 4) + ["5 trooper"] * chance.randint(0, 2)
    profiles = {"trooper": {"cost": 18, "move": 1}}
    return position("defender", ["4 hound"], army, terms, profiles, **DEFENDER_WAITS)


@drawn
def deploy_a_squad_hidden(chance):
    """The guns cover the whole zone from the first action, but for the ground behind the wall."""
    terms = scenario(
        chance.choice(["hold", "annihilation"]), 2, at(0, -10, 4, 2), at(0, 15, 30, 4),
        at(0, 15, 30, 4), terrain=[f"building {at(chance.randint(-6, 6), 11, 8, 2)}"],
        deployment=chance.choice(["alternate", "defender_first"]),
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun"}}
    keys = DEFENDER_WAITS if terms["victory"] == "annihilation" else {}
    return position("defender", ["4 gun"], some(chance, "trooper", 2, 10), terms, profiles, **keys)


@drawn
def deploy_away_from_the_horde(chance):
    """The zombies walk 27 in the game, and the far end of the zone is over 30 from theirs."""
    way, victory = chance.choice([-1, 1]), chance.choice(["hold", "annihilation"])
    zone = at(0, 22, 46, 3)
    terms = scenario(
        victory, 3, at(15 * way, chance.randint(8, 14), 10, 4), zone, zone,
        deployment=chance.choice(["alternate", "defender_first"]),
        special=chance.choice([["confined"], ["steadfast"], ["steadfast", "confined"]]),
    )  # fmt: skip
    keys = DEFENDER_WAITS if victory == "annihilation" else {}
    horde = [f"{chance.randint(10, 18)} zombie"] * 2
    return position("defender", horde, some(chance, "trooper", 1, 5), terms, **keys)


@drawn
def deploy_in_the_far_yard(chance):
    """Its zone has two parts. The horde reaches one at once, and never the other."""
    way = chance.choice([-1, 1])
    yards = chance.sample([at(12 * way, 0, 10, 10), at(-20 * way, 19, 3, 3)], 2)
    zone, victory = " + ".join(yards), chance.choice(["hold", "annihilation"])
    terms = scenario(
        victory, chance.randint(2, 4), at(14 * way, -10, 12, 4), zone, zone,
        deployment=chance.choice(["alternate", "defender_first"]),
    )  # fmt: skip
    keys = DEFENDER_WAITS if victory == "annihilation" else {}
    profiles = {"trooper": {"cost": 18, "move": chance.choice([1, 3])}}
    return position(
        "defender", ["30 zombie"], some(chance, "trooper", 1, 4), terms, profiles, **keys
    )


@drawn
def deploy_away_and_leave(chance):
    """The exit is as near from either end of the zone, and the horde stands beside one."""
    way = chance.choice([-1, 1])
    terms = scenario(
        "convoy", 4, at(14 * way, 12, 14, 4), at(0, 0, 46, 3), NORTH,
        deployment=chance.choice(["alternate", "defender_first"]),
    )  # fmt: skip
    return position("defender", ["25 zombie"], some(chance, "trooper", 2, 5), terms)


@drawn
def deploy_on_the_open_side(chance):
    """A wall shuts most of the table. Only from the open end is the far edge reached in time."""
    way, victory = chance.choice([-1, 1]), chance.choice(["convoy", "escort"])
    terrain = [f"building {at(-5 * way, chance.randint(-8, 14), 38, 2)}"]
    zones = at(0, -17, 46, 2), at(-22 * way, -23)
    army, rival = [f"{chance.randint(2, 4)} trooper"], ["statue", "idle"]
    if victory == "convoy":
        terms = scenario(victory, 5, *zones[::-1], NORTH, terrain=terrain)
        return position("defender", rival, army, terms)
    terms = scenario(victory, 5, *zones, NORTH, terrain=terrain)
    return position("attacker", army, rival, terms, **DEFENDER_WAITS)


@drawn
def deploy_on_the_unguarded_side(chance):
    """A long wall parts the table. The guns sweep one half, and there is no time to cross over."""
    way, victory = chance.choice([-1, 1]), chance.choice(["convoy", "escort"])
    zones = f"{at(-10, -17, 8, 2)} + {at(10, -17, 8, 2)}", at(10 * way, 20, 4, 1)
    more = {
        "terrain": [f"building {at(0, 0, 2, 48)}"],
        "deployment": chance.choice(["alternate", "defender_first"]),
    }
    army = [f"{chance.randint(2, 4)} trooper"]
    profiles = {"gun": TURRET | {"weapon": "carbine"}}
    if victory == "convoy":
        terms = scenario(victory, 6, *zones[::-1], NORTH, **more)
        return position("defender", ["4 gun"], army, terms, profiles)
    terms = scenario(victory, 6, *zones, NORTH, **more)
    return position("attacker", army, ["4 gun"], terms, profiles, **DEFENDER_WAITS)


@drawn
def deploy_outside_the_wall(chance):
    """The part of its zone that is nearer to the objective is walled off from it."""
    way = chance.choice([-1, 1])
    zone = " + ".join(chance.sample([at(0, -5, 6, 2), at(18 * way, 10, 3, 3)], 2))
    terms = scenario(
        "hold", 2, at(-20, -22), zone, at(0, 4, 4, 4), terrain=[f"building {at(0, -1, 36, 2)}"]
    )
    return position("defender", ["statue", "idle"], some(chance, "trooper", 1, 3), terms)


@drawn
def deploy_with_a_line_of_fire(chance):
    """The gun hardly moves, and only one end of its zone sees past the building."""
    way = chance.choice([-1, 1])
    terms = scenario(
        "hold", 2, at(0, -12, 40, 2), at(0, 8), at(0, 8, 2, 2), deployment="defender_first",
        terrain=[f"building {at(-6 * way, 0, chance.randint(18, 22), 2)}"],
    )  # fmt: skip
    profiles = {"gun": {"weapon": "long_gun", "move": 1, "actions": 2}}
    return position("attacker", some(chance, "gun", 1, 2), ["trooper", "idle"], terms, profiles)


@drawn
def deploy_an_army_away_from_the_horde(chance):
    """Any loss costs it the lead. The far half of its zone is beyond the zombies' two turns."""
    way, units = chance.choice([-1, 1]), chance.randint(2, 5)
    terms = scenario(
        "plans", 2, at(0, -21, 46, 4), at(17 * way, -12, 8, 6),
        deployment=chance.choice(["alternate", "defender_first"]),
    )  # fmt: skip
    profiles = {
        "slow": UNARMED | {"move": 1, "cost": 20},
        "biter": CAST["hound"] | {"move": 3, "cost": 10 * units - 1},
    }
    return position("attacker", ["5 slow"] * units, ["10 biter"], terms, profiles)


@drawn
def deploy_with_room_to_run(chance):
    """The horde lines one edge. From the far side of its zone it is never caught."""
    terms = scenario(
        "annihilation", 4, at(0, -22, 48, 4), at(0, chance.randint(-4, 0), 20, 24),
        deployment="defender_first", markers=chance.choice(["none", "defender"]),
    )  # fmt: skip
    army = [f"{chance.randint(1, 6)} trooper"]
    return position("defender", ["25 zombie"] * 2, army, terms, **DEFENDER_WAITS)


@drawn
def deploy_between_two_hordes(chance):
    """There is one at each end of its zone. Only the middle is out of the reach of both."""
    shift = chance.randint(-3, 3)
    hordes = f"{at(shift - 20, 14, 2, 6)} + {at(shift + 20, 14, 2, 6)}"
    zone = at(0, 21, 44, 2)
    terms = scenario(
        "hold", 2, hordes, zone, zone, deployment=chance.choice(["alternate", "defender_first"])
    )
    profiles = {"trooper": {"cost": 18, "move": 1}}
    return position("defender", ["10 zombie"] * 2, some(chance, "trooper", 1, 3), terms, profiles)


@drawn
def deploy_away_and_near_enough(chance):
    """The objective is a turn's walk from either part of its zone. The horde is beside one."""
    way = chance.choice([-1, 1])
    zone = " + ".join(chance.sample([at(9 * way, 0, 4, 4), at(-10 * way, 0, 4, 4)], 2))
    terms = scenario(
        "hold", 2, at(21 * way, 0, 5, 8), zone, at(0, 0, 4, 4), deployment="defender_first"
    )
    profiles = {
        "walker": {
            "weapon": "none",
            "undead": True,
            "combat": 19,
            "strength": 20,
            "move": 2,
            "armour": 40,
        }
    }
    return position("defender", ["8 walker"], some(chance, "trooper", 1, 3), terms, profiles)


@drawn
def deploy_by_the_open_gap(chance):
    """The wall has a gap at each end, and statues fill one. There is no time to go to the other."""
    way = chance.choice([-1, 1])
    terrain = [f"building {at(0, -6, 32, 2)} + {at(-21, -6, 6, 2)} + {at(21, -6, 6, 2)}"]
    terms = scenario("convoy", 4, at(17 * way, -6), at(0, -10, 40, 2), NORTH, terrain=terrain)
    return position("defender", ["statue", "idle"], some(chance, "trooper", 1, 4), terms)
