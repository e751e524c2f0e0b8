"""Getting somewhere in time, and by a safe way."""

from tests.games.warzone.battle.drawn.parts import (
    DEFENDER_WAITS,
    NORTH,
    POST,
    TURRET,
    drawn,
    some,
)
from tests.games.warzone.battle.games import at
from tests.games.warzone.battle.puzzles import CAST, position, scenario, wall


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
def get_there_in_time(chance):
    """The objective is nearly all its moves away, past a target that is no use to it."""
    turns = chance.randint(2, 4)
    terms = scenario("hold", turns, at(8, -10, 3, 2), at(0, -20, 3, 1), at(0, 9 * turns - 21, 6, 4))
    return position("defender", ["5 trooper", "idle"], some(chance, "trooper", 1, 3), terms)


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


def journey(chance, turns, start, guns, goal, rival, profiles, **more):
    """A few must get from `start` to `goal`, for one victory or another. The guns stay put."""
    victory = chance.choice(["escort", "escort", "convoy", "hold", "demolition"])
    army = [f"{chance.randint(2, 4)} trooper"]
    profiles = profiles | {"sapper": {"leadership": 19}}
    if victory in ("convoy", "hold"):
        return position(
            "defender", rival, army, scenario(victory, turns, guns, start, goal, **more), profiles
        )
    if victory == "demolition":
        army, turns = ["2 sapper"], turns + 3
    terms = scenario(victory, turns, start, guns, goal, special=["confined"], **more)
    return position("attacker", army, rival, terms, profiles, **DEFENDER_WAITS)


@drawn
def walk_round_the_guns(chance):
    """They carry 12 pas and hardly move. There is time to pass them on the wider side."""
    x = chance.choice([-1, 1]) * chance.randint(3, 8)
    profiles = {"gun": POST | {"weapon": "carbine", "leadership": 0}}
    start, goal = at(x, -22, 4, 2), at(x + chance.randint(-3, 3), 22, 4, 3)
    return journey(chance, 10, start, at(x, 0, 3, 1), goal, ["3 gun"], profiles)


@drawn
def walk_the_escort_round_a_nest(chance):
    """The guns cannot leave their nest, and carry 12 pas. Either flank of the table is safe."""
    x = chance.randint(-4, 4)
    terms = scenario(
        "escort", chance.randint(8, 10), at(x, -22, 6, 3), at(x, chance.randint(-2, 6), 4, 2),
        chance.choice([NORTH, at(x, 23.75, 10, 0.5)]), special=["confined"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "carbine", "move": 3}}
    army = chance.choice([["2 trooper"], ["5 trooper"], ["3 trooper", "3 trooper"]])
    return position("attacker", army, some(chance, "gun", 2, 4), terms, profiles, **DEFENDER_WAITS)


@drawn
def walk_through_the_far_gap(chance):
    """The guns cover the near gap. The far one is out of their range."""
    way, far = chance.choice([-1, 1]), chance.randint(12, 16)
    walls = [at(-17 * way, 0, 14, 2), at((far - 8) / 2 * way, 0, far + 6 - 2, 2)]
    walls += [at((far + 26) / 2 * way, 0, 22 - far, 2)]
    profiles = {"gun": POST | {"weapon": "blunderbuss", "leadership": 0}}
    start, guns, goal = at(-8 * way, -16, 4, 2), at(-8 * way, 3, 3, 1), at(-2 * way, 22, 6, 3)
    terrain = [f"building {' + '.join(walls)}"]
    return journey(chance, 9, start, guns, goal, ["3 gun"], profiles, terrain=terrain)


@drawn
def walk_behind_the_long_wall(chance):
    """The guns sweep the straight way. The far side of the wall is hidden from them throughout."""
    way = chance.choice([-1, 1])
    terms = scenario(
        "escort", 9, at(-2 * way, -22, 4, 3), at(chance.randint(8, 12) * way, 10, 2, 2), NORTH,
        special=["confined"], terrain=[f"building {at(-9 * way, 6, 2, 36)}"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "rifle", "shooting": 25}}
    army = [f"{chance.randint(2, 4)} trooper"]
    return position("attacker", army, ["4 gun"], terms, profiles, **DEFENDER_WAITS)


@drawn
def walk_between_two_nests(chance):
    """One nest bars the west of the first half, and the other the east of the second."""
    way = chance.choice([-1, 1])
    nests = f"{at(-8 * way, -8, 2, 1)} + {at(12 * way, 14, 2, 1)}"
    terms = scenario(
        "escort",
        11,
        at(-6 * way, -22, 4, 2),
        nests,
        at(10 * way, 23.75, 8, 0.5),
        special=["confined"],
    )
    profiles = {"gun": POST | {"weapon": "blunderbuss", "actions": 2}}
    army = [f"{chance.randint(2, 4)} trooper"]
    return position("attacker", army, ["2 gun"] * 2, terms, profiles, **DEFENDER_WAITS)


