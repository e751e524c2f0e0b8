"""Gaps, rings and rearguards, and zombies that find another way."""

from tests.games.warzone.battle.drawn.parts import (
    ATTACKER_WAITS,
    DEFENDER_WAITS,
    NORTH,
    TURRET,
    drawn,
    some,
)
from tests.games.warzone.battle.games import at
from tests.games.warzone.battle.puzzles import CAST, UNARMED, position, scenario, wall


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
def shut_them_out(chance):
    """The defender must pass one gap to reach the objective, and the statue is there first."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "hold", 6, at(x + chance.randint(-5, 5), 8, 2, 2), at(0, -20, 6, 2), at(0, 14, 20, 8),
        terrain=[wall(2, x, 2)],
    )  # fmt: skip
    return position("attacker", ["statue"], some(chance, "porter", 2, 6), terms)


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
def rearguard_lets_the_wagons_through(chance):
    """The wagons are too slow to step over a base. The statue must shut the gap after them."""
    x, depth = chance.randint(-8, 8), chance.choice([2, 4])
    terms = scenario(
        "convoy", 16, at(x, -31, 4, 2), at(x, 8, 6, 2), at(0, 31.75, 64, 0.5),
        terrain=[wall(12, x, 2, 64, depth)],
    )  # fmt: skip
    profiles = {
        "wagon": CAST["treasure"] | {"move": 1, "actions": chance.choice([3, 4])},
        "hound": CAST["hound"] | {"move": 3},
    }
    army = [*some(chance, "wagon", 1, 3), "statue"][:: chance.choice([-1, 1])]
    return position("defender", ["3 hound"], army, terms, profiles, **{"rulings.table_size": 64})


@drawn
def rearguard_follows_the_escort(chance):
    """The gap is ahead of them. The statue is the first there, and must be the last through."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "escort", 9, at(x, -8, 6, 2), at(x, -31, 4, 2), at(0, 31.75, 64, 0.5),
        terrain=[wall(chance.randint(-4, -2), x + chance.randint(-2, 2), 2, 64)],
    )  # fmt: skip
    keys = DEFENDER_WAITS | {"rulings.table_size": 64}
    profiles = {"hound": CAST["hound"] | {"move": 5}}
    return position("attacker", ["2 trooper", "statue"], ["3 hound"], terms, profiles, **keys)


@drawn
def rearguard_of_flesh_and_blood(chance):
    """The guards will fall in the end. In the gap, they last longer than the wagons need."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "convoy",
        8,
        at(x, -20, 8, 3),
        at(x, 1, 6, 2),
        NORTH,
        terrain=[wall(-3, x, chance.choice([2, 3]))],
    )
    profiles = {"guard": {"wounds": 6, "armour": 12, "leadership": 30}}
    army = [f"{chance.randint(1, 3)} treasure", *some(chance, "guard", 2, 3)]
    return position("defender", ["15 zombie"], army, terms, profiles)


@drawn
def rearguard_from_the_same_squad(chance):
    """The statue marches with the treasure, and must drop out of the squad at the gap."""
    x = chance.randint(-8, 8)
    terms = scenario("convoy", 9, at(x, -23, 4, 2), at(x, 1, 4, 2), NORTH, terrain=[wall(-3, x, 2)])
    army = [f"{chance.randint(1, 2)} treasure + statue"]
    return position("defender", ["3 hound"], army, terms)


@drawn
def ring_the_chief(chance):
    """On open ground, the statues stand round their costliest figure before the hounds come."""
    terms = scenario(
        "assassination", 6, at(chance.randint(-8, 8), chance.randint(6, 14), 6, 4), at(0, -20, 6, 2)
    )
    army = ["treasure", *some(chance, "statue", 6, 8)]
    return position("attacker", army, ["3 hound"], terms, **ATTACKER_WAITS)


@drawn
def ring_the_plans(chance):
    """It has the more points and nobody can be hurt. The thieves could steal its plans."""
    terms = scenario("plans", 6, at(chance.randint(-6, 6), -21, 12, 6), at(0, 21, 12, 6))
    profiles = {"thief": CAST["porter"] | {"move": chance.randint(6, 8)}}
    return position("attacker", some(chance, "statue", 5, 7), ["2 thief"], terms, profiles)


@drawn
def block_a_wide_gap(chance):
    """It takes three or four abreast, and the squad is there a turn before the column."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "convoy", 8, at(x + chance.randint(-4, 4), 12, 6, 2), at(0, -20, 6, 2), NORTH,
        terrain=[wall(4, x, chance.randint(5, 8))],
    )  # fmt: skip
    return position("attacker", some(chance, "statue", 4, 6), ["6 porter"], terms)


