"""Keeping away, and taking no risk when ahead."""

from tests.games.warzone.battle.drawn.parts import (
    ATTACKER_WAITS,
    DEFENDER_WAITS,
    TURRET,
    drawn,
    idle,
    some,
)
from tests.games.warzone.battle.games import at
from tests.games.warzone.battle.puzzles import CAST, UNARMED, position, scenario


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
def keep_the_lead(chance):
    """It has the more points. The turrets kill whoever comes near, and cannot follow."""
    terms = scenario("plans", chance.randint(4, 8), at(0, -16, 8, 4), at(0, 12, 4, 2))
    army, rival = some(chance, "trooper", 3, 6), ["3 turret", *idle(chance)]
    return position("attacker", army, rival, terms, {"turret": TURRET})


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
def run_for_the_far_side_of_the_yard(chance):
    """A horde comes from two sides, and the third is open for as long as the game lasts."""
    zones = f"{at(-20, -12, 3, 6)} + {at(20, -12, 3, 6)}"
    terms = scenario("annihilation", 3, zones, at(chance.randint(-2, 2), -4, 2, 2))
    army = some(chance, "trooper", 1, 3)
    return position("defender", ["12 zombie"] * 2, army, terms, **DEFENDER_WAITS)


@drawn
def keep_the_lead_behind_a_building(chance):
    """It has a few more points, and would lose a firefight. The guns are too slow to find it."""
    x = chance.randint(-6, 6)
    terms = scenario(
        "plans", chance.randint(3, 5), at(x + chance.choice([-8, 8]), -18, 4, 2), at(x, 14, 6, 2),
        terrain=[f"building {at(x, -14, 10, 2)}"],
    )  # fmt: skip
    profiles = {"gun": {"weapon": "rifle", "shooting": 16, "move": 2, "cost": 17}}
    count = chance.randint(2, 5)
    return position(
        "attacker", some(chance, "trooper", count, count), [f"{count} gun"], terms, profiles
    )


@drawn
def keep_the_lead_and_leave_the_bait(chance):
    """One loss would cost it the lead. The easy kill stands where the turrets cover any shot."""
    terms = scenario("plans", chance.randint(4, 8), at(0, -12, 8, 2), at(0, 12, 6, 2))
    profiles = {
        "turret": TURRET | {"weapon": "carbine"},
        "bait": UNARMED | {"cost": 1, "armour": 0, "move": 1, "actions": 1},
        "hunter": {"weapon": "shotgun", "cost": 11},
    }
    return position("attacker", some(chance, "hunter", 3, 3), ["3 turret", "bait"], terms, profiles)


@drawn
def keep_the_lead_against_equals(chance):
    """One more trooper is its whole lead. The riflemen never get within range of the far edge."""
    count = chance.randint(3, 10)
    terms = scenario("plans", 3, at(0, -12, 10, 3), at(chance.randint(-5, 5), 26, 10, 3))
    army = [f"{(count + 2) // 2} trooper", f"{(count + 1) // 2} trooper"]
    return position("attacker", army, [f"{count} trooper"], terms, **{"rulings.table_size": 64})


@drawn
def keep_the_lead_with_an_army(chance):
    """Every loss counts. The ogres cannot be hurt, and walk 6 to its 9."""
    units = chance.randint(3, 5)
    terms = scenario("plans", 3, at(0, -2, 16, 4), at(chance.randint(-6, 6), 14, 6, 2))
    profiles = {"ogre": CAST["ogre"] | {"cost": 18 * units - 3}}
    return position("attacker", ["4 trooper"] * units, ["4 ogre"], terms, profiles)


@drawn
def keep_away_while_shooting(chance):
    """It need only live. A squad that stops to shoot is caught, and one that walks is not."""
    terms = scenario("annihilation", 4, at(0, -30, 14, 3), at(chance.randint(-6, 6), -16, 6, 2))
    keys = DEFENDER_WAITS | {"rulings.table_size": 64}
    army = [f"{chance.randint(4, 6)} trooper"] * chance.randint(1, 2)
    return position("defender", ["20 zombie"] * 2, army, terms, **keys)


