"""Writing what happens in a campaign into its row."""

import math

from sim.core.kernels.decorator import Rows, inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import note, word
from sim.core.kernels.events import event
from sim.core.kernels.records import Record
from sim.games.ombre.keys.rules import BUILDINGS, USUAL_COALITIONS, Colour, TieBreak
from sim.games.ombre.rules import board, scoreboard
from sim.games.ombre.rules.board import power
from sim.games.ombre.rules.hexes import count, first, has
from sim.games.ombre.rules.last_phase import is_kingmaker
from sim.games.ombre.rules.state import UNKNOWN, Game, Setup

STANDINGS = event(
    "standings",
    "power after turn {turn}: yellow {yellow}, blue {blue}, red {red}, green {green}",
    depth=1,
    turn=int,
    yellow=int,
    blue=int,
    red=int,
    green=int,
)
ROLL_CALL = event("standings", "power after turn {turn}", depth=1, turn=int)
POWER = event("power", "{colour}: {power}", colour=Colour, power=int)
TIE_BROKEN = event(
    "tie_broken", "the tie for first goes to the most {duels:duels won|hexes}", depth=0, duels=bool
)
WON = event("won", "{colour} wins the campaign", depth=0, colour=Colour)
TIED = event("tied", "{count} coalitions tie for first place", depth=0, count=int)


class Chronicle(Record):
    """Sets of coalitions, a bit for each."""

    leaders: int  # after the latest turn
    sole_leader: int  # the latest to have led alone
    trailed: int  # have been last alone after some turn
    early_leader: int
    early_trailer: int
    judged: bool  # the last phase has begun
    kingmaker: bool


@inline_kernel
def _alone(coalitions: int) -> int:
    return coalitions * (count(coalitions) == 1)


@rare_kernel
def _note_standings(setup: Setup, game: Game) -> None:
    if setup.coalitions == USUAL_COALITIONS:
        yellow, blue = power(setup, game, Colour.YELLOW), power(setup, game, Colour.BLUE)
        red, green = power(setup, game, Colour.RED), power(setup, game, Colour.GREEN)
        note(game.fate, STANDINGS, game.turn, yellow, blue, red, green)
        return
    note(game.fate, ROLL_CALL, game.turn)  # an event has too few values for eight
    for colour in range(setup.coalitions):
        note(game.fate, POWER, colour, power(setup, game, colour))


@inline_kernel
def _close_turn(
    setup: Setup, game: Game, chronicle: Chronicle, rows: Rows, trial: int, coalitions: int
) -> None:
    played = game.turn - setup.start.turn
    column = setup.columns.course + coalitions * played
    most, least = 0, 1 << 30
    for colour in range(coalitions):
        rows[trial, word(column + colour)] = own = power(setup, game, colour)
        most, least = max(most, own), min(least, own)
    leaders = trailers = 0
    for colour in range(coalitions):
        leaders |= int(rows[trial, word(column + colour)] == most) << colour
        trailers |= int(rows[trial, word(column + colour)] == least) << colour
    leader, trailer = _alone(leaders), _alone(trailers)
    if played == 0:
        chronicle.early_leader, chronicle.early_trailer = leader, trailer
    rows[trial, word(setup.columns.lead_changes)] += count(leader | chronicle.sole_leader) == 2
    chronicle.sole_leader = leader if leader else chronicle.sole_leader
    chronicle.leaders = leaders
    chronicle.trailed |= trailer


@kernel
def close_turn(setup: Setup, game: Game, chronicle: Chronicle, rows: Rows, trial: int) -> None:
    if game.fate.tracing:
        scoreboard.tell(setup, game)  # duels won may have changed who leads
        _note_standings(setup, game)
    if setup.coalitions == USUAL_COALITIONS:  # as a constant, it lets loops unroll
        _close_turn(setup, game, chronicle, rows, trial, USUAL_COALITIONS)
    else:
        _close_turn(setup, game, chronicle, rows, trial, setup.coalitions)


