"""The order of the set-up: fortifications, then units and decoys."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import roll
from sim.games.warzone.rules.battle import deployment, markers, works
from sim.games.warzone.rules.battle.state import DEFENDER, Ask, Battle, Side
from sim.games.warzone.rules.field import NOBODY


@kernel
def begin(battle: Battle) -> None:
    """Where sides take turns, a roll says who starts."""
    place = battle.place
    place.subject = place.unit = NOBODY
    first = roll(battle.scenery, battle.side_count) - 1
    place.rank = DEFENDER if battle.terms.defender_first else first


@kernel
def next_fortification(battle: Battle) -> int:
    """The question about it, or NOTHING. One whose place is given by a key needs none."""
    place = battle.place
    place.ask = Ask.FORTIFICATION
    while place.subject + 1 < battle.work_count:
        place.subject += 1
        work = battle.works[place.subject]
        place.side = work.side
        if not work.fixed:
            return Ask.FORTIFICATION
        works.fortify(battle, work.planned.x, work.planned.y, works.lies_along_x(work))
    place.subject = 0
    return Ask.NOTHING


@inline_kernel
def _units_left(side: Side) -> int:
    return side.end_unit - side.first_unit - side.deployed


@kernel
def next_deployment(battle: Battle) -> int:
    """The question about the next unit or decoy, or NOTHING.

    A side's decoys come at random among its units, so that their order tells nothing.
    """
    place = battle.place
    if place.unit != NOBODY:
        deployment.deploy_the_rest(battle)
        if battle.sides[place.side].hides:
            markers.hide(battle, place.unit)
    place.unit = NOBODY
    for _ in range(battle.side_count):
        place.side, side = place.rank, battle.sides[place.rank]
        left = _units_left(side) + side.decoys
        if left <= 1 or not battle.terms.defender_first:
            place.rank = (place.rank + 1) % battle.side_count
        if side.decoys and roll(battle.scenery, left) <= side.decoys:
            side.decoys, place.subject = side.decoys - 1, 1
            return Ask.DECOY
        if left:
            place.unit, side.deployed = side.first_unit + side.deployed, side.deployed + 1
            return Ask.DEPLOYMENT
    return Ask.NOTHING
