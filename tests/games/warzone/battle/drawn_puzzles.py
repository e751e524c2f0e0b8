"""Puzzles whose distances, numbers, units and bearings are drawn at random.

Each docstring says why good play wins. For more draws than the tests play, from any number on:

    python -m tests.games.warzone.battle.drawn_puzzles 20 [FIRST [NAME...]]
"""

import random
import sys

from tests.games.warzone.battle import puzzles
from tests.games.warzone.battle.games import at
from tests.games.warzone.battle.puzzles import CAST, UNARMED, position, scenario, wall

NORTH = at(0, 23.75, 48, 0.5)
DEFENDER_WAITS, ATTACKER_WAITS = {"deadline_winner": "defender"}, {"deadline_winner": "attacker"}
TURRET = {"weapon": "shotgun", "armour": 40, "leadership": 30, "move": 1}
DRAWN = []


def drawn(make):
    DRAWN.append(make)
    return make


def some(chance, name, fewest, most):
    """As one squad, or each by itself."""
    count = chance.randint(fewest, most)
    return chance.choice([[f"{count} {name}"], [name] * count])


def idle(chance):
    return ["idle"] * chance.randint(0, 1)


@drawn
def hide_behind_a_building(chance):
    """One turn's walk takes it behind the middle, which the riflemen cannot turn in three."""
    x, start = chance.randint(-8, 8), chance.choice([-1, 1]) * chance.randint(7, 9)
    terms = scenario(
        chance.choice(["hold", "annihilation"]), 3, at(x + start, -23, 8, 2),
        at(x + start, 17, 2, 2), at(x, 18, 24, 6), special=["steadfast"],
        terrain=[f"building {at(x, 14, chance.randint(12, 16), 2)}"],
    )  # fmt: skip
    keys = DEFENDER_WAITS if terms["victory"] == "annihilation" else {}
    return position("defender", ["5 trooper"] * 2, some(chance, "trooper", 1, 3), terms, **keys)


