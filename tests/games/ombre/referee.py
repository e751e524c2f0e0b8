"""A slow, plain reading of the rulebook and its rulings, which checks a replay line by line.

It shares no code with the engine: it has its own map, board and arithmetic.
"""

import math
from collections import Counter

import pytest

COLOURS = ["yellow", "blue", "red", "green"]
BLOCKS = """
A0   A1c  A2w  B3   B4c  B5
  A6   A7r  A8   B9   B10r B11w
D12w D13r D14  C15  C16r C17
  D18  D19c D20  C21w C22c C23
"""


def neighbours(number, rows, width):
    row, column = divmod(number, width)
    s = row % 2
    places = [(row, column - 1), (row, column + 1)]
    places += [(r, c) for r in (row - 1, row + 1) for c in (column - 1 + s, column + s)]
    return {width * r + c for r, c in places if 0 <= r < rows and 0 <= c < width}


def out_of_36(needed):
    """The table in the rulings."""
    table = {4: 33, 5: 30, 6: 26, 7: 21, 8: 15, 9: 10, 10: 6, 11: 3}
    return 35 if needed <= 3 else table.get(needed, 1)


class Referee:
    def __init__(self, settings, drawing=BLOCKS):
        self.key = settings
        lines = [line.split() for line in drawing.strip().splitlines()]
        symbols = [symbol for line in lines for symbol in line]
        self.hexes = range(len(symbols))
        self.near = [neighbours(h, len(lines), len(lines[0])) for h in self.hexes]
        self.owner = [COLOURS["ABCD".index(symbol[0])] for symbol in symbols]
        self.terrain = [symbol[1:] for symbol in symbols]
        self.building = ["none"] * len(symbols)
        self.generals = settings["rules.generals.armageddon"] + settings["rules.generals.netepic"]
        self.points, self.count, self.skills = Counter(), Counter(), {}
        self.pairings, self.history, self.ever_taken = [], [], set()
        self.me, self.wiped_out = None, False

    def follow(self, events, before_action=lambda referee, event: None):
        for event in events:
            if event["event"] in ("attack", "built", "passed"):
                before_action(self, event)
            if event["event"] not in ("assets", "double", "won", "tied"):
                getattr(self, f"on_{event['event']}")(event)
        return self

    def owned(self, colour, building=None):
        mine = [h for h in self.hexes if self.owner[h] == colour]
        return [h for h in mine if building in (None, self.building[h])]

    def power(self, colour):
        city = self.key["rules.buildings.city_power"]
        return sum(city if self.building[h] == "city" else 1 for h in self.owned(colour))

    def on_turn(self, event):
        self.turn, self.opponent, self.wins, self.order = event["turn"], {}, Counter(), []
        self.opening_power = {colour: self.power(colour) for colour in COLOURS}
        self.opening_points = Counter(self.points)

    def on_meeting(self, event):
        one, other = event["colour"], event["opponent"]
        self.opponent |= {one: other, other: one}
        self.fought = {one: [], other: []}
        if len(self.opponent) < 4:
            return
        how, round_ = self.key["rulings.pairings"], (self.turn - 1) % 4
        if how == "swiss" or (how == "round_robin" and round_ == 3):
            pair = [self.power(colour) for colour in (one, other)]
            rest = [self.power(colour) for colour in COLOURS if colour not in (one, other)]
            assert min(pair) >= max(rest) or min(rest) >= max(pair)
        elif how == "round_robin" and round_:
            assert self.opponent["yellow"] not in self.pairings[-round_:]
        self.pairings.append(self.opponent["yellow"])

    def on_duel(self, event):
        generals = event["general"], event["opponent"]
        one, other = (general.split()[0] for general in generals)
        assert self.opponent[one] == other
        assert ("NetEpic" in generals[0]) == ("NetEpic" in generals[1])
        rank = len(self.fought[one])
        assert ("NetEpic" in generals[0]) == (rank >= self.key["rules.generals.armageddon"])
        for colour, general in zip((one, other), generals, strict=True):
            peers = [g for g in self.fought[colour] if ("NetEpic" in g) == ("NetEpic" in general)]
            assert general not in peers
            assert all(self.opening_points[g] >= self.opening_points[general] for g in peers)
            self.fought[colour].append(general)
        assert self.skills.setdefault(generals, event["skill"]) == event["skill"]

        def lead(building):
            return len(self.owned(one, building)) - len(self.owned(other, building))

        def card(colour):
            cards = len(self.owned(colour, "mine")) * self.key["rules.buildings.cards_per_mine"]
            return rank < cards

        rerolls = lead("factory") * self.key["rules.buildings.rerolls_per_factory"]
        x = event["skill"] + self.key["duels.reroll"] * rerolls
        x += self.key["duels.card"] * (card(one) - card(other))
        x += self.key["duels.bunker"] * ((lead("bunker") > 0) - (lead("bunker") < 0))
        chance = (1 - self.key["draws"]) / (1 + math.exp(-x))
        assert event["chance"] == pytest.approx(chance, abs=0.0013)  # skill has two decimals
        score = {"beats": 1, "draws_with": 0.5, "loses_to": 0}[event["outcome"]]
        self.points[generals[0]] += score
        self.points[generals[1]] += 1 - score
        self.wins[one] += score == 1
        self.wins[other] += score == 0

    def on_phase(self, event):
        self.end_phase()
        self.me = me = event["colour"]
        assert all(len(fought) == self.generals for fought in self.fought.values())
        assert me not in self.order
        live = self.key["rulings.turn_order"] == "live"
        waiting = {
            colour: self.power(colour) if live else self.opening_power[colour]
            for colour in COLOURS
            if colour not in self.order
        }
        if self.key["rules.turn.order"] != "random":
            first = min if self.key["rules.turn.order"] == "weakest_first" else max
            assert waiting[me] == first(waiting.values())
        self.order.append(me)
        self.actions = self.wins[me] * self.key["rules.turn.actions_per_win"]
        self.free = self.key["rules.turn.free_builds"]
        self.attempts, self.fresh, self.new = 0, set(), set()
        self.count[f"duels.{me}"] += self.wins[me]

    def end_phase(self):
        assert self.me is None or self.actions == self.free == 0

    def settled(self):
        waits = self.key["rulings.fresh_hexes"] == "next_turn"
        return set(self.owned(self.me)) - (self.fresh if waits else set())

    def number(self, name):
        return self.key[f"rules.conquest.{name}"]

    def defence(self, target):
        building = self.building[target]
        total = self.number(building) if building in ("bunker", "city", "generator") else 0
        total += self.number("ruins") * ("r" in self.terrain[target])
        shields = len(self.near[target] & set(self.owned(self.owner[target], "generator")))
        counted = {
            "once_per_row": shields > 0,
            "per_generator": shields,
            "best_only": shields > 0 and building != "generator",
        }
        return -total - self.number("shielded") * counted[self.key["rulings.shield_stacking"]]

    def needed(self, target):
        owner, number = self.owner[target], self.number
        total = -self.defence(target)
        total += 0 if self.near[target] & self.settled() else number("not_adjacent")
        earned = (
            self.key["rulings.opponent_bonus"] == "fought" or self.wins[self.me] > self.wins[owner]
        )
        total += number("beaten") * (owner == self.opponent[self.me] and earned)
        total += (
            number("extra_attempt")
            * {
                "cumulative": self.attempts,
                "flat": self.attempts > 0,
                "successes_only": len(self.fresh),
            }[self.key["rulings.extra_attempt_penalty"]]
        )
        return number("target") - total

    def targets(self):
        return [h for h in self.hexes if self.owner[h] != self.me and self.actions]

    def sites(self, building):
        if self.count[f"builds.{self.me}.{building}"] >= self.key["rules.buildings.cap"]:
            return []
        if building == "city":
            waits = self.key["rulings.same_turn_city"] == "next_turn"
            bunkers = set(self.owned(self.me, "bunker")) & self.settled()
            return sorted(bunkers - (self.new if waits else set()))
        return [
            h
            for h in self.settled()
            if self.building[h] == "none"
            and (building != "mine" or set("wc") & set(self.terrain[h]))
            and ("r" not in self.terrain[h] or self.key["rulings.build_on_ruins"] == "allowed")
        ]

    def on_attack(self, event):
        assert event["colour"] == self.me
        assert event["hex"] in self.targets()
        self.target, self.listed = event["hex"], 0

    def on_modifier(self, event):
        self.listed += event["amount"]

    def on_conquest_roll(self, event):
        assert event["needed"] == self.needed(self.target)
        assert self.listed == self.number("target") - event["needed"]
        dice = event["first"], event["second"]
        success = dice == (6, 6) or (dice != (1, 1) and sum(dice) >= event["needed"])
        assert event["success"] == success
        self.actions -= 1
        self.attempts += 1
        self.count[f"attempts.{self.me}"] += 1
        if success:
            loser, self.owner[self.target] = self.owner[self.target], self.me
            self.wiped_out |= not self.owned(loser)
            self.fresh.add(self.target)
            self.ever_taken.add(self.target)
            self.count[f"conquests.{self.me}"] += 1
            if self.key["rulings.captured_buildings"] == "razed":
                self.building[self.target] = "none"

    def on_taken(self, event):
        assert self.owner[event["hex"]] == event["colour"]

    def on_razed(self, event):
        assert self.key["rulings.captured_buildings"] == "razed"

    def on_built(self, event):
        assert event["hex"] in self.sites(event["building"])
        assert event["free"] == (self.free > 0)
        self.free, self.actions = self.free - event["free"], self.actions - (not event["free"])
        assert self.actions >= 0
        self.building[event["hex"]] = event["building"]
        self.new.add(event["hex"])
        self.count[f"builds.{self.me}.{event['building']}"] += 1

    def on_passed(self, event):
        assert event["left"] == self.actions + self.free
        self.actions = self.free = 0

    def on_standings(self, event):
        self.end_phase()
        assert sorted(self.order) == sorted(COLOURS)
        self.history.append({colour: self.power(colour) for colour in COLOURS})
        assert self.history[-1] == {colour: event[colour] for colour in COLOURS}

    def metrics(self):
        """Every metric that is not 0, but for best_generals.wins, as skills stay hidden."""

        def alone(powers, pick):
            found = [colour for colour in COLOURS if powers[colour] == pick(powers.values())]
            return found[0] if len(found) == 1 else None

        leaders = [alone(powers, max) for powers in self.history]
        trailers = [alone(powers, min) for powers in self.history]
        winner, led = leaders[-1], [leader for leader in leaders if leader]
        found = dict(self.count) | {
            "tie": winner is None,
            "lead_changes": sum(led[n] != led[n - 1] for n in range(1, len(led))),
            "wipe_out": self.wiped_out,
            "early_leader": leaders[0] is not None,
            "early_trailer": trailers[0] is not None,
        }
        if winner:
            found[f"win.{winner}"] = found[f"acts{self.order.index(winner) + 1}.wins"] = 1
            found["comeback"] = winner in trailers
            found["early_leader.wins"] = winner == leaders[0]
            found["early_trailer.wins"] = winner == trailers[0]
        for colour in COLOURS:
            found[f"power.{colour}"] = self.power(colour)
            found[f"hexes.{colour}"] = len(self.owned(colour))
            for turn, powers in enumerate(self.history, start=1):
                found[f"turn{turn}.power.{colour}"] = powers[colour]
        for h in self.hexes:
            found[f"hex{h}.{self.owner[h]}"] = 1
            found[f"hex{h}.taken"] = h in self.ever_taken
        return {name: int(value) for name, value in found.items() if value}
