"""What the drawn puzzles are made of."""

from tests.games.warzone.battle.games import at

NORTH = at(0, 23.75, 48, 0.5)
DEFENDER_WAITS, ATTACKER_WAITS = {"deadline_winner": "defender"}, {"deadline_winner": "attacker"}
TURRET = {"weapon": "shotgun", "armour": 40, "leadership": 30, "move": 1}
POST = TURRET | {"actions": 1}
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
