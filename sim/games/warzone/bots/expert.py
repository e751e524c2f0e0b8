"""`expert`: as each turn begins, it tries `objective`'s plans and roles on copies of the battle.

Every option is played to the end of the game on the same fresh dice, against `objective`.
"""

from typing import Annotated

from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import fork
from sim.core.kernels.intrinsics import clear, copy
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.games.warzone.bots.game import Game, Match, plan_turn, play_by_plans
from sim.games.warzone.bots.objective.mind import Mind, Plan, Role
from sim.games.warzone.ids import MAX_SIDES
from sim.games.warzone.keys.playbooks import Player
from sim.games.warzone.keys.scenarios import Victory
from sim.games.warzone.rules.battle import turns
from sim.games.warzone.rules.battle.copying import copy_battle, reroll
from sim.games.warzone.rules.battle.state import DRAW, Battle
from sim.games.warzone.rules.field import NOBODY, State
from sim.games.warzone.rules.figures import everyone
from sim.tabletop import contests

_FEW_UNITS = 4  # each of which is then tried in other roles
_A_TURN = 0.3  # of the budget that is left
_MARGIN = 0.5  # the worth of a whole army, against 1 for the win. It tells close games apart.
_BOLD, _WARY = 3.0, 0.4


class _Option(Record):
    plan: Plan
    daring: float
    unit: int  # that takes `role`, or NOBODY
    role: Role


class Study(Record):
    """What an expert thinks with."""

    budgets: Annotated[list[int], Slots(MAX_SIDES)]  # rollouts left
    count: int
    options: Annotated[list[_Option], Slots(contests.MAX_OPTIONS)]
    contest: contests.Contest
    game: Game
    copy: Game


@kernel
def _adopt(battle: Battle, mind: Mind, side: int, option: _Option) -> None:
    mind.stances[side].asked, mind.stances[side].daring = option.plan, option.daring
    for number in range(battle.sides[side].first_unit, battle.sides[side].end_unit):
        mind.orders[number].asked = option.role if number == option.unit else Role.NONE


@kernel
def _imagine(target: Game, game: Game, side: int, number: int) -> None:
    """A copy with other dice, whose other sides are played as this one would play them."""
    battle, mind = game.battle, game.mind
    copy_battle(target.battle, battle)
    reroll(target.battle, side, number)
    fork(target.mind.dice, mind.dice, number)
    copy(target.mind.scenery.cover, mind.scenery.cover)
    target.mind.charted, target.mind.plugs, target.mind.rethink = -1, 0, False
    target.mind.sealed, target.mind.scenery.drawn = mind.sealed, -1
    for other in range(battle.side_count):
        stance, target.plans[other] = target.mind.stances[other], True
        copy(stance, mind.stances[side])
        stance.asked, stance.daring = Plan.OWN, 1.0
    for unit in range(battle.field.unit_count):
        clear(target.mind.orders[unit])
    for figure in range(battle.field.figure_count):
        copy(target.mind.arms[figure], mind.arms[figure])
        target.mind.posts[figure].stayed, target.mind.worths[figure] = NOBODY, 0.0


@kernel
def _outcome(battle: Battle, side: int) -> float:
    margin = 0.0
    for figure in everyone(battle.field):
        if State.DEAD <= figure.state <= State.FLED:
            share = battle.kits[figure.number].cost / max(battle.sides[figure.side].points, 1)
            margin += -share if figure.side == side else share / (battle.side_count - 1)
    won = 1.0 if battle.winner == side else 0.4 if battle.winner >= DRAW else 0.0
    return won + _MARGIN * margin / 2


@kernel
def _add(study: Study, plan: int, daring: float, unit: int, role: int) -> None:
    for other in span(study.options, 0, study.count):
        if (
            other.plan == plan
            and other.daring == daring
            and other.unit == unit
            and other.role == role
        ):
            return
    option, study.count = study.options[study.count], study.count + 1
    option.plan, option.daring, option.unit, option.role = plan, daring, unit, role  # type: ignore[assignment]


@kernel
def _list_options(study: Study, game: Game, side: int) -> None:
    """The first is what it is doing already."""
    battle, stance, own = game.battle, game.mind.stances[side], game.battle.sides[side]
    victory, unit, role, units = battle.terms.victory, NOBODY, Role.NONE, 0
    for number in range(own.first_unit, own.end_unit):
        units += turns.ready(battle, number)
        if game.mind.orders[number].asked:
            unit, role = number, game.mind.orders[number].asked
    study.count = 0
    _add(study, stance.asked, stance.daring, unit, role)
    for daring in (1.0, _BOLD, _WARY):
        _add(study, Plan.OWN, daring, NOBODY, Role.NONE)
    for plan in range(Plan.STAND, Plan.BLOCK + 1):
        by_killing = victory in (Victory.ANNIHILATION, Victory.HOLD, Victory.ASSASSINATION)
        if not (plan == Plan.RUSH and by_killing):
            _add(study, plan, stance.daring, NOBODY, Role.NONE)
    for number in range(own.first_unit, own.end_unit * (1 < units <= _FEW_UNITS)):
        for other in (Role.FIGHT, Role.ASSAULT, Role.HIDE):
            if turns.ready(battle, number):
                _add(study, stance.asked, stance.daring, number, other)


@kernel
def _choose(study: Study, game: Game, side: int) -> None:
    if not game.battle.sides[side].active:
        return
    _list_options(study, game, side)
    contest, imagined, budget = study.contest, study.copy, study.budgets[side]
    share = 1.0 if game.battle.field.turn >= game.battle.terms.deadline else _A_TURN
    allowed = min(max(int(budget * share), 2 * contests.FIRST_ROUND * study.count), budget)
    playing = contests.begin(contest, study.count, allowed)
    while playing:
        _imagine(imagined, game, side, contest.games)
        _adopt(imagined.battle, imagined.mind, side, study.options[contest.option])
        plan_turn(imagined)
        play_by_plans(imagined)
        won = imagined.battle.winner == side
        playing = contests.report(contest, _outcome(imagined.battle, side), won)
    study.budgets[side] -= allowed - contest.left
    _adopt(game.battle, game.mind, side, study.options[contests.winner(contest)])


@kernel
def sit_down(study: Study, match: Match) -> None:
    for side in range(study.game.battle.side_count):
        playbook = match.playbooks[side]
        study.budgets[side] = playbook.rollouts * (playbook.player == Player.EXPERT)


@kernel
def deliberate(study: Study) -> None:
    """For each side that it plays, while the turn's question is open."""
    for side in range(study.game.battle.side_count):
        if study.game.plans[side] and study.budgets[side]:
            _choose(study, study.game, side)
