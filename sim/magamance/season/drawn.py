"""A season whose battles are drawn from the fitted odds."""

import math
from typing import Annotated

from sim.core.batch import Batch
from sim.core.dice import draw, uniform, word
from sim.core.kernel import Rows, kernel
from sim.core.records import Index, Record, Slots
from sim.core.spans import span
from sim.magamance.ids import MAX_UNITS
from sim.magamance.keys.battle import MAX_MISSIONS
from sim.magamance.season import league as rules
from sim.magamance.season.state import MAX_FIELDED, League, Season


class MissionOdds(Record):
    draw: float
    slope: float
    edges: Annotated[list[float], Slots(MAX_FIELDED * MAX_FIELDED)]  # by attacker, then defender


class Losses(Record):
    """For each unit of one army after one outcome, in 65,535ths."""

    wiped_out: Annotated[list[Index], Slots(MAX_UNITS)]
    hurt: Annotated[list[Index], Slots(MAX_UNITS)]  # mauled or worse


class Setup(Record):
    league: League
    draws: float  # below 0: as fitted
    missions: Annotated[list[MissionOdds], Slots(MAX_MISSIONS)]
    losses: Annotated[list[Losses], Slots(3 * MAX_FIELDED)]


@kernel
def _exp(power: float) -> float:
    """By arithmetic alone, which is the same on every processor."""
    x = min(max(power, -40.0), 40.0) / 256
    value = 1 + x * (1 + x * (0.5 + x / 6))
    for _ in range(8):
        value *= value
    return value


@kernel
def _log_odds(setup: Setup, season: Season) -> float:
    league, game, odds = setup.league, season.game, setup.missions[season.game.mission]
    edge = pairs = difference = total = 0.0
    for seat in span(game.seats, 0, game.seat_count):
        player = rules.equip(league, season, seat, 1.0)
        strength = player.budget + league.rulings.veteran_effect * player.veteran_points
        difference, total = difference + strength * (1 - 2 * seat.side), total + strength
        for other in span(game.seats, 0, game.seat_count * (seat.side == 0)):
            if other.side:
                edge += odds.edges[player.army * MAX_FIELDED + season.players[other.player].army]
                edge += league.entrants[seat.player].skill - league.entrants[other.player].skill
                pairs += 1
    return edge / pairs + odds.slope * 2 * difference / total


@kernel
def _decide(setup: Setup, season: Season) -> None:
    """Davidson's model: a draw is likeliest between equals."""
    game, odds = season.game, _exp(_log_odds(setup, season))
    level = setup.missions[game.mission].draw * math.sqrt(odds)
    drawn = level / (1 + odds + level) if setup.draws < 0 else setup.draws
    game.winner = int(uniform(season.battles) * (1 + odds) >= odds)
    if uniform(season.battles) < drawn:
        game.winner = rules.DRAWN
    for seat in span(game.seats, 0, game.seat_count):
        player = season.players[seat.player]
        losses = setup.losses[3 * player.army + rules.outcome_for(season, seat)]
        bits = word(0)
        for unit in range(setup.league.rosters[player.army].count):
            bits = bits >> word(16) if unit % 4 else draw(season.battles)  # one draw serves four
            luck = bits & word(0xFFFF)
            hurt, wiped_out = luck < losses.hurt[unit], luck < losses.wiped_out[unit]
            player.company.fates[unit] = hurt + wiped_out


@kernel
def play(setup: Setup, season: Season, batch: Batch, rows: Rows) -> None:
    for trial in range(len(rows)):
        rules.begin(setup.league, season, batch, trial)
        while rules.next_game(setup.league, season):
            _decide(setup, season)
            rules.settle(setup.league, season)
        rules.write(setup.league, season, rows[trial])
