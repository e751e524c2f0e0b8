"""A season whose every battle is fought."""

from collections.abc import Callable
from typing import Annotated

from sim.core.batch import Batch
from sim.core.dice import draw, fork
from sim.core.intrinsics import copy
from sim.core.kernel import Rows, kernel
from sim.core.records import Record, Slots
from sim.core.spans import span
from sim.magamance.battle import muster
from sim.magamance.battle.state import Battle, Laws, Terms
from sim.magamance.keys.armies import Doctrine
from sim.magamance.keys.battle import MAX_MISSIONS
from sim.magamance.season import league as rules
from sim.magamance.season.state import League, Season


class Setup(Record):
    league: League
    laws: Laws
    doctrine: Doctrine
    points_per_skill: float
    missions: Annotated[list[Terms], Slots(MAX_MISSIONS)]


class Campaign(Record):
    season: Season
    battle: Battle
    firsts: Annotated[list[int], Slots(4)]  # of each seat's units
    ends: Annotated[list[int], Slots(4)]


@kernel
def _handicap(setup: Setup, season: Season, side: int) -> float:
    """Bots are all as good, so a lead in skill becomes the army points that are worth as much."""
    game, lead, pairs = season.game, 0.0, 0
    for seat in span(game.seats, 0, game.seat_count):
        for other in span(game.seats, 0, game.seat_count):
            if seat.side == side and other.side != side:
                lead += (
                    setup.league.entrants[seat.player].skill
                    - setup.league.entrants[other.player].skill
                )
                pairs += 1
    return 1 + min(max(lead / pairs * setup.points_per_skill / 2, -0.6), 0.6)


@kernel
def _muster(setup: Setup, campaign: Campaign) -> None:
    season, battle, game = campaign.season, campaign.battle, campaign.season.game
    draw(season.battles)
    fork(battle.fate, season.battles, 0)
    fork(battle.scenery, season.battles, 1)
    copy(battle.terms, setup.missions[game.mission])
    muster.begin(battle)
    for side in range(2):
        fork(battle.sides[side].dice, season.battles, 2 + side)
        copy(battle.sides[side].doctrine, setup.doctrine)
        for number in range(game.seat_count):
            if game.seats[number].side == side:
                player = rules.equip(
                    setup.league, season, game.seats[number], _handicap(setup, season, side)
                )
                campaign.firsts[number] = battle.unit_count
                muster.muster(battle, side, setup.league.rosters[player.army], player.company)
                campaign.ends[number] = battle.unit_count


@kernel
def play(
    setup: Setup, campaign: Campaign, batch: Batch, rows: Rows, fight: Callable[[Battle], None]
) -> None:
    season, battle, game = campaign.season, campaign.battle, campaign.season.game
    copy(battle.laws, setup.laws)
    for trial in range(len(rows)):
        rules.begin(setup.league, season, batch, trial)
        while rules.next_game(setup.league, season):
            _muster(setup, campaign)
            fight(battle)
            game.winner = battle.winner
            for number in range(game.seat_count):
                company = season.players[game.seats[number].player].company
                for unit in span(battle.units, campaign.firsts[number], campaign.ends[number]):
                    company.fates[unit.entry] = unit.fate
            rules.settle(setup.league, season)
        rules.write(setup.league, season, rows[trial])
