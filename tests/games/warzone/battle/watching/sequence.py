"""Whose go it is: the order of deployment, markers, initiative, activations and orders."""

import itertools
import math
from collections import Counter

from tests.games.warzone.battle.watching.table import BLUR, CONTACT, apart, box_of, spot_of
from tests.tabletop.plain import inside

FORTIFICATIONS = ("sandbags", "barbed_wire", "dragon_teeth", "trench")


class Sequence:
    def begin(self):
        self.scenario = self.game.rules.scenarios[self.game.scenario]
        self.unit, self.placed, self.arrived, self.due = None, [], 0, {}

    # The set-up.

    def check_terrain(self, event):
        """A fortification that was bought, and that no line of terrain accounts for."""
        kind, (x, y, width, depth) = event["kind"], box_of(event)
        if kind not in FORTIFICATIONS or any(kind in line for line in self.scenario.terrain):
            return
        assert not self.fighters, "fortifications come before units"
        room = min(self.table[2] - abs(x) - width, self.table[3] - abs(y) - depth)
        assert room >= self.game.rules.fieldworks.edge_distance - BLUR, "too near an edge"
        for other in self.boxes("building", "house", "barricade", *FORTIFICATIONS):
            grown = (*other[:2], other[2] + width, other[3] + depth)
            assert not inside((x, y), grown, -BLUR), "on another piece"
        if kind == "trench":
            zones = [box for side, boxes in self.zones.items() if self._digs(side) for box in boxes]
            shrunk = [(*zone[:2], zone[2] - width, zone[3] - depth) for zone in zones]
            assert any(inside((x, y), zone, BLUR) for zone in shrunk), "outside its owner's zone"

    def _digs(self, side):
        return "trench" in getattr(self.game, side).fortifications

    def on_deploys(self, event):
        if self.turn:
            self.arrived += 1
        elif self.placed[-1:] != [(event["side"], event["unit"])]:
            self.placed.append((event["side"], event["unit"]))

    def _hides(self, side):
        who = str(self.scenario.markers)
        return who == "everyone" or who == side

    def on_marker(self, event):
        assert self._hides(event["side"]), "it deploys in the open"
        assert any(inside(spot_of(event), box, BLUR) for box in self.zones[event["side"]])
        if "unit" not in event:
            assert self.scenario.decoys, "no decoys here"
            self.placed.append((event["side"], None))

    def _check_set_up(self):
        sides, unplaced = [side for side, _ in self.placed], 0
        for side in self.zones:
            units = len({fighter.unit for fighter in self.of(side)})
            due = int(self.game.combat.decoys * units) * (
                self._hides(side) and self.scenario.decoys
            )
            assert self.placed.count((side, None)) <= due, "too many decoys"
            assert all(self.hidden(one) == self._hides(side) for one in self.of(side))
            unplaced += due - self.placed.count((side, None))
        if str(self.scenario.deployment) == "defender_first":
            assert sides == sorted(sides, reverse=True), "the defender deploys first"
        else:  # a decoy that its player throws away takes a turn, and leaves no event
            pairs = enumerate(itertools.pairwise(sides))
            twice = [n for n, (side, after) in pairs if side == after and set(sides[n:]) != {side}]
            assert len(twice) <= unplaced, "sides take turns to deploy"

    def check_marker_turned(self, event):
        """Its unit activates, an enemy spots it or comes near, or the first turn is over."""
        marker = self.markers[event["marker"]]
        before = next(e for e in reversed(self.log[: self.at]) if e["event"] != "marker_turned")
        enemies = [one for one in self.standing() if one.side != marker["side"]]
        reach = self.game.combat.marker_reach + BLUR
        hidden = self.members(marker.get("unit"))
        assert (
            self.turn_over
            or self.log[self.at + 1].get("unit", "") == marker.get("unit")
            or (before["event"] == "decoy_played" and before["marker"] == event["marker"])
            or (self.log[self.at - 2].get("marker") == event["marker"] and before.get("passed"))
            or any(math.dist(one.spot, spot_of(marker)) <= reach for one in enemies)
            or any(apart(one, other) <= CONTACT + BLUR for one in enemies for other in hidden)
        ), "nothing turns it up"

    # Turns and activations.

    def check_turn(self, event):
        if not self.turn:
            self._check_set_up()

    def on_turn(self, event):
        self.initiative, self.next_side, self.ordered = {}, 0, None
        self.activated, self.cut_short, self.turn_over = set(), False, False

    def on_initiative(self, event):
        self.initiative[event["side"]] = event["total"]
        self.due = {fighter.unit: fighter.side for fighter in self.standing()}

    def on_killed(self, event):
        unit = self.fighters[event["who"]].unit
        if not any(other.unit == unit for other in self.standing()):
            self.due.pop(unit, None)

    on_leaves = on_buried = on_killed

    def check_order(self, event):
        officer, unit = self.fighters[event["who"]], event["unit"]
        chief = next(fighter for fighter in self.members(unit) if fighter.able)
        assert officer.profile.officer
        assert chief.side == officer.side
        assert self.ordered is None, "one order a turn"
        assert unit not in self.activated
        assert chief.profile.leadership < officer.profile.leadership, "it outranks the officer"
        assert apart(officer, chief) <= self.command(self.game.combat.order_distance) + BLUR

    def command(self, pas):
        return max(pas + self.game.rules.night.command * self.game.night, 1.5)

    def on_order(self, event):
        self.ordered = event["unit"]

    def on_turn_cut_short(self, event):
        self.cut_short = True

    def _take_turn(self, side):
        assert len(set(self.initiative.values())) == len(self.initiative), "a tie stands"
        order = sorted(self.initiative, key=self.initiative.get, reverse=True)
        while (first := order[self.next_side % len(order)]) != side:
            assert first not in self.due.values(), f"it was for {first} to activate"
            self.next_side += 1
        self.next_side += 1

    def on_decoy_played(self, event):
        self._end_activation()
        assert "unit" not in self.markers[event["marker"]]
        assert self.markers[event["marker"]]["side"] == event["side"]
        assert not self.ordered
        self._take_turn(event["side"])

    def on_activation(self, event):
        self._end_activation()
        self.unit, self.tests = event["unit"], Counter()
        members = self.members(self.unit)
        assert self.unit not in self.activated, "a second activation"
        assert not self.cut_short
        assert not self.hidden(members[0]), "it is still under its marker"
        if self.ordered:
            assert self.unit == self.ordered
        else:
            self._take_turn(members[0].side)
        self.ordered = None
        self.activated.add(self.unit)
        self.due.pop(self.unit, None)

    def on_survival_test(self, event):
        self.tests["survival"] += 1

    on_survival_test_skipped = on_survival_test

    def _end_activation(self):
        if self.unit and any(fighter.unit == self.unit for fighter in self.standing()):
            assert self.tests["survival"] == (not self.fair_weather), "one survival test each"
        self.unit = None

    def on_turn_end(self, event):
        self._end_activation()
        self.turn_over = True
        assert self.cut_short or not self.due, f"{list(self.due)} never activated"

    def on_result(self, event):
        self._end_activation()
        assert self.metrics.get("reinforcements", 0) == self.arrived