@rare_kernel
def _whole_skill(setup: Setup, colour: int, strength: float) -> float:
    return math.log(strength) + setup.generals * setup.skill[colour]


@inline_kernel
def _best_generals(setup: Setup, game: Game, coalitions: int) -> int:
    """The coalition whose generals' skills add up to most, if there is just one."""
    best, found = -1e300, 0
    for colour in range(coalitions):
        skill = 1.0
        for general in range(setup.generals):
            skill *= game.staffs[colour].strength[general]
        if not setup.equal_skills:  # otherwise the products are in the same order as the sums
            skill = _whole_skill(setup, colour, skill)
        found = (found & -int(skill <= best)) | int(skill >= best) << colour
        best = max(best, skill)
    return _alone(found)


@kernel
def _break_tie(setup: Setup, game: Game) -> int:
    """The set of those who are still first."""
    leaders = board.leaders(setup, game)
    if _alone(leaders):
        note(game.fate, TIE_BROKEN, setup.rulings.tie_break == TieBreak.DUELS)
    return leaders


@kernel
def open_last_phase(setup: Setup, game: Game, chronicle: Chronicle) -> None:
    chronicle.judged = True
    if setup.coalitions == USUAL_COALITIONS:
        chronicle.kingmaker = is_kingmaker(setup, game, USUAL_COALITIONS)
    else:
        chronicle.kingmaker = is_kingmaker(setup, game, setup.coalitions)


@inline_kernel
def _close_campaign(
    setup: Setup, game: Game, chronicle: Chronicle, rows: Rows, trial: int, coalitions: int
) -> None:
    row, at, leaders = rows[trial], setup.columns, chronicle.leaders
    if setup.rulings.tie_break != TieBreak.NONE and not _alone(leaders):
        leaders = _break_tie(setup, game)
    winner = _alone(leaders)
    if game.fate.tracing:
        scoreboard.close(setup, game, leaders)
    if winner:
        note(game.fate, WON, first(winner))
    else:
        note(game.fate, TIED, count(leaders))
    row[word(at.tie)] = winner == 0
    row[word(at.comeback)] = winner & chronicle.trailed != 0
    row[word(at.wipe_out)] = game.wiped_out
    row[word(at.kingmaker)] = chronicle.kingmaker
    row[word(at.early_leader)] = chronicle.early_leader != 0
    row[word(at.early_leader + 1)] = winner & chronicle.early_leader != 0
    row[word(at.early_trailer)] = chronicle.early_trailer != 0
    row[word(at.early_trailer + 1)] = winner & chronicle.early_trailer != 0
    row[word(at.best_generals)] = winner & _best_generals(setup, game, coalitions) != 0
    for colour in range(coalitions):
        empire = game.empires[colour]
        row[word(at.win + colour)] = has(winner, colour)
        row[word(at.power + colour)] = power(setup, game, colour)
        row[word(at.hexes + colour)] = count(game.held[colour])
        row[word(at.conquests + colour)] = empire.conquests
        row[word(at.attempts + colour)] = empire.attempts
        row[word(at.duels + colour)] = empire.duels
        if empire.place != UNKNOWN:
            row[word(at.acts + empire.place)] = has(winner, colour)
        for building in range(1, BUILDINGS):
            built = empire.built[building] - setup.start.empires[colour].built[building]
            row[word(at.builds + colour * (BUILDINGS - 1) + building - 1)] = built
    column, taken = at.fates, game.taken
    for hex_ in range(setup.grid.size):
        row[word(column + game.owner[hex_])] = 1
        row[word(column + coalitions)] = has(taken, hex_)
        column += coalitions + 1


@kernel
def close_campaign(setup: Setup, game: Game, chronicle: Chronicle, rows: Rows, trial: int) -> None:
    if setup.coalitions == USUAL_COALITIONS:
        _close_campaign(setup, game, chronicle, rows, trial, USUAL_COALITIONS)
    else:
        _close_campaign(setup, game, chronicle, rows, trial, setup.coalitions)
