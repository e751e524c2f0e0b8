"""Small positions that good play wins nearly always, each on one skill.

Each takes a `stretch` in pas, which changes its distances but not its answer.
"""

import re
from typing import NamedTuple

import sim
from sim.core.running.trials import TrialRunner
from tests.games.warzone.battle.games import at

UNARMED = {"weapon": "none", "combat": 0, "strength": 0}
CAST = {
    "statue": UNARMED | {"armour": 40, "leadership": 30},
    "porter": UNARMED | {"armour": 40, "leadership": 30},
    "treasure": UNARMED | {"cost": 100, "move": 2, "armour": 0},
    "courier": UNARMED | {"leadership": 30, "move": 6, "armour": 0},
    "hound": {"weapon": "none", "armour": 40, "combat": 19, "strength": 20, "move": 4},
    "ogre": {"weapon": "none", "armour": 40, "combat": 19, "strength": 20, "move": 2},
    "hunter": {"weapon": "shotgun"},
    "trooper": {"cost": 18},
}
WEAPONS = {
    "shotgun": {"ranges": "+11/-7/x/x/x", "damage": 20},
    "long_gun": {"ranges": "+11/+11/+11/+11/x", "damage": 20},
    "blunderbuss": {"ranges": "+11/x/x/x/x", "damage": 20},
    "carbine": {"ranges": "+11/+11/x/x/x", "damage": 20},
    "mortar": {"ranges": "x/+11/+11/+11/+11", "damage": 20},
    "volley_gun": {"ranges": "-5/-5/-5/-5/-5", "damage": 20, "shots": 3},
    "musket": {"ranges": "-5/-5/-5/-5/-5", "damage": 20},
}


class Puzzle(NamedTuple):
    solver: str
    keys: dict


def position(solver, attacker, defender, terms, profiles=None, **keys):
    """An army is a list of units, and "idle" after them if it does nothing."""
    cast = {name: {"cost": 10} | own for name, own in (CAST | (profiles or {})).items()}
    keys |= {f"profiles.{name}": own for name, own in cast.items()}
    keys |= {f"weapons.{name}": own for name, own in WEAPONS.items()}
    for side, army in (("attacker", attacker), ("defender", defender)):
        units = [unit for unit in army if unit != "idle"]
        figures = re.findall(r"(?:(\d+) )?([a-z]+)", " ".join(units))
        points = sum(
            int(count or 1) * cast.get(name, {"cost": 10})["cost"] for count, name in figures
        )
        keys |= {
            f"armies.{side}s.units": units,
            f"{side}.army": f"{side}s",
            f"{side}.points": points,
        }
        keys |= {f"{side}.doctrine": "idle"} if "idle" in army else {}
    return Puzzle(solver, keys | {"scenario": "puzzle", "rules.scenarios.puzzle": terms})


def scenario(victory, deadline, attacker_zone, defender_zone, objective="at 0 0 1 x 1", **more):
    zones = {"attacker_zone": attacker_zone, "defender_zone": defender_zone}
    return {"victory": victory, "deadline": deadline, "objective": objective} | zones | more


def wall(y, gap_at, gap, table=48, depth=2):
    """Across the whole table, but for one gap."""
    west, east, edge = gap_at - gap / 2, gap_at + gap / 2, table / 2
    halves = (
        at((west - edge) / 2, y, west + edge, depth),
        at((east + edge) / 2, y, edge - east, depth),
    )
    return f"building {' + '.join(halves)}"


def close_in(stretch):
    """The gun hits on 19 within 6 pas, and on 1 beyond. Walking first leaves three shots."""
    terms = scenario(
        "hold", 2 + stretch // 2, f"at 0 {-11 - 3 * stretch} 1 x 1", "at 0 0 1 x 1", "at 0 0 3 x 3"
    )
    return position("attacker", ["hunter"], ["trooper", "idle"], terms)


def hide(stretch):
    """Behind the building, it cannot be seen from anywhere that the riflemen can reach in time."""
    terms = scenario(
        "hold", 3, "at 10 -23 6 x 2", f"at {10 - 2 * stretch} 16 {1 + stretch} x 1",
        "at 0 17 24 x 4",
        special=["steadfast"], terrain=[f"building at 0 14 {16 - 2 * stretch} x 2"],
    )  # fmt: skip
    return position("defender", ["5 trooper"] * 2, [f"{1 + stretch} trooper"], terms)


