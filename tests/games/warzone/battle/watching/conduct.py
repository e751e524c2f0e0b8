"""Who may act, and what it costs: actions, command, morale, and what a figure does for its side."""

import math
from collections import Counter

from tests.games.warzone.battle.watching.table import BLUR, CONTACT, apart, spot_of
from tests.tabletop.plain import gap, inside

# A player's choices, which are denied to a figure in melee, out of command or routed.
CHOSEN = {
    *("fires", "aims", "waits", "order", "goes_prone", "flare", "spots", "lays_mine", "passes"),
    *("attacks_piece", "plants", "defuses", "pulls", "pushes", "unjams"),
}
ONE_ACTION = CHOSEN | {"helps", "rally", "stands", "door", "breaks_off"}
TOUCHING = 1 + BLUR  # from a base's centre to a piece, along each axis


class Conduct:
    def begin(self):
        self.reacting = self.leaving = None
        self.in_vines, self.tended = set(), set()
        self.flares_fired, self.mines_laid = Counter(), Counter()

    def on_turn(self, event):
        self.in_vines.clear()

    def on_activation(self, event):
        self.spent, self.chiefs, self.reacting, self.done = Counter(), set(), None, set()
        self.bitten, self.prey, self.rallies = False, [], 0
        for fighter in self.members(event["unit"]):
            fighter.waiting = False

    def on_hazard(self, event):
        self.bitten = event["hazard"] == "sand_vipers"  # their victims' charges are no actions
        if event["hazard"] == "barbed_vines":
            self.in_vines.add(event["unit"])

    def check_predator(self, event):
        if str(self.game.rulings.predator_prey) == "another":
            assert event["who"] not in self.prey, "it takes a new victim each time"
        assert len(self.prey) < 2 or self.morale[self.unit] == "routed", "a third needs a rout"
        self.prey.append(event["who"])

    # Actions.

    def check_any(self, event):
        if self.unit:  # whoever has led it at some time in this activation
            self.chiefs.update([one for one in self.members(self.unit) if one.able][:1])
        kind = event["event"]
        blow = kind == "attacks" and not event["charge"]
        picks_up = kind == "token_taken" and self.log[self.at - 1]["event"] != "passes"
        if kind in ONE_ACTION or blow or picks_up:
            self.spend(event)
            self._check_vines(event)

    def astray(self, fighter):
        """Surely out of command."""
        entrenched = "steadfast" in self.scenario.special and fighter.side == "defender"
        if entrenched and any(inside(fighter.spot, box, BLUR) for box in self.zones["defender"]):
            return False
        reach = self.command(self.game.combat.command) + BLUR
        return not fighter.profile.undead and all(apart(fighter, c) > reach for c in self.chiefs)

    def routed(self, fighter):
        personality = fighter.profile is self.profiles["personality"]
        return self.morale.get(fighter.unit) == "routed" and not personality

    def spend(self, event):
        kind, who, fighter = event["event"], event["who"], self.fighters[event["who"]]
        assert fighter.able, "it cannot act"
        if "confined" in self.scenario.special and fighter.side == "defender" and not self.bitten:
            zone = self.zones["defender"]
            assert any(inside(fighter.spot, box, BLUR) for box in zone), "it has left its zone"
        if who == self.reacting:
            assert kind in ("fires", "move"), "a reaction is a shot or a charge"
            self.reacting = None
            return
        assert fighter.unit == self.unit, "it is not its turn"
        assert who not in self.done, "its go is over"
        if self.routed(fighter):
            assert kind in ("move", "rally", "stands", "door"), "the routed only flee"
        if kind in CHOSEN or kind == "token_taken":
            assert not self.foes(fighter), "it is in melee"
            assert not self.astray(fighter), "it is out of command"
        leaving = kind == "move" and who == self.leaving
        self.leaving = who if kind == "breaks_off" else None
        if kind == "move" and not (leaving or self.bitten or self.routed(fighter)):
            assert not self.foes(fighter), "it walked out of a melee"
        if who.startswith("personality") and not (self.spent[who] or self.bitten):
            guards = [one for one in self.of(fighter.side) if one is not fighter and one.able]
            assert any(apart(fighter, one) <= CONTACT + BLUR for one in guards), "unescorted"
        self.spent[who] += not (leaving or self.bitten)
        assert self.spent[who] <= fighter.profile.actions, "too many actions"

    def _check_vines(self, event):
        """Any action but a move takes a save among barbed vines."""
        fighter = self.fighters[event["who"]]
        forced = self.routed(fighter) and event["event"] == "door"
        if fighter.unit in self.in_vines and event["event"] != "breaks_off" and not forced:
            around = self.log[self.at - 2 : self.at + 2]
            saved = [e for e in around if e.get("test") == "armour" and e["who"] == event["who"]]
            assert saved, "no save against the vines"

    def next_test(self, event):
        """The AUT test that an action calls for, if vines do not forestall it."""
        after = self.log[self.at + 1 : self.at + 3]
        tests = [e for e in after if e.get("test") == "leadership" and e["who"] == event["who"]]
        return tests[0] if tests else None

    def on_waits(self, event):
        self.fighters[event["who"]].waiting = True
        self.done.add(event["who"])

    def on_reacts(self, event):
        fighter = self.fighters[event["who"]]
        assert fighter.waiting
        assert not self.routed(fighter)
        assert fighter.unit != self.unit
        fighter.waiting = False
        self.reacting = event["who"] if self.next_test(event)["passed"] else None

    def check_goes_prone(self, event):
        fighter = self.fighters[event["who"]]
        assert not any((fighter.down, fighter.aloft, fighter.profile.vehicle))

    def check_stands(self, event):
        assert self.fighters[event["who"]].down

    def check_rally(self, event):
        fighter, morale = self.fighters[event["who"]], self.morale[self.unit]
        if morale == "routed" or not self.members(self.unit)[0].able:
            assert not self.rallies, "one try a turn"
        if self.fair_weather:
            target = fighter.profile.leadership + self.game.base.retry * self.rallies
            assert self.next_test(event)["target"] == target
        if self.next_test(event)["passed"]:
            better = {"routed": "panicked", "panicked": "steady"}[morale]
            assert self.log[self.at + 2]["morale"] == better
        self.rallies += 1

    # For its side.

    def on_killed(self, event):
        self.tended.discard(event["who"])

    def check_helps(self, event):
        fighter, victim = self.fighters[event["who"]], self.fighters[event["victim"]]
        assert victim.side == fighter.side
        reach = 1
        if victim.state == "dead" or victim.held == "faint":
            assert fighter.profile.medic
        if victim.state == "dead":
            assert event["victim"] in self.fallen, "it was lost in an earlier turn"
            assert event["victim"] not in self.tended, "a casualty gets one try"
            reach, self.patient = self.game.base.medic_reach, event["victim"]
        elif victim.held in ("sand_pit", "crevasse"):
            reach = max(getattr(self.game.rules.hazards, victim.held).rescue_reach, 1)
        assert apart(fighter, victim) <= reach + CONTACT - 1 + BLUR, "too far to help"

    def on_test(self, event):
        if event["test"] == "medic":
            assert event["target"] == self.game.base.medic
            self.tended.add(self.patient)

    def check_revived(self, event):
        assert self.log[self.at - 1]["passed"]
        assert event["who"] == self.patient

    def check_flare(self, event):
        fighter = self.fighters[event["who"]]
        self.flares_fired[event["who"]] += 1
        assert self.game.night
        assert self.flares_fired[event["who"]] <= fighter.profile.flares
        assert math.dist(fighter.spot, spot_of(event)) <= self.game.combat.flare_range + BLUR

    def check_spots(self, event):
        fighter, marker = self.fighters[event["who"]], self.markers[event["marker"]]
        assert marker["side"] != fighter.side
        assert self.clear_line(fighter.spot, spot_of(marker), BLUR), "it cannot see the marker"

    def check_door(self, event):
        fighter, (kind, box) = self.fighters[event["who"]], self.pieces[event["piece"]]
        assert kind == "door"
        assert event["piece"] not in self.gone
        assert self.is_on(fighter, "house", margin=BLUR), "a door is barred from the inside"
        assert gap(fighter.spot, box) <= TOUCHING
        assert not any(inside(one.spot, box, 0.4) for one in self.standing()), "one is in the way"

    def check_mine(self, event):
        sapper = self.fighters[self.log[self.at - 1]["who"]]
        trained = [one for one in self.of(sapper.side) if one.profile.charges]
        assert self.log[self.at - 1]["event"] == "lays_mine"
        assert sapper.profile.charges or not trained, "it carries no charges"
        assert math.dist(sapper.spot, spot_of(event)) <= CONTACT + BLUR
        self.mines_laid[sapper.side, event["mine"]] += 1
        parts = [part.split() for part in getattr(self.game, sapper.side).mines.split("+")]
        bought = sum(int(words[0]) if words[1:] else 1 for words in parts if event["mine"] in words)
        assert self.mines_laid[sapper.side, event["mine"]] <= bought, "it has no such mine"

    # For the scenario.

    def check_passes(self, event):
        fighter, ally = self.fighters[event["who"]], self.fighters[self.log[self.at + 1]["who"]]
        assert self.tokens[event["token"]] is fighter
        assert ally.able
        assert ally.side == fighter.side
        assert apart(fighter, ally) <= CONTACT + BLUR

    def check_token_taken(self, event):
        if self.log[self.at - 1]["event"] != "passes":
            spot = self.fighters[event["who"]].spot
            assert math.dist(self.tokens[event["token"]], spot) <= CONTACT + BLUR, "out of reach"

    def check_plants(self, event):
        fighter = self.fighters[event["who"]]
        assert fighter.side == "attacker"
        assert gap(fighter.spot, self.objective[0]) <= TOUCHING

    def check_defuses(self, event):
        fighter = self.fighters[event["who"]]
        assert math.dist(fighter.spot, self.tokens[event["token"]]) <= CONTACT + 0.25 + BLUR

    def check_pulls(self, event):
        fighter = self.fighters[event["who"]]
        assert fighter.side not in ("defender", "player2")
        assert self.is_on(fighter, "barricade", margin=TOUCHING)

    def check_pushes(self, event):
        fighter = self.fighters[event["who"]]
        fallen = [
            box for n, (kind, box) in self.pieces.items() if kind == "barricade" and n in self.gone
        ]
        assert fighter.side in ("defender", "player2")
        assert any(inside(fighter.spot, box, TOUCHING) for box in fallen)