@drawn
def hide_in_a_wood(chance):
    """Nobody sees more than 3 pas into it, and the guns are too slow to come and look."""
    x = chance.randint(-10, 10)
    terms = scenario(
        "hold", chance.randint(3, 5), at(chance.randint(-10, 10), -23, 6, 2), at(x, 15, 4, 2),
        at(x, 18, 14, 10), terrain=[f"wood {at(x, 18, 14, 10)}"], special=["steadfast"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun", "actions": 2}}
    return position("defender", ["4 gun"], some(chance, "trooper", 1, 4), terms, profiles)


@drawn
def hide_then_hold(chance):
    """The objective is under the guns, a move from shelter. Some must be left there at the end."""
    x = chance.randint(-10, 10)
    terms = scenario(
        "hold", chance.randint(6, 8), at(x, -14, 1, 1), at(x, 12, 6, 2), at(x + 8, 12, 4, 4),
        terrain=[f"building {at(x, 9, 10, 2)}"], special=["steadfast"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun", "actions": 1}}
    return position("defender", ["gun"], some(chance, "trooper", 3, 4), terms, profiles)


@drawn
def stay_out_of_range(chance):
    """The guns carry 24 and walk 3 a turn. It starts out of their range, with room behind."""
    terms = scenario(
        "annihilation", chance.randint(3, 5), at(chance.randint(-8, 8), -22, 6, 2),
        at(chance.randint(-8, 8), chance.randint(7, 10), 3, 2),
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "rifle", "shooting": 19}}
    army = some(chance, "trooper", 1, 5)
    return position("defender", ["6 gun"], army, terms, profiles, **DEFENDER_WAITS)


@drawn
def outrun_the_horde(chance):
    """Both walk 9 a turn, the gap is over 10, and the table is long enough."""
    turns = chance.randint(2, 4)
    terms = scenario(
        "annihilation", turns, at(chance.randint(-5, 5), -28, 12, 4),
        at(chance.randint(-10, 10), chance.randint(-14, -11), 3, 2),
    )  # fmt: skip
    keys = DEFENDER_WAITS | {"rulings.table_size": 60}
    horde = [f"{chance.randint(8, 20)} zombie"] * 2
    return position("defender", horde, some(chance, "trooper", 1, 4), terms, **keys)


@drawn
def slip_out_sideways(chance):
    """Its back is to the edge, and it is twice as fast as the ogres."""
    terms = scenario(
        "annihilation", chance.randint(4, 8), at(chance.randint(-4, 4), 8, 4, 2),
        at(chance.randint(-6, 6), 22, 1, 1),
    )  # fmt: skip
    profiles = {"runner": UNARMED | {"move": chance.randint(4, 6)}}
    ogres = some(chance, "ogre", 1, 4)
    return position("defender", ogres, ["runner"], terms, profiles, **DEFENDER_WAITS)


@drawn
def keep_away_and_hold(chance):
    """The objective is long. Its far end is out of the ogres' reach until the game is over."""
    x = chance.randint(-12, 12)
    terms = scenario(
        "hold", chance.randint(3, 5), at(x, -21, 4, 2), at(x, -8, 2, 2), at(x, 6, 6, 32)
    )
    return position("defender", ["3 ogre"], some(chance, "trooper", 1, 3), terms)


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
    """The sentries hit on 1 at any range. Six hunters can afford the walk, and nothing else."""
    terms = scenario(
        "hold", 4, at(chance.randint(-5, 5), chance.randint(-16, -10), 6, 1), at(0, 8, 3, 2),
        at(0, 8, 4, 3), special=["steadfast", "confined"],
    )  # fmt: skip
    profiles = {"sentry": {"shooting": 0, "wounds": 3, "combat": 0}}
    return position("attacker", some(chance, "hunter", 6, 6), ["3 sentry"], terms, profiles)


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
def lie_flat(chance):
    """Forty shots hit on 3, or on 1 once it is prone: 2 wounds of its 6 in place of 6."""
    terms = scenario(
        chance.choice(["hold", "annihilation"]), 10, at(0, chance.randint(-22, -16), 4, 1),
        at(0, 20), at(0, 20),
    )  # fmt: skip
    profiles = {
        "sniper": {"weapon": "musket", "actions": 1, "move": 1, "armour": 40},
        "sentry": {"wounds": 6, "weapon": chance.choice(["none", "rifle", "long_gun"]), "move": 1},
    }
    keys = DEFENDER_WAITS if terms["victory"] == "annihilation" else {}
    return position("defender", ["4 sniper"], ["sentry"], terms, profiles, **keys)


@drawn
def block_the_escort(chance):
    """The personality's only way is a gap that the statues reach first."""
    x, gap = chance.randint(-10, 10), chance.choice([2, 2.5, 3, 4])
    terms = scenario(
        "escort", 9, at(0, -21, 4, 2), at(x + chance.randint(-4, 4), 12, 4, 1), NORTH,
        terrain=[wall(6, x, gap)],
    )  # fmt: skip
    statues = some(chance, "statue", 2, 3)
    return position("defender", ["3 porter"], statues, terms, **DEFENDER_WAITS)


@drawn
def block_the_horde(chance):
    """Its weak figure must hold the objective, and one statue in the gap keeps it safe."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "hold", 8, at(0, -20, 10, 3), at(x, 12, 6, 4), at(x, 16, 6, 4),
        terrain=[wall(6, x + chance.randint(-3, 3), 2)],
    )  # fmt: skip
    horde = [f"{chance.randint(6, 20)} zombie"]
    profiles = {"statue": CAST["statue"] | {"move": 3}}
    return position("defender", horde, ["trooper", "statue"], terms, profiles)


@drawn
def block_two_gaps(chance):
    """A statue for each, and both are there long before the column."""
    x, y = chance.randint(3, 7), chance.randint(2, 8)
    sides = " + ".join(at(way * (x + 26) / 2, y, 22 - x, 2) for way in (-1, 1))
    terms = scenario(
        "convoy", 9, at(0, y + 5, 4, 1), at(chance.randint(-8, 8), -22, 6, 2), NORTH,
        terrain=[f"building {at(0, y, 2 * x, 2)} + {sides}"],
    )  # fmt: skip
    return position("attacker", ["statue"] * chance.randint(2, 3), ["5 porter"], terms)


@drawn
def block_the_pad(chance):
    """The zombies' only way to the pad is a gap that a statue fills. The other one boards."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "airlift", 8, at(0, -20, 10, 3), at(x, 8, 4, 2), at(x, 14, 5, 5),
        terrain=[wall(2, x + chance.randint(-3, 3), 2)],
    )  # fmt: skip
    army = ["statue", chance.choice(["statue", "trooper"])]
    return position("defender", [f"{chance.randint(8, 20)} zombie"], army, terms)


@drawn
def ring_the_exit(chance):
    """Nobody can be hurt. The statues reach the narrow exit first, and can wall it off."""
    x = chance.randint(-12, 12)
    terms = scenario(
        "convoy", 8, at(x + chance.randint(-4, 4), 17, 6, 2), at(0, -16, 6, 2),
        at(x, 23.75, chance.randint(2, 4), 0.5),
    )  # fmt: skip
    return position("attacker", some(chance, "statue", 5, 7), ["4 porter"], terms)


@drawn
def ring_the_ground(chance):
    """Nobody can be hurt. The attacker is there first, and leaves the defender no room in it."""
    x, y = chance.randint(-8, 8), chance.randint(2, 8)
    terms = scenario("hold", 6, at(x, y + 6, 8, 2), at(0, -22, 4, 2), at(x, y, 2, 2))
    return position("attacker", some(chance, "statue", 7, 9), ["2 porter"], terms)


@drawn
def ring_the_structure(chance):
    """The same for a structure, which must be touched."""
    place = at(chance.randint(-6, 6), chance.randint(2, 8), 2, chance.randint(1, 3))
    terms = scenario(
        "demolition", 8, at(0, -22, 8, 2), at(0, 13, 10, 2), place, terrain=[f"building {place}"]
    )
    statues = some(chance, "statue", 9, 11)
    return position("defender", some(chance, "porter", 2, 6), statues, terms, **DEFENDER_WAITS)


@drawn
def ring_the_pad(chance):
    """Fourteen statues keep every zombie off the pad, and there is one more to board."""
    y = chance.randint(4, 10)
    terms = scenario("airlift", 8, at(0, -22, 12, 3), at(0, y, 10, 10), at(0, y, 5, 5))
    horde = [f"{chance.randint(8, 20)} zombie"]
    return position("defender", horde, ["statue"] * chance.randint(14, 16), terms)


@drawn
def rearguard_for_the_escort(chance):
    """The hounds would catch the personality, unless the statue stays behind in the gap."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "escort", 8, at(x, -12, 4, 2), at(x + chance.randint(-3, 3), -30, 4, 2),
        at(0, 31.75, 64, 0.5), terrain=[wall(-16, x, 2, 64)],
    )  # fmt: skip
    profiles = {"hound": CAST["hound"] | {"move": 4}}
    keys = DEFENDER_WAITS | {"rulings.table_size": 64}
    return position("attacker", ["2 trooper", "statue"], ["3 hound"], terms, profiles, **keys)


@drawn
def rearguard_for_the_column(chance):
    """The slow column passes the gap first, and its statue then shuts it."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "convoy", 9, at(x, -23, 4, 2), at(x, 1, 4, 2), NORTH, terrain=[wall(-3, x, 2.5)]
    )
    army = [f"{chance.randint(1, 3)} treasure", "statue"]
    return position("defender", some(chance, "hound", 2, 4), chance.sample(army, 2), terms)


@drawn
def relay_the_prize(chance):
    """One runner needs five turns there and back. A chain does it in four."""
    terms = scenario(
        "prize", 4, at(chance.randint(-6, 6), -23, 8, 2), at(20, 22), at(0, chance.randint(-2, 0))
    )
    army = ["trooper"] * chance.randint(4, 6)
    return position("attacker", army, ["statue", "idle"], terms, **DEFENDER_WAITS)


@drawn
def relay_in_squads(chance):
    """The printed round trip, with each post taken by a whole squad."""
    terms = scenario("plans", 8, at(0, -21, chance.randint(8, 24), 6), at(0, 21, 24, 6))
    army = [f"{chance.randint(2, 5)} trooper"] * chance.randint(6, 7)
    return position("attacker", army, ["statue", "idle"], terms, **DEFENDER_WAITS)


@drawn
def snatch_it_first(chance):
    """It is home before the zombies reach the prize, and could never fight them."""
    y = chance.randint(-16, -12)
    terms = scenario(
        "prize", chance.choice([0, 4, 8]), at(0, -22, 10, 3), at(0, 22, 12, 3),
        at(chance.randint(-4, 4), y),
    )  # fmt: skip
    return position("attacker", some(chance, "trooper", 1, 4), ["25 zombie"], terms)


@drawn
def send_the_fast_one(chance):
    """Only the flyer can be there and back in time, whatever lies between."""
    terms = scenario(
        "prize", 3, at(0, -22, 8, 2), at(20, 22), at(chance.randint(-4, 4), chance.randint(-4, 0)),
        terrain=[f"rough {at(0, -12, 48, 8)}"],
    )  # fmt: skip
    army = chance.sample(["4 trooper", "wing", "trooper"], 3)
    profiles = {"wing": {"flyer": True, "move": 6}}
    return position("attacker", army, ["statue", "idle"], terms, profiles, **DEFENDER_WAITS)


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
def walk_out_at_once(chance):
    """The way out takes all but one of its turns, and the zombies behind never gain on it."""
    turns, x = chance.randint(2, 4), chance.randint(-10, 10)
    y = 24 - 9 * turns + 4
    terms = scenario("escort", turns + 1, at(x, y, 5, 2), at(x, y - 14, 12, 2), NORTH)
    army = chance.choice([["2 trooper"], ["5 trooper"], ["3 trooper", "3 trooper"]])
    return position("attacker", army, ["20 zombie"], terms, **DEFENDER_WAITS)


@drawn
def walk_out_round_a_wall(chance):
    """There is one gap, and nobody near it."""
    terms = scenario(
        "escort", 9, at(0, -20, 10, 3), at(22, -22), NORTH,
        terrain=[wall(chance.randint(-8, 8), chance.randint(-12, 12), chance.choice([2, 3, 5]))],
    )  # fmt: skip
    army = chance.choice([["trooper"], ["5 trooper"], ["trooper"] * 3, ["5 trooper"] * 3])
    return position("attacker", army, ["statue", "idle"], terms, **DEFENDER_WAITS)


@drawn
def leave_by_the_far_side(chance):
    """The guns cover one side of the long building, and are too slow to see the other."""
    way = chance.choice([-1, 1])
    terms = scenario(
        "convoy", 8, at(10 * way, chance.randint(0, 8), 2, 2), at(-2 * way, -20, 3, 2), NORTH,
        terrain=[f"building {at(0, 0, 2, 44)}"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun", "actions": 1}}
    return position("defender", ["4 gun"], some(chance, "trooper", 2, 4), terms, profiles)


@drawn
def keep_the_lead(chance):
    """It has the more points. The turrets kill whoever comes near, and cannot follow."""
    terms = scenario("plans", chance.randint(4, 8), at(0, -16, 8, 4), at(0, 12, 4, 2))
    army, rival = some(chance, "trooper", 3, 6), ["3 turret", *idle(chance)]
    return position("attacker", army, rival, terms, {"turret": TURRET})


@drawn
def guard_the_target(chance):
    """It wins by keeping its costliest figure alive, and that one can stay behind the building."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "assassination", 4, at(x, 17, 20, 3), at(x + chance.randint(-6, 6), -15, 3, 1),
        terrain=[f"building {at(x, 13, 8, 2)}"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun"}, "chief": {"cost": 50}}
    army = chance.choice([["chief", "3 trooper"], ["chief + 3 trooper"], ["3 trooper + chief"]])
    return position("attacker", army, ["2 gun"], terms, profiles, **ATTACKER_WAITS)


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
def get_there_in_time(chance):
    """The objective is nearly all its moves away, past a target that is no use to it."""
    turns = chance.randint(2, 4)
    terms = scenario("hold", turns, at(8, -10, 3, 2), at(0, -20, 3, 1), at(0, 9 * turns - 21, 6, 4))
    return position("defender", ["5 trooper", "idle"], some(chance, "trooper", 1, 3), terms)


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
def zombies_find_the_open_side(chance):
    """Statues fill two of the yard's three ways in. The third leads to the pad in time."""
    walls = f"{at(-4.5, -6, 7, 2)} + {at(4.5, -6, 7, 2)} + {at(-7, 1, 2, 12)} + {at(0, 8, 16, 2)}"
    terms = scenario(
        "airlift", 8, at(chance.randint(-6, 2), -14, 6, 4), f"{at(0, -6)} + {at(0, -4)}",
        at(0, 2, 5, 5), terrain=[f"building {walls}"],
    )  # fmt: skip
    profiles = {"statue": CAST["statue"] | {"move": 1, "actions": 1}}
    horde = [f"{chance.randint(8, 20)} zombie"]
    return position("attacker", horde, ["statue"] * 2, terms, profiles)


@drawn
def block_the_guns(chance):
    """The statue in the gap keeps the guns from coming round to see the one who holds."""
    x = chance.randint(-4, 4)
    terms = scenario(
        "hold", 8, at(x, -20, 6, 2), at(x + 6, 9, 12, 3), at(x + 13, 9, 4, 3),
        terrain=[wall(6, x, 2)],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": chance.choice(["shotgun", "long_gun"]), "move": 3}}
    return position("defender", ["3 gun"], ["trooper", "statue"], terms, profiles)


@drawn
def rearguard_against_guns(chance):
    """The hunters would catch up with the column, unless the statue stays behind in the gap."""
    x = chance.randint(-8, 8)
    terms = scenario("convoy", 9, at(x, -23, 4, 2), at(x, 1, 4, 2), NORTH, terrain=[wall(-3, x, 2)])
    profiles = {"chaser": TURRET | {"weapon": "blunderbuss", "move": 4}}
    return position("defender", ["3 chaser"], ["treasure", "statue"], terms, profiles)


@drawn
def rearguard_for_the_carrier(chance):
    """The slow carrier takes the prize in the first turn, and the statue shuts the gap behind."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "prize", 9, f"{at(x, -23, 6, 2)}", at(x, 23, 4, 2), at(x, -12), terrain=[wall(-6, x, 2)]
    )
    profiles = {"mule": UNARMED | {"move": 1, "actions": 4}, "statue": CAST["statue"] | {"move": 4}}
    return position("attacker", ["mule", "statue"], ["3 hound"], terms, profiles, **DEFENDER_WAITS)


@drawn
def run_with_the_army(chance):
    """A large force has only to survive, and the hounds are no faster than it is."""
    terms = scenario("annihilation", 3, at(0, -26, 12, 2), at(chance.randint(-6, 6), -9, 12, 4))
    profiles = {"hound": CAST["hound"] | {"move": 3, "actions": 3}}
    army = [f"{chance.randint(3, 5)} trooper"] * chance.randint(2, 5)
    keys = DEFENDER_WAITS | {"rulings.table_size": 60}
    return position("defender", ["12 hound"] * 2, army, terms, profiles, **keys)


@drawn
def leave_the_prize_alone(chance):
    """It wins if nobody takes the prize. The turrets cover it, and are too slow to fetch it."""
    terms = scenario("prize", 6, at(chance.randint(-6, 6), -16, 6, 2), at(0, 16, 4, 2), at(0, 0))
    profiles = {"turret": TURRET | {"weapon": "pistol", "shooting": 25}}
    army = some(chance, "trooper", 1, 4)
    return position("attacker", army, ["4 turret"], terms, profiles, **ATTACKER_WAITS)


@drawn
def kill_one_and_go(chance):
    """One kill puts it ahead, if it lives. The ogres cannot be hurt, and cannot outrun it."""
    terms = scenario("plans", 3, at(0, -10, 2, 24), at(0, 15, 6, 2))
    profiles = {
        "scout": {"weapon": "long_gun", "cost": 5},
        "prey": UNARMED | {"armour": 0, "move": 1},
    }
    return position("attacker", ["scout"], ["3 ogre", "prey"], terms, profiles)


@drawn
def loot_and_keep_away(chance):
    """The courier is three times as fast as the ogres. One object wins, if it stays alive."""
    terms = scenario("loot", chance.randint(3, 8), at(0, -20, 8, 2), at(0, 22, 6, 2))
    keys = {"rules.objects.per_player": chance.randint(1, 3)}
    profiles = {
        "ogre": CAST["ogre"] | {"leadership": 0, "move": 1},
        "courier": CAST["courier"] | {"cost": 200},
    }
    return position("attacker", ["courier"], ["2 ogre"], terms, profiles, **keys)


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
def come_back_to_hold(chance):
    """The objective is under a gun that never misses, and fires once. One of two gets through."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "hold", chance.randint(4, 7), at(x, -14), at(x, 14, 6, 2), at(x + 9, 10, 3, 3),
        terrain=[f"building {at(x, 10, 10, 2)}"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun", "actions": 1}}
    return position("defender", ["gun"], ["trooper"] * 3, terms, profiles)


@drawn
def hide_in_a_house(chance):
    """The walls hide its corners from a gun that is too slow to come round to a window."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "hold", 4, at(x + chance.randint(-8, 8), -18, 2, 1), at(x, 12, 6, 6), at(x, 12, 6, 6),
        terrain=[f"house {at(x, 12, 6, 6)}"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun", "actions": 2}}
    return position("defender", ["2 gun"], some(chance, "trooper", 1, 3), terms, profiles)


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


@drawn
def hide_some_of_an_army(chance):
    """The guns would kill all who stay in view. There is room behind the building for a squad."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "hold", 5, at(x, -23, 10, 2), at(x + 9, 17, 6, 5), at(x + 2, 18, 24, 8),
        special=["steadfast"], terrain=[f"building {at(x, 13, 9, 2)}"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "rifle", "shooting": 25, "move": 2}}
    army = [f"{chance.randint(3, 5)} trooper"] * chance.randint(3, 5)
    return position("defender", ["10 gun"], army, terms, profiles)


@drawn
def shut_them_out(chance):
    """The defender must pass one gap to reach the objective, and the statue is there first."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "hold", 6, at(x + chance.randint(-5, 5), 8, 2, 2), at(0, -20, 6, 2), at(0, 14, 20, 8),
        terrain=[wall(2, x, 2)],
    )  # fmt: skip
    return position("attacker", ["statue"], some(chance, "porter", 2, 6), terms)


@drawn
def walk_out_with_no_time_to_lose(chance):
    """The personality has one move to spare, and its own guards could be in its way."""
    turns = chance.randint(2, 5)
    terms = scenario("escort", turns, at(0, 27 - 9 * turns - 1, 6, 3), at(8, 10, 3, 2), NORTH)
    army = chance.choice([["trooper"], ["5 trooper"], ["4 trooper"] * 2, ["trooper"] * 4])
    return position("attacker", army, ["4 trooper", "idle"], terms, **DEFENDER_WAITS)


@drawn
def march_past(chance):
    """A long column has two turns to spare, and targets on the way that it has no need to kill."""
    terms = scenario(
        "convoy", 7, at(10, 0, 3, 10), at(0, -19, 6, 6), at(0, 23.75, chance.choice([6, 12]), 0.5)
    )
    army = [f"{chance.randint(4, 6)} trooper"] * chance.randint(3, 5)
    profiles = {"target": {"wounds": 20}}
    return position("defender", ["8 target", "idle"], army, terms, profiles)


@drawn
def tie_it_down(chance):
    """The ground is open, but a hound that the wrestler has charged never gets away from it."""
    x = chance.randint(-8, 8)
    terms = scenario("convoy", 8, at(x, -18), at(x, 0, 4, 2), NORTH)
    profiles = {
        "wrestler": CAST["statue"] | {"combat": 30, "strength": 20},
        "biter": CAST["hound"] | {"strength": 6, "combat": 15},
    }
    return position("defender", ["biter"], ["treasure", "wrestler"], terms, profiles)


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
def steal_the_plans(chance):
    """The flyer is there and back in five turns, which nobody on foot could be."""
    terms = scenario("plans", 6, at(0, -21, 24, 6), at(0, 21, 24, 6))
    profiles = {"wing": UNARMED | {"flyer": True, "move": 6}}
    army = chance.sample(["wing", "3 trooper"], 2)
    return position("attacker", army, ["4 ogre", "idle"], terms, profiles, **DEFENDER_WAITS)


@drawn
def zombies_leave_the_held_gate(chance):
    """The printed yard. Statues hold one gap for ever, and the next has only its barricade."""
    walls = [at(x, y, 6.5, 2) for x in (-4.75, 4.75) for y in (-7, 7)]
    walls += [at(x, y, 2, 6.5) for x in (-7, 7) for y in (-4.75, 4.75)]
    gates = [at(0, y, 3, 0.5) for y in (-6.75, 6.75)] + [at(x, 0, 0.5, 3) for x in (-6.75, 6.75)]
    terms = scenario(
        "airlift", 8, at(chance.randint(-3, 3), -14, 8, 4), at(0, -5, 3, 2), at(0, 0, 5, 5),
        terrain=[f"building {' + '.join(walls)}", f"barricade {' + '.join(gates)}"],
    )  # fmt: skip
    profiles = {"statue": CAST["statue"] | {"move": 1, "actions": 2}}
    horde = [f"{chance.randint(10, 25)} zombie"]
    return position("attacker", horde, ["statue"] * 3, terms, profiles)


@drawn
def relay_over_rough_ground(chance):
    """The mud halves every move. One runner needs eight turns, and a chain six."""
    terms = scenario(
        "prize", 7, at(chance.randint(-4, 4), -22, 8, 2), at(20, 22), at(0, -2),
        terrain=[f"rough {at(0, -10, 48, 16)}"],
    )  # fmt: skip
    army = ["trooper"] * chance.randint(4, 6)
    return position("attacker", army, ["statue", "idle"], terms, **DEFENDER_WAITS)


@drawn
def relay_round_a_building(chance):
    """The way home bends, and so must the chain."""
    terms = scenario(
        "prize", 5, at(0, -22, 8, 2), at(20, 22), at(0, 1),
        terrain=[f"building {at(chance.randint(-3, 3), -10, chance.randint(8, 14), 4)}"],
    )  # fmt: skip
    army = ["trooper"] * chance.randint(4, 6)
    return position("attacker", army, ["statue", "idle"], terms, **DEFENDER_WAITS)


@drawn
def run_for_the_far_side_of_the_yard(chance):
    """A horde comes from two sides, and the third is open for as long as the game lasts."""
    zones = f"{at(-20, -12, 3, 6)} + {at(20, -12, 3, 6)}"
    terms = scenario("annihilation", 3, zones, at(chance.randint(-2, 2), -4, 2, 2))
    army = some(chance, "trooper", 1, 3)
    return position("defender", ["12 zombie"] * 2, army, terms, **DEFENDER_WAITS)


def draw(make, number):
    """The puzzle, and which way round it lies."""
    chance = random.Random(f"{make.__name__} {number}")
    puzzle = make(chance)
    if puzzles.is_symmetric(puzzle) and chance.random() < 0.5:
        puzzle = puzzles.swapped(puzzle)
    return puzzle, chance.choice(list(puzzles.TURNS))


def rates(make, numbers, games):
    """The solver's wins in each draw, against `objective` and `basic` by turns."""
    found = {}
    for number in numbers:
        puzzle, turn = draw(make, number)
        rival = f"{puzzles.rival(puzzle)}.doctrine"
        changes = {rival: "basic"} if number % 2 and rival not in puzzle.keys else {}
        found[number] = puzzles.wins(puzzle, turn, games, **changes)
    return found


if __name__ == "__main__":
    count, first = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
    for make in DRAWN:
        if make.__name__ in sys.argv[3:] or not sys.argv[3:]:
            found = rates(make, range(first, first + count), 100)
            short = {number: round(rate, 2) for number, rate in found.items() if rate < 0.95}
            print(
                f"{make.__name__:26} {sum(found.values()) / count:6.1%} {short or ''}", flush=True
            )
