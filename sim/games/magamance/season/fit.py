"""Fitting the fast model to played battles, and measuring it on others."""

import itertools
import math
import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import tomli_w
from scipy import optimize, special

from sim.core import language
from sim.core.experiments.options import Plan
from sim.core.language import say
from sim.core.language.metric_names import french_name
from sim.core.running import runner
from sim.core.running.work import Watcher
from sim.core.version import __version__
from sim.games.magamance.ids import Fate
from sim.games.magamance.keys.league import Tier
from sim.games.magamance.season.odds import FORMAT
from sim.games.magamance.season.samples import Army, Floats, Sampler
from sim.reporting.results.base import Answer

if TYPE_CHECKING:
    from sim.games.magamance.season.experiment import Magamance

Each = Callable[[Sequence[Callable[[], Any]]], list[Any]]  # does these on threads or a cluster

_LEAD = 0.15  # in army points, for each side in turn
_HELD_OUT = 60  # match-ups, each played this many times more often than a fitted one
_HELD_OUT_FACTOR = 5
_TEAMS = 36  # match-ups of each kind of team game
# How far, in log-odds, a mission is expected to move an army's strength, and one match-up besides.
# So with few battles, a match-up leans on its armies' other battles.
_STRENGTHS = 1.0
_MATCH_UPS = 0.5


class Fit(Answer):
    """The odds as a file's `text`, and their error on battles that they were not fitted to."""

    def __init__(self, text: str, facts: dict[str, Any]) -> None:
        self.text, self.facts = text, facts

    def to_dict(self) -> dict[str, Any]:
        return self.facts

    def __repr__(self) -> str:
        return "\n".join(_summary(self.facts))


def _summary(facts: dict[str, Any]) -> list[str]:
    lines = [
        say(
            "Fitted to {n:,} battles of stand-in armies and bots, seed {seed}.",
            n=facts["battles"],
            seed=facts["seed"],
        ),
        say(
            "On {n:,} other battles, in {pairs} match-ups:",
            n=facts["held_out"],
            pairs=_HELD_OUT + 2 * _TEAMS,
        ),
    ]
    for row in facts["rows"]:
        name = french_name(row["metric"]) if language.french() else row["metric"]
        lines.append("  " + say("{name}: {mean:.3f} ({low:.3f} to {high:.3f})", name=name, **row))
    return lines


def _chances(log_odds: Floats, log_draw: float) -> Floats:
    """Of the attacker's win, the defender's, and a draw."""
    weights = np.stack([log_odds / 2, -log_odds / 2, np.full_like(log_odds, log_draw)], -1)
    chances: Floats = special.softmax(weights, -1)
    return chances


def _fit_mission(counts: Floats, leads: Floats, usual: Floats | float = 0.0) -> Floats:
    """From counts by match-up, lead and result: each match-up's edge, the slope, and the draw's.

    `usual` holds the match-ups' edges over all missions.
    """

    def cost(values: Floats) -> tuple[float, Floats]:
        """With its gradient."""
        edges, slope, log_draw = values[:-2], values[-2], values[-1]
        chances = _chances(edges[:, None] + slope * leads, log_draw)
        excess = chances * counts.sum(-1, keepdims=True) - counts
        wins = (excess[..., 0] - excess[..., 1]) / 2
        table = (edges - usual).reshape(math.isqrt(len(edges)), -1)
        table = table - table.mean()
        strengths = table.mean(1, keepdims=True) + table.mean(0, keepdims=True)
        pull = strengths / (len(table) * _STRENGTHS**2) + (table - strengths) / _MATCH_UPS**2
        surprise = (table * pull).sum() / 2 + log_draw**2 / 50
        shared = (wins * leads).sum(), excess[..., 2].sum() + log_draw / 25
        gradient = np.array([*(wins.sum(1) + pull.ravel()), *shared])
        return float(surprise - (counts * np.log(chances + 1e-12)).sum()), gradient

    best: Floats = optimize.minimize(cost, np.zeros(len(counts) + 2), jac=True, method="L-BFGS-B").x
    return best


