"""A season from its first evening to its rankings, whatever decides the battles."""

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Row, inline_kernel, kernel
from sim.core.kernels.dice import Dice, deal, note, roll, uniform
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.spans import span
from sim.core.language.names import Choice
from sim.games.magamance.ids import NOBODY, Outcome
from sim.games.magamance.keys.league import (
    MAX_HQ_ADVANTAGES,
    REWARD_SCALE,
    ScoringTier,
    TerritoryPoints,
    Tier,
)
from sim.games.magamance.season import attacks, pairing, sectors, veterans
from sim.games.magamance.season.form import SPREADS, STEPS
from sim.games.magamance.season.state import League, Player, Season, Seat


class Ranking(Choice):
    POINTS = 0
    ATTENDANCE = 1
    BEST_PLAYER = 2
    PROGRESS = 3


EVENING = event(
    "evening", "evening {evening}: {present} players", depth=0, evening=int, present=int
)
GAME = event("game", "a game of {players} players", depth=1, players=int)
MISSION = event("mission", "they play {mission} ({tier})", mission="mission", tier=Tier)
SCORES = event(
    "outcome",
    "{who}, {side} with {army}: a {outcome}, for {points} points",
    who="player",
    side="side",
    army="army",
    outcome=Outcome,
    points=int,
)
TAKES = event(
    "conquest",
    "{who} takes {territory} in the sector of {sector}",
    who="player",
    territory="territory",
    sector="player",
)

DRAWN = 2
ENTITLEMENTS = 3 * (MAX_HQ_ADVANTAGES + 1)
_SPREADS = len(SPREADS)


@inline_kernel
def _normal(dice: Dice) -> float:
    """Nearly, and by arithmetic alone, which is the same on every processor."""
    total = 0.0
    for _ in range(12):
        total += uniform(dice)
    return total - 6


@kernel
def _draw_skills(league: League, season: Season) -> None:
    spread, luck = 0, uniform(season.talents)
    while spread < _SPREADS - 1 and luck >= league.spreads[spread]:
        spread += 1
    for player in span(season.players, 0, league.players):
        entrant = league.entrants[player.number]
        player.skill = entrant.skills[spread] - league.ratings[player.army]
        if entrant.doubts[spread]:
            player.skill += entrant.doubts[spread] * _normal(season.talents)


@kernel
def begin(league: League, season: Season, batch: Batch, trial: int) -> None:
    deal(season.turnout, batch, trial, 0)
    deal(season.lots, batch, trial, 1)
    deal(season.battles, batch, trial, 2)
    deal(season.medals, batch, trial, 3)
    deal(season.talents, batch, trial, 4)
    season.evening = season.present = season.seated = 0
    season.halfway_leader = NOBODY
    for tier in range(4):
        season.games[tier] = 0
    for number in range(league.players):
        player, entrant = season.players[number], league.entrants[number]
        clear(player)
        place = STEPS * uniform(season.turnout)
        low, high = entrant.attendances[int(place)], entrant.attendances[int(place) + 1]
        army = roll(season.turnout, league.army_count) - 1
        player.attendance = low + (high - low) * (place - int(place))
        player.number, player.army = number, army if entrant.army == NOBODY else entrant.army
        player.territories, player.hqs = sectors.TERRITORIES, 1
        attacks.settle_in(league, player)
    _draw_skills(league, season)


@kernel
def _leader(league: League, season: Season, ranking: int) -> int:
    """NOBODY on a tie."""
    leader, most = NOBODY, -1e9
    for player in span(season.players, 0, league.players):
        merit = float((player.points, player.games, player.half_wins, player.territories)[ranking])
        if ranking == Ranking.BEST_PLAYER:
            merit = (
                merit / player.games if player.games >= league.rulings.best_player_games else -1e9
            )
        if merit >= most:
            leader, most = player.number if merit > most else NOBODY, merit
    return leader


@inline_kernel
def _close_evening(league: League, season: Season) -> None:
    if season.evening == league.evenings // 2:
        season.halfway_leader = _leader(league, season, Ranking.POINTS)


@kernel
def recorded_game(league: League, season: Season, number: int) -> None:
    """Set up `season.game` as the club played it, winner included."""
    game, recorded = season.game, league.recorded[number]
    while season.evening < recorded.evening:
        _close_evening(league, season)
        season.evening += 1
        if season.lots.tracing:
            note(season.lots, EVENING, season.evening, _turnout(league, season.evening))
    game.seat_count = recorded.seat_count
    for seat in range(game.seat_count):
        season.order[seat] = recorded.players[seat]
    pairing.seat_players(season, 0)
    note(season.lots, GAME, game.seat_count)
    attacks.declare_as_recorded(league, season, recorded)
    note(season.lots, MISSION, game.mission, game.tier)
    game.winner = DRAWN if recorded.winner == DRAWN else recorded.winner ^ game.seats[0].side


@kernel
def _turnout(league: League, evening: int) -> int:
    present = 0
    for recorded in span(league.recorded, 0, league.recorded_count):
        present += recorded.seat_count * (recorded.evening == evening)
    return present


@kernel
def reach_today(league: League, season: Season) -> None:
    """Once the recorded games are settled."""
    for player in span(season.players, 0, league.players):
        player.points_today, player.territories_today = player.points, player.territories
        if league.entrants[player.number].veterans != NOBODY:
            veterans.retrain(league, season, player, league.entrants[player.number].veterans)


