"""The campaign turn ("Le tour de campagne"): pairings, duels, then each coalition in order."""

from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import below, draw, fork, note
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import copy
from sim.games.ombre.keys.rules import (
    USUAL_COALITIONS,
    Colour,
    OpponentBonus,
    Order,
    Pairings,
    TurnOrder,
)
from sim.games.ombre.rules.actions import can_act, feel_strain
from sim.games.ombre.rules.board import border, power
from sim.games.ombre.rules.duels import fight
from sim.games.ombre.rules.hexes import count, first, has, pick
from sim.games.ombre.rules.state import SEAT, UNKNOWN, Game, Setup

TURN = event("turn", "turn {turn}", depth=0, turn=int)
PHASE = event(
    "phase",
    "{colour} acts, with power {power} (duels won: {wins})",
    depth=1,
    colour=Colour,
    power=int,
    wins=int,
)
BYE = event("bye", "{colour} has a bye (duels counted as won: {wins})", 1, colour=Colour, wins=int)

_LOTS = 1 << 30
_NEVER = 1 << 62


@inline_kernel
def seat(listed: int, place: int) -> int:
    """The coalition at this place of a list that is held in one word."""
    return listed >> SEAT * place & 7


@inline_kernel
def deal_turn(game: Game, coalitions: int) -> None:
    """Take all of a turn's streams at once, so that no phase has to wait for its own."""
    streams = 1 + 2 * coalitions  # the referee's, then `Game.seeds`
    for stream in range(1, streams):
        fork(game.referee, game.fate, game.turn * streams + stream)
        game.seeds[stream - 1] = game.referee.counter
    fork(game.referee, game.fate, game.turn * streams)
    copy(game.rolls, game.fate)  # only conquest rolls can be scripted, or note events


@inline_kernel
def deal_phase(setup: Setup, game: Game) -> None:
    """Give the acting coalition its dice."""
    game.rolls.counter = game.seeds[game.phase.me]
    game.whims.counter = game.seeds[setup.coalitions + game.phase.me]


@inline_kernel
def _draw_lots(game: Game, coalitions: int) -> None:
    """The low bits are the coalition's own, so no two lots are equal."""
    low = 3 if coalitions <= 4 else 7
    for colour in range(coalitions):
        game.empires[colour].lot = below(draw(game.referee), _LOTS) & ~low | colour


@inline_kernel
def _precedence(setup: Setup, game: Game, sense: int, among: int, colour: int) -> int:
    """The lowest comes first. Its low bits, like a lot's, say who."""
    own = sense * power(setup, game, colour) * _LOTS + game.empires[colour].lot
    return own if has(among, colour) else _NEVER + colour


@inline_kernel
def _in_order(one: int, other: int) -> tuple[int, int]:
    return min(one, other), max(one, other)


@inline_kernel
def _four_in_order(one: int, two: int, three: int, four: int) -> int:
    one, two = _in_order(one, two)
    three, four = _in_order(three, four)
    one, three = _in_order(one, three)
    two, four = _in_order(two, four)
    two, three = _in_order(two, three)
    return one & 3 | (two & 3) << SEAT | (three & 3) << 2 * SEAT | (four & 3) << 3 * SEAT


@inline_kernel
def _by_power(setup: Setup, game: Game, coalitions: int, sense: int, among: int) -> int:
    """A set of coalitions as a list, by their power times `sense`, and then by lot."""
    if coalitions == USUAL_COALITIONS:
        return _four_in_order(
            _precedence(setup, game, sense, among, 0),
            _precedence(setup, game, sense, among, 1),
            _precedence(setup, game, sense, among, 2),
            _precedence(setup, game, sense, among, 3),
        )
    for colour in range(coalitions):
        game.empires[colour].precedence = _precedence(setup, game, sense, among, colour)
    listed = 0
    for colour in range(coalitions):
        place = 0
        for other in range(coalitions):
            place += game.empires[other].precedence < game.empires[colour].precedence
        listed |= colour << SEAT * place
    return listed


@inline_kernel
def _pair_by_power(setup: Setup, game: Game, coalitions: int) -> int:
    """First meets second, third meets fourth, and so on. Of an odd number, the last has the bye."""
    weakest_first, pairs = _by_power(setup, game, coalitions, 1, -1), 0
    for rank in range(coalitions):
        one = seat(weakest_first, coalitions - 1 - rank)
        other = seat(weakest_first, max(coalitions - 1 - (rank ^ 1), 0))
        pairs |= other << SEAT * one
    return pairs


@inline_kernel
def _pair(setup: Setup, game: Game, coalitions: int) -> int:
    """Each coalition's opponent."""
    robin, odd = setup.rulings.pairings == Pairings.ROUND_ROBIN, coalitions & 1
    round_ = game.turn % (coalitions + odd)  # every round, then one by power, and so on again
    if round_ == 1:
        game.rounds_played = 0
    if setup.rulings.pairings == Pairings.SWISS or (robin and round_ == 0):
        _draw_lots(game, coalitions)
        draw(game.referee)
        return _pair_by_power(setup, game, coalitions)
    for _ in range(coalitions):  # either way takes as many dice, so the duels meet the same
        draw(game.referee)
    rounds = (1 << coalitions) - 2 + odd  # yellow's opponents, with itself for its bye
    return setup.rounds[pick(draw(game.referee), rounds & ~game.rounds_played if robin else rounds)]


