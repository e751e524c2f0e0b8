"""A slow, plain reading of the rulebook and its rulings, which checks a replay line by line.

It shares no code with the engine: it has its own map, board and arithmetic.
"""

import copy
import math
from collections import Counter

import pytest

EIGHT = ["yellow", "blue", "red", "green", "purple", "orange", "black", "white"]
COLOURS = EIGHT[:4]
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


UNCHECKED = ("assets", "double", "won", "tied", "tie_broken", "skipped", "goal", "reason")


class Referee:
    def __init__(self, settings, drawing=BLOCKS):
        self.key = settings
        self.colours = EIGHT[: settings["coalitions"]]
        lines = [line.split() for line in drawing.strip().splitlines()]
        cells = [symbol for line in lines for symbol in line]
        places = [place for place, symbol in enumerate(cells) if symbol != "."]
        symbols = [cells[place].partition("+") for place in places]
        self.hexes = range(len(symbols))
        around = [neighbours(place, len(lines), len(lines[0])) for place in places]
        self.near = [{places.index(p) for p in own if p in places} for own in around]
        self.owner = [EIGHT["ABCDEFGH".index(hex_[0])] for hex_, _, _ in symbols]
        self.terrain = [hex_[1:] for hex_, _, _ in symbols]
        self.building = [building or "none" for _, _, building in symbols]
        self.binding = settings["rulings.planning"] == "binding"
        self.generals = settings["rules.generals.armageddon"] + settings["rules.generals.netepic"]
        self.points, self.count, self.skills = Counter(), Counter(), {}
        self.pairings, self.history, self.ever_taken = [], [], set()
        self.me, self.wiped_out = None, False

    def follow(self, events, before_action=lambda referee, event: None):
        for event in events:
            if event["event"] in ("attack", "built", "passed"):
                before_action(self, event)
                self.obey(event)
            if event["event"] not in UNCHECKED:
                getattr(self, f"on_{event['event']}")(event)
        return self

    def on_standing(self, event):
        assert event["points"] == self.power(event["side"])

    def on_ahead(self, event):
        if "side" in event:
            assert self.power(event["side"]) == max(map(self.power, self.colours))

    def owned(self, colour, building=None):
        mine = [h for h in self.hexes if self.owner[h] == colour]
        return [h for h in mine if building in (None, self.building[h])]

    def power(self, colour):
        city = self.key["rules.buildings.city_power"]
        return sum(city if self.building[h] == "city" else 1 for h in self.owned(colour))

    def on_turn(self, event):
        self.turn, self.opponent, self.wins, self.order = event["turn"], {}, Counter(), []
        self.opening_power = {colour: self.power(colour) for colour in self.colours}
        self.opening_points, self.plans = Counter(self.points), {}

    def on_meeting(self, event):
        one, other = event["colour"], event["opponent"]
        self.opponent |= {one: other, other: one}
        self.fought = {one: [], other: []}
        self.check_pairs()

    def on_bye(self, event):
        assert len(self.colours) % 2
        assert all(one != other for one, other in self.opponent.items())
        self.opponent[event["colour"]] = event["colour"]
        self.wins[event["colour"]] = min(self.key["duels.bye"], self.generals)
        self.check_pairs()

    def check_pairs(self):
        if len(self.opponent) < len(self.colours):
            return
        pairs = {frozenset(pair) for pair in self.opponent.items()}
        rounds = len(self.colours) - 1 + len(self.colours) % 2
        how, round_ = self.key["rulings.pairings"], (self.turn - 1) % (rounds + 1)
        if how == "swiss" or (how == "round_robin" and round_ == rounds):
            powers = [sorted(map(self.power, pair), reverse=True) for pair in pairs]
            powers.sort(key=lambda pair: (len(pair), pair), reverse=True)  # a bye comes last
            listed = [power for pair in powers for power in pair]
            assert listed == sorted(listed, reverse=True)
        elif how == "round_robin" and round_:
            assert not any(pairs & earlier for earlier in self.pairings[-round_:])
        self.pairings.append(pairs)

    def on_plan(self, event):
        assert self.binding
        assert len(self.opponent) == len(self.colours)
        assert not self.order  # nobody has acted yet
        assert event["colour"] not in self.plans
        self.plans[event["colour"]] = self.writing = []

    def on_planned(self, event):
        assert event["hex"] in self.hexes
        self.writing.append((event.get("building", "attack"), event["hex"], event.get("retry")))

    def obey(self, event):
        """Under binding plans, an action is the first entry left that is legal."""
        if not self.binding:
            return
        plan = self.plans[self.me]
        while plan and plan[0][1] not in self.where(plan[0][0]):
            plan.pop(0)
        if event["event"] == "passed":
            assert not plan
            return
        assert plan[0][:2] == (event.get("building", "attack"), event["hex"])
        if not plan[0][2]:  # one to retry stays until its hex is taken, and so no longer a target
            plan.pop(0)

    def where(self, move):
        return self.targets() if move == "attack" else self.sites(move)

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
            for colour in self.colours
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
        assert len(self.opponent) == len(self.colours)
        if self.turn == self.key["turns"] and len(self.order) == len(self.colours):
            self.last_phase = self.copy()

    def copy(self):
        other = copy.copy(self)
        for name in ("owner", "building", "count", "fresh", "new", "ever_taken"):
            setattr(other, name, copy.copy(getattr(self, name)))
        return other

    def winner(self):
        def standing(colour):
            second = {"none": 0, "duels": self.count[f"duels.{colour}"]}
            return self.power(colour), second.get(tie_break, len(self.owned(colour)))

        tie_break = self.key["rulings.tie_break"]
        first, second = sorted(self.colours, key=standing, reverse=True)[:2]
        return first if standing(first) > standing(second) else None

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
        self.settle(success)

    def settle(self, success):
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
        assert sorted(self.order) == sorted(self.colours)
        self.history.append({colour: self.power(colour) for colour in self.colours})
        if len(self.colours) == 4:
            assert self.history[-1] == {colour: event[colour] for colour in self.colours}

    def on_power(self, event):
        assert event["power"] == self.power(event["colour"])

    def metrics(self):
        """Every metric that is not 0, but for best_generals.wins and kingmaker."""

        def alone(powers, pick):
            found = [colour for colour in self.colours if powers[colour] == pick(powers.values())]
            return found[0] if len(found) == 1 else None

        leaders = [alone(powers, max) for powers in self.history]
        trailers = [alone(powers, min) for powers in self.history]
        winner, led = self.winner(), [leader for leader in leaders if leader]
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
        for colour in self.colours:
            found[f"power.{colour}"] = self.power(colour)
            found[f"hexes.{colour}"] = len(self.owned(colour))
            for turn, powers in enumerate(self.history, start=1):
                found[f"turn{turn}.power.{colour}"] = powers[colour]
        for h in self.hexes:
            found[f"hex{h}.{self.owner[h]}"] = 1
            found[f"hex{h}.taken"] = h in self.ever_taken
        return {name: int(value) for name, value in found.items() if value}
