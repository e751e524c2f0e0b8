"""For a replay: how the campaign is won, how it stands, and why it ended as it did."""

from sim.core.kernels.decorator import rare_kernel
from sim.core.kernels.dice import note
from sim.core.running.standings import AHEAD, LEVEL, STANDS, goal, reason
from sim.games.ombre.keys.rules import TieBreak
from sim.games.ombre.rules.board import best_rival_power, leaders, power
from sim.games.ombre.rules.hexes import count, first
from sim.games.ombre.rules.state import Game, Setup

MOST_POWER = goal(
    "have the most power after turn {turn}: 1 for each hex held, or {city} with a city on it",
    turn=int,
    city=int,
)
TIE_BREAK = goal("a tie goes to the most {duels:duels won|hexes}", duels=bool)

STRONGEST = reason(
    "{side} wins the campaign, with a power of {best} to {next}", side="side", best=int, next=int
)
BY_TIE_BREAK = reason(
    "{side} wins the campaign: level on a power of {best}, it has "
    "{duels:won more duels|more hexes}",
    side="side",
    best=int,
    duels=bool,
)
SHARED = reason(
    "nobody wins: {count} coalitions share first place, with a power of {best}", count=int, best=int
)

_POWER = 0  # the campaign's only measure


@rare_kernel
def announce(setup: Setup, game: Game) -> None:
    note(game.fate, MOST_POWER, setup.turns, setup.rules.buildings.city_power)
    if setup.rulings.tie_break != TieBreak.NONE:
        note(game.fate, TIE_BREAK, setup.rulings.tie_break == TieBreak.DUELS)
    tell(setup, game)


@rare_kernel
def tell(setup: Setup, game: Game) -> None:
    for colour in range(setup.coalitions):
        note(game.fate, STANDS, colour, _POWER, power(setup, game, colour))
    ahead = leaders(setup, game)
    if count(ahead) == 1:
        note(game.fate, AHEAD, first(ahead))
    else:
        note(game.fate, LEVEL)


@rare_kernel
def close(setup: Setup, game: Game, winners: int) -> None:
    """`winners` is the set of those who finish first."""
    winner = first(winners)
    best, rival = power(setup, game, winner), best_rival_power(setup, game, winner)
    if count(winners) > 1:
        note(game.fate, SHARED, count(winners), best)
    elif best > rival:
        note(game.fate, STRONGEST, winner, best, rival)
    else:
        note(game.fate, BY_TIE_BREAK, winner, best, setup.rulings.tie_break == TieBreak.DUELS)