@inline_kernel
def _set_order(setup: Setup, game: Game, coalitions: int) -> None:
    order = setup.rules.turn.order
    sense = int(order == Order.WEAKEST_FIRST) - int(order == Order.STRONGEST_FIRST)
    game.queue = _by_power(setup, game, coalitions, sense, game.waiting)


@kernel
def _set_order_again(setup: Setup, game: Game) -> None:
    _set_order(setup, game, setup.coalitions)


@inline_kernel
def _open_turn(setup: Setup, game: Game, starting: bool, coalitions: int) -> None:
    note(game.fate, TURN, game.turn)
    deal_turn(game, coalitions)
    pairs = _pair(setup, game, coalitions)
    if starting and setup.opening.pairs != UNKNOWN:
        pairs = setup.opening.pairs
    game.rounds_played |= 1 << seat(pairs, 0)
    unpaired = game.waiting = (1 << coalitions) - 1
    for _ in range((coalitions + 1) // 2):
        one = first(unpaired)
        other = seat(pairs, one)
        unpaired &= ~(1 << one | 1 << other)
        game.empires[one].opponent, game.empires[other].opponent = other, one
        if starting and setup.opening.wins[one] != UNKNOWN:
            game.empires[one].wins = setup.opening.wins[one]
            game.empires[other].wins = setup.opening.wins[other]
        elif one == other:
            game.empires[one].wins = min(setup.duels.bye, setup.generals)
            note(game.fate, BYE, one, game.empires[one].wins)
        else:
            fight(setup, game, one, other)
    for colour in range(coalitions):
        game.empires[colour].duels += game.empires[colour].wins
    _draw_lots(game, coalitions)
    _set_order(setup, game, coalitions)


@rare_kernel
def _open_any_turn(setup: Setup, game: Game, starting: bool) -> None:
    _open_turn(setup, game, starting, setup.coalitions)


@kernel
def open_turn(setup: Setup, game: Game, starting: bool) -> None:
    """Pair the coalitions and fight their duels. In the `starting` turn, some may be known."""
    if setup.coalitions == USUAL_COALITIONS:  # as a constant, it lets loops unroll
        _open_turn(setup, game, starting, USUAL_COALITIONS)
    else:
        _open_any_turn(setup, game, starting)


@inline_kernel
def actions_won(setup: Setup, game: Game, colour: int) -> int:
    return game.empires[colour].wins * setup.rules.turn.actions_per_win


@inline_kernel
def open_phase(setup: Setup, game: Game, me: int) -> None:
    phase, empire = game.phase, game.empires[me]
    empire.place = setup.coalitions - count(game.waiting)
    game.waiting &= ~(1 << me)
    phase.me, phase.beaten = me, game.held[empire.opponent] & ~game.held[me]
    majority = setup.rulings.opponent_bonus == OpponentBonus.MAJORITY
    if majority and empire.wins <= game.empires[empire.opponent].wins:
        phase.beaten = 0
    phase.actions = actions_won(setup, game, me)
    phase.free_builds = setup.rules.turn.free_builds
    phase.attempts = phase.taken = phase.earlier = phase.strain = phase.new_bunkers = 0
    phase.settled, phase.reach = game.held[me], border(setup.grid, game.held[me])
    phase.foreign = setup.grid.everything & ~game.held[me]
    deal_phase(setup, game)
    note(game.fate, PHASE, me, power(setup, game, me), empire.wins)


@inline_kernel
def _open_next_phase(setup: Setup, game: Game) -> None:
    me, game.queue = seat(game.queue, 0), game.queue >> SEAT
    open_phase(setup, game, me)


@inline_kernel
def someone_acts(setup: Setup, game: Game) -> bool:
    """Move on to a coalition that has something left to do this turn, if there is one."""
    while not can_act(game):
        if not game.waiting:
            return False
        if setup.rulings.turn_order == TurnOrder.LIVE:
            _set_order_again(setup, game)
        _open_next_phase(setup, game)
    return True


@kernel
def resume(setup: Setup, game: Game) -> None:
    """Open the starting turn, and skip what has already happened in it."""
    opening = setup.opening
    open_turn(setup, game, True)
    if not opening.acting:
        return
    game.waiting = game.queue = 0
    for colour in range(setup.coalitions):
        game.empires[colour].place = UNKNOWN
    for position in range(opening.acting):
        colour = opening.order[position]
        game.waiting |= 1 << colour
        game.queue |= colour << SEAT * position
    _open_next_phase(setup, game)
    phase = game.phase
    phase.attempts, phase.taken = opening.attempts, opening.taken
    feel_strain(setup, phase)
    phase.actions -= opening.attempts + max(0, opening.builds - phase.free_builds)
    phase.free_builds = max(0, phase.free_builds - opening.builds)
