"""Shots: at whom, with what, how many, and on what score."""

import re

from tests.games.warzone.battle.watching.table import BLUR, apart
from tests.tabletop.plain import gap, meets

BAND_ENDS = (6, 12, 24, 36, 48)
HARD = ("building", "ruin", "wall", "sandbags", "dragon_teeth", "house_wall", "window")
SOFT = ("wood", "hedge")


def bands(weapon, pas, margin):
    """The modifier and the shots of each band that the range may be in."""
    found = []
    for band, low, high in zip(weapon.ranges.split("/"), (-1, *BAND_ENDS), BAND_ENDS, strict=False):
        if band != "x" and low - margin <= pas <= high + margin:
            modifier, *shots = map(int, re.findall(r"-?\d+", band))
            found.append((modifier, shots[0] if shots else weapon.shots))
    return found


class Shooting:
    def begin(self):
        self.fumbles, self.guns, self.volley, self.aiming = {}, {}, None, None

    def on_turn(self, event):
        self.fired, self.used = set(), set()

    def _can_shoot(self, fighter, victim, weapon, margin):
        """A `margin` above 0 gives the benefit of any doubt. What stops the shot, if anything."""
        pas, night = apart(fighter, victim), self.game.rules.night
        dark = self.game.night and pas > night.sight + margin
        shows = victim.unit in self.fired or self.lit(victim.spot, margin)
        faults = {
            "a shot at a marker": self.hidden(victim),
            "a shot into a melee": self.foes(victim, 1.05 - margin),
            "out of range": not bands(weapon, pas, margin),
            "too dark to see it": dark and not shows,
            "the terrain hides it": not self.in_line(fighter, victim, margin),
        }
        return next((fault for fault, found in faults.items() if found), "")

    def check_fires(self, event):
        fighter, victim = self.fighters[event["who"]], self.fighters[event["victim"]]
        held, weapon = (
            (fighter.profile.weapon, fighter.profile.second_weapon),
            self.weapons[event["weapon"]],
        )
        assert victim.state == "present"
        assert victim.side != fighter.side
        assert event["weapon"] in held
        assert not self.foes(fighter), "a shot out of a melee"
        assert not (fault := self._can_shoot(fighter, victim, weapon, BLUR)), fault
        if held[0] != held[1]:
            assert (event["who"], event["weapon"]) not in self.guns, "that weapon has failed"
            assert not (weapon.once_a_turn and (event["who"], event["weapon"]) in self.used)
        self.used.add((event["who"], event["weapon"]))
        in_its_go = fighter.unit == self.unit
        if str(self.game.rulings.target_priority) == "nearest" and in_its_go and self.fair_weather:
            self._check_priority(fighter, victim, weapon)
        within = bands(weapon, apart(fighter, victim), BLUR)
        self.volley = event | {
            "shots": max(shots for _, shots in within),
            "scores": self._scores(event, fighter, victim, weapon, within),
        }

    def _check_priority(self, fighter, victim, weapon):
        least = min(
            apart(fighter, one) for one in self.members(victim.unit) if one.state == "present"
        )
        for other in self.standing():
            if other.side != fighter.side and other.able and apart(fighter, other) < least - BLUR:
                assert self._can_shoot(fighter, other, weapon, -BLUR), "a nearer unit has priority"

    def _scores(self, event, fighter, victim, weapon, within):
        """Those that the shot may be on, in fair weather."""
        game, pas = self.game, apart(fighter, victim)
        score = fighter.profile.shooting + game.base.shot_at_prone * victim.down
        score += game.combat.aim * (self.aiming == (event["who"], self.spent[event["who"]]))
        night = {0}
        if game.night:
            rules = game.rules.night
            dark = [
                rules.shooting if pas <= rules.sight + m else rules.long_shot for m in (-BLUR, BLUR)
            ]
            night = {0 if self.lit(victim.spot, m) else one for m in (-BLUR, BLUR) for one in dark}
        covers = {0} if weapon.blast or victim.aloft else self._covers(fighter, victim)
        scores = {
            score + band + dark + cover for band, _ in within for dark in night for cover in covers
        }
        if self.aiming == (event["who"], self.spent[event["who"]]):  # perhaps at another target
            scores |= {one - game.combat.aim for one in scores}
        return scores

    def _covers(self, fighter, victim):
        """A trench or a house covers only those who are in it."""
        rules = self.game.combat
        if self.is_on(victim, *HARD, "trench", "house", margin=-BLUR):
            return {rules.hard_cover}
        found = {0}
        for kinds, modifier in ((HARD, rules.hard_cover), (SOFT, rules.soft_cover)):
            for box in self.boxes(*kinds):
                between = meets(victim.spot, fighter.spot, box, 0.25 + BLUR)
                if between and gap(victim.spot, box) <= rules.obscured_within + 1:
                    found.add(rules.obscured)
                if between and gap(victim.spot, box) <= 1.5:
                    found.add(modifier)
        if self.is_on(victim, "trench", "house", margin=BLUR):
            found.add(rules.hard_cover)
        if self.is_on(victim, *SOFT, margin=-BLUR):
            found -= {0, rules.obscured} - {rules.soft_cover}
        return found

    def on_aims(self, event):
        self.aiming = event["who"], self.spent[event["who"]] + 1

    def on_activation(self, event):
        self.aiming = self.volley = None

    def check_attacks_piece(self, event):
        fighter, (kind, box) = self.fighters[event["who"]], self.pieces[event["piece"]]
        self.volley = None
        assert event["piece"] not in self.gone
        assert kind not in ("house", "barricade")
        if self.log[self.at + 1]["event"] == "structure_save":  # a blow, which needs no roll
            assert gap(fighter.spot, box) <= 1 + BLUR
            assert kind not in ("barbed_wire", "dragon_teeth"), "only explosions harm it"

    def on_shot(self, event):
        who, volley = event["who"], self.volley
        self.fired.add(self.fighters[who].unit)
        if volley and volley["who"] == who and not self.bitten:
            volley["shots"] -= 1
            assert volley["shots"] >= 0 or not self.fair_weather, "too many shots"
            if self.fair_weather and "target" in event:
                assert event["target"] - self.fumbles.get(who, 0) in volley["scores"]
            if "gun" in event and self.fair_weather:
                self.guns[who, volley["weapon"]] = event["gun"]
        if "roll" in event:
            self.on_blow(event)

    on_flame = on_jam = on_misfire = on_shot

    def on_blow(self, event):
        self.fumbles[event["who"]] = self.game.base.fumble * (event["roll"] == 20)

    def on_flare(self, event):
        self.fired.add(self.fighters[event["who"]].unit)

    def _mend(self, who, state):
        self.guns = {key: gun for key, gun in self.guns.items() if (key[0], gun) != (who, state)}

    def on_unjams(self, event):
        if (test := self.next_test(event)) and test["passed"]:
            self._mend(event["who"], "jammed")

    def on_token_gone(self, event):
        self._mend(event.get("who"), "empty")