@drawn
def walk_round_the_ogres(chance):
    """They stand in the way, and are a third as fast."""
    x = chance.randint(-5, 5)
    terms = scenario("escort", 8, at(x, -20, 4, 2), at(x, chance.randint(-6, -2), 4, 2), NORTH)
    profiles = {"ogre": CAST["ogre"] | {"move": 1}}
    army = [f"{chance.randint(2, 4)} trooper"]
    return position("attacker", army, ["3 ogre"], terms, profiles, **DEFENDER_WAITS)


@drawn
def fetch_it_round_the_guns(chance):
    """The nest lies between the zone and the prize, with time to go round it both ways."""
    x = chance.randint(-6, 6)
    terms = scenario("prize", 9, at(x, -22, 6, 2), at(x, -5, 2, 1), at(x, 12), special=["confined"])
    profiles = {"gun": TURRET | {"weapon": "blunderbuss"}, "runner": {"move": 4}}
    army = some(chance, "runner", 1, 2)
    return position("attacker", army, ["2 gun"], terms, profiles, **DEFENDER_WAITS)


@drawn
def walk_out_behind_the_guards(chance):
    """Nothing hurts the guards, who take nearly every hit. Waiting only runs the clock down."""
    terms = scenario(
        "escort",
        5,
        at(0, -14, 4, 2),
        at(chance.randint(-8, 8), 8, 3, 1),
        NORTH,
        special=["confined"],
    )
    profiles = {"gun": POST | {"weapon": "long_gun"}}
    army = [f"{chance.randint(2, 4)} statue"]
    return position("attacker", army, ["gun"], terms, profiles, **DEFENDER_WAITS)


@drawn
def walk_out_by_the_other_exit(chance):
    """There are two ways off the table, and the guns sit on the nearer."""
    way = chance.choice([-1, 1])
    exits = " + ".join(chance.sample([at(4 * way, 23.75, 4, 0.5), at(-23.75 * way, 14, 0.5, 4)], 2))
    terms = scenario(
        "escort", 7, at(4 * way, -10, 4, 2), at(4 * way, 20, 3, 1), exits, special=["confined"]
    )
    profiles = {"gun": TURRET | {"weapon": "carbine"}}
    army = [f"{chance.randint(2, 4)} trooper"]
    return position("attacker", army, ["3 gun"], terms, profiles, **DEFENDER_WAITS)


@drawn
def walk_out_behind_the_wood(chance):
    """The guns carry across the whole table, but not through the wood along its side."""
    way = chance.choice([-1, 1])
    terms = scenario(
        "escort", 8, at(-16 * way, -22, 14, 3), at(12 * way, chance.randint(-4, 4), 3, 1), NORTH,
        special=["confined"], terrain=[f"wood {at(-12 * way, 0, 5, 48)}"],
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "long_gun"}}
    army = [f"{chance.randint(2, 4)} trooper"]
    return position("attacker", army, ["3 gun"], terms, profiles, **DEFENDER_WAITS)


@drawn
def walk_a_platoon_round_the_guns(chance):
    """Three squads, of which half must leave. The guns in the middle carry 12 pas."""
    x = chance.randint(-4, 4)
    terms = scenario("convoy", 9, at(x, 0, 6, 1), at(x, -21, 10, 3), NORTH)
    profiles = {"gun": POST | {"weapon": "carbine"}}
    army = [f"{chance.randint(4, 6)} trooper"] * 3
    return position("defender", ["6 gun"], army, terms, profiles)


@drawn
def walk_a_full_escort_round_the_guns(chance):
    """Three squads go with it, and none can hurt the guns, which carry 12 pas from their nest."""
    x = chance.randint(-5, 5)
    terms = scenario(
        "escort", chance.choice([0, 12]), at(0, -22.5, 10, 3), at(x, 6, 6, 2), NORTH,
        special=["confined"], markers=chance.choice(["none", "everyone"]),
    )  # fmt: skip
    profiles = {"gun": TURRET | {"weapon": "carbine"}}
    army = [f"{chance.randint(4, 6)} trooper"] * 3
    return position("attacker", army, ["4 gun"], terms, profiles)


@drawn
def walk_round_rifles_on_a_wide_table(chance):
    """Rifles carry 24 pas, and these cannot leave their post. The table is wide enough."""
    x = chance.choice([-1, 1]) * chance.randint(4, 10)
    terms = scenario(
        "escort", 14, at(x, -34, 4, 2), at(x, 0, 4, 2), at(0, 35.75, 72, 0.5), special=["confined"]
    )
    keys = DEFENDER_WAITS | {"rulings.table_size": 72}
    return position("attacker", [f"{chance.randint(2, 3)} trooper"], ["8 trooper"], terms, **keys)
