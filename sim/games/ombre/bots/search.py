"""Choosing among all useful actions by playing them out, for the chance of winning.

The same search picks `expert`'s next action, and each entry of a binding plan. Options meet the
same dice, and the worse half drops out after each round. The first opinion of an option counts as
some futures, so that noise does not overrule it.
"""

from typing import Annotated

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import draw
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.records import Record, Slots
from sim.games.ombre.bots import futures
from sim.games.ombre.bots.instinct import consolidation, useful_sites
from sim.games.ombre.bots.outlook import chance
from sim.games.ombre.bots.planner import (
    Planner,
    at_a_glance,
    draft,
    forecast,
    opinion,
    play_rivals,
    suppose_plan,
)
from sim.games.ombre.bots.quick import best_sites, best_targets
from sim.games.ombre.keys.rules import BUILDINGS, MAX_HEXES, MAX_STEPS, Building, OmbreMove
from sim.games.ombre.rules.actions import can_act, legal, roll_needed, suppose
from sim.games.ombre.rules.hexes import Hexes, has, pick
from sim.games.ombre.rules.plans import add, follow
from sim.games.ombre.rules.state import UNKNOWN, Game, Mind, Plan, Setup

_MAX_OPTIONS = 2 * MAX_HEXES + BUILDINGS
_OPINION = 60  # the futures that a first opinion counts as
_HABIT = 0.1  # of a future, by which an option must beat the usual choice
_FAR_WORSE = 0.025  # an expert drops at once what it thinks costs it this much of a chance
_LOST, _WON = 0.08, 0.98  # shares of the futures won
_FEW_FUTURES = 100  # with fewer, an early search is all noise
_LAST_HOPES = 100  # futures that must all be lost before an expert gives up


class Candidate(Record):
    move: int
    hex: int
    odds: float  # that it succeeds
    total: float  # of its futures' values, and of the weights' opinion


class Search(Record):
    planner: Planner
    future: Game
    step: int  # the entry of `plan` that is being chosen, or UNKNOWN for an action now
    plan: Plan
    variant: Plan
    futures: int
    won: int
    usual: float  # its opinion of what it would do at a glance
    count: int
    options: Annotated[list[Candidate], Slots(_MAX_OPTIONS)]  # the usual choice is first


@kernel
def _consider(setup: Setup, game: Game, search: Search, move: int, hex_: int) -> None:
    """Add an option, unless it is the usual choice again, or an expert thinks it far worse."""
    usual, option = search.options[0], search.options[search.count]
    if search.count and usual.move == move and usual.hex == hex_:
        return
    mind = setup.minds[game.phase.me]
    option.move, option.hex, option.odds, option.total = move, hex_, 1.0, 0.0
    if move == OmbreMove.CONQUER:
        option.odds = chance(setup, roll_needed(setup, game, hex_)) / 36
    seen = opinion(setup, game, mind, move, hex_)
    if not search.count:
        search.usual = seen
    elif mind.expert and seen < search.usual - _FAR_WORSE:
        return
    else:
        option.total = _OPINION * min(seen - search.usual, 0.0) - _HABIT
    search.count += 1


@kernel
def _useful_hexes(setup: Setup, game: Game, mind: Mind, move: int) -> Hexes:
    """An expert weighs them all. Others take the best target in each empire, and the best site."""
    if move != OmbreMove.CONQUER:
        sites = useful_sites(setup, game, move)
        if not sites or (mind.expert and move != Building.FACTORY and move != Building.MINE):
            return sites
        return 1 << pick(draw(game.whims), best_sites(setup, game, move, sites))
    targets, useful = legal(setup, game, move), 0
    if mind.expert:
        return targets
    for colour in range(setup.coalitions):
        if targets & game.held[colour]:
            best = best_targets(setup, game, mind, targets & game.held[colour])[1]
            useful |= 1 << pick(draw(game.whims), best)
    return useful


@kernel
def _list_options(setup: Setup, game: Game, search: Search, move: int, hex_: int) -> None:
    search.count = 0
    _consider(setup, game, search, move, hex_)
    for other in range(1, OmbreMove.CONQUER + 1):
        hexes = _useful_hexes(setup, game, setup.minds[game.phase.me], other)
        while hexes:
            drawn = pick(draw(game.whims), hexes)  # so that equal options favour no end of the map
            _consider(setup, game, search, other, drawn)
            hexes &= ~(1 << drawn)


@kernel
def _insert(plan: Plan, step: int, option: Candidate, variant: Plan) -> None:
    variant.count = 0
    for old in range(plan.count + 1):
        if old == step:
            add(variant, option.move, option.hex, True)
        if old < plan.count:
            add(variant, plan.moves[old], plan.hexes[old], plan.retries[old] != 0)


@kernel
def _value(setup: Setup, search: Search) -> float:
    """How well the future ends: near 0.5 for a win, and near -0.5 for anything else.

    The further off the end is, the more a near miss counts: it says more than the win alone would.
    """
    planner = search.planner
    futures.play_to_the_end(setup, search.future, planner.me)
    lead = futures.lead(setup, search.future, planner.me)
    search.futures += 1
    search.won += lead > 0
    turns = setup.turns - planner.known.turn
    return 0.5 * lead / (abs(lead) + 0.25 + turns)


@kernel
def _after_action(
    setup: Setup, search: Search, move: int, hex_: int, success: bool, number: int
) -> float:
    futures.imagine(setup, search.planner.known, number, search.future)
    suppose(setup, search.future, move, hex_, success)
    return _value(setup, search)


