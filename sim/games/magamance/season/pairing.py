"""Who comes to an evening, and who plays whom."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import roll, uniform
from sim.core.kernels.spans import span
from sim.games.magamance.keys.league import OddPlayer, Pairing
from sim.games.magamance.season.attacks import best_tier
from sim.games.magamance.season.state import Game, League, Season

_SHUFFLES = 50


@inline_kernel
def _rematch(season: Season, one: int, other: int) -> int:
    players = season.players
    return (players[one].last_opponents >> other | players[other].last_opponents >> one) & 1


@inline_kernel
def _in_pairs(league: League, season: Season) -> int:
    """How many play one against one. Those after them are one against two, or have a bye."""
    if season.present & 1 and league.rulings.odd_player == OddPlayer.TWO_VS_ONE:
        return max(season.present - 3, 0)
    return season.present & ~1


@kernel
def _pick_rivals(league: League, season: Season, paired: int) -> None:
    order = season.trial_order
    for seat in range(0, paired, 2):
        best, most = seat + 1, -100
        for other in range(seat + 1, paired):
            appeal = best_tier(league, season, order[seat], order[other])
            appeal -= 10 * _rematch(season, order[seat], order[other])
            if appeal > most:
                best, most = other, appeal
        order[seat + 1], order[best] = order[best], order[seat + 1]


@kernel
def open_evening(league: League, season: Season) -> None:
    order, season.present, season.seated = season.trial_order, 0, 0
    for player in span(season.players, 0, league.players):
        order[season.present] = player.number
        season.present += uniform(season.turnout) < player.attendance
    present, paired, fewest = season.present, _in_pairs(league, season), season.present + 1
    for _ in range(_SHUFFLES if present > 2 else 1):
        for last in range(present - 1, 0, -1):
            other = roll(season.lots, last + 1) - 1
            order[last], order[other] = order[other], order[last]
        if league.rulings.pairing == Pairing.RIVALRY:
            _pick_rivals(league, season, paired)
        rematches = 0
        for seat in range(0, paired, 2):
            rematches += _rematch(season, order[seat], order[seat + 1])
        for seat in range(paired + 1, present):
            rematches += _rematch(season, order[paired], order[seat])
        if rematches < fewest:
            fewest = rematches
            for seat in range(present):
                season.order[seat] = order[seat]
        if not fewest:
            break


@kernel
def _oppose(game: Game, one: int, other: int) -> None:
    for claim in span(game.claims, game.claim_count, game.claim_count + 2):
        claim.by, claim.against = one, other
        one, other = other, one
    game.claim_count += 2


@kernel
def next_game(league: League, season: Season) -> bool:
    """Seat the evening's next game, if any is left."""
    game, order, first, paired = season.game, season.order, season.seated, _in_pairs(league, season)
    if season.present - first < 2:
        return False
    game.seat_count = 2 if first < paired else 3
    if (
        first + 4 <= paired
        and league.rulings.team_games
        and uniform(season.lots) < league.rulings.team_games
    ):
        crossed = _rematch(season, order[first], order[first + 3])
        game.seat_count += 2 * (
            not (crossed or _rematch(season, order[first + 1], order[first + 2]))
        )
    seat_players(season, first)
    season.seated += game.seat_count
    return True


@inline_kernel
def seat_players(season: Season, first: int) -> None:
    """As many as the game has seats, from this place of `season.order`."""
    game, order = season.game, season.order
    game.claim_count = 0
    for number in range(game.seat_count):
        game.seats[number].player = order[first + number]
        game.seats[number].side = min(number, 1) if game.seat_count == 3 else number & 1
    _oppose(game, order[first], order[first + 1])
    if game.seat_count == 3:
        _oppose(game, order[first], order[first + 2])
    elif game.seat_count == 4:
        _oppose(game, order[first + 2], order[first + 3])
