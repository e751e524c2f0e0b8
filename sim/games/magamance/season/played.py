"""A season whose every battle is fought."""

from collections.abc import Callable
from typing import Annotated

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, kernel
from sim.core.kernels.dice import draw, fork
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.games.magamance.bots import play as players
from sim.games.magamance.bots.play import Game
from sim.games.magamance.ids import Fate
from sim.games.magamance.keys.battle import MAX_MISSIONS
from sim.games.magamance.keys.playbooks import Playbook
from sim.games.magamance.rules import muster
from sim.games.magamance.rules.rosters import Company, buy
from sim.games.magamance.rules.state import Laws
from sim.games.magamance.rules.terms import Terms
from sim.games.magamance.season import drawn, veterans
from sim.games.magamance.season import league as rules
from sim.games.magamance.season.state import Season


class Setup(Record):
    fast: drawn.Setup  # for the league, and for the games that are already recorded
    laws: Laws
    doctrine: Playbook
    points_per_skill: float
    missions: Annotated[list[Terms], Slots(MAX_MISSIONS)]


class Campaign(Record):
    fast: drawn.Campaign
    table: Game
    companies: Annotated[list[Company], Slots(4)]  # by seat
    firsts: Annotated[list[int], Slots(4)]  # of each seat's units
    ends: Annotated[list[int], Slots(4)]


@kernel
def _handicap(setup: Setup, season: Season, side: int) -> float:
    """Bots are all as good, so a lead in skill becomes the army points that are worth as much."""
    game, lead, pairs = season.game, 0.0, 0
    for seat in span(game.seats, 0, game.seat_count):
        for other in span(game.seats, 0, game.seat_count):
            if seat.side == side and other.side != side:
                lead += season.players[seat.player].skill - season.players[other.player].skill
                pairs += 1
    return 1 + min(max(lead / pairs * setup.points_per_skill / 2, -0.6), 0.6)


@kernel
def _enlist(setup: Setup, campaign: Campaign, number: int) -> None:
    """The army of the player in this seat."""
    league, season, company = setup.fast.league, campaign.fast.season, campaign.companies[number]
    seat = season.game.seats[number]
    player = season.players[seat.player]
    roster = league.rosters[player.army]
    points = rules.army_points(league, rules.entitlement(season, seat))
    buy(roster, points * _handicap(setup, season, seat.side), company)
    for rank in range(roster.count):
        company.skills[roster.by_cost[rank]] = veterans.skills_of(league, player, rank)
    campaign.firsts[number] = campaign.table.battle.unit_count
    muster.muster(campaign.table.battle, seat.side, roster, company)
    campaign.ends[number] = campaign.table.battle.unit_count


@kernel
def _report(setup: Setup, campaign: Campaign, number: int) -> None:
    """What became of its units."""
    seat = campaign.fast.season.game.seats[number]
    roster = setup.fast.league.rosters[campaign.fast.season.players[seat.player].army]
    seat.fielded = seat.hurt = seat.wiped_out = 0
    for unit in span(campaign.table.battle.units, campaign.firsts[number], campaign.ends[number]):
        for rank in range(roster.count):
            bit = int(roster.by_cost[rank] == unit.entry) << rank
            seat.fielded |= bit
            seat.hurt |= bit * (unit.fate != Fate.FIT)
            seat.wiped_out |= bit * (unit.fate == Fate.WIPED_OUT)


@kernel
def _muster(setup: Setup, campaign: Campaign) -> None:
    season, battle, game = campaign.fast.season, campaign.table.battle, campaign.fast.season.game
    draw(season.battles)
    fork(battle.fate, season.battles, 0)
    fork(battle.scenery, season.battles, 1)
    copy(battle.terms, setup.missions[game.mission])
    muster.begin(battle)
    for side in range(2):
        fork(battle.sides[side].dice, season.battles, 2 + side)
        players.seat(campaign.table, side, setup.doctrine)
        for number in range(game.seat_count):
            if game.seats[number].side == side:
                _enlist(setup, campaign, number)


@kernel
def play(
    setup: Setup, campaign: Campaign, batch: Batch, rows: Rows, fight: Callable[[Game], None]
) -> None:
    season, battle, game = campaign.fast.season, campaign.table.battle, campaign.fast.season.game
    copy(battle.laws, setup.laws)
    for trial in range(len(rows)):
        drawn.begin(setup.fast, campaign.fast, batch, trial)
        while rules.next_game(setup.fast.league, season):
            _muster(setup, campaign)
            fight(campaign.table)
            game.winner = battle.winner
            for number in range(game.seat_count):
                _report(setup, campaign, number)
            rules.settle(setup.fast.league, season)
        rules.write(setup.fast.league, season, rows[trial])
