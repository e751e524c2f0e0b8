"""What `card` gives back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import number, say
from sim.core.running.intervals import Estimate
from sim.games.magamance.lists import ArmyFile
from sim.reporting.results.base import Measured
from sim.reporting.text import phrases, terminal
from sim.reporting.text.amount import Amount
from sim.reporting.text.estimates import Row, laid_out, paragraph, row

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.games.magamance.tools.cards import Earnings, Graded, Measure
    from sim.games.magamance.tools.entrant import Entrant


class Card(Measured):
    """A 40K list's `score`: the share of its games that it wins, a draw counting half.

    A row's `opponent`, `mission`, `side` and `unit` say what it is about; None means all of them.
    """

    def __init__(self, entrant: Entrant, graded: Graded, seed: int) -> None:
        self._entrant, self._graded, self._seed = entrant, graded, seed

    @property
    def score(self) -> Estimate:
        """Its `mean`, and the `low` and `high` ends of its 95% interval."""
        return self._graded.score.estimate

    def to_dict(self) -> dict[str, Any]:
        entrant, graded = self._entrant, self._graded
        rivals, missions = _ranked(graded.by_rival), _ranked(graded.by_mission)
        return provenance([Cell({}, entrant.season)], self._seed) | {
            "warnings": graded.warnings,
            "army": str(entrant.army),
            "points": entrant.points,
            "score": self.score._asdict(),
            "best": {"opponent": rivals[0], "mission": missions[0]},
            "worst": {"opponent": rivals[-1], "mission": missions[-1]},
            "rolled": graded.rolled,
            "rows": [*self._rows()],
        }

    def _rows(self) -> Iterator[Row]:
        def about(metric: str, measure: Measure, **where: Any) -> Row:
            blank = dict.fromkeys(("opponent", "mission", "side", "unit"))
            return blank | row(metric, *measure) | {"share": None, "cost": None} | where

        graded = self._graded
        yield about("score", graded.score)
        yield from (about(*result) for result in graded.results.items())
        yield from (about("score", own, side=side) for side, own in graded.by_side.items())
        yield from (about("score", own, opponent=army) for army, own in graded.by_rival.items())
        for mission, own in graded.by_mission.items():
            yield about("score", own, mission=mission, share=graded.weights[mission])
        for (mission, side), own in graded.by_role.items():
            yield about("score", own, mission=mission, side=side)
        for unit in graded.units:
            measures = {
                "score_earned": unit.score,
                "points_destroyed": unit.destroyed,
                "wiped_out": unit.wiped_out,
            }
            for metric, measure in measures.items():
                if measure:
                    yield about(metric, measure, unit=unit.unit, cost=unit.cost)

    def _amount(self, measure: Measure, percent: bool = True) -> Amount:
        return Amount(*measure.estimate, percent, measure.trials, self._seed, stand_in=True)

    def _name(self, id_: str, of: str) -> str:
        filed = isinstance(self._entrant.army, ArmyFile) and of in ("list", "unit")
        if filed:
            return terminal.spelled(id_)
        return language.capital(phrases.value(id_, "army" if of == "list" else of))

    def _headline(self) -> str:
        return say(
            "{army} scores {score} at {points:,} points",
            army=self._name(self._entrant.name, "list"),
            score=self._amount(self._graded.score),
            points=self._entrant.points,
        )

    def _earners(self) -> list[Earnings]:
        return sorted(self._graded.units, key=lambda own: -own.score[0].mean if own.score else 0)

    def plot(self) -> Figure:
        """A matplotlib figure of the score by opponent and by mission, and of what units earn."""
        from sim.reporting import charts
        from sim.reporting.text.lookup import rows_of

        graded, amounts = self._graded, {}
        rivals, missions = (
            say("Score against each army (50% is even)"),
            say("Score in each mission"),
        )
        for panel, of, scores in (
            (rivals, "army", graded.by_rival),
            (missions, "mission", graded.by_mission),
        ):
            for id_ in _ranked(scores):
                amounts[panel, self._name(id_, of)] = self._amount(scores[id_])
        earned = say("Score that the list loses without each unit (its cost)")
        for unit in self._earners():
            if unit.score:
                label = f"{self._name(unit.unit, 'unit')} ({number(unit.cost, ',.0f')})"
                amounts[earned, label] = self._amount(unit.score)
        return charts.bars(
            rows_of(amounts, "panel", "name"),
            "name",
            panels="panel",
            title=self._headline(),
            same_scale=False,
            even={rivals: 0.5, missions: 0.5},
        )

    def _extremes(self, scores: Mapping[str, Measure], of: str) -> dict[str, str]:
        ranked = _ranked(scores)
        return {
            end: f"{self._name(id_, of)} ({self._amount(scores[id_]):3})"
            for end, id_ in (("best", ranked[0]), ("worst", ranked[-1]))
        }

    def _summary(self) -> str:
        graded = self._graded
        lines = [
            say(
                "It wins {won}, draws {drawn} and loses {lost}. It scores {attacker} as the "
                "attacker and {defender} as the defender.",
                **{
                    key: self._amount(own) for key, own in (graded.results | graded.by_side).items()
                },
            )
        ]
        if len(graded.by_rival) > 1:
            ends = self._extremes(graded.by_rival, "army")
            lines.append(say("Best match-up: {best}. Worst: {worst}.", **ends))
        if len(graded.by_mission) > 1:
            ends = self._extremes(graded.by_mission, "mission")
            lines.append(say("Best mission: {best}. Worst: {worst}.", **ends))
        return paragraph(*lines)

    def _written(self, measures: Sequence[Measure]) -> list[str]:
        return [str(self._amount(own)) for own in measures]

    def _opponents(self) -> str:
        scores = self._graded.by_rival
        ranked = _ranked(scores)
        return terminal.table(
            {
                say("card::opponent"): [self._name(army, "army") for army in ranked],
                say("card::score"): self._written([scores[army] for army in ranked]),
            }
        )

    def _missions(self) -> str:
        graded, ranked = self._graded, _ranked(self._graded.by_mission)
        roles = {"attacker": say("as attacker"), "defender": say("as defender")}
        columns = {
            say("card::mission"): [self._name(mission, "mission") for mission in ranked],
            say("share of\na season"): [number(graded.weights[m], ".1%") for m in ranked],
            say("card::score"): self._written([graded.by_mission[m] for m in ranked]),
        }
        for side, title in roles.items():
            columns[title] = self._written([graded.by_role[m, side] for m in ranked])
        return terminal.table(columns)

    def _units(self) -> str:
        units = self._earners()
        columns = {
            say("card::unit"): [self._name(unit.unit, "unit") for unit in units],
            say("card::cost"): [number(unit.cost, ",g") for unit in units],
        }
        if earned := [self._amount(unit.score).points for unit in units if unit.score]:
            columns[say("score\nearned")] = [f"{own:+}" for own in earned]
            columns[say("for 100\npoints")] = [
                f"{own * (100 / unit.cost):+}" if unit.cost else ""
                for own, unit in zip(earned, units, strict=True)
            ]
            columns[say("enemy points\ndestroyed")] = [
                f"{self._amount(unit.destroyed, False):+}" for unit in units if unit.destroyed
            ]
        columns[say("card::wiped out")] = self._written([unit.wiped_out for unit in units])
        return terminal.table(columns)

    def __repr__(self) -> str:
        parts = [paragraph(f"{self._headline()}."), self._summary()]
        parts += [self._opponents(), self._missions(), self._units()]
        basis = say(
            "A win counts 1 and a draw a half, so 50% is even. A unit earns what the list loses "
            "without it, in percentage points of score and in enemy points destroyed. {n:,} "
            "battles between bots, seed {seed}. ± gives the 95% interval: where two overlap, the "
            "order may be luck.",
            n=self._graded.rolled,
            seed=str(self._seed),
        )
        return laid_out(parts, basis, self.to_dict())


def _ranked(scores: Mapping[str, Measure]) -> list[str]:
    return sorted(scores, key=lambda id_: -scores[id_].estimate.mean)
