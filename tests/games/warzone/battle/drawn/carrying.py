"""Snatching an object, and relaying it."""

from tests.games.warzone.battle.drawn.parts import (
    DEFENDER_WAITS,
    drawn,
    some,
)
from tests.games.warzone.battle.games import at
from tests.games.warzone.battle.puzzles import UNARMED, position, scenario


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
def steal_the_plans(chance):
    """The flyer is there and back in five turns, which nobody on foot could be."""
    terms = scenario("plans", 6, at(0, -21, 24, 6), at(0, 21, 24, 6))
    profiles = {"wing": UNARMED | {"flyer": True, "move": 6}}
    army = chance.sample(["wing", "3 trooper"], 2)
    return position("attacker", army, ["4 ogre", "idle"], terms, profiles, **DEFENDER_WAITS)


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


def errand(chance, turns, away, army, **keys):
    """The prize lies so far from the front of the zone, and nobody interferes."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "prize", turns, at(x, -22, chance.randint(4, 12), 4), at(20, 22), at(x, away - 20)
    )
    return position("attacker", army, ["statue", "idle"], terms, **DEFENDER_WAITS | keys)


@drawn
def relay_within_a_squad(chance):
    """One runner needs five turns. With its leader and a third to hand on to, it takes four."""
    return errand(chance, 4, chance.randint(18, 21), [f"{chance.randint(3, 6)} trooper"])


@drawn
def relay_to_one_comrade(chance):
    """One runner needs 13 actions and has 12. A comrade who waits on the way back adds three."""
    return errand(chance, 4, chance.randint(18, 19), some(chance, "trooper", 2, 2))


@drawn
def relay_in_the_same_turn(chance):
    """The runner is beside the prize after one turn. It takes it, steps back and hands it on."""
    return errand(chance, 2, chance.randint(8, 9), some(chance, "trooper", 2, 4))


@drawn
def relay_along_one_long_squad(chance):
    """The printed round trip, by one squad whose leader is heard everywhere."""
    terms = scenario("plans", 8, at(0, -21, 24, 6), at(0, 21, 24, 6))
    army, keys = [f"{chance.randint(6, 9)} trooper"], DEFENDER_WAITS | {"combat.command": 48}
    return position("attacker", army, ["statue", "idle"], terms, **keys)


@drawn
def relay_by_a_few_squads(chance):
    """The printed round trip. Each squad takes the plans 15 pas or more in one activation."""
    terms = scenario("plans", 8, at(0, -21, 24, 6), at(0, 21, 24, 6))
    army = [f"{chance.randint(3, 5)} trooper"] * chance.randint(3, 4)
    return position("attacker", army, ["statue", "idle"], terms, **DEFENDER_WAITS)


@drawn
def relay_ahead_of_the_hounds(chance):
    """They would catch a lone carrier in turn 4. A chain has the prize home in turn 3."""
    x = chance.randint(-8, 8)
    terms = scenario("prize", 8, at(x, -30, 8, 4), at(x, 29, 4, 2), at(x, chance.randint(-12, -10)))
    keys = DEFENDER_WAITS | {"rulings.table_size": 64}
    return position("attacker", ["trooper"] * chance.randint(4, 6), ["3 hound"], terms, **keys)


@drawn
def relay_to_the_fast_one(chance):
    """The flyer must bring it back over the mud. Only the courier is quick enough from there."""
    terms = scenario(
        "prize", 4, at(chance.randint(-4, 4), -23, 6, 2), at(20, 22), at(0, chance.randint(10, 12)),
        terrain=[f"rough {at(0, 8, 48, 16)}"],
    )  # fmt: skip
    profiles = {"wing": UNARMED | {"flyer": True, "move": 5}}
    army = chance.sample(["wing", "courier"], 2)
    return position("attacker", army, ["statue", "idle"], terms, profiles, **DEFENDER_WAITS)


@drawn
def snatch_it_from_under_their_noses(chance):
    """The ogres are nearer, and need two turns. The courier is there in one, and off again."""
    x = chance.randint(-8, 8)
    terms = scenario(
        "prize",
        chance.randint(3, 6),
        at(x, -16, 6, 2),
        at(x, 11, 4, 2),
        at(x, chance.randint(-4, -3)),
    )
    army = ["courier", *["3 trooper"] * chance.randint(0, 1)]
    return position("attacker", army, some(chance, "ogre", 1, 3), terms, **DEFENDER_WAITS)


@drawn
def snatch_it_and_run_wide(chance):
    """The hounds cannot be fought, and walk 12 to its 18. It has the prize in its second turn."""
    x = chance.randint(-6, 6)
    terms = scenario("prize", 8, at(x, -22, 10, 2), at(x, 23, 4, 2), at(x, chance.randint(-8, -5)))
    army = chance.sample(["courier", "3 trooper"], 2)
    return position("attacker", army, ["3 hound"], terms, **DEFENDER_WAITS)


@drawn
def snatch_it_from_a_house(chance):
    """The door faces away, which makes the way half as long again."""
    x = chance.randint(-3, 3)
    terms = scenario(
        "prize", 7, at(x, -22, 8, 2), at(20, 22), at(x, -8), terrain=[f"house {at(x, -8, 6, 6)}"]
    )
    return position(
        "attacker", some(chance, "trooper", 1, 4), ["statue", "idle"], terms, **DEFENDER_WAITS
    )


@drawn
def relay_with_a_led_squad(chance):
    """A stock squad, at night, when command reaches only 4 pas. Alone it takes 13 actions."""
    army = [chance.choice(["leader + 4 trooper", "leader + 2 trooper + medic"])]
    puzzle = errand(chance, 4, 18, army, night=True)
    points = 23 + (72 if "4" in army[0] else 58)
    return puzzle._replace(keys=puzzle.keys | {"attacker.points": points})


@drawn
def relay_on_to_the_next_squad(chance):
    """One runner needs six turns. Two pairs, each handing on within itself, do it in five."""
    army = chance.choice([["2 trooper"] * 2, ["2 trooper", "trooper"], ["3 trooper"]])
    return errand(chance, 5, chance.randint(25, 28), army)
