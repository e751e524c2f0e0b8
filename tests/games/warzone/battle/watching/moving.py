"""Moves, charges, blows, and leaving a melee."""

import math

from tests.games.warzone.battle.watching.table import BLUR, CONTACT, SOLID, apart, spot_of
from tests.tabletop.plain import gap, meets, shortest_way

_BASE = 0.68  # half the side of a square that lies within 1 of a base's centre
_WALL = 0.4  # a base's centre stays at least this far from one


class Moving:
    def begin(self):
        self.mines = {}

    def on_mine(self, event):
        self.mines[event["piece"]] = event | {"layer": self.log[self.at - 1]["who"]}

    def on_mine_triggered(self, event):
        assert self.mines.pop(event["piece"])["layer"] != event["who"]

    def allowance(self, fighter):
        """At most: an environment may take more off."""
        profile, road = fighter.profile, "road" in self.scenario.special
        pas, convoy = profile.move, self.game.rules.convoy
        if fighter.aloft:
            return pas
        if road and not self.is_on(fighter, "road", margin=BLUR):
            pas = max(pas + (convoy.vehicles_off_road if profile.vehicle else convoy.off_road), 1)
        if self.is_on(fighter, "wood", "ruin", "rough", margin=-BLUR) and not (
            profile.vehicle or road
        ):
            pas *= self.game.combat.rough_share
        return pas * self.game.combat.crawl_share if fighter.down else pas

    def _in_the_way(self, fighter):
        if fighter.aloft:
            return []
        kinds = SOLID + ("house", "dragon_teeth") * fighter.profile.vehicle
        walls = [(x, y, width + _WALL, depth + _WALL) for x, y, width, depth in self.boxes(*kinds)]
        enemies = (one for one in self.standing() if one.side != fighter.side and not one.aloft)
        return walls + [(*one.spot, _BASE, _BASE) for one in enemies]

    def check_move(self, event):
        fighter, end = self.fighters[event["who"]], spot_of(event)
        start, pas, reacting = fighter.spot, self.allowance(fighter), event["who"] == self.reacting
        self.spend(event)
        near = [box for box in self._in_the_way(fighter) if gap(start, box) + gap(end, box) <= pas]
        direct = not any(meets(start, end, box) for box in near)
        way = math.dist(start, end) if direct else shortest_way(start, end, near)
        assert way <= pas + BLUR, "too far, or through a wall or an enemy"
        self.last_move = {"direct": direct, "astray": not reacting and self.astray(fighter)}
        if self.fair_weather:
            self._check_mines(event, fighter, end)
        if self.fair_weather and not (reacting or fighter.profile.medic or self.routed(fighter)):
            self._check_heading(fighter, end)

    def _check_heading(self, fighter, end):
        """Hazards and first aid send figures anywhere, so this is not asked of those moves."""
        if self.astray(fighter):
            blocks = self._in_the_way(fighter) + self.boxes("house", "wall", "sandbags", "trench")
            blocks += [(*spot_of(mine), 4, 4) for mine in self.mines.values()]
            for chief in self.chiefs:
                nearer = math.dist(end, chief.spot) < apart(fighter, chief) + BLUR
                if nearer or any(meets(fighter.spot, chief.spot, box, 6) for box in blocks):
                    return
            raise AssertionError("out of command, it only goes back to its leader")
        strayed = any(
            apart(fighter, c) > self.command(self.game.combat.command) - BLUR for c in self.chiefs
        )
        enemies = [one for one in self.standing() if one.side != fighter.side]
        if self.morale.get(fighter.unit) == "panicked" and enemies and not strayed:
            gaps = [apart(fighter, one) for one in enemies]
            nearest = [one for one in enemies if apart(fighter, one) <= min(gaps) + BLUR]
            kept = [math.dist(end, one.spot) >= min(gaps) - BLUR for one in nearest]
            assert any(kept), "the panicked do not advance"

    def _check_mines(self, event, fighter, end):
        """A move that ends near a mine that anyone can set off is tested for."""
        rules = self.game.rules
        if fighter.aloft or str(self.game.rulings.mine_trigger) != "each_move":
            return
        for mine in self.mines.values():
            near = math.dist(end, spot_of(mine)) < rules.fieldworks.mine_radius - BLUR
            if (
                near
                and mine["layer"] != event["who"]
                and str(rules.mines[mine["mine"]].victims) == "all"
            ):
                test = next(e for e in self.log[self.at + 1 :] if e["event"] != "marker_turned")
                assert (test.get("test"), test.get("who")) == ("leadership", event["who"])
                bonus = test["target"] - fighter.profile.leadership
                assert bonus in (0, rules.fieldworks.sapper_bonus * fighter.down)
                assert bonus or not (fighter.down and fighter.profile.charges)

    def check_attacks(self, event):
        fighter, victim = self.fighters[event["who"]], self.fighters[event["victim"]]
        if event["charge"]:
            assert not fighter.down, "the prone cannot charge"
            assert self.last_move == {"direct": True, "astray": False}
            assert self.morale.get(fighter.unit, "steady") == "steady" or self.mines_laid
        assert victim.state == "present"
        assert victim.side != fighter.side
        assert victim.aloft == fighter.aloft
        assert not self.hidden(victim), "it is under a marker"
        assert apart(fighter, victim) <= CONTACT + BLUR, "not in contact"
        if self.fair_weather:
            base = self.game.base
            score = fighter.profile.combat + self.fumbles.get(event["who"], 0)
            score += base.charge_combat * event["charge"] + base.melee_at_prone * victim.down
            assert self.log[self.at + 1]["target"] == score

    def check_breaks_off(self, event):
        """Each rolls a d20 and adds COM and FOR. A flyer in the air leaves freely."""
        fighter, after = self.fighters[event["who"]], self.log[self.at + 1]
        assert self.foes(fighter, CONTACT + BLUR), "it is in no melee"
        foes = [one for one in self.foes(fighter) if one.able]
        assert (after["event"] == "opposed_roll") == (bool(foes) and not fighter.aloft)
        if after["event"] != "opposed_roll":
            return
        foe, rules = self.fighters[after["foe"]], self.game.combat
        assert after["passed"] == (after["total"] > after["against"])
        if not after["passed"]:
            self.leaving = None
        if self.fair_weather:
            own, best = (one.profile.combat + one.profile.strength for one in (fighter, foe))
            assert best == max(one.profile.combat + one.profile.strength for one in foes)
            own += rules.leaving_smaller * (fighter.profile.size < foe.profile.size)
            own += rules.leaving_outnumbered * (len(foes) - 1)
            assert 1 <= after["total"] - own <= 20
            assert 1 <= after["against"] - best <= 20
