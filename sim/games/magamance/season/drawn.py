"""A season whose battles are drawn from the fitted odds."""

from typing import Annotated

import numpy as np

from sim.core.kernels.batch import Batch
from sim.core.kernels.bits import EACH_QUARTER
from sim.core.kernels.decorator import Rows, inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import draw, uniform, word
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.records import Long, Record, Slots, Word
from sim.core.kernels.spans import span
from sim.games.magamance.ids import MAX_UNITS
from sim.games.magamance.keys.battle import MAX_MISSIONS
from sim.games.magamance.rules.rosters import Company, Roster, buy
from sim.games.magamance.season import league as rules
from sim.games.magamance.season.state import CERTAIN, MAX_FIELDED, League, Season, Seat

_MOST_LUCK = word((CERTAIN - 1) * EACH_QUARTER)
_GATHER = word(0x0001_0002_0004_0008)  # moves the lowest bit of each quarter to bits 48 to 51


class MissionOdds(Record):
    draw: float
    slope: float
    edges: Annotated[list[float], Slots(MAX_FIELDED * MAX_FIELDED)]  # by attacker, then defender


class Losses(Record):
    """Chances for one army after one outcome: by rank, four to a word, out of `CERTAIN`."""

    wiped_out: Annotated[list[Word], Slots(MAX_UNITS // 4)]
    hurt: Annotated[list[Word], Slots(MAX_UNITS // 4)]  # mauled or worse


class Setup(Record):
    league: League
    draws: float  # below 0: as fitted
    missions: Annotated[list[MissionOdds], Slots(MAX_MISSIONS)]
    losses: Annotated[list[Losses], Slots(3 * MAX_FIELDED)]


class Force(Record):
    """What some army points buy of one roster, by rank."""

    budget: float  # 0 until it is first needed
    fielded: Long
    points: Annotated[list[int], Slots(MAX_UNITS)]


class Campaign(Record):
    season: Season
    company: Company
    forces: Annotated[list[Force], Slots(MAX_FIELDED * rules.ENTITLEMENTS)]


@inline_kernel
def _exp(power: float) -> float:
    """By arithmetic alone, which is the same on every processor."""
    x = min(max(power, -20.0), 20.0) * (1 / 32)
    value = 1 + x + x * x * (0.5 + x * (1 / 6) + x * x * (1 / 24))
    for _ in range(5):
        value *= value
    return value


@rare_kernel
def _buy(roster: Roster, budget: float, company: Company, force: Force) -> None:
    clear(force)
    buy(roster, budget, company)
    force.budget = budget
    for rank in range(roster.count):
        force.fielded |= int(company.models[roster.by_cost[rank]] > 0) << rank
        force.points[rank] = round(company.points[roster.by_cost[rank]])


@inline_kernel
def _field(league: League, campaign: Campaign, seat: Seat) -> float:
    """Give the seat its units, and say what they are worth with their skills."""
    player, entitled = (
        campaign.season.players[seat.player],
        rules.entitlement(campaign.season, seat),
    )
    force = campaign.forces[word(player.army * rules.ENTITLEMENTS + entitled)]
    if not force.budget:
        _buy(
            league.rosters[player.army],
            rules.army_points(league, entitled),
            campaign.company,
            force,
        )
    seat.fielded, trained = force.fielded, 0
    for rank in range(league.most_units):
        trained += player.skills[rank] * force.points[rank]
    return float(force.budget + league.rulings.veteran_effect * trained)


@inline_kernel
def _log_odds(setup: Setup, campaign: Campaign) -> float:
    league, season, game = setup.league, campaign.season, campaign.season.game
    odds, edge, difference, total = setup.missions[word(game.mission)], 0.0, 0.0, 0.0
    for seat in span(game.seats, 0, game.seat_count):
        strength = _field(league, campaign, seat)
        difference, total = difference + strength * (1 - 2 * seat.side), total + strength
    # The mean over all pairs of opponents. Seats alternate, but for the last of three.
    pairs = 1 << (game.seat_count - 2)
    for pair in range(pairs):
        one = game.seats[word(pair & 2)]
        other = game.seats[word(1 + (pair & 1) * (game.seat_count - 2))]
        first, second = (other.player, one.player) if one.side else (one.player, other.player)
        armies = season.players[first].army * MAX_FIELDED + season.players[second].army
        edge += odds.edges[word(armies)] + season.players[first].skill
        edge -= season.players[second].skill
    return float(edge / pairs + odds.slope * 2 * difference / total)


@inline_kernel
def _unlucky(luck: Word, chances: Word) -> int:
    """A bit for each of four units whose luck is under its chance."""
    under = (chances + _MOST_LUCK - luck) >> word(15) & word(EACH_QUARTER)
    return int(np.int64(under * _GATHER >> word(48)))


@inline_kernel
def _decide(setup: Setup, campaign: Campaign) -> None:
    """Davidson's model: a draw is likeliest between equals."""
    season, game = campaign.season, campaign.season.game
    root = _exp(_log_odds(setup, campaign) / 2)
    odds, level = root * root, setup.missions[word(game.mission)].draw * root
    lost, luck = uniform(season.battles) * (1 + odds) >= odds, uniform(season.battles)
    drawn = luck * (1 + odds + level) < level if setup.draws < 0 else luck < setup.draws
    game.winner = rules.DRAWN if drawn else int(lost)


@inline_kernel
def _draw_fates(setup: Setup, season: Season) -> None:
    game = season.game
    for seat in span(game.seats, 0, game.seat_count):
        army, hurt, wiped_out = season.players[seat.player].army, 0, 0
        losses = setup.losses[word(3 * army + rules.outcome_for(season, seat))]
        for four in range((setup.league.most_units + 3) >> 2):
            lots = draw(season.battles) & _MOST_LUCK
            hurt |= _unlucky(lots, losses.hurt[four]) << 4 * four
            wiped_out |= _unlucky(lots, losses.wiped_out[four]) << 4 * four
        seat.hurt, seat.wiped_out = hurt, wiped_out


@kernel
def begin(setup: Setup, campaign: Campaign, batch: Batch, trial: int) -> None:
    """Bring a season up to today. The fates of units are not recorded, so they are drawn."""
    league, season = setup.league, campaign.season
    for force in span(campaign.forces, 0, len(campaign.forces) * (trial == 0)):
        force.budget = 0.0
    rules.begin(league, season, batch, trial)
    for number in range(league.recorded_count):
        rules.recorded_game(league, season, number)
        for seat in span(season.game.seats, 0, season.game.seat_count):
            _field(league, campaign, seat)
        _draw_fates(setup, season)
        rules.settle(league, season)
    rules.reach_today(league, season)


@kernel
def play(setup: Setup, campaign: Campaign, batch: Batch, rows: Rows) -> None:
    season = campaign.season
    for trial in range(len(rows)):
        begin(setup, campaign, batch, trial)
        while rules.next_game(setup.league, season):
            _decide(setup, campaign)
            _draw_fates(setup, season)
            rules.settle(setup.league, season)
        rules.write(setup.league, season, rows[trial])