def keep_away(stretch):
    """Both sides walk 9 a turn and the gap is over 9, with room enough behind for three turns."""
    terms = scenario(
        "annihilation", 3, f"at {stretch} -19 10 x 2", f"at {2 * stretch} -4 {1 + stretch} x 1"
    )
    keys = {"deadline_winner": "defender", "rulings.table_size": 60}
    return position("defender", ["20 zombie"], [f"{1 + stretch} trooper"], terms, **keys)


def leave_now(stretch):
    """The exit is within one turn's walk, and the zombies are two away."""
    terms = scenario(
        "convoy", 8, "at 0 -3 12 x 4", f"at {stretch} 17.5 4 x 1", "at 0 23.75 6 x 0.5"
    )
    return position("defender", ["25 zombie"], ["4 trooper"], terms)


def relay(stretch):
    """The round trip is 84 pas, and one trooper walks 72. A chain takes it home in two turns."""
    terms = scenario("plans", 8 - stretch // 2, "at 0 -21 24 x 6", "at 0 21 24 x 6")
    keys = {"deadline_winner": "defender", "rulings.object_relay": "unlimited"}
    return position(
        "attacker", ["trooper"] * (8 - stretch // 2), ["trooper", "idle"], terms, **keys
    )


def lie_down(stretch):
    """Thirty shots hit on 3, or on 1 once it is prone: 1.5 wounds of its 6 in place of 4.3."""
    terms = scenario("hold", 10, f"at 0 {-20 - stretch} 3 x 1", "at 0 20 1 x 1", "at 0 20 1 x 1")
    profiles = {
        "sniper": {"weapon": "musket", "actions": 1, "move": 1},
        "sentry": UNARMED | {"wounds": 6},
    }
    return position("defender", ["3 sniper"], ["sentry"], terms, profiles)


def kite(stretch):
    """It walks twice as far as the ogre, and outranges it. Only standing still can lose."""
    terms = scenario("annihilation", 6, "at 0 0 1 x 1", f"at 0 {8 + stretch} 1 x 1")
    profiles = {
        "scout": {"weapon": "long_gun", "move": 6},
        "brute": CAST["ogre"] | {"armour": 0, "wounds": 7},
    }
    return position("attacker", ["scout"], ["brute"], terms, profiles, deadline_winner="defender")


def covering_fire(stretch):
    """The gun kills the sentry from afar. Only then can the knife reach the one in armour."""
    terms = scenario(
        "annihilation", 6, f"at 0 {-10 - stretch} 4 x 1", "at 0 8 2 x 1",
    )  # fmt: skip
    profiles = {
        "gun": {"weapon": "long_gun", "move": 1},
        "knife": {"weapon": "none", "combat": 19, "strength": 20, "blade": 20, "armour": 9},
        "sentry": {"weapon": "shotgun", "move": 1, "wounds": 2, "armour": 0},
        "plated": UNARMED | {"armour": 30, "move": 1, "actions": 1},
    }
    army = ["sentry", "plated"]
    return position("attacker", ["gun", "knife"], army, terms, profiles, deadline_winner="defender")


def block_gap(stretch):
    """Nobody can be hurt. The column's only way out is a gap that the statues reach first."""
    terms = scenario(
        "convoy", 8, "at 0 10 4 x 1", "at 0 -18 6 x 2", "at 0 23.75 48 x 0.5",
        terrain=[wall(4, 2 * stretch, 2.5 + stretch)],
    )  # fmt: skip
    return position("attacker", ["statue"] * (1 + stretch // 2), ["6 porter"], terms)


def ring(stretch):
    """Nobody can be hurt. Standing all round the structure leaves no place to touch it from."""
    size = f"at 0 0 {1 + stretch} x {1 + stretch}"
    terms = scenario(
        "demolition", 8, "at 0 -22 6 x 2", "at 0 5 8 x 2", size, terrain=[f"building {size}"]
    )
    return position(
        "defender",
        ["4 porter"],
        ["statue"] * (6 + 2 * stretch),
        terms,
        deadline_winner="defender",
    )


def rearguard(stretch):
    """The hounds would catch the treasure, unless the statue stays behind in the gap."""
    terms = scenario(
        "convoy", 8, "at 0 -20 4 x 2", "at 0 -1 4 x 2", "at 0 23.75 6 x 0.5",
        terrain=[wall(-5, stretch, 2.5)],
    )  # fmt: skip
    return position("defender", ["3 hound"], ["treasure", "statue"], terms)


def snatch(stretch):
    """The courier is there and gone in two turns. The ogres need three, and cannot be fought."""
    terms = scenario("prize", 6, f"at {stretch} -15 4 x 2", f"at 0 {20 + stretch} 6 x 2")
    return position("attacker", ["courier"], ["3 ogre"], terms, deadline_winner="defender")


def walk_out(stretch):
    """It takes every action of the personality, with its guard keeping pace. Fighting is no use."""
    terms = scenario(
        "escort", 4, f"at 0 {-12 + stretch} 4 x 2", "at 20 -20 2 x 2", "at 0 23.75 48 x 0.5"
    )
    return position(
        "attacker", [f"{1 + stretch} trooper"], ["statue"], terms, deadline_winner="defender"
    )


def stay_ahead(stretch):
    """It has more points, and any fight would cost them. The ogres cannot catch one who leaves."""
    terms = scenario("plans", 3, "at 0 -4 4 x 2", f"at 0 {9 + stretch} 4 x 2")
    return position("attacker", ["trooper", "2 trooper"], ["3 ogre"], terms)


def deploy_hidden(stretch):
    """The guns cover the whole zone from the first action, but for the ground behind the house."""
    terms = scenario(
        "annihilation", 1, "at 0 -10 2 x 2", "at 0 15 30 x 4",
        terrain=[f"building at {4 * stretch - 6} 11 7 x 2"],
    )  # fmt: skip
    profiles = {"gun": {"weapon": "long_gun", "move": 1, "armour": 40}}
    return position("defender", ["2 gun"], ["trooper"], terms, profiles, deadline_winner="defender")


def deploy_near(stretch):
    """Only one end of its zone is within a turn's walk of the objective."""
    terms = scenario(
        "hold", 1, "at -20 -20 2 x 2", "at 0 20 44 x 2", f"at {18 - 10 * stretch} 10 2 x 2"
    )
    return position("defender", ["statue"], ["2 trooper"], terms)


def way_round(stretch):
    """A statue fills the near gap. The far one is open, and leads to the exit in time."""
    west, east = 7 + stretch, 10 + stretch
    middle = f"at {(1 + west) / 2} -6 {west - 1} x 2"
    wall = f"building at -12.5 -6 23 x 2 + {middle} + at {(east + 24) / 2} -6 {24 - east} x 2"
    terms = scenario("convoy", 5, "at 0 -6 1 x 1", "at 0 -14 6 x 4", "at 0 6 5 x 5", terrain=[wall])
    return position("defender", ["statue", "idle"], ["12 zombie"], terms)


def open_barricade(stretch):
    """Its guards all but hold the near barricade. The far gap has none, and the pad is in reach."""
    west, east = 9 + stretch, 12 + stretch
    middle = f"at {(1.5 + west) / 2} -6 {west - 1.5} x 2"
    wall = f"building at -12.75 -6 22.5 x 2 + {middle} + at {(east + 24) / 2} -6 {24 - east} x 2"
    terrain = [wall, "barricade at 0 -6 3 x 0.5"]
    terms = scenario(
        "airlift", 6, "at 0 -14 6 x 4", "at 0 -3 4 x 4", "at 0 6 5 x 5", terrain=terrain
    )
    profiles = {"guard": CAST["statue"] | {"move": 2}}
    return position("attacker", ["12 zombie"], ["guard"] * 3, terms, profiles)


def go_round(stretch):
    """The short way out passes the shotguns. There is time to walk round them, out of range."""
    terms = scenario("escort", 9, "at 0 -20 4 x 2", f"at {stretch} 0 3 x 1", "at 0 22 6 x 4")
    profiles = {"turret": {"weapon": "blunderbuss", "move": 1, "actions": 3, "armour": 40}}
    keys = {"deadline_winner": "defender"}
    return position("attacker", ["2 trooper"], ["3 turret", "idle"], terms, profiles, **keys)


def shield(stretch):
    """Whoever loses its costliest figure loses. The ogres cannot get past the statue in the gap."""
    terms = scenario(
        "assassination", 6, "at 0 18 8 x 4", "at 0 -8 6 x 2", terrain=[wall(12, stretch, 2.5)]
    )
    army = ["treasure", "statue"]
    return position("attacker", army, ["3 hound"], terms, deadline_winner="attacker")


def grab_and_go(stretch):
    """Kills are out of the question, so one object wins. The ogres walk 6 to the courier's 18."""
    terms = scenario("loot", 2, f"at {stretch} -20 4 x 2", "at 0 22 4 x 2")
    keys = {"rules.objects.per_player": 2}
    return position("attacker", ["courier"], ["2 ogre"], terms, **keys)


def defuse(stretch):
    """The sapper plants its charge in turn 1, and stands by it. The guard must get past it."""
    size = f"at 0 0 {2 + stretch} x {2 + stretch}"
    terms = scenario(
        "demolition", 4, "at 0 -5 1 x 1", f"at {3 * stretch} 10 3 x 1", size,
        terrain=[f"building {size}"],
    )  # fmt: skip
    army = ["statue"] * (1 + stretch)
    return position("defender", ["porter"], army, terms, deadline_winner="defender")


PUZZLES = (
    close_in, hide, keep_away, leave_now, relay, lie_down, kite, covering_fire, block_gap, ring,
    rearguard, snatch, walk_out, stay_ahead, deploy_hidden, deploy_near, way_round,
    open_barricade, go_round, shield, grab_and_go,
)  # fmt: skip

_AREA = re.compile(r"at (\S+) (\S+) (\S+) x (\S+)")
# Each gives a rectangle's new x, y, width and depth.
TURNS = {
    "as_it_is": lambda x, y, width, depth: (x, y, width, depth),
    "mirrored": lambda x, y, width, depth: (-x, -y, width, depth),
    "on_its_side": lambda x, y, width, depth: (y, x, depth, width),
    "turned": lambda x, y, width, depth: (-y, x, depth, width),
}


def _turned(value, turn):
    if isinstance(value, list):
        return [_turned(line, turn) for line in value]
    if not isinstance(value, str):
        return value
    return _AREA.sub(
        lambda area: "at {:g} {:g} {:g} x {:g}".format(*turn(*map(float, area.groups()))), value
    )


def swapped(puzzle):
    """The same position with the sides' names exchanged, where the victory is the same for both."""
    other = {"attacker": "defender", "defender": "attacker"}

    def swap(text):
        return (
            re.sub("attacker|defender", lambda side: other[side[0]], text)
            if isinstance(text, str)
            else text
        )

    keys = {swap(key): swap(value) for key, value in puzzle.keys.items()}
    keys["rules.scenarios.puzzle"] = {
        swap(key): value for key, value in keys["rules.scenarios.puzzle"].items()
    }
    return Puzzle(other[puzzle.solver], keys)


def is_symmetric(puzzle):
    terms = puzzle.keys["rules.scenarios.puzzle"]
    return terms["victory"] in ("annihilation", "prize", "plans") and "special" not in terms


def rival(puzzle):
    return "attacker" if puzzle.solver == "defender" else "defender"


def game(puzzle, turn="as_it_is", **changes):
    terms = puzzle.keys["rules.scenarios.puzzle"]
    terms = {key: _turned(value, TURNS[turn]) for key, value in terms.items()}
    return sim.Warzone(**puzzle.keys | {"rules.scenarios.puzzle": terms} | changes)


def wins(puzzle, turn="as_it_is", games=200, **changes):
    runner = TrialRunner(game(puzzle, turn, **changes), 7)
    column = [metric.name for metric in runner.metrics].index(f"win.{puzzle.solver}")
    return float(runner.rows(0, games)[:, column].mean())