@kernel
def _after_plan(setup: Setup, search: Search, plan: Plan, number: int) -> float:
    forecast(setup, search.planner, number, search.future)
    follow(setup, search.future, plan)
    play_rivals(setup, search.planner, search.future, number)
    return _value(setup, search)


@kernel
def _try_each(setup: Setup, search: Search, number: int) -> None:
    """One more future for each option."""
    failure, failed = 0.0, False
    for slot in range(search.count):
        option = search.options[slot]
        if search.step != UNKNOWN:
            _insert(search.plan, search.step if slot else UNKNOWN, option, search.variant)
            option.total += _after_plan(setup, search, search.variant, number)
            continue
        # The first roll is weighed and not rolled. Its failure is the same whatever the target.
        if option.odds < 1 and not failed:
            failure = _after_action(setup, search, option.move, option.hex, False, number)
            failed = True
        success = _after_action(setup, search, option.move, option.hex, True, number)
        option.total += option.odds * success + (1 - option.odds) * failure


@inline_kernel
def _drop_worst(search: Search) -> None:
    worst = 1
    for slot in range(2, search.count):
        if search.options[slot].total <= search.options[worst].total:
            worst = slot
    search.count -= 1
    copy(search.options[worst], search.options[search.count])


@kernel
def _phases(setup: Setup, game: Game, me: int) -> int:
    """How many it plays out for one choice. An expert keeps them for where they tell most."""
    mind, left = setup.minds[me], setup.turns - game.turn
    phases = mind.budget * setup.coalitions
    if not mind.expert or left == 1:  # that turn sets the order of the last
        return phases
    phases //= 3
    return phases if not left or phases >= _FEW_FUTURES * futures.phases_left(setup, game) else 0


@inline_kernel
def _is_foregone(setup: Setup, search: Search) -> bool:
    """An expert spends no more on a campaign that is all but won, or all but lost early."""
    share, planner = search.won / search.futures, search.planner
    lost = share < _LOST and planner.known.turn < setup.turns
    return setup.minds[planner.me].expert and (lost or share > _WON)


@kernel
def _choose(setup: Setup, search: Search) -> int:
    """The slot of the best option."""
    known, rounds = search.planner.known, 1
    while (1 << rounds - 1) < search.count - 1:
        rounds += 1
    phases = _phases(setup, known, search.planner.me)
    futures_a_round = phases // (futures.phases_left(setup, known) * rounds)
    if search.step != UNKNOWN:
        futures_a_round //= 2  # a future then starts with those who act earlier
    played = 0
    for _ in range(rounds if search.count > 1 else 0):
        for _ in range(max(1, futures_a_round // search.count)):
            _try_each(setup, search, played)
            played += 1
        if _is_foregone(setup, search):
            return 0
        for _ in range((search.count - 1) // 2):
            _drop_worst(search)
    return int(search.count > 1 and search.options[1].total > search.options[0].total)


@kernel
def _gives_up(setup: Setup, search: Search, option: Candidate) -> bool:
    """An expert that finds no way to win in the last turn attacks nobody, so as to crown nobody."""
    planner = search.planner
    if not (setup.minds[planner.me].expert and planner.known.turn == setup.turns):
        return False
    for number in range(search.futures, search.futures + _LAST_HOPES):
        if search.won:
            break
        if search.step == UNKNOWN:
            _after_action(setup, search, option.move, option.hex, True, number)
        else:
            _after_plan(setup, search, search.plan, number)
    return not search.won


@part_kernel
def best_action(setup: Setup, game: Game, search: Search) -> tuple[int, int]:
    me, planner = game.phase.me, search.planner
    move, hex_ = at_a_glance(setup, game, setup.minds[me])
    if not _phases(setup, game, me):
        return move, hex_
    _list_options(setup, game, search, move, hex_)
    planner.me, search.step, search.futures, search.won = me, UNKNOWN, 0, 0
    futures.know(setup, game, me, planner.known)
    draw(game.whims)
    copy(planner.known.whims, game.whims)
    chosen = search.options[_choose(setup, search)]
    if chosen.move == OmbreMove.CONQUER and _gives_up(setup, search, chosen):
        return consolidation(setup, game)
    return chosen.move, chosen.hex


@kernel
def _plan_builds_alone(setup: Setup, board: Game, plan: Plan) -> None:
    suppose_plan(setup, board, plan, plan.count)
    while can_act(board):
        move, hex_ = consolidation(setup, board)
        add(plan, move, hex_, False)
        suppose(setup, board, move, hex_, True)


@part_kernel
def best_plan(setup: Setup, game: Game, colour: int, search: Search, plan: Plan) -> None:
    """Complete a coalition's plan. With a budget, try every option at each place of it."""
    planner, given = search.planner, plan.count
    draft(setup, game, colour, planner, plan)
    if not _phases(setup, game, colour):
        return
    board, search.futures, search.won = planner.forecasts[0], 0, 0
    for step in range(given, MAX_STEPS):
        forecast(setup, planner, 0, board)
        suppose_plan(setup, board, plan, step)
        if step == plan.count or not can_act(board):
            break
        if not has(legal(setup, board, plan.moves[step]), plan.hexes[step]):
            continue
        search.step = step
        copy(search.plan, plan)
        _list_options(setup, board, search, plan.moves[step], plan.hexes[step])
        if _choose(setup, search):
            _insert(search.plan, step, search.options[1], plan)
    search.step = 0
    copy(search.plan, plan)
    if _gives_up(setup, search, search.options[0]):
        plan.count = given
        forecast(setup, planner, 0, board)
        _plan_builds_alone(setup, board, plan)
