"""Fitting the fast model to played battles, and measuring it on others."""

import itertools
import random
from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import tomli_w
from numpy.typing import NDArray
from scipy import optimize, special

from sim.core import keys, language
from sim.core.batch import seed_key
from sim.core.experiment import Metric
from sim.core.language import say
from sim.core.metric_names import french_name
from sim.core.player import Player
from sim.core.version import __version__
from sim.magamance.battle.experiment import SIDES, Mission
from sim.magamance.ids import Fate

if TYPE_CHECKING:
    from sim.magamance.season.experiment import Magamance

Floats = NDArray[np.float64]

_LEAD = 0.15  # in army points, for each side in turn
_HELD_OUT = 60  # match-ups, each played this many times more often than a fitted one
_HELD_OUT_FACTOR = 5
_PRIOR = 1.5  # the spread, in log-odds, that a match-up is expected to have


class _Observed(Mission):
    fate_columns: ClassVar[bool] = True

    def metrics(self) -> list[Metric]:
        fates = [Metric(f"{side}.{unit.name}") for side in SIDES for unit in self.units(side)]
        return [*super().metrics(), *fates]


@dataclass
class Fit:
    """The odds as a file's text, and their error on battles that they were not fitted to."""

    text: str
    facts: dict[str, Any]
    _lang: str = field(default_factory=language.current)

    def to_dict(self) -> dict[str, Any]:
        return self.facts

    def __str__(self) -> str:
        with language.speaking(self._lang):
            return "\n".join(_summary(self.facts))


