"""How a fight would go at each range, from the two armies' sums: a few turns of averages."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.games.warzone.bots.objective.arms import band_of, soften
from sim.games.warzone.bots.objective.knowledge import faces_the_confined, turns_left
from sim.games.warzone.bots.objective.mind import MELEE, NEVER, Mind, Plan
from sim.games.warzone.keys.base import BANDS
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import CONTACT, NOBODY
from sim.tabletop.estimates import Estimates, each, load

_MOST_TURNS = 6
_WORTH_MOVING = 1.3  # times the harm that a unit does where it is
_GLIMPSES = 0.05  # of its fire, for a side that has nobody in sight
_WORTH_A_TURN = 0.1  # of the enemy
_SETTLED = 0.02  # what another plan must gain on standing


@inline_kernel
def harm_at(harm: Estimates, distance: float) -> float:
    shots = lanes.lane(harm, band_of(distance))
    return max(shots, lanes.lane(harm, MELEE)) if distance <= CONTACT else shots


@kernel
def choose_movers(battle: Battle, mind: Mind, side: int, wanted: float) -> None:
    """Units that gain little by closing to that range stay, and cover the others."""
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        stock = mind.stocks[number]
        now = harm_at(load(stock.harm, 0), stock.gap) * stock.sees
        stock.closes = harm_at(load(stock.harm, 0), wanted) > _WORTH_MOVING * now and wanted < NEVER


@kernel
def play_out(
    battle: Battle, mind: Mind, side: int, wanted: float, delay: int, turns: int
) -> tuple[float, float]:
    """The shares left of its own army and of the enemy's, if it closes after `delay` turns."""
    stance, enemy = mind.stances[side], mind.enemy
    choose_movers(battle, mind, side, wanted)
    moving = staying = each(0.0)
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        stock = mind.stocks[number]
        if stock.closes:
            moving = moving + load(stock.harm, 0)
        elif stock.chief != NOBODY:
            staying = staying + load(stock.harm, 0)
    theirs, rivals = load(enemy.harm, 0), battle.side_count - 1
    gap = far = start = max(mind.gap, CONTACT)
    at_first = _GLIMPSES + (1 - _GLIMPSES) * min(1.5 * mind.seen, 1.0)
    dealt = taken = 0.0
    for turn in range(turns):
        walk = min(mind.own.speed, max(gap - wanted, 0.0)) * (turn >= delay)
        # An enemy who can do little from where it is will come on, unless it wins by waiting.
        comes = stance.pressure < 1 and harm_at(theirs, gap) < 0.3 * lanes.greatest(theirs)
        comes &= not faces_the_confined(battle, side)
        their_walk = min(enemy.speed, gap - walk - CONTACT) * comes
        gap, far = gap - walk - their_walk, far - their_walk
        seen = 1 - (1 - at_first) * (gap - CONTACT) / start
        harm = harm_at(moving, gap) * (1 - walk / (mind.own.speed + CONTACT)) * seen
        harm += harm_at(staying, far) * (at_first if far > CONTACT else 1.0)
        suffered = harm_at(theirs, gap)
        if walk > 0:
            suffered = harm_at(load(enemy.harm_in_the_open, 0), gap) * stance.doctrine.closing
        suffered *= (1 - their_walk / (enemy.speed + CONTACT)) * seen / rivals
        own_left, their_left = soften(taken), soften(dealt)
        dealt += own_left * harm * rivals / enemy.wounds
        taken += their_left * suffered / mind.own.wounds
    return soften(taken), soften(dealt)


@kernel
def choose_range(battle: Battle, mind: Mind, side: int) -> None:
    """Set the side's plan, its range and its odds."""
    stance, turns = mind.stances[side], min(turns_left(battle) + 1, _MOST_TURNS)
    best, care = -NEVER, (1 - 0.95 * stance.pressure) * (2 if stance.surviving else 1)
    unwilling = 0.1 * stance.doctrine.reluctance * (1 - stance.pressure) / (1 + stance.quiet)
    for option in range(MELEE + 1):
        plan = Plan.STAND if not option else Plan.STORM if option == 1 else Plan.CLOSE
        wanted = NEVER if not option else CONTACT if option == 1 else BANDS[option - 2] - 0.5
        forced = Plan.STAND <= stance.asked <= Plan.STORM
        if (plan == Plan.CLOSE and wanted >= mind.gap) or (
            option and forced and plan != stance.asked
        ):
            continue
        own, theirs = play_out(battle, mind, side, wanted, 0, turns)
        value = care * own - theirs - (option > 0) * (_SETTLED * theirs + unwilling)
        value -= 10 * (forced and plan != stance.asked)
        if value > best:
            best, stance.range, stance.odds = value, wanted, own - theirs
            stance.plan, stance.hopes = plan, 1 - theirs
    if stance.plan != Plan.STAND and stance.asked == Plan.OWN and turns > 2:
        # What it can shoot at from here may be worth a turn's fire first.
        own, theirs = play_out(battle, mind, side, stance.range, 1, turns)
        fires = (
            harm_at(load(mind.own.harm, 0), mind.gap) * mind.seen
            > _WORTH_A_TURN * mind.enemy.wounds
        )
        if fires and care * own - theirs > best - _SETTLED:
            stance.plan, stance.range = Plan.STAND, NEVER
    choose_movers(battle, mind, side, stance.range)
