"""What a sheet of results says of each player's strength and attendance, and how surely.

Strength is in log-odds, and includes the army, which no result can tell from skill. A player's lead
over the other side gives the chances of a game by the fitted odds, averaged over the missions and
match-ups of its tier. Each player starts from a normal law, as wide as armies and skills differ.
How much skills differ is not known either, so several spreads are weighed by how well each explains
the games. The laws that follow are taken as normal too (Laplace's approximation).
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.games.magamance.experiments import fielding
from sim.games.magamance.keys.league import OddPlayer, Tier
from sim.games.magamance.season import odds

if TYPE_CHECKING:
    from sim.games.magamance.season.experiment import Magamance

Floats = NDArray[np.float64]

SPREADS = (0.0, 0.35, 0.7, 1.05, 1.4)  # of skill; before any game, each is as likely
STEPS = 32  # between the quantiles of an attendance

_LEADS = np.linspace(-16, 16, 129)
_LEAST_DOUBT = 0.05  # of a strength, so that no law is of zero width
_SELDOM = 0.1  # the share of players who may come less than `least_attendance`
_RATES = np.linspace(0.0005, 0.9995, 1000)
_DIGITS = 4  # what is packed is rounded, so that no processor's last bit changes a trial


class Strengths(NamedTuple):
    """For each spread of skill, a normal law of each player's lead over the average one."""

    weights: Floats
    means: Floats  # by spread, then player
    doubts: Floats  # standard deviations
    ratings: Floats  # of each army that is fielded: its share of a strength
    wins: Floats  # the share of decided games that each of `_LEADS` wins

    def share(self, player: int) -> list[float]:
        """Of decided games, against an average player: the median, and its 95% interval."""
        means, doubts = self.means[:, player, None], self.doubts[:, player, None]
        leads = np.linspace((means - 4 * doubts).min(), (means + 4 * doubts).max(), 2001)
        density = self.weights @ (np.exp(-(((leads - means) / doubts) ** 2) / 2) / doubts)
        found = _quantiles(leads, density, [0.5, 0.025, 0.975])
        return [float(share) for share in np.interp(found, _LEADS, self.wins)]


def _quantiles(values: Floats, density: Floats, shares: list[float] | Floats) -> Floats:
    return np.interp(shares, (np.cumsum(density) - density / 2) / density.sum(), values)


def _edges(season: "Magamance") -> dict[str, tuple[Floats, float]]:
    """For each mission: the attacker's log-odds by both armies, and the weight of a draw."""
    fitted, armies = odds.load(season.odds), list(season.fielded())
    found = {name: fitted.among(name, armies) for name in season.rules.missions}
    return {name: (np.array(edges), mission.draw) for name, (mission, edges) in found.items()}


def _chances(season: "Magamance") -> tuple[Floats, Floats]:
    """Each army's rating; and by tier, outcome and lead, the chance of that outcome."""
    edges = _edges(season)
    usual = [edges[name][0] for tier in Tier.ids()[:2] for name in season.missions_of(tier)]
    mean = np.mean(usual, axis=0)
    ratings = (mean - mean.T).mean(axis=1) / 2
    by_mission = {}
    for name, (own, draw) in edges.items():
        rest = (own - ratings[:, None] + ratings).ravel()
        root = np.exp((_LEADS[:, None] + np.concatenate([rest, -rest])) / 2)
        level = draw / (root + 1 / root + draw) if season.draws is None else season.draws + 0 * root
        win = (1 - level) * root / (root + 1 / root)
        by_mission[name] = np.stack([win, level, 1 - win - level]).mean(axis=2)
    tiers = [np.mean([by_mission[m] for m in season.missions_of(t)], axis=0) for t in Tier.ids()]
    return ratings, np.maximum(tiers, 1e-9)