def _summary(facts: dict[str, Any]) -> list[str]:
    lines = [
        say(
            "Fitted to {n:,} battles of stand-in armies and bots, seed {seed}.",
            n=facts["battles"],
            seed=facts["seed"],
        ),
        say("On {n:,} other battles, in {pairs} match-ups:", n=facts["held_out"], pairs=_HELD_OUT),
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


def _fit_mission(counts: Floats, leads: Floats) -> Floats:
    """`counts`: by match-up, lead and result. Gives the edges, the slope and the draw."""

    def cost(values: Floats) -> float:
        edges, slope, log_draw = values[:-2], values[-2], values[-1]
        likelihood = (
            counts * np.log(_chances(edges[:, None] + slope * leads, log_draw) + 1e-12)
        ).sum()
        return float(edges.var() * len(edges) / (2 * _PRIOR**2) + log_draw**2 / 50 - likelihood)

    best: Floats = optimize.minimize(cost, np.zeros(len(counts) + 2), method="L-BFGS-B").x
    return best


def _row(metric: str, values: Floats, trials: int) -> dict[str, Any]:
    """A root mean square over match-ups, from its squares."""
    margin = 1.96 * values.std(ddof=1) / np.sqrt(len(values))
    mean, low, high = (float(np.sqrt(max(values.mean() + m, 0))) for m in (0, -margin, margin))
    return {"metric": metric, "mean": mean, "low": low, "high": high, "trials": trials}


def fit(season: "Magamance", trials: int, seed: int) -> Fit:
    """`trials`: battles for each mission, pair of armies and lead in points."""
    shared = {key.name for key, _ in keys.walk(Mission())}
    own = ("armies.", "profiles.", "weapons.", "doctrines.", "rules.missions.")
    base = _Observed().changed(
        {k: v for k, v in season.departures().items() if k in shared or k.startswith(own)}
    )
    armies, missions = season.fielded(), list(season.rules.missions)
    pairs, leads = list(itertools.product(armies, armies)), np.array([_LEAD, -_LEAD])
    fates: dict[tuple[str, str], Floats] = defaultdict(lambda: np.zeros((3, 3)))

    def play(mission: str, pair: tuple[str, str], lead: float, count: int, fitted: bool) -> Floats:
        changes: dict[str, Any] = {"mission": mission}
        for side, army, sign in zip(SIDES, pair, (1, -1), strict=True):
            points = round(season.points * (1 + sign * lead / 2))
            changes |= {
                f"{side}.army": armies[army],
                f"{side}.points": points,
                f"{side}.doctrine": season.doctrine,
            }
        battle = base.changed(changes)
        player = Player(battle, seed_key(seed, f"{changes} {fitted}"))
        rows = np.concatenate(
            [
                player.rows(at, min(player.most, count - at)).copy()
                for at in range(0, count, player.most)
            ]
        )
        column = len(Mission.metrics(battle))
        for number, side in enumerate(SIDES * fitted):
            outcomes = rows[:, 2] + 2 * rows[:, 1 - number]
            for unit, models in zip(battle.units(side), battle.bought(side), strict=False):
                if models:
                    np.add.at(fates[pair[number], unit.name], (outcomes, rows[:, column]), 1)
                column += 1
        results: Floats = rows[:, :3].sum(0).astype(float)
        return results

    fitted = {
        mission: _fit_mission(
            np.array(
                [[play(mission, pair, lead, trials, True) for lead in leads] for pair in pairs]
            ),
            leads,
        )
        for mission in missions
    }
    lots, count, seen, said = random.Random(seed), _HELD_OUT_FACTOR * trials, [], []
    for number in range(_HELD_OUT):
        mission, pair, lead = (
            missions[number % len(missions)],
            lots.randrange(len(pairs)),
            lots.uniform(-0.1, 0.1),
        )
        values = fitted[mission]
        seen.append(play(mission, pairs[pair], lead, count, False) / count)
        said.append(_chances(np.array(values[pair] + values[-2] * lead), values[-1]))
    rates, held_out = np.array(seen), _HELD_OUT * count
    errors = (rates - np.array(said)) ** 2
    rows = [
        _row("rms_error.win", errors[:, :2].mean(1), held_out),
        _row("rms_error.draw", errors[:, 2], held_out),
        _row(
            "rms_error.win_by_sampling_alone",
            (rates * (1 - rates))[:, :2].mean(1) / (count - 1),
            held_out,
        ),
        _row(
            "rms_error.win_with_no_model", ((rates - rates.mean(0)) ** 2)[:, :2].mean(1), held_out
        ),
    ]
    battles = len(missions) * len(pairs) * len(leads) * trials
    facts = {
        "experiment": season.name,
        "seed": seed,
        "version": __version__,
        "battles": battles,
        "held_out": held_out,
        "rows": rows,
    }
    return Fit(_written(fitted, pairs, fates, str(Fit("", facts, "en"))), facts)


def _written(
    fitted: dict[str, Floats],
    pairs: list[tuple[str, str]],
    fates: dict[tuple[str, str], Floats],
    summary: str,
) -> str:
    def quoted(name: str) -> str:
        return tomli_w.dumps({name: 0}).rpartition(" = ")[0]

    lines = [f"# {line}" for line in ["Written by `sim fit magamance`.", *summary.splitlines()]]
    for mission, values in fitted.items():
        lines += [
            "",
            f"[missions.{quoted(mission)}]",
            f"draw = {np.exp(values[-1]):.4f}",
            f"slope = {values[-2]:.2f}",
        ]
        for army, cells in itertools.groupby(
            zip(pairs, values, strict=False), lambda cell: cell[0][0]
        ):
            edges = ", ".join(f"{quoted(pair[1])} = {edge:.2f}" for pair, edge in cells)
            lines.append(f"edges.{quoted(army)} = {{ {edges} }}")
    for army, units in itertools.groupby(sorted(fates), lambda key: key[0]):
        lines += ["", f"[losses.{quoted(army)}]"]
        for key in units:
            shares = (fates[key] + 1) / (fates[key] + 1).sum(1, keepdims=True)
            wiped_out, hurt = (
                shares[:, Fate.WIPED_OUT].round(3).tolist(),
                (1 - shares[:, Fate.FIT]).round(3).tolist(),
            )
            lines.append(f"{quoted(key[1])} = {{ wiped_out = {wiped_out}, hurt = {hurt} }}")
    return "\n".join(lines) + "\n"
