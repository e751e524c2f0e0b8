"""Writing what happens in a campaign into its row."""

import math

from sim.core.kernels.decorator import Rows, inline_kernel, kernel
from sim.core.kernels.dice import note, word
from sim.core.kernels.events import event
from sim.core.kernels.records import Record
from sim.games.ombre.experiments import metrics
from sim.games.ombre.keys.rules import BUILDINGS, COALITIONS, Colour
from sim.games.ombre.rules.board import power
from sim.games.ombre.rules.hexes import count, first, has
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
WON = event("won", "{colour} wins the campaign", depth=0, colour=Colour)
TIED = event("tied", "{count} coalitions tie for first place", depth=0, count=int)


class Chronicle(Record):
    """Sets of coalitions, a bit for each."""

    leaders: int  # after the latest turn
    sole_leader: int  # the latest to have led alone
    trailed: int  # have been last alone after some turn
    early_leader: int
    early_trailer: int


@inline_kernel
def _alone(coalitions: int) -> int:
    return coalitions * (count(coalitions) == 1)


@kernel
def close_turn(setup: Setup, game: Game, chronicle: Chronicle, rows: Rows, trial: int) -> None:
    powers = (
        power(setup, game, 0),
        power(setup, game, 1),
        power(setup, game, 2),
        power(setup, game, 3),
    )
    note(game.fate, STANDINGS, game.turn, powers[0], powers[1], powers[2], powers[3])
    played = game.turn - setup.start.turn
    column = metrics.FATES + metrics.FATE * setup.grid.size + COALITIONS * played
    leaders = trailers = 0
    for colour in range(COALITIONS):
        rows[trial, column + colour] = powers[colour]
        leaders |= int(powers[colour] == max(powers)) << colour
        trailers |= int(powers[colour] == min(powers)) << colour
    leader, trailer = _alone(leaders), _alone(trailers)
    if played == 0:
        chronicle.early_leader, chronicle.early_trailer = leader, trailer
    rows[trial, metrics.LEAD_CHANGES] += count(leader | chronicle.sole_leader) == 2
    chronicle.sole_leader = leader if leader else chronicle.sole_leader
    chronicle.leaders = leaders
    chronicle.trailed |= trailer


@inline_kernel
def _best_generals(setup: Setup, game: Game) -> int:
    """The coalition whose generals' skills add up to most, if there is just one."""
    best, found = -1e300, 0
    for colour in range(COALITIONS):
        strength = 1.0
        for general in range(setup.generals):
            strength *= game.staffs[colour].strength[general]
        skill = math.log(strength) + setup.generals * setup.skill[colour]
        found = (found & -int(skill <= best)) | int(skill >= best) << colour
        best = max(best, skill)
    return _alone(found)


@kernel
def close_campaign(setup: Setup, game: Game, chronicle: Chronicle, rows: Rows, trial: int) -> None:
    row, winner = rows[trial], _alone(chronicle.leaders)
    if winner:
        note(game.fate, WON, first(winner))
    else:
        note(game.fate, TIED, count(chronicle.leaders))
    row[metrics.TIE] = winner == 0
    row[metrics.COMEBACK] = winner & chronicle.trailed != 0
    row[metrics.WIPE_OUT] = game.wiped_out
    row[metrics.EARLY_LEADER] = chronicle.early_leader != 0
    row[metrics.EARLY_LEADER + 1] = winner & chronicle.early_leader != 0
    row[metrics.EARLY_TRAILER] = chronicle.early_trailer != 0
    row[metrics.EARLY_TRAILER + 1] = winner & chronicle.early_trailer != 0
    row[metrics.BEST_GENERALS] = winner & _best_generals(setup, game) != 0
    for colour in range(COALITIONS):
        empire = game.empires[colour]
        row[metrics.WIN + colour] = has(winner, colour)
        row[metrics.POWER + colour] = power(setup, game, colour)
        row[metrics.HEXES + colour] = count(game.held[colour])
        row[metrics.CONQUESTS + colour] = empire.conquests
        row[metrics.ATTEMPTS + colour] = empire.attempts
        row[metrics.DUELS + colour] = empire.duels
        if empire.place != UNKNOWN:
            row[metrics.ACTS + empire.place] = has(winner, colour)
        for building in range(1, BUILDINGS):
            built = empire.built[building] - setup.start.empires[colour].built[building]
            row[metrics.BUILDS + colour * (BUILDINGS - 1) + building - 1] = built
    for hex_ in range(setup.grid.size):
        column = metrics.FATES + metrics.FATE * hex_
        row[word(column + game.owner[hex_])] = 1
        row[word(column + COALITIONS)] = has(game.taken, hex_)
