"""The strategy that plays out its options, on dice of its own.

It weighs few options, and plays for a lead. `search` is the thorough way.
"""

import math
from typing import Annotated

from sim.core.kernels.decorator import kernel, part_kernel
from sim.core.kernels.dice import draw
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.records import Record, Slots
from sim.games.ombre.bots import futures
from sim.games.ombre.bots.quick import best_sites, best_targets, weights_choice
from sim.games.ombre.keys.rules import BUILDINGS, MAX_COALITIONS, Building, OmbreMove
from sim.games.ombre.rules.actions import act, legal
from sim.games.ombre.rules.hexes import pick
from sim.games.ombre.rules.state import Game, Mind, Setup

_MAX_OPTIONS = MAX_COALITIONS + BUILDINGS


class Option(Record):
    move: int
    hex: int
    gain: float  # over the weights' own choice, summed over rollouts
    squares: float


class Thoughts(Record):
    known: Game  # the campaign, less what a player cannot see
    game: Game
    count: int
    options: Annotated[list[Option], Slots(_MAX_OPTIONS)]  # the weights' own choice is first


@kernel
def _consider(thoughts: Thoughts, move: int, hex_: int) -> None:
    for slot in range(thoughts.count):
        if thoughts.options[slot].move == move and (
            move != OmbreMove.CONQUER or thoughts.options[slot].hex == hex_
        ):
            return
    option = thoughts.options[thoughts.count]
    option.move, option.hex, option.gain, option.squares = move, hex_, 0.0, 0.0
    thoughts.count += 1


@kernel
def _list_options(setup: Setup, game: Game, mind: Mind, thoughts: Thoughts) -> None:
    """The weights' choice, the best target in each rival's empire, and each building."""
    thoughts.count = 0
    move, hex_ = weights_choice(setup, game, mind)
    _consider(thoughts, move, hex_)
    for colour in range(setup.coalitions):
        targets = legal(setup, game, OmbreMove.CONQUER) & game.held[colour]
        if targets and not (move == OmbreMove.CONQUER and game.owner[hex_] == colour):
            targets = best_targets(setup, game, mind, targets)[1]
            _consider(thoughts, OmbreMove.CONQUER, pick(draw(game.whims), targets))
    for building in range(1, BUILDINGS):
        for_duels = building == Building.FACTORY or building == Building.MINE
        sites = legal(setup, game, building)
        if sites and not (for_duels and game.turn == setup.turns):
            sites = best_sites(setup, game, building, sites)
            _consider(thoughts, building, pick(draw(game.whims), sites))


@kernel
def _play_out(setup: Setup, thoughts: Thoughts, option: Option, number: int) -> float:
    """How well one future ends, from -1 to 1. Rollouts of one `number` meet the same dice."""
    game, me = thoughts.game, thoughts.known.phase.me
    futures.imagine(setup, thoughts.known, number, game)
    act(setup, game, option.move, option.hex)
    futures.play_to_the_end(setup, game, me)
    # A near miss says more than a rout, so a few rollouts tell more than their wins alone would.
    lead = futures.lead(setup, game, me)
    blur = 0.5 + 1.5 * (setup.turns - thoughts.known.turn)
    return lead / (abs(lead) + blur)


@kernel
def _promise(option: Option, rollouts: int) -> float:
    """Its gain, less one standard error, so that noise does not overrule the weights."""
    spread = option.squares - option.gain * option.gain / rollouts
    return option.gain - math.sqrt(max(spread, 0.0))


@kernel
def _drop_worst(thoughts: Thoughts) -> None:
    worst = 1
    for slot in range(2, thoughts.count):
        if thoughts.options[slot].gain < thoughts.options[worst].gain:
            worst = slot
    thoughts.count -= 1
    copy(thoughts.options[worst], thoughts.options[thoughts.count])


@part_kernel
def by_rollouts(setup: Setup, game: Game, mind: Mind, thoughts: Thoughts) -> tuple[int, int]:
    """Successive halving: the challengers that look worst drop out, and the rest get more games."""
    _list_options(setup, game, mind, thoughts)
    options = thoughts.options
    if thoughts.count == 1:
        return options[0].move, options[0].hex
    futures.know(setup, game, game.phase.me, thoughts.known)
    copy(thoughts.known.whims, game.whims)
    length = futures.phases_left(setup, game)
    rounds = 1 + int(thoughts.count > 2) + int(thoughts.count > 3) + int(thoughts.count > 5)
    played, phases = 0, mind.budget * setup.coalitions
    for _ in range(rounds):
        for _ in range(max(1, phases // (length * rounds * thoughts.count))):
            usual = _play_out(setup, thoughts, options[0], played)
            for slot in range(1, thoughts.count):
                gain = _play_out(setup, thoughts, options[slot], played) - usual
                options[slot].gain += gain
                options[slot].squares += gain * gain
            played += 1
        for _ in range((thoughts.count - 1) // 2):
            _drop_worst(thoughts)
    chosen = options[1] if _promise(options[1], played) > 0 else options[0]
    return chosen.move, chosen.hex