@kernel
def next_game(league: League, season: Season) -> bool:
    """Set up `season.game`, unless the season is over."""
    while not pairing.next_game(league, season):
        _close_evening(league, season)
        if season.evening == league.evenings:
            return False
        season.evening += 1
        pairing.open_evening(league, season)
        note(season.lots, EVENING, season.evening, season.present)
    note(season.lots, GAME, season.game.seat_count)
    attacks.declare(league, season)
    note(season.lots, MISSION, season.game.mission, season.game.tier)
    return True


@inline_kernel
def entitlement(season: Season, seat: Seat) -> int:
    """Which of the `ENTITLEMENTS`: by the HQs that count, then by the size of the list."""
    game = season.game
    alone = (game.seat_count == 3) & (seat.player == game.seats[0].player)
    hqs = min(season.players[seat.player].hqs, MAX_HQ_ADVANTAGES)
    return 3 * hqs + (game.seat_count > 2) + alone


@kernel
def army_points(league: League, entitled: int) -> float:
    points = (league.points, league.allied, league.alone)[entitled % 3]
    return points * (1 + league.rulings.hq_advantage * (entitled // 3))


@kernel
def outcome_for(season: Season, seat: Seat) -> int:
    winner = season.game.winner
    return Outcome.DRAW if winner == DRAWN else Outcome.WIN if winner == seat.side else Outcome.LOSS


@kernel
def _conquer(league: League, season: Season, player: Player) -> None:
    for claim in span(season.game.claims, 0, season.game.claim_count):
        if claim.by == player.number and claim.tier != NOBODY:
            loser, net = (
                season.players[claim.against],
                league.rulings.territory_points == TerritoryPoints.NET,
            )
            attacks.change_hands(player, claim.sector, 1 << claim.territory)
            attacks.change_hands(loser, claim.sector, 1 << claim.territory)
            player.territories, loser.territories = player.territories + 1, loser.territories - 1
            player.points, loser.points = player.points + net, loser.points - net
            hq = claim.tier >= Tier.HQ
            player.hqs, loser.hqs = player.hqs + hq, loser.hqs - hq
            note(season.lots, TAKES, player.number, claim.territory, claim.sector)


@kernel
def settle(league: League, season: Season) -> None:
    """Once the game has its winner, and each seat the fates of its units."""
    game = season.game
    season.games[game.tier] += 1
    for seat in span(game.seats, 0, game.seat_count):
        player, outcome, tier = season.players[seat.player], outcome_for(season, seat), game.tier
        if league.rulings.scoring_tier == ScoringTier.OWN_TARGET and game.seat_count == 2:
            tier = max(game.claims[int(game.claims[1].by == player.number)].tier, Tier.TERTIARY)
        points = league.tiers[tier].points[outcome]
        note(season.lots, SCORES, player.number, seat.side, player.army, outcome, points)
        player.points += points
        player.games += 1
        player.half_wins += Outcome.LOSS - outcome
        player.last_opponents = 0
        for other in span(game.seats, 0, game.seat_count):
            player.last_opponents |= int(other.side != seat.side) << other.player
        if outcome == Outcome.WIN:
            _conquer(league, season, player)
        veterans.review(league, season, seat, league.tiers[game.tier].veterans[outcome])


@kernel
def _skill_rewarded(league: League, season: Season) -> int:
    """Of the pairs of unequal players, the share in which the better ends ahead. A tie is half."""
    pairs = halves = 0
    for one in span(season.players, 0, league.players * league.skills_differ):
        for other in span(season.players, 0, league.players):
            if one.skill > other.skill:
                pairs += 1
                halves += int(one.points > other.points) + int(one.points >= other.points)
    return (REWARD_SCALE * halves + pairs) // (2 * pairs) if pairs else REWARD_SCALE // 2


@kernel
def _write_today(league: League, season: Season, row: Row, column: int) -> None:
    players = league.players
    for player in span(season.players, 0, players):
        rival = -(1 << 30)
        for other in span(season.players, 0, players):
            if other.number != player.number:
                rival = max(rival, other.points)
        row[column + player.number] = player.points_today
        row[column + players + player.number] = player.territories_today
        row[column + 2 * players + player.number] = rival + 1 - player.points_today


@kernel
def write(league: League, season: Season, row: Row) -> None:
    """In the order of `Magamance.metrics`."""
    players = league.players
    for ranking in range(4):
        leader = _leader(league, season, ranking)
        row[ranking * (players + 1) + (players if leader == NOBODY else leader)] = 1
    column, skills = 4 * (players + 1), 0
    for player in span(season.players, 0, players):
        row[column + player.number] = player.points
        row[column + players + player.number] = player.games
        row[column + 2 * players + player.number] = player.territories
        for unit in range(league.rosters[player.army].count):
            skills += player.skills[unit]
    column += 3 * players
    for tier in range(4):
        row[column + tier] = season.games[tier]
    row[column + 4], row[column + 5] = season.games[Tier.HQ] > 0, season.games[Tier.RESISTANCE] > 0
    row[column + 6] = season.halfway_leader != NOBODY and row[season.halfway_leader] == 1
    row[column + 7], row[column + 8] = skills, _skill_rewarded(league, season)
    if league.under_way:
        _write_today(league, season, row, column + 9)
