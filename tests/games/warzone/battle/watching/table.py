"""What stands on the table, and where: terrain, figures and markers. Figures are conserved."""

import math
from collections import defaultdict
from dataclasses import dataclass

from tests.tabletop.plain import inside, meets, run_inside

BLUR = 0.001
CONTACT = 1.05  # between centres
SOLID = ("building", "barricade", "house_wall", "window", "door")
OPAQUE = ("building", "house_wall", "door")


@dataclass(eq=False)
class Fighter:
    side: str
    unit: str
    profile: object
    spot: tuple
    wounds: int
    aloft: bool
    state: str = "present"
    held: str = ""
    down: bool = False
    waiting: bool = False

    @property
    def able(self):
        return self.state == "present" and not self.held


def box_of(event):
    return event["x"], event["y"], event["along_x"] / 2, event["along_y"] / 2


def spot_of(event):
    return event["x"], event["y"]


def apart(one, other):
    return math.dist(one.spot, other.spot)


class Table:
    def begin(self):
        self.fighters, self.zones, self.objective = {}, defaultdict(list), []
        self.pieces, self.gone, self.open_doors, self.morale = {}, set(), set(), {}
        self.markers, self.flares, self.tokens, self.fallen = {}, [], {}, set()
        self.units, self.turn, self.grounded_until = defaultdict(dict), 0, 0

    def of(self, side):
        return [fighter for fighter in self.fighters.values() if fighter.side == side]

    def members(self, unit):
        """In the order of its list, whichever deployed first."""
        return [fighter for _, fighter in sorted(self.units[unit].items())]

    def standing(self):
        return [fighter for fighter in self.fighters.values() if fighter.state == "present"]

    def boxes(self, *kinds):
        """An open door is no piece at all."""
        absent, listed = self.gone | self.open_doors, self.pieces.items()
        return [box for n, (kind, box) in listed if kind in kinds and n not in absent]

    def is_on(self, fighter, *kinds, margin=0.0):
        return any(inside(fighter.spot, box, margin) for box in self.boxes(*kinds))

    def foes(self, fighter, reach=CONTACT - BLUR):
        """Those that it is in melee with."""
        near = (other for other in self.standing() if apart(fighter, other) < reach)
        return [
            other for other in near if other.side != fighter.side and other.aloft == fighter.aloft
        ]

    def hidden(self, fighter):
        return any(marker.get("unit") == fighter.unit for marker in self.markers.values())

    def lit(self, spot, margin):
        return any(math.dist(spot, spot_of(f)) <= f["radius"] + 0.5 + margin for f in self.flares)

    def clear_line(self, start, end, margin):
        """A `margin` above 0 gives the benefit of any doubt."""
        depth = sum(run_inside(start, end, box) for box in self.boxes("wood", "ruin"))
        walled = any(meets(start, end, box, -margin) for box in self.boxes(*OPAQUE))
        return not walled and depth <= self.game.combat.sight_depth + margin

    def in_line(self, one, other, margin):
        above = any(it.aloft or self.is_on(it, "platform", margin=margin) for it in (one, other))
        indoors = any(self.is_on(it, "house", margin=-margin) for it in (one, other))
        return (above and not indoors) or self.clear_line(one.spot, other.spot, margin)

    # Scenery.

    def on_table(self, event):
        self.table = (0, 0, event["along_x"] / 2, event["along_y"] / 2)

    def on_zone(self, event):
        self.zones[event["side"]].append(box_of(event))

    def on_objective(self, event):
        self.objective.append(box_of(event))

    def on_terrain(self, event):
        self.pieces[event["piece"]] = event["kind"], box_of(event)
        if event["kind"] == "door":
            self.open_doors.add(event["piece"])

    def on_terrain_gone(self, event):
        self.gone.add(event["piece"])

    def on_barricade(self, event):
        (self.gone.remove if event["shut"] else self.gone.add)(event["piece"])

    def on_door(self, event):
        (self.open_doors.remove if event["shut"] else self.open_doors.add)(event["piece"])

    def on_marker(self, event):
        self.markers[event["marker"]] = event

    def on_marker_turned(self, event):
        assert event["decoy"] == ("unit" not in self.markers.pop(event["marker"]))

    def on_flare(self, event):
        self.flares.append(event)

    def on_flares_out(self, event):
        self.flares.clear()

    def on_token(self, event):
        """Each is at a spot, or with a fighter."""
        self.tokens[event["token"]] = spot_of(event)

    on_token_dropped = on_token

    def on_token_taken(self, event):
        self.tokens[event["token"]] = self.fighters[event["who"]]

    def on_token_gone(self, event):
        del self.tokens[event["token"]]

    def on_turn(self, event):
        self.turn += 1
        assert event["turn"] == self.turn
        assert not self.flares, "a flare outlasts its turn"
        assert self.turn == 1 or not self.markers, "a marker outlasts the first turn"
        self.fallen.clear()

    # Where figures stand.

    def _stand(self, fighter, event):
        spot = fighter.spot = spot_of(event)
        assert inside(spot, self.table, BLUR), "off the table"
        for other in self.standing():
            assert other is fighter or math.dist(spot, other.spot) > 1 - BLUR, "bases overlap"
        assert fighter.aloft or not self.is_on(fighter, *SOLID, margin=0.4), "in a wall"
        if fighter.profile.flyer or fighter.profile.vehicle:
            assert not self.is_on(fighter, "house"), "it cannot go indoors"
        if fighter.profile.vehicle and not fighter.aloft:
            assert not self.is_on(fighter, "dragon_teeth"), "a vehicle on dragon's teeth"

    def on_deploys(self, event):
        assert event["who"] not in self.fighters
        profile = self.profiles[event["profile"]]
        fighter = Fighter(event["side"], event["unit"], profile, (), profile.wounds, profile.flyer)
        self._stand(fighter, event)
        self.fighters[event["who"]] = fighter
        self.units[fighter.unit][int(event["who"].rpartition(".")[2])] = fighter
        assert any(inside(fighter.spot, box, BLUR) for box in self.zones[fighter.side])

    def on_move(self, event):
        assert self.fighters[event["who"]].state == "present"
        self._stand(self.fighters[event["who"]], event)

    on_thrown = on_move

    def on_lands(self, event):
        self.fighters[event["who"]].aloft = False

    def on_turn_cut_short(self, event):
        self.grounded_until = self.turn + 1

    def on_activation(self, event):
        for fighter in self.members(event["unit"]):
            fighter.aloft |= fighter.profile.flyer and self.turn > self.grounded_until

    # How they fare.

    def _becomes(self, event, state, *before):
        fighter = self.fighters[event["who"]]
        assert fighter.state in before, f"it was {fighter.state}"
        fighter.state = state
        return fighter

    def on_wound(self, event):
        fighter = self.fighters[event["who"]]
        fighter.wounds -= 1
        assert fighter.wounds == event["left"] > 0

    def on_killed(self, event):
        self._becomes(event, "dead", "present", "buried").held = ""
        self.fallen.add(event["who"])

    def on_leaves(self, event):
        self._becomes(event, event["state"], "present")

    def on_buried(self, event):
        self._becomes(event, "buried", "present")

    def on_found(self, event):
        fighter = self._becomes(event, "present", "buried")
        fighter.held = "" if event["hold"] == "free" else event["hold"]
        self._stand(fighter, event)

    def on_revived(self, event):
        fighter = self._becomes(event, "present", "dead")
        assert not fighter.profile.vehicle
        fighter.wounds, fighter.down = 1, True
        self._stand(fighter, event)

    def on_held(self, event):
        fighter = self.fighters[event["who"]]
        fighter.held, fighter.down = event["hold"], fighter.down or event["hold"] == "faint"

    def on_freed(self, event):
        fighter = self.fighters[event["who"]]
        fighter.held, fighter.down = "", event.get("down", False)

    on_climbs = on_freed

    def on_knocked_down(self, event):
        self.fighters[event["who"]].down = True

    on_goes_prone = on_knocked_down

    def on_stands(self, event):
        self.fighters[event["who"]].down = False

    def on_morale(self, event):
        self.morale[event["unit"]] = event["morale"]

    def on_result(self, event):
        for side in self.zones:
            lost = [fighter for fighter in self.of(side) if fighter.state in ("dead", "fled")]
            assert self.metrics[f"losses.{side}"] == len(lost)
            assert self.metrics[f"points_lost.{side}"] == sum(
                one.profile.cost for one in lost if one.profile is not self.profiles["personality"]
            )
        assert self.metrics["turns"] == self.turn
        outcomes = [f"win.{side}" for side in self.zones] + ["draw", "unfinished"]
        assert sum(self.metrics[name] for name in outcomes) == 1
