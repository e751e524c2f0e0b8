"""Hiding and lying down."""

from tests.games.warzone.battle.drawn.parts import (
    ATTACKER_WAITS,
    DEFENDER_WAITS,
    POST,
    TURRET,
    drawn,
    some,
)
from tests.games.warzone.battle.games import at
from tests.games.warzone.battle.puzzles import position, scenario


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
def lie_down_and_shoot(chance):
    """It must kill them all. Meanwhile 45 shots hit on 3, or on 1 once it is prone."""
    terms = scenario(
        "annihilation", chance.randint(10, 12), at(0, chance.randint(-14, -8)), at(0, 14, 4, 1),
        special=["confined", "steadfast"],
    )  # fmt: skip
    profiles = {
        "marksman": {"weapon": "long_gun", "wounds": 7, "leadership": 30},
        "sniper": {"weapon": "volley_gun", "actions": 1, "move": 1, "wounds": 6},
    }
    return position(
        "attacker", ["marksman"], some(chance, "sniper", 3, 3), terms, profiles, **DEFENDER_WAITS
    )


@drawn
def lie_down_in_a_line(chance):
    """Upright, the squad loses the firefight. Prone, it is hit a third as often, and wins."""
    terms = scenario(
        "hold", 12, at(0, chance.randint(-8, -4), 8, 1), at(0, 14, 6, 1), at(0, 14, 6, 1),
        special=["confined", "steadfast"],
    )  # fmt: skip
    profiles = {
        "marksman": {"weapon": "long_gun", "wounds": 3, "leadership": 30, "actions": 2},
        "sniper": {"weapon": "volley_gun", "actions": 1, "move": 1, "wounds": 6},
    }
    return position("attacker", some(chance, "marksman", 4, 4), ["6 sniper"], terms, profiles)


