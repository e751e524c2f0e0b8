"""Choosing among a few options by playing each to the end of the game, on a budget of games.

Every option meets the same dice as the first, which is the one to beat. The worse half is dropped
after each round. The first is given up only for one that did clearly better, or the choice would
mostly follow the dice. The caller plays the games:

    playing = begin(contest, options, allowed)
    while playing:
        playing = report(contest, *play(contest.option, dice=contest.games))
"""

import math
from typing import Annotated

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span

MAX_OPTIONS = 24
FIRST_ROUND = 3  # games for each option, at the least

_SETTLED = 8  # wins in a row by the first option, after which there is nothing to gain
_SURE = 1.0  # standard errors by which an option must lead


class _Standing(Record):
    dropped: bool
    # Over the first option, on the same dice.
    gain: float
    squares: float


class Contest(Record):
    count: int
    option: int  # to play next
    games: int  # that each option still in has played
    round_ends: int  # at so many games
    left: int  # of the budget
    won: int  # by the first option
    base: float  # its outcome in the game being played
    standings: Annotated[list[_Standing], Slots(MAX_OPTIONS)]


@kernel
def begin(contest: Contest, options: int, allowed: int) -> bool:
    """False if so few games would tell nothing."""
    clear(contest)
    contest.count, contest.left = options, allowed
    contest.round_ends = max(allowed // 3 // options, FIRST_ROUND)
    return options > 1 and allowed >= FIRST_ROUND * options


@kernel
def _drop_worse_half(contest: Contest) -> int:
    """And any that has played just as the first does. It gives how many rivals are left."""
    rivals = 0
    for standing in span(contest.standings, 1, contest.count):
        rivals += not standing.dropped
    for _ in range((rivals + (rivals > 3)) // 2):
        worst, least = contest.standings[0], math.inf
        for standing in span(contest.standings, 1, contest.count):
            merit = standing.gain if standing.squares else -math.inf
            if not standing.dropped and merit < least:
                worst, least = standing, merit
        worst.dropped = True
    rivals = 0
    for standing in span(contest.standings, 1, contest.count):
        standing.dropped |= standing.squares == 0
        rivals += not standing.dropped
    return rivals


@kernel
def report(contest: Contest, outcome: float, won: bool) -> bool:
    """The result of the game that was asked for. False once no more are wanted."""
    contest.left -= 1
    if contest.option:
        standing, gain = contest.standings[contest.option], outcome - contest.base
        standing.gain, standing.squares = standing.gain + gain, standing.squares + gain * gain
    else:
        contest.base, contest.won = outcome, contest.won + won
    for option in range(contest.option + 1, contest.count):
        if not contest.standings[option].dropped:
            contest.option = option
            return True
    contest.option, contest.games = 0, contest.games + 1
    if contest.games < contest.round_ends:
        return True
    if contest.won == contest.games >= _SETTLED:
        contest.count = 1
        return False
    rivals = _drop_worse_half(contest)
    contest.round_ends += contest.left // (rivals + 1) // (2 if rivals > 2 else 1)
    return rivals > 0 and contest.games < contest.round_ends


@inline_kernel
def _leads_clearly(contest: Contest, standing: _Standing) -> bool:
    spread = max(standing.squares - standing.gain**2 / max(contest.games, 1), 0.0)
    return not standing.dropped and standing.gain > _SURE * math.sqrt(spread + 0.05)


@kernel
def winner(contest: Contest) -> int:
    best = 0
    for option in range(1, contest.count):
        standing = contest.standings[option]
        if _leads_clearly(contest, standing) and standing.gain > contest.standings[best].gain:
            best = option
    return best