@drawn
def keep_away_from_the_deadly_range(chance):
    """The hunters walk as fast as it does, and kill within 6 pas. It has the room to stay ahead."""
    terms = scenario("annihilation", 3, at(0, -22, 6, 2), at(chance.randint(-8, 8), -4, 3, 2))
    profiles = {"chaser": TURRET | {"weapon": "blunderbuss", "move": 3}}
    army = some(chance, "trooper", 1, 3)
    return position("defender", ["3 chaser"], army, terms, profiles, **DEFENDER_WAITS)


@drawn
def keep_away_round_a_building(chance):
    """The table is too short to run straight, and the ogres can never catch it round the block."""
    terms = scenario(
        "annihilation", chance.randint(8, 12), at(chance.randint(-4, 4), -16, 4, 2),
        at(chance.randint(-4, 4), 12, 2, 2), terrain=[f"building {at(0, 0, 12, 12)}"],
    )  # fmt: skip
    return position(
        "defender", [f"{chance.randint(1, 2)} ogre"], ["trooper"], terms, **DEFENDER_WAITS
    )


@drawn
def keep_away_past_the_mud(chance):
    """Straight back is mud, where the zombies would catch it. To one side the ground is firm."""
    way = chance.choice([-1, 1])
    terms = scenario(
        "annihilation",
        3,
        at(0, -22, 8, 2),
        at(0, -5, 2, 2),
        terrain=[f"rough {at(10 * way, 8, 28, 22)}"],
    )
    return position(
        "defender", ["15 zombie"], some(chance, "trooper", 1, 2), terms, **DEFENDER_WAITS
    )


@drawn
def keep_away_and_kill(chance):
    """It must kill them all. A step back and two shots a turn do it, and standing does not."""
    terms = scenario(
        "annihilation", 8, at(0, 0, 2, 1), at(chance.randint(-4, 4), chance.randint(12, 16), 6, 2)
    )
    profiles = {
        "scout": {"weapon": "long_gun", "move": 6},
        "brute": CAST["ogre"] | {"armour": 0, "leadership": 30},
    }
    army = [f"{chance.randint(8, 10)} brute"]
    return position("attacker", ["scout"], army, terms, profiles, **DEFENDER_WAITS)


@drawn
def keep_the_loot_and_leave_the_rest(chance):
    """One object wins, and its own death loses. The hunters need four turns to reach the middle."""
    terms = scenario("loot", chance.randint(5, 6), at(0, -16, 10, 2), at(0, 23, 6, 2))
    profiles = {
        "courier": CAST["courier"] | {"cost": 200},
        "chaser": TURRET | {"weapon": "blunderbuss", "leadership": 0, "move": 1},
    }
    keys = {"rules.objects.per_player": chance.randint(2, 4)}
    return position("attacker", ["courier"], ["3 chaser"], terms, profiles, **keys)


@drawn
def keep_the_lead_with_the_better_army(chance):
    """It would win a fight on average, and wins for certain by keeping out of range."""
    count = chance.randint(4, 8)
    terms = scenario("plans", 3, at(0, -14, 10, 2), at(chance.randint(-5, 5), 14, 10, 2))
    profiles = {"slow": {"move": 1, "shooting": 14, "cost": 17}}
    return position(
        "attacker", some(chance, "trooper", count, count), [f"{count} slow"], terms, profiles
    )


@drawn
def keep_the_chief_out_of_it(chance):
    """It wins if its chief lives. The chief has the best gun, and a duel would be even."""
    terms = scenario("assassination", 4, at(0, -10, 4, 2), at(chance.randint(-6, 6), 18, 2, 2))
    profiles = {"chief": {"cost": 50, "shooting": 14}, "duellist": {"shooting": 14, "move": 1}}
    army = chance.choice([["chief"], ["chief + trooper"], ["chief", "2 trooper"]])
    return position("attacker", army, ["duellist"], terms, profiles, **ATTACKER_WAITS)
