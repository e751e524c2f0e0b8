"""The last phase of a campaign, solved exactly.

No build helps a roll, so builds can wait until the rolls are over. A position is then the hexes
taken and the rolls made. Its value is 1 if building now wins, and otherwise that of its best roll.
"""

from typing import Annotated

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import below, draw, trial_word, word
from sim.core.kernels.records import Long, Record, Slots
from sim.games.ombre.bots.instinct import consolidation
from sim.games.ombre.bots.outlook import chance
from sim.games.ombre.keys.rules import Building, FreshHexes, OmbreMove
from sim.games.ombre.rules.board import border, defence_slot
from sim.games.ombre.rules.conquest_roll import approach, earlier_attempts, needed, strain
from sim.games.ombre.rules.hexes import Hexes, count, first, has, pick, rest
from sim.games.ombre.rules.last_phase import out_of_reach, wins_with
from sim.games.ombre.rules.state import UNKNOWN, Game, Setup

MAX_ROLLS = 16
MAX_POSITIONS = 55_000
_SLOTS = 1 << 16  # every run clears them, so more would slow down short ones
_EASIEST, _HARDEST = 3, 12  # any other roll needed has the odds of one of these
_EQUAL = 1e-13  # far under the least difference between two chances that a table could notice
_OPEN = -1.0  # a value that is not known yet


class Solved(Record):
    taken: Hexes
    stamp: Long  # which solving, and how many rolls are made
    value: float


class Frame(Record):
    """A position being solved. Kernels may not recurse, so there is one for each roll made."""

    taken: Hexes
    best: float
    failure: float  # the value after a failed roll, whichever hex it was for
    need: int  # of the targets being tried
    targets: Annotated[list[Hexes], Slots(_HARDEST + 1)]  # yet to try, by the roll needed


class Solver(Record):
    solvings: Long
    positions: int
    best_targets: Hexes
    frames: Annotated[list[Frame], Slots(MAX_ROLLS + 1)]
    solved: Annotated[list[Solved], Slots(_SLOTS)]


@inline_kernel
def _stamp(solver: Solver, rolls: int) -> int:
    return solver.solvings * MAX_ROLLS + rolls


@inline_kernel
def _slot(solver: Solver, taken: Hexes, rolls: int) -> int:
    """Where this position is kept, or would be. Those of earlier solvings count as empty."""
    slot = below(trial_word(word(taken), rolls), _SLOTS)
    while solver.solved[slot].stamp >= _stamp(solver, 0):
        kept = solver.solved[slot]
        if kept.taken == taken and kept.stamp == _stamp(solver, rolls):
            break
        slot = (slot + 1) & (_SLOTS - 1)
    return slot


@kernel
def _known_value(setup: Setup, game: Game, solver: Solver, taken: Hexes, rolls: int) -> float:
    actions = game.phase.actions - rolls
    if wins_with(setup, game, taken, actions):
        return 1.0
    if not actions or out_of_reach(setup, game, taken, actions):
        return 0.0
    kept = solver.solved[_slot(solver, taken, rolls)]
    return kept.value if kept.stamp == _stamp(solver, rolls) else _OPEN


@kernel
def _enter(setup: Setup, game: Game, frame: Frame, taken: Hexes, rolls: int) -> None:
    """Sort the targets of a position by the roll that they need."""
    phase, rules, reach = game.phase, setup.roll, game.phase.reach
    frame.taken, frame.best, frame.failure, frame.need = taken, 0.0, _OPEN, _EASIEST
    for need in range(_EASIEST, _HARDEST + 1):
        frame.targets[need] = 0
    if setup.rulings.fresh_hexes == FreshHexes.IMMEDIATE:
        reach |= border(setup.grid, taken)
    earlier = earlier_attempts(rules, phase.attempts + rolls, phase.taken + count(taken))
    generators, hexes = game.holding[Building.GENERATOR] & ~taken, phase.foreign & ~taken
    while hexes:
        hex_ = first(hexes)
        shields = count(setup.grid.neighbours[hex_] & generators & game.held[game.owner[hex_]])
        slot = defence_slot(game.building[hex_], has(setup.grid.ruins, hex_), shields)
        position = approach(rules, has(reach, hex_), has(phase.beaten, hex_))
        need = needed(rules, setup.defences[slot], position, strain(rules, earlier))
        frame.targets[min(max(need, _EASIEST), _HARDEST)] |= 1 << hex_
        hexes = rest(hexes)


@kernel
def _advance(setup: Setup, game: Game, solver: Solver, rolls: int) -> bool:
    """Go on with a frame. If it needs a position that is not solved, enter that and say False."""
    frame, deeper = solver.frames[rolls], solver.frames[rolls + 1]
    if frame.failure == _OPEN:
        frame.failure = _known_value(setup, game, solver, frame.taken, rolls + 1)
        if frame.failure == _OPEN:
            _enter(setup, game, deeper, frame.taken, rolls + 1)
            return False
    slack = -_EQUAL if rolls else _EQUAL  # only the first roll has to find all its equals
    while frame.need <= _HARDEST:
        odds, hexes = chance(setup, frame.need) / 36, frame.targets[frame.need]
        if odds + (1 - odds) * frame.failure + slack < frame.best:
            break  # even a sure win on success would not do better, nor would a harder roll
        if not hexes:
            frame.need += 1
            continue
        target = hexes ^ rest(hexes)
        success = _known_value(setup, game, solver, frame.taken | target, rolls + 1)
        if success == _OPEN:
            _enter(setup, game, deeper, frame.taken | target, rolls + 1)
            return False
        value = odds * success + (1 - odds) * frame.failure
        if not rolls and value > frame.best * (1 - _EQUAL):
            equal = value < frame.best * (1 + _EQUAL)
            solver.best_targets = target | (solver.best_targets if equal else 0)
        frame.best, frame.targets[frame.need] = max(frame.best, value), rest(hexes)
    return True


@part_kernel
def solve(setup: Setup, game: Game, solver: Solver) -> float:
    """The acting coalition's chance with the best play, or UNKNOWN past the limits.

    `solver.best_targets` are the hexes to roll for now. There are none if rolling cannot help.
    """
    if game.phase.actions > MAX_ROLLS:
        return UNKNOWN
    solver.solvings += 1
    solver.positions = solver.best_targets = rolls = 0
    value = _known_value(setup, game, solver, 0, 0)
    if value != _OPEN:
        return value
    _enter(setup, game, solver.frames[0], 0, 0)
    while rolls >= 0:
        if not _advance(setup, game, solver, rolls):
            rolls += 1
            continue
        solver.positions += 1
        if solver.positions > MAX_POSITIONS:
            return UNKNOWN
        frame = solver.frames[rolls]
        kept = solver.solved[_slot(solver, frame.taken, rolls)]
        kept.taken, kept.stamp, kept.value = frame.taken, _stamp(solver, rolls), frame.best
        rolls -= 1
    return solver.frames[0].best


@kernel
def solved_choice(setup: Setup, game: Game, solver: Solver) -> tuple[int, int]:
    """After `solve`. With the campaign won or lost, it attacks nobody."""
    if solver.best_targets:
        return OmbreMove.CONQUER, pick(draw(game.whims), solver.best_targets)
    return consolidation(setup, game)
