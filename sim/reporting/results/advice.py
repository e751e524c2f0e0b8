"""What `advise` gives back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.contest import CONTENDERS, Course, Step
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.options import Plan
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import digits, name, say, translated
from sim.reporting.results.base import Measured
from sim.reporting.text import number_formats, plans, terminal, terms
from sim.reporting.text.amount import Amount, basis
from sim.reporting.text.estimates import laid_out

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.advice import Prospect


class Advice(Measured):
    """A plan for the turn, and every legal first action. Printing it gives the command line's text.

    Each `action` has two rows: its chance of winning, and its `lead` over the best.
    `best` was chosen on other dice than those of the figures, so luck does not flatter it.
    """

    def __init__(
        self,
        experiment: Experiment,
        metric: str,
        prospects: Sequence[Prospect],
        plan: Plan,
        turn: tuple[Course, Callable[[str, str], Figure]] | None = None,
    ) -> None:
        assert turn, "only sim.advise makes an Advice"
        self._experiment = experiment
        self._metric = metric
        self._prospects = prospects
        self._seed = plan.seed
        self._course, self._draw = turn
        self.best = prospects[0].option

    @property
    def plan(self) -> list[dict[str, Any]]:
        """The turn's actions while every roll succeeds. Each roll has the rest `if_failed`."""
        return _steps(self._course.steps)

    def plot(self) -> Figure:
        """A matplotlib figure of the plan, drawn on the map."""
        amount = Amount(*self._course.chance, True, self._course.trials, self._seed, True)
        return self._draw(self._heading(), f"{translated(self._course.how)} {basis([amount])}")

    def to_dict(self) -> dict[str, Any]:
        """The document that `--json` prints."""
        rows = [
            {"action": p.option, "metric": metric, **figure._asdict(), "trials": p.trials}
            for p in self._prospects
            for metric, figure in ((self._metric, p.chance), ("lead", p.lead))
        ]
        course = self._course
        return provenance([Cell({}, self._experiment)], self._seed, course.warnings) | {
            "best": self.best,
            "as_good": [own.option for own in self._prospects[1:] if not own.worse],
            "plan": self.plan,
            "plan_wins": {**course.chance._asdict(), "trials": course.trials},
            "rows": rows,
        }

    def _heading(self) -> str:
        chance = number_formats.with_margin(*self._course.chance, True)
        return say(
            "With this plan, {who} wins {chance}", who=name(self._course.player), chance=chance
        )

    def _turn(self) -> list[str]:
        steps, written = self._course.steps, self._course.written
        columns = {
            say("plan::step"): [str(place + 1) for place in range(len(steps))],
            say("action"): [plans.action(step) for step in steps],
            say("plan::roll"): [plans.roll(step) for step in steps],
            say("if it fails"): [plans.fallback(step, bool(written)) for step in steps],
        }
        how = [translated(self._course.how), say("--out plan.png draws it on the map.")]
        parts = [f"{self._heading()}.", terminal.table(columns, 4), terminal.wrap(" ".join(how))]
        return parts + [f"{say('For a study file:')}\n{written}"] * bool(written)

    def _actions(self) -> list[str]:
        shown, others = self._prospects[:CONTENDERS], self._prospects[1:CONTENDERS]
        columns = {
            say("first action"): [terms.entry(p.option) for p in shown],
            terms.metric(self._metric): [
                number_formats.with_margin(*p.chance, True) for p in shown
            ],
            say("lead over the best"): ["", *map(_lead, others)],
            say("advice::verdict"): [say("advice::best"), *map(_verdict, others)],
        }
        verdict = [say("Best: {action}.", action=terms.entry(self.best))]
        if as_good := ", ".join(terms.entry(p.option) for p in others if not p.worse):
            verdict.append(say("Not detectably worse: {actions}.", actions=as_good))
        if more := sum(not p.worse for p in self._prospects[CONTENDERS:]):
            verdict.append(say("Nor {n:is|are} {n} more, in --json.", n=more))
        return [terminal.wrap(" ".join(verdict)), terminal.table(columns)]

    def __repr__(self) -> str:
        rests_on = say(
            "{n:,} {n:trial|trials} an action, on other dice than chose the best, seed {seed}. ± "
            "gives the 95% interval, which for the leads holds for all at once. In the last table, "
            "everyone plays their strategy after the first action.",
            n=self._prospects[0].trials,
            seed=self._seed,
        )
        if len(self._prospects) > CONTENDERS:
            rests_on += " " + say("--json has all {n} actions.", n=len(self._prospects))
        parts = [terminal.title(self._experiment), *self._turn(), *self._actions()]
        return laid_out(parts, rests_on, self.to_dict())


def _lead(prospect: Prospect) -> str:
    """With as many decimals as it takes for the printed figures to give the verdict."""
    mean, margin = 100 * prospect.lead.mean, 100 * prospect.lead.margin
    apart = prospect.worse or prospect.lead.low > 0
    places = next((n for n in range(1, 6) if (round(abs(mean), n) > round(margin, n)) == apart), 6)
    return digits(f"{mean:+z.{places}f}% ±{margin:.{places}f}")


def _verdict(prospect: Prospect) -> str:
    if prospect.lead.low > 0:
        return say("advice::better here")
    return say("advice::worse") if prospect.worse else say("too close to call")


def _steps(steps: Sequence[Step]) -> list[dict[str, Any]]:
    return [
        step._asdict() | {"if_failed": None if step.if_failed is None else _steps(step.if_failed)}
        for step in steps
    ]