@drawn
def lie_down_behind_the_wall(chance):
    """The snipers hit on 6, on 3 behind the wall, and on 1 if it lies there too."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "hold", 10, at(x, -20, 4, 1), at(x + chance.randint(-3, 3), 17), at(x, 16, 10, 6),
        terrain=[f"wall {at(x, 14, 8, 0.5)}"],
    )  # fmt: skip
    profiles = {
        "sniper": POST | {"weapon": "musket", "shooting": 11},
        "sentry": {"wounds": 7, "weapon": chance.choice(["none", "rifle"])},
    }
    return position("defender", ["4 sniper"], ["sentry"], terms, profiles)


@drawn
def hide_from_two_sides(chance):
    """Each building hides some ground from one gun. The corner between them hides from both."""
    way = chance.choice([-1, 1])
    guns = f"{at(0, -22)} + {at(22 * way, 14)}"
    terms = scenario(
        "hold", 4, guns, at(-6 * way, 19, 2, 2), at(0, 16, 20, 10), deployment="alternate",
        terrain=[f"building {at(0, 10, 7, 2)} + {at(4.5 * way, 13, 2, 8)}"],
    )  # fmt: skip
    profiles = {"gun": POST | {"weapon": "long_gun"}, "sentry": {"wounds": 3}}
    return position("defender", ["gun", "gun"], ["sentry"], terms, profiles)


@drawn
def hide_round_and_round(chance):
    """The gun walks 3 a turn round the building, and the trooper 9."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "annihilation", chance.randint(8, 12), at(x + chance.randint(-4, 4), -8), at(x, 10, 2, 2),
        terrain=[f"building {at(x, 4, 8, 8)}"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun"}}
    return position("defender", ["gun"], ["trooper"], terms, profiles, **DEFENDER_WAITS)


@drawn
def hide_in_the_dark(chance):
    """At night the guns see 12 pas, unless a shot gives it away. They are too slow to come near."""
    x = chance.randint(-8, 8)
    terms = scenario("hold", 5, at(x, -10, 4, 1), at(x, 11, 4, 2), at(x, 12, 8, 6))
    profiles = {"gun": POST | {"weapon": "long_gun", "shooting": 20, "armour": 8, "wounds": 9}}
    return position(
        "defender", ["3 gun"], some(chance, "trooper", 1, 4), terms, profiles, night=True
    )


@drawn
def hide_a_whole_squad(chance):
    """Any loss costs it the lead. The building's shadow has room for all, two moves away."""
    x, count = chance.randint(-6, 6), chance.randint(5, 10)
    terms = scenario(
        "plans", 4, at(x + chance.choice([-8, 8]), -20, 4, 3), at(x, 22, 4, 2),
        terrain=[f"building {at(x, -15, 10, 2)}"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun", "cost": 9 * count - 2}}
    return position("attacker", [f"{count} trooper"], ["2 gun"], terms, profiles)


@drawn
def hide_behind_the_far_building(chance):
    """The near hut is too small for guns that move. The long one is a turn and a half away."""
    way = chance.choice([-1, 1])
    terms = scenario(
        "annihilation", 4, at(0, -27, 8, 2), at(2 * way, 18, 2, 2),
        terrain=[f"building {at(4 * way, 14, 1, 1)} + {at(-12 * way, 18, 16, 3)}"],
    )  # fmt: skip
    keys = DEFENDER_WAITS | {"rulings.table_size": 56}
    return position("defender", ["5 trooper"] * 2, some(chance, "trooper", 1, 2), terms, **keys)


@drawn
def lie_down_with_the_lead(chance):
    """It wins if it lives. There is no cover, and it is hit a third as often prone."""
    terms = scenario("plans", 8, at(0, -12, 2, 2), at(chance.randint(-6, 6), 14, 4, 1))
    profiles = {
        "veteran": {
            "cost": 100,
            "wounds": 6,
            "weapon": chance.choice(["rifle", "none"]),
            "move": 2,
        },
        "sniper": POST | {"weapon": "musket"},
    }
    return position("attacker", ["veteran"], some(chance, "sniper", 4, 4), terms, profiles)


@drawn
def lie_down_rather_than_close(chance):
    """It hits a little better from nearer, and so do the snipers. From here, prone, it wins."""
    terms = scenario(
        "hold",
        12,
        at(0, chance.randint(-9, -6)),
        at(0, 14, 3, 1),
        at(0, 14, 3, 1),
        special=["confined"],
    )
    profiles = {
        "marksman": {"shooting": 18, "wounds": 6, "leadership": 30},
        "sniper": {
            "weapon": "volley_gun",
            "actions": 1,
            "move": 1,
            "wounds": 3,
            "armour": 0,
            "combat": 19,
            "strength": 20,
            "leadership": 30,
        },
    }
    return position("attacker", ["marksman"], ["3 sniper"], terms, profiles)


@drawn
def hide_in_the_other_objective(chance):
    """The objective has two parts, and the guns sweep the nearer."""
    way = chance.choice([-1, 1])
    place = " + ".join(chance.sample([at(6 * way, 4, 4, 4), at(-16 * way, 16, 4, 4)], 2))
    terms = scenario("hold", chance.randint(3, 5), at(10 * way, -4, 4, 1), at(0, 18, 4, 2), place)
    profiles = {"gun": POST | {"weapon": "carbine"}}
    return position("defender", ["4 gun"], some(chance, "trooper", 1, 3), terms, profiles)


@drawn
def lie_down_in_the_ruin(chance):
    """Riflemen 20 pas off hit on 6: on 3 in the ruin, and on 1 if it also lies down."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "hold", 6, at(x, -8, 4, 1), at(x + chance.choice([-4, 4]), 13), at(x, 13, 10, 2),
        terrain=[f"ruin {at(x, 13, 2, 2)}"],
    )  # fmt: skip
    profiles = {"rifleman": POST | {"weapon": "rifle"}, "sentry": {"wounds": 6}}
    return position("defender", ["4 rifleman"], ["sentry"], terms, profiles)
