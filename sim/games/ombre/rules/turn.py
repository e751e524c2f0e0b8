"""The campaign turn ("Le tour de campagne"): pairings, duels, then each coalition in order."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import below, draw, fork, note
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import copy
from sim.games.ombre.keys.rules import COALITIONS, Colour, OpponentBonus, Order, Pairings, TurnOrder
from sim.games.ombre.rules.actions import can_act, feel_strain
from sim.games.ombre.rules.board import border, power
from sim.games.ombre.rules.duels import fight
from sim.games.ombre.rules.hexes import count, has, pick
from sim.games.ombre.rules.state import UNKNOWN, Game, Setup

TURN = event("turn", "turn {turn}", depth=0, turn=int)
PHASE = event(
    "phase",
    "{colour} acts, with power {power} (duels won: {wins})",
    depth=1,
    colour=Colour,
    power=int,
    wins=int,
)

_EVERYONE = (1 << COALITIONS) - 1
_RIVALS = _EVERYONE - 1  # of yellow
_LOTS = 1 << 30
_NEVER = 1 << 62
_STREAMS = 1 + 2 * COALITIONS  # the referee's, then `Game.seeds`


@inline_kernel
def deal_turn(game: Game) -> None:
    """Take all of a turn's streams at once, so that no phase has to wait for its own."""
    for stream in range(1, _STREAMS):
        fork(game.referee, game.fate, game.turn * _STREAMS + stream)
        game.seeds[stream - 1] = game.referee.counter
    fork(game.referee, game.fate, game.turn * _STREAMS)
    copy(game.rolls, game.fate)  # only conquest rolls can be scripted, or note events


@inline_kernel
def deal_phase(game: Game) -> None:
    """Give the acting coalition its dice."""
    game.rolls.counter = game.seeds[game.phase.me]
    game.whims.counter = game.seeds[COALITIONS + game.phase.me]


@inline_kernel
def _draw_lots(game: Game) -> None:
    for colour in range(COALITIONS):
        game.empires[colour].lot = below(draw(game.referee), _LOTS) & ~3 | colour


@kernel
def _pair_by_power(setup: Setup, game: Game) -> int:
    """First meets second, and third meets fourth."""
    best = second = 0
    for colour in range(COALITIONS):
        standing = (power(setup, game, colour) + 1) * _LOTS + game.empires[colour].lot
        best, second = max(best, standing), max(second, min(best, standing))
    return (best ^ second) & 3


@inline_kernel
def _pair(setup: Setup, game: Game) -> int:
    """Yellow's opponent. Each coalition meets the one whose number differs by the same bits."""
    robin = setup.rulings.pairings == Pairings.ROUND_ROBIN
    if game.turn & 3 == 1:  # a longer campaign repeats the pattern of the first four
        game.rounds_played = 0
    if setup.rulings.pairings == Pairings.SWISS or (robin and game.turn & 3 == 0):
        _draw_lots(game)
        draw(game.referee)
        return _pair_by_power(setup, game)
    for _ in range(COALITIONS):  # either way takes as many dice, so the duels meet the same
        draw(game.referee)
    return pick(draw(game.referee), _RIVALS & ~game.rounds_played if robin else _RIVALS)


@inline_kernel
def _precedence(setup: Setup, game: Game, sense: int, colour: int) -> int:
    """The lowest acts next. Its low bits, like a lot's, say who."""
    if not has(game.waiting, colour):
        return _NEVER
    return sense * power(setup, game, colour) * _LOTS + game.empires[colour].lot


@inline_kernel
def _in_order(one: int, other: int) -> tuple[int, int]:
    return min(one, other), max(one, other)


@inline_kernel
def _set_order(setup: Setup, game: Game) -> None:
    order = setup.rules.turn.order
    sense = int(order == Order.WEAKEST_FIRST) - int(order == Order.STRONGEST_FIRST)
    one, two = _in_order(_precedence(setup, game, sense, 0), _precedence(setup, game, sense, 1))
    three, four = _in_order(_precedence(setup, game, sense, 2), _precedence(setup, game, sense, 3))
    one, three = _in_order(one, three)
    two, four = _in_order(two, four)
    two, three = _in_order(two, three)
    game.queue = one & 3 | (two & 3) << 2 | (three & 3) << 4 | (four & 3) << 6


@kernel
def open_turn(setup: Setup, game: Game, starting: bool) -> None:
    """Pair the coalitions and fight their duels. In the `starting` turn, some may be known."""
    note(game.fate, TURN, game.turn)
    deal_turn(game)
    pairing = _pair(setup, game)
    if starting and setup.opening.opponent != UNKNOWN:
        pairing = setup.opening.opponent
    game.rounds_played |= 1 << pairing
    for one in (0, 2 if pairing == 1 else 1):
        other = (one ^ pairing) & 3
        game.empires[one].opponent, game.empires[other].opponent = other, one
        if starting and setup.opening.wins[one] != UNKNOWN:
            game.empires[one].wins = setup.opening.wins[one]
            game.empires[other].wins = setup.opening.wins[other]
        else:
            fight(setup, game, one, other)
    for colour in range(COALITIONS):
        game.empires[colour].duels += game.empires[colour].wins
    _draw_lots(game)
    game.waiting = _EVERYONE
    _set_order(setup, game)


@inline_kernel
def _open_phase(setup: Setup, game: Game) -> None:
    me, game.queue = game.queue & 3, game.queue >> 2
    phase, empire = game.phase, game.empires[me]
    empire.place = COALITIONS - count(game.waiting)
    game.waiting &= ~(1 << me)
    phase.me, phase.beaten = me, game.held[empire.opponent]
    majority = setup.rulings.opponent_bonus == OpponentBonus.MAJORITY
    if majority and empire.wins <= game.empires[empire.opponent].wins:
        phase.beaten = 0
    phase.actions = empire.wins * setup.rules.turn.actions_per_win
    phase.free_builds = setup.rules.turn.free_builds
    phase.attempts = phase.taken = phase.earlier = phase.strain = phase.new_bunkers = 0
    phase.settled, phase.reach = game.held[me], border(setup.grid, game.held[me])
    phase.foreign = setup.grid.everything & ~game.held[me]
    deal_phase(game)
    note(game.fate, PHASE, me, power(setup, game, me), empire.wins)


@inline_kernel
def someone_acts(setup: Setup, game: Game) -> bool:
    """Move on to a coalition that has something left to do this turn, if there is one."""
    while not can_act(game):
        if not game.waiting:
            return False
        if setup.rulings.turn_order == TurnOrder.LIVE:
            _set_order(setup, game)
        _open_phase(setup, game)
    return True


@kernel
def resume(setup: Setup, game: Game) -> None:
    """Open the starting turn, and skip what has already happened in it."""
    opening = setup.opening
    open_turn(setup, game, True)
    if not opening.acting:
        return
    game.waiting = game.queue = 0
    for colour in range(COALITIONS):
        game.empires[colour].place = UNKNOWN
    for position in range(opening.acting):
        colour = opening.order[position]
        game.waiting |= 1 << colour
        game.queue |= colour << 2 * position
    _open_phase(setup, game)
    phase = game.phase
    phase.attempts, phase.taken = opening.attempts, opening.taken
    feel_strain(setup, phase)
    phase.actions -= opening.attempts + max(0, opening.builds - phase.free_builds)
    phase.free_builds = max(0, phase.free_builds - opening.builds)
