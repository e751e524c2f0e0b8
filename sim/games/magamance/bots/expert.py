"""`expert`: before a large decision, it tries `objective`'s other choices on copies of the battle.

Each copy has fresh dice, and is played to its end with `objective` on both sides.
"""

from typing import Annotated

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import fork
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.games.magamance.bots.objective import clock, player
from sim.games.magamance.bots.objective.arms import in_play
from sim.games.magamance.bots.objective.mind import Duty, Mind, Plan, Wish
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.rules import turns, zones
from sim.games.magamance.rules.copying import copy_battle, reroll
from sim.games.magamance.rules.state import DRAW, Ask, Battle
from sim.games.magamance.rules.units import army
from sim.tabletop import contests
from sim.tabletop.contests import MAX_OPTIONS, Contest

_FEW_UNITS = 4  # each of which is then tried in other roles
_MARGIN = 0.25  # the worth of a whole army, against 1 for the win. It tells close games apart.
_BOLD, _WARY = 3.0, 0.4
_AN_OPENING = 0.12  # of the budget that is left, for each choice before the first turn


class Study(Record):
    """What an expert thinks with."""

    budgets: Annotated[list[int], Slots(2)]  # rollouts left
    count: int
    wishes: Annotated[list[Wish], Slots(MAX_OPTIONS)]
    contest: Contest
    mind: Mind
    battle: Battle


@kernel
def _imagine(study: Study, battle: Battle, mind: Mind, side: int) -> None:
    """The enemy is taken to think as this side does, and its real thoughts are not copied."""
    copy_battle(study.battle, battle)
    reroll(study.battle, side, study.contest.games)
    for party in range(2):
        copy(study.mind.stances[party].book, mind.stances[side].book)
    player.begin_game(study.battle, study.mind)
    fork(study.mind.dice, mind.dice, study.contest.games)
    for unit in army(battle, side):
        copy(study.mind.orders[unit.number], mind.orders[unit.number])
    copy(study.mind.stances[side].wish, study.wishes[study.contest.option])


@kernel
def _outcome(battle: Battle, side: int) -> float:
    outcome = 1.0 if battle.winner == side else 0.4 * (battle.winner == DRAW)
    for party in range(2):
        points = 1.0
        for unit in army(battle, party):
            points += unit.points
        lost = min(battle.sides[party].points_lost / points, 1.0)
        outcome += _MARGIN * (-lost if party == side else lost)
    return outcome


@kernel
def _add(study: Study, plan: int, daring: float, unit: int, duty: int, pick: int) -> None:
    for other in span(study.wishes, 0, study.count):
        alike = other.plan == plan and other.daring == daring and other.pick == pick
        if alike and other.unit == unit and other.duty == duty:
            return
    wish, study.count = study.wishes[study.count], study.count + 1
    wish.plan, wish.daring, wish.unit, wish.duty, wish.pick = plan, daring, unit, duty, pick


@kernel
def _list_wishes(study: Study, battle: Battle, now: Wish, side: int) -> None:
    """The first is what it is doing already."""
    ask, study.count, units = battle.moment.ask, 0, 0
    _add(study, now.plan, now.daring, now.unit, now.duty, NOBODY)
    picks = zones.IMAGES if ask in (Ask.ZONE, Ask.EDGE) else 2 * (ask != Ask.TURN)
    for pick in range(picks):
        _add(study, now.plan, now.daring, NOBODY, Duty.NONE, pick)
    if ask != Ask.TURN and ask != Ask.DEPLOYMENT:
        return
    for daring in (1.0, _BOLD, _WARY):
        _add(study, Plan.OWN, daring, NOBODY, Duty.NONE, NOBODY)
    for plan in range(Plan.STAND, Plan.EVADE + 1):
        _add(study, plan, now.daring, NOBODY, Duty.NONE, NOBODY)
    for unit in army(battle, side):
        units += in_play(unit)
    for unit in army(battle, side):
        for duty in (Duty.FIGHT, Duty.ASSAULT, Duty.HIDE):
            if in_play(unit) and 1 < units <= _FEW_UNITS:
                _add(study, now.plan, now.daring, unit.number, duty, NOBODY)


@kernel
def deliberate(study: Study, battle: Battle, mind: Mind) -> None:
    """While the question is open. `objective` then answers it as the expert wishes."""
    ask, side, contest = battle.moment.ask, battle.moment.side, study.contest
    if not (Ask.FIRST_TURN <= ask <= Ask.DEPLOYMENT or ask == Ask.TURN):
        return
    wish, budget = mind.stances[side].wish, study.budgets[side]
    _list_wishes(study, battle, wish, side)
    share = 1 / (1 + clock.turns_left(battle)) if battle.turn else _AN_OPENING
    allowed = min(max(int(budget * share), 2 * contests.FIRST_ROUND * study.count), budget)
    playing = contests.begin(contest, study.count, allowed)
    while playing:
        _imagine(study, battle, mind, side)
        while study.battle.moment.ask != Ask.NOTHING:
            player.answer(study.battle, study.mind)
            turns.advance(study.battle)
        won = study.battle.winner == side
        playing = contests.report(contest, _outcome(study.battle, side), won)
    study.budgets[side] -= allowed - contest.left
    copy(wish, study.wishes[contests.winner(contest)])