def _row(metric: str, values: Floats, trials: int) -> dict[str, Any]:
    """A root mean square over match-ups, from its squares."""
    margin = 1.96 * values.std(ddof=1) / np.sqrt(len(values))
    mean, low, high = (float(np.sqrt(max(values.mean() + m, 0))) for m in (0, -margin, margin))
    return {"metric": metric, "mean": mean, "low": low, "high": high, "trials": trials}


@dataclass
class _Model:
    pairs: list[tuple[str, str]]
    missions: dict[str, Floats]  # as `_fit_mission` gives them
    fates: dict[tuple[str, str], Floats]  # by army and unit: chances by outcome, then fate

    def chances(self, mission: str, sides: Sequence[Sequence[Army]]) -> Floats:
        values = self.missions[mission]
        pairs = [(one, other) for one, _ in sides[0] for other, _ in sides[1]]
        edge = np.mean([values[self.pairs.index(pair)] for pair in pairs])
        own, enemy = (sum(points for _, points in side) for side in sides)
        return _chances(np.array(edge + values[-2] * 2 * (own - enemy) / (own + enemy)), values[-1])


def _with_lead(season: "Magamance", pair: tuple[str, str], lead: float) -> list[Army]:
    return [
        (army, round(season.points * (1 + s * lead / 2)))
        for army, s in zip(pair, (1, -1), strict=True)
    ]


def _fitted(season: "Magamance", sampler: Sampler, each: Each, trials: int) -> _Model:
    armies, leads = season.fielded(), np.array([_LEAD, -_LEAD])
    model = _Model(
        list(itertools.product(armies, armies)), {}, defaultdict(lambda: np.ones((3, 3)))
    )
    cases = list(itertools.product(model.pairs, leads))
    samples = iter(
        each(
            [
                partial(sampler.duel, mission, _with_lead(season, *case), trials, "fitted")
                for mission in season.rules.missions
                for case in cases
            ]
        )
    )
    results = []
    for _ in season.rules.missions:
        for (pair, _), sample in zip(cases, samples, strict=False):
            results.append(sample.results)
            for army, units in zip(pair, sample.fates, strict=True):
                for unit, fates in units.items():
                    model.fates[army, unit] += fates
    counts = np.reshape(results, (-1, len(model.pairs), len(leads), 3))
    usual = _fit_mission(counts.sum(0), leads)[:-2]
    for mission, own in zip(season.rules.missions, counts, strict=True):
        model.missions[mission] = _fit_mission(own, leads, usual)
    model.fates = {key: seen / seen.sum(1, keepdims=True) for key, seen in model.fates.items()}
    return model


def _duel_errors(
    season: "Magamance",
    sampler: Sampler,
    each: Each,
    model: _Model,
    count: int,
    lots: random.Random,
) -> dict[str, Floats]:
    """Squared, for each match-up."""
    missions, seen, said, units = list(model.missions), [], [], []
    cases = []
    for number in range(_HELD_OUT):
        mission, pair = missions[number % len(missions)], lots.choice(model.pairs)
        cases.append((mission, pair, _with_lead(season, pair, lots.uniform(-0.1, 0.1))))
    works = [partial(sampler.duel, case[0], case[2], count, n) for n, case in enumerate(cases)]
    for (mission, pair, armies), sample in zip(cases, each(works), strict=True):
        win, loss, draw = chances = model.chances(mission, [[army] for army in armies])
        seen.append(sample.results / count)
        said.append(chances)
        gaps = [
            fates.sum(0) / count - np.array(outcomes) @ model.fates[army, unit]
            for army, outcomes, fielded in zip(
                pair, ((win, draw, loss), (loss, draw, win)), sample.fates, strict=True
            )
            for unit, fates in fielded.items()
            if (army, unit) in model.fates
        ]
        units.append(np.mean(np.square(gaps), 0))
    rates, errors = np.array(seen), (np.array(seen) - said) ** 2
    return {
        "win": errors[:, :2].mean(1),
        "draw": errors[:, 2],
        "win_by_sampling_alone": (rates * (1 - rates))[:, :2].mean(1) / (count - 1),
        "win_with_no_model": ((rates - rates.mean(0)) ** 2)[:, :2].mean(1),
        "unit_wiped_out": np.array(units)[:, Fate.WIPED_OUT],
        "unit_hurt": np.array(units)[:, Fate.FIT],
    }


