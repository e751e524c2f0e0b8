"""A player who knows no rule, and tries anything. Only the rules keep its games legal."""

import random

import numpy as np

from sim.games.warzone.rules.battle.state import Ask
from tests.games.warzone.battle.by_hand import ByHand, Do

# The rare ones come first, or a move would nearly always be taken before them.
_RARE = [str(do) for do in Do if do >= Do.OPEN_DOOR]
_USUAL = ["move"] * 6 + ["shoot"] * 3 + ["charge"] * 3 + [str(do) for do in Do if do >= Do.FORTIFY]


class Chancer:
    def __init__(self, seed):
        self.chance = random.Random(seed)

    def __call__(self, table):
        chance, ask = self.chance, table.place.ask
        if ask == Ask.ACTION:
            for action in chance.sample(_RARE, 5) + chance.choices(_USUAL, k=8):
                if self._try(table, action) and not table.place.in_hand:
                    break
        elif ask == Ask.REACTION:
            self._try(table, chance.choice(_USUAL))
            table.do(chance.choice(["shoot", "charge"]), whom=table.place.mover)
        elif ask == Ask.DEPLOYMENT and not table.battle.sides[table.place.side].packed:
            self._deploy(table)
        elif ask == Ask.FORTIFICATION:
            spots = ((chance.uniform(-16, 16), chance.uniform(-16, 16)) for _ in range(20))
            any(table.do("fortify", at=spot, number=chance.randrange(2)) for spot in spots)
        elif ask == Ask.DECOY:
            table.do("place_decoy", at=self._in_zone(table))
            table.do("place_decoy", at=self._in_zone(table))
        elif ask != Ask.DEPLOYMENT:
            for action in ("activate", "play_decoy", "call_up", chance.choice(_USUAL)):
                self._try(table, action, anyone=True)

    def _in_zone(self, table):
        """Or a little outside."""
        zone = table.battle.sides[table.place.side].zone
        rect = zone.rects[self.chance.randrange(zone.count)]
        return (
            rect.x + self.chance.uniform(-1.2, 1.2) * rect.half_width,
            rect.y + self.chance.uniform(-1.2, 1.2) * rect.half_depth,
        )

    def _deploy(self, table):
        unit, (x, y) = table.field.units[table.place.unit], self._in_zone(table)
        for who in range(unit.first, min(unit.end + 1, table.field.figure_count)):
            table.do(
                "deploy", who, at=(x + self.chance.randint(-3, 3), y + self.chance.randint(-3, 3))
            )

    def _near(self, things, x, y, shunned=0):
        """The number of one of the nearest few."""
        order = np.argsort(np.hypot(things["x"] - x, things["y"] - y) + 1000 * shunned)
        return int(order[min(int(self.chance.expovariate(0.6)), len(order) - 1)])

    def _try(self, table, action, anyone=False):
        chance, field = self.chance, table.field
        figures, stranger = field.figures[: field.figure_count], anyone or chance.random() < 0.05
        who = chance.randrange(len(figures)) if stranger else max(table.place.figure, 0)
        x, y = table.spot(who)
        hostile = action in ("shoot", "aim", "charge", "strike", "move") and chance.random() < 0.9
        shunned = hostile & ((figures["side"] == figures["side"][who]) | (figures["state"] > 0))
        whom, things = self._near(figures, x, y, shunned), _things(table, action)
        if things is None:
            counts = dict.fromkeys(("order", "activate"), field.unit_count)
            counts |= dict.fromkeys(("spot", "play_decoy"), table.battle.marker_count + 1)
            number = chance.randrange((counts | {"move": 3}).get(action, 1))
        elif len(things):
            number = self._near(things, x, y)
        else:
            return False
        hands = {"attack_piece": (-1, 0, 1), "shoot": (0, 0, 1)}.get(action, (0,))
        goal = self._goal(table, action, x, y, whom)
        return table.do(action, who, whom, number, chance.choice(hands), goal)

    def _goal(self, table, action, x, y, whom):
        chance, tokens = self.chance, _things(table, "take")
        spread = {"lay_mine": 1, "fire_flare": 25}.get(action, 8)
        goals = [(x + chance.uniform(-spread, spread), y + chance.uniform(-spread, spread))]
        if action == "move":
            goals += [table.spot(whom), (0, 0)] * 2
        if action == "move" and len(tokens):
            token = tokens[self._near(tokens, x, y)]
            goals += [(token.x, token.y)] * 2
        return chance.choice(goals)


def _things(table, action):
    """Those that the action is about, if it is about any that have a place."""
    battle, field = table.battle, table.field
    if action in ("attack_piece", "open_door", "shut_door"):
        return field.table.pieces["rect"][: field.table.count]
    if action in ("take", "pass_on", "defuse"):
        return battle.tokens[: battle.token_count]
    if action in ("pull", "push"):
        return field.table.pieces["rect"][battle.gates["piece"][: battle.gate_count]]
    return field.figures[: field.figure_count] if action == "carry" else None


def by_chance(game, trial):
    """The replay of a game between such players."""
    table = ByHand(game, trial)
    table.finish(Chancer(trial))
    return table.trace()