@drawn
def block_the_door(chance):
    """The house has one way in, and the statue fills it."""
    x = chance.randint(-4, 4)
    house = at(x, 12, 6, 6)
    terms = scenario(
        "hold", 5, at(x, -18, 8, 3), at(x, 12, 4, 4), house, terrain=[f"house {house}"]
    )
    profiles = {
        "biter": {"weapon": "none", "undead": True, "combat": 15, "strength": 0},
        "clerk": UNARMED | {"armour": 0},
    }
    return position("defender", ["10 biter"], ["clerk", "statue"], terms, profiles)


@drawn
def zombies_go_round(chance):
    """A statue fills the near gap. By the far one they reach their prey with turns to spare."""
    west, east = (far := chance.randint(6, 10)), far + 3
    middle = at((1 + west) / 2, -6, west - 1, 2)
    walls = f"building {at(-12.5, -6, 23, 2)} + {middle} + {at((east + 24) / 2, -6, 24 - east, 2)}"
    terms = scenario(
        "assassination", 7, at(0, -14, 6, 4), f"{at(0, -6)} + {at(0, 4)}", terrain=[walls]
    )
    profiles = {"prey": UNARMED | {"cost": 50, "move": 1, "actions": 1}}
    horde, army = [f"{chance.randint(8, 20)} zombie"], ["statue", "prey", "idle"]
    return position("attacker", horde, army, terms, profiles, **DEFENDER_WAITS)


@drawn
def block_the_way_by_the_edge(chance):
    """The only way is between the wall's end and the table's edge."""
    way, gap = chance.choice([-1, 1]), chance.randint(2, 4)
    terms = scenario(
        "hold", 8, at(0, -20, 10, 3), at(14 * way, 12, 6, 3), at(10 * way, 16, 10, 6),
        terrain=[f"building {at(-gap / 2 * way, 4, 48 - gap, 2)}"],
    )  # fmt: skip
    army = ["trooper", *some(chance, "statue", 3, 3)]
    profiles = {"trooper": UNARMED | {"cost": 18}}
    return position("defender", ["15 zombie"], army, terms, profiles)


@drawn
def block_while_the_guns_fire(chance):
    """Only the marksmen can kill the hounds, and only the statue can keep them off meanwhile."""
    x = chance.randint(-6, 6)
    terms = scenario("convoy", 8, at(x, 10, 8, 3), at(x, -20, 8, 3), NORTH, terrain=[wall(4, x, 2)])
    profiles = {
        "marksman": {"weapon": "long_gun", "actions": 1},
        "runner": CAST["hound"] | {"armour": 0},
    }
    return position(
        "attacker", ["2 marksman", "statue"], ["12 runner", "12 runner"], terms, profiles
    )


@drawn
def ring_the_structure_with_troopers(chance):
    """The saboteurs can neither be hurt nor hurt anyone. Rifles are no use, and bases are."""
    place = at(chance.randint(-6, 6), chance.randint(2, 6), 2, 2)
    terms = scenario(
        "demolition", 8, at(0, -22, 8, 2), at(0, 14, 12, 2), place, terrain=[f"building {place}"]
    )
    profiles = {"guard": {"armour": 14}}
    army = [f"{chance.randint(4, 6)} guard"] * chance.randint(2, 3)
    return position(
        "defender", some(chance, "porter", 2, 4), army, terms, profiles, **DEFENDER_WAITS
    )


@drawn
def rearguard_in_two_gaps(chance):
    """The hounds have two ways through the wall, and there is a statue for each."""
    x = chance.randint(2, 5)
    sides = " + ".join(at(way * (x + 26) / 2, -3, 22 - x, 2) for way in (-1, 1))
    terms = scenario(
        "convoy",
        9,
        at(0, -23, 4, 2),
        at(0, 1, 6, 2),
        NORTH,
        terrain=[f"building {at(0, -3, 2 * x, 2)} + {sides}"],
    )
    return position("defender", ["3 hound"], ["treasure", "statue", "statue"], terms)


@drawn
def rearguard_for_a_long_column(chance):
    """A dozen slow porters have a head start. Two statues in the gap behind make it enough."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "convoy", 10, at(x, -23, 8, 2), at(x, 2, 8, 4), NORTH, terrain=[wall(-3, x, 3)]
    )
    profiles = {"bearer": UNARMED | {"move": chance.choice([1, 2]), "leadership": 30}}
    army = [*["4 bearer"] * 3, *some(chance, "statue", 2, 2)]
    return position("defender", ["6 hound"], army, terms, profiles)
