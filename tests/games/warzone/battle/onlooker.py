"""Follows a replay as someone at the table would, and objects to whatever the rules forbid.

It knows the game's keys and the replay's events, and nothing of the engine.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from tests.tabletop.plain import inside, meets, shortest_way

BLUR = 0.001
CONTACT = 1.05  # between centres
BAND_ENDS = (6, 12, 24, 36, 48)
ONE_ACTION = {
    *("fires", "aims", "waits", "order", "helps", "rally", "stands", "attacks_piece"),
    *("plants", "defuses", "pulls", "pushes", "unjams", "breaks_off"),
}


@dataclass
class Fighter:
    side: str
    unit: str
    profile: object
    spot: tuple
    wounds: int
    state: str = "present"
    held: bool = False
    waiting: bool = False

    @property
    def able(self):
        return self.state == "present" and not self.held


def _box(event):
    return event["x"], event["y"], event["along_x"] / 2, event["along_y"] / 2


class Onlooker:
    def __init__(self, game, trace):
        self.game, self.metrics, self.log = game, trace.metrics, trace.events
        self.fighters, self.zones, self.objective = {}, defaultdict(list), []
        self.pieces, self.gone, self.morale = {}, set(), {}
        self.turn, self.unit, self.reacting, self.leaving = 0, None, None, None
        self.deployed, self.due = Counter(), {}
        assert not trace.events_left_out
        for number, event in enumerate(trace.events):
            try:
                if event["event"] in ONE_ACTION:
                    self._spend(event)
                getattr(self, f"on_{event['event']}", lambda event: None)(event)
            except AssertionError as error:
                lines = "\n".join(e["text"] for e in trace.events[max(number - 12, 0) : number + 1])
                raise AssertionError(f"{error}\n{game!r}\n{lines}") from error

    def of(self, side):
        return [fighter for fighter in self.fighters.values() if fighter.side == side]

    def standing(self):
        return [fighter for fighter in self.fighters.values() if fighter.state == "present"]

    def boxes(self, *kinds):
        listed = self.pieces.items()
        return [box for n, (kind, box) in listed if kind in kinds and n not in self.gone]

    # The table.

    def on_table(self, event):
        self.table = (0, 0, event["along_x"] / 2, event["along_y"] / 2)

    def on_zone(self, event):
        self.zones[event["side"]].append(_box(event))

    def on_objective(self, event):
        self.objective.append(_box(event))

    def on_terrain(self, event):
        self.pieces[event["piece"]] = event["kind"], _box(event)

    def on_terrain_gone(self, event):
        self.gone.add(event["piece"])

    def on_barricade(self, event):
        (self.gone.remove if event["shut"] else self.gone.add)(event["piece"])

    # Where figures stand.

    def _stand(self, fighter, event):
        spot = fighter.spot = event["x"], event["y"]
        assert inside(spot, self.table, BLUR), "off the table"
        for other in self.standing():
            assert other is fighter or math.dist(spot, other.spot) > 1 - BLUR, "bases overlap"
        if not fighter.profile.flyer:
            solid = self.boxes("building", "barricade")
            assert not any(inside(spot, box, 0.4 - BLUR) for box in solid), "in a building"

    def on_deploys(self, event):
        assert event["who"] not in self.fighters
        profile = self.game.profiles[event["profile"]]
        fighter = Fighter(event["side"], event["unit"], profile, (), profile.wounds)
        self._stand(fighter, event)
        self.fighters[event["who"]] = fighter
        self.deployed[self.turn > 0] += 1
        assert any(inside(fighter.spot, box, BLUR) for box in self.zones[fighter.side])

    def on_move(self, event):
        fighter = self.fighters[event["who"]]
        start = fighter.spot
        if self.turn:
            self._spend(event)
        self._stand(fighter, event)
        if self.turn:
            near = [] if fighter.profile.flyer else self.boxes("building", "barricade")
            near = [box for box in near if inside(start, box, fighter.profile.move + 1)]
            direct = not any(meets(start, fighter.spot, box) for box in near)
            way = (
                math.dist(start, fighter.spot)
                if direct
                else shortest_way(start, fighter.spot, near)
            )
            assert way <= fighter.profile.move + BLUR, "too far, or through a building"

    def on_thrown(self, event):
        assert self.fighters[event["who"]].state == "present"
        self._stand(self.fighters[event["who"]], event)

    # Figures are conserved.

    def _becomes(self, event, state, *before):
        fighter = self.fighters[event["who"]]
        assert fighter.state in before, f"it was {fighter.state}"
        fighter.state = state
        if not any(other.unit == fighter.unit for other in self.standing()):
            self.due.pop(fighter.unit, None)
        return fighter

    def on_wound(self, event):
        fighter = self.fighters[event["who"]]
        fighter.wounds -= 1
        assert fighter.wounds == event["left"] > 0

    def on_killed(self, event):
        self._becomes(event, "dead", "present", "buried").held = False
        self.fallen.add(event["who"])

    def on_leaves(self, event):
        self._becomes(event, event["state"], "present")

    def on_buried(self, event):
        self._becomes(event, "buried", "present")

    def on_found(self, event):
        fighter = self._becomes(event, "present", "buried")
        fighter.held = event["hold"] != "free"
        self._stand(fighter, event)

    def on_revived(self, event):
        fighter = self._becomes(event, "present", "dead")
        assert event["who"] in self.fallen, "it was lost in an earlier turn"
        assert not fighter.profile.vehicle
        fighter.wounds = 1
        self._stand(fighter, event)

    def on_held(self, event):
        self.fighters[event["who"]].held = True

    def on_freed(self, event):
        self.fighters[event["who"]].held = False

    on_climbs = on_freed

    def on_morale(self, event):
        self.morale[event["unit"]] = event["morale"]

    def on_result(self, event):
        self._end_activation()
        for side in self.zones:
            lost = [fighter for fighter in self.of(side) if fighter.state in ("dead", "fled")]
            free = self.game.profiles["personality"]
            assert self.metrics[f"losses.{side}"] == len(lost)
            assert self.metrics[f"points_lost.{side}"] == sum(
                fighter.profile.cost for fighter in lost if fighter.profile is not free
            )
        assert self.metrics.get("reinforcements", 0) == self.deployed[True]
        assert self.metrics["turns"] == self.turn
        outcomes = [f"win.{side}" for side in self.zones] + ["draw", "unfinished"]
        assert sum(self.metrics[name] for name in outcomes) == 1

    # Turns and activations.

    def on_turn(self, event):
        self.turn += 1
        assert event["turn"] == self.turn
        self.initiative, self.next_side, self.ordered, self.cut_short = {}, 0, None, False
        self.activated, self.fired, self.fallen = set(), set(), set()

    def on_initiative(self, event):
        self.initiative[event["side"]] = event["total"]
        self.due = {fighter.unit: fighter.side for fighter in self.standing()}

    def on_order(self, event):
        assert self.fighters[event["who"]].profile.officer
        self.ordered = event["unit"]

    def on_turn_cut_short(self, event):
        self.cut_short = True

    def on_activation(self, event):
        self._end_activation()
        self.unit, self.spent, self.tests, self.bitten = event["unit"], Counter(), 0, False
        assert self.unit not in self.activated, "a second activation"
        assert not self.cut_short
        members = [fighter for fighter in self.fighters.values() if fighter.unit == self.unit]
        if self.ordered:
            assert self.unit == self.ordered
        else:
            assert len(set(self.initiative.values())) == len(self.initiative), "a tie stands"
            order = sorted(self.initiative, key=self.initiative.get, reverse=True)
            while (side := order[self.next_side % len(order)]) != members[0].side:
                assert side not in self.due.values(), f"it was for {side} to activate"
                self.next_side += 1
            self.next_side += 1
        self.ordered = None
        self.activated.add(self.unit)
        self.due.pop(self.unit, None)
        for fighter in members:
            fighter.waiting = False

    def on_survival_test(self, event):
        self.tests += 1

    on_survival_test_skipped = on_survival_test

    def on_hazard(self, event):
        self.bitten = event["hazard"] == "sand_vipers"  # their victims' charges are no actions

    def _end_activation(self):
        if self.unit and any(fighter.unit == self.unit for fighter in self.standing()):
            assert self.tests == (self.game.environment != "none"), "one survival test each"
        self.unit = self.reacting = None

    def on_turn_end(self, event):
        self._end_activation()
        assert self.cut_short or not self.due, f"{list(self.due)} never activated"

    # Actions.

    def _spend(self, event):
        who, fighter = event["who"], self.fighters[event["who"]]
        assert fighter.able, "it cannot act"
        if self.game.scenario == "annihilation" and fighter.side == "defender" and not self.bitten:
            assert inside(fighter.spot, self.zones["defender"][0], BLUR), "it has left its zone"
        if who == self.reacting:
            self.reacting = who if event["event"] == "move" else None
            return
        assert fighter.unit == self.unit, "it is not its turn"
        leaving = event["event"] == "move" and who == self.leaving
        self.leaving = who if event["event"] == "breaks_off" else None
        if event["event"] == "move" and not (leaving or self.bitten):
            assert self.morale.get(fighter.unit) == "routed" or not self._in_melee(fighter), (
                "it walked out of a melee"
            )
        if who.startswith("personality") and not (self.spent[who] or self.bitten):
            assert self._escorted(fighter), "the personality acts with nobody in contact"
        self.spent[who] += not (leaving or self.bitten)
        assert self.spent[who] <= fighter.profile.actions, "too many actions"

    def _escorted(self, ward):
        return any(
            other is not ward and other.able and math.dist(ward.spot, other.spot) <= CONTACT + BLUR
            for other in self.of(ward.side)
        )

    def on_waits(self, event):
        self.fighters[event["who"]].waiting = True

    def on_reacts(self, event):
        fighter = self.fighters[event["who"]]
        assert fighter.waiting
        fighter.waiting, self.reacting = False, event["who"]

    def _in_melee(self, fighter):
        return not fighter.profile.flyer and any(
            other.side != fighter.side
            and not other.profile.flyer
            and math.dist(fighter.spot, other.spot) < CONTACT - BLUR
            for other in self.standing()
        )

    def on_attacks(self, event):
        fighter, victim = self.fighters[event["who"]], self.fighters[event["victim"]]
        if event["charge"]:
            assert self.morale.get(fighter.unit, "steady") == "steady"
        else:
            self._spend(event)
        assert victim.state == "present"
        assert victim.side != fighter.side
        assert math.dist(fighter.spot, victim.spot) <= CONTACT + BLUR, "not in contact"

    def on_shot(self, event):
        self.fired.add(self.fighters[event["who"]].unit)

    on_flame = on_jam = on_misfire = on_shot

    def on_fires(self, event):
        fighter, victim = self.fighters[event["who"]], self.fighters[event["victim"]]
        assert victim.state == "present"
        assert victim.side != fighter.side
        assert event["weapon"] in (fighter.profile.weapon, fighter.profile.second_weapon)
        assert not self._in_melee(fighter), "a shot out of a melee"
        assert not self._in_melee(victim), "a shot into a melee"

        distance = math.dist(fighter.spot, victim.spot)
        bands = self.game.weapons[event["weapon"]].ranges.split("/")
        spans = zip(bands, (0, *BAND_ENDS), BAND_ENDS, strict=False)
        assert any(band != "x" and a - BLUR <= distance <= b + BLUR for band, a, b in spans)
        if self.game.night and distance > self.game.rules.night.sight + BLUR:
            assert victim.unit in self.fired, "too dark to see it"
        above = any(
            one.profile.flyer or any(inside(one.spot, box, BLUR) for box in self.boxes("platform"))
            for one in (fighter, victim)
        )
        hidden = any(meets(fighter.spot, victim.spot, box, -BLUR) for box in self.boxes("building"))
        assert above or not hidden, "a shot through a building"