def strengths(season: "Magamance") -> Strengths:
    ratings, chances = _chances(season)
    games, fielded = season.past().games, list(season.fielded())
    sides = np.zeros((len(games), season.players))
    for row, game in zip(sides, games, strict=True):
        for side, sign in zip(game.sides, (1, -1), strict=True):
            row[list(side)] = sign / len(side)
    drawn = ratings[: len(season.drawn())]
    centres, widths = np.zeros(season.players), np.zeros(season.players)
    for number, player in enumerate(season.entrants()):
        army = fielding.known_as(player.army)
        possible = ratings[[fielded.index(army)]] if army in fielded else drawn
        centres[number], widths[number] = player.skill + possible.mean(), possible.var()
    kinds = np.array([(game.tier, game.outcome) for game in games], int).reshape(-1, 2)
    spreads = SPREADS if season.skill_spread is None else (season.skill_spread,)
    fits = [
        _fit(sides, kinds, chances, centres, widths + max(spread, _LEAST_DOUBT) ** 2)
        for spread in spreads
    ]
    means, doubts, evidence = (np.array(own) for own in zip(*fits, strict=True))
    weights = np.exp(evidence - evidence.max())
    win, _, loss = chances[: Tier.HQ].mean(axis=0)
    packed = (own.round(_DIGITS) for own in (weights / weights.sum(), means, doubts, ratings))
    weights, means, doubts, ratings = packed
    return Strengths(weights, means, doubts, ratings, win / (win + loss))


def _fit(
    sides: Floats, kinds: NDArray[np.int64], chances: Floats, centres: Floats, variances: Floats
) -> tuple[Floats, Floats, float]:
    """The likeliest strengths, their doubts, and the log of how well they explain the games."""
    slopes = np.gradient(chances, _LEADS, axis=2)
    tiers, outcomes = kinds.T
    scores = (slopes / chances)[tiers, outcomes]
    information = (slopes**2 / chances).sum(axis=1)[tiers]

    def at(tables: Floats, leads: Floats) -> Floats:
        """Each game's own table, read at its lead."""
        place = np.interp(leads, _LEADS[:-1], np.arange(len(_LEADS) - 1))
        game, left, part = np.arange(len(leads)), place.astype(int), place % 1
        return np.asarray(tables[game, left] * (1 - part) + tables[game, left + 1] * part)

    means = centres.copy()
    for _ in range(50):  # Fisher's scoring, which as a rule needs about 5 rounds
        leads = sides @ means
        precision = (sides.T * at(information, leads)) @ sides + np.diag(1 / variances)
        pull = sides.T @ at(scores, leads) - (means - centres) / variances
        step = np.linalg.solve(precision, pull)
        means += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-7:
            break
    likelihood = at(np.log(chances)[tiers, outcomes], sides @ means).sum()
    surprise = ((means - centres) ** 2 / variances).sum() + np.log(variances).sum()
    evidence = likelihood - (surprise + np.linalg.slogdet(precision)[1]) / 2
    # Only leads count. Players are drawn one by one, so each bears its share of their doubt.
    count = len(means)
    centring = np.eye(count) - 1 / count
    doubts = np.diag(centring @ np.linalg.inv(precision) @ centring) * count / (count - 1)
    return means - means.mean(), np.sqrt(doubts), float(evidence)


def attendance(season: "Magamance", player: int, shares: list[float] | Floats) -> Floats:
    """Quantiles of a player's chance of coming."""
    own = season.entrants()[player].attendance
    if (given := season.attendance if own is None else own) is not None:
        return np.full(len(shares), given)
    least, past = season.least_attendance, season.past()
    if not past.games:
        return np.interp(shares, (0, 1), (least, 1))
    came = sum(player in side for game in past.games for side in game.sides)
    seen = _RATES
    if season.rulings.odd_player == OddPlayer.BYE:  # one evening in two, someone comes in vain
        seats = sum(len(side) for game in past.games for side in game.sides) / past.evenings
        seen = _RATES * seats / (seats + 0.5)
    likelihood = came * np.log(seen) + (past.evenings - came) * np.log(1 - seen)
    usual = min(least, _RATES[-1]) <= _RATES
    prior = _SELDOM / len(_RATES) + (1 - _SELDOM) * usual / usual.sum()
    density = prior * np.exp(likelihood - likelihood.max())
    return _quantiles(_RATES, density, np.clip(shares, 0.005, 0.995)).round(_DIGITS)