def _team_errors(
    season: "Magamance",
    sampler: Sampler,
    each: Each,
    model: _Model,
    count: int,
    lots: random.Random,
) -> dict[str, Floats]:
    """Likewise. Teams play no Résistance mission."""
    armies, errors = list(season.fielded()), defaultdict(list)
    missions = [m for tier in Tier.ids()[: Tier.RESISTANCE] for m in season.missions_of(tier)]
    allies = [season.rules.allied] * 2
    formats = {"win_two_against_one": [season.rules.alone], "win_two_against_two": allies}
    cases = []
    for number, (metric, others) in itertools.product(range(_TEAMS), formats.items()):
        sides = [[(lots.choice(armies), points) for points in side] for side in (allies, others)]
        lots.shuffle(sides)
        cases.append((metric, missions[number * len(missions) // _TEAMS], sides))
    works = [partial(sampler.teams, mission, sides, count) for _, mission, sides in cases]
    for (metric, mission, sides), results in zip(cases, each(works), strict=True):
        gaps = results / count - model.chances(mission, sides)
        errors[metric].append(np.mean(gaps[:2] ** 2))
    return {metric: np.array(squares) for metric, squares in errors.items()}


def fit(season: "Magamance", plan: Plan, watch: Watcher | None) -> Fit:
    """The plan's trials are battles for each mission, pair of armies and lead in points."""
    trials, seed, each = plan.trials, plan.seed, partial(runner.each, plan=plan, watch=watch)
    sampler, lots, count = Sampler(season, seed), random.Random(seed), _HELD_OUT_FACTOR * trials
    model = _fitted(season, sampler, each, trials)
    errors = _duel_errors(season, sampler, each, model, count, lots)
    errors |= _team_errors(season, sampler, each, model, count, lots)
    facts = {
        "experiment": season.name,
        "seed": seed,
        "version": __version__,
        "battles": len(model.missions) * len(model.pairs) * 2 * trials,
        "held_out": (_HELD_OUT + 2 * _TEAMS) * count,
        "rows": [_row(f"rms_error.{k}", v, len(v) * count) for k, v in errors.items()],
    }
    with language.speaking("en"):
        text = _written(model, "\n".join(_summary(facts)))
    return Fit(text, facts)


def _written(model: _Model, summary: str) -> str:
    def quoted(name: str) -> str:
        return tomli_w.dumps({name: 0}).rpartition(" = ")[0]

    lines = ["# The odds of `sim fit magamance`.", *(f"# {line}" for line in summary.splitlines())]
    lines.append(f"format = {FORMAT}")
    for mission, values in model.missions.items():
        lines += [
            "",
            f"[missions.{quoted(mission)}]",
            f"draw = {np.exp(values[-1]):.4f}",
            f"slope = {values[-2]:.2f}",
        ]
        for army, cells in itertools.groupby(
            zip(model.pairs, values, strict=False), lambda cell: cell[0][0]
        ):
            edges = ", ".join(f"{quoted(pair[1])} = {edge:.2f}" for pair, edge in cells)
            lines.append(f"edges.{quoted(army)} = {{ {edges} }}")
    for army, units in itertools.groupby(sorted(model.fates), lambda key: key[0]):
        lines += ["", f"[losses.{quoted(army)}]"]
        for key in units:
            shares = model.fates[key]
            wiped_out, hurt = (
                shares[:, Fate.WIPED_OUT].round(3).tolist(),
                (1 - shares[:, Fate.FIT]).round(3).tolist(),
            )
            lines.append(f"{quoted(key[1])} = {{ wiped_out = {wiped_out}, hurt = {hurt} }}")
    return "\n".join(lines) + "\n"
