"""The designer's questions: what each one asks of a verb, and in which stages it is answered."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from sim.analysis.goals import EVEN
from sim.analysis.measures import wins
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.offers import Topic
from sim.core.experiments.study import Study
from sim.core.language import capital, later, name, say
from sim.verbs.lab.controls import Control, controls, entries, panels
from sim.verbs.study_report.steps import Step

# Seconds of rolling: a first look comes at once, and a sharper one follows.
_FIRST_LOOK, _SHARPER, _THOROUGH = 0.3, 2, 20
_FIRST_TRIALS = 20  # to learn how long one takes
_SLOW, _TICKED = 100, 4  # the first few strategies are ticked, of those that are quick
_MOST_TRIALS = 2_000_000


class Played(NamedTuple):
    step: Step
    result: Any

    @property
    def experiment(self) -> Experiment:
        return self.step.study.cells()[0].experiment


@cache
def topics() -> dict[Topic, list[str]]:
    """Each with the experiments that can answer it."""
    found: dict[Topic, list[str]] = {}
    for experiment, panel in panels().items():
        for topic in panel.topics:
            found.setdefault(topic, []).append(experiment)
    return dict(sorted(found.items(), key=lambda pair: pair[0].place))


def verb_controls(topic: Topic, experiment: Experiment, chosen: Mapping[str, Any]) -> list[Control]:
    """What a verb needs to know besides the keys."""
    if topic.verb == "tune":
        ranges = {
            f"{own.key}={own.entries[0][1]}..{own.entries[-1][1]}:{_step(own)}": own
            for own in controls(experiment)
            if own.slides and own.group
        }
        # Its range moves with a value that lies outside it, so a choice is known by its key.
        key = chosen.get("vary", "").partition("=")[0]
        held = next((text for text, own in ranges.items() if own.key == key), next(iter(ranges)))
        listed = [(f"{own.label} ({own.group.lower()})", text) for text, own in ranges.items()]
        return [Control("vary", say("What may change"), held, listed, of_the_verb=True)]
    if topic.verb == "rank":
        contest = experiment.contest()  # type: ignore[attr-defined]
        known = contest.strategies()
        quick = [own for own in known if contest.cost(own) < _SLOW][:_TICKED]
        ticked = tuple(own for own in known if own in chosen.get("strategies", quick))
        listed = entries(known, known[0], lambda own: capital(name(own, "strategy")))
        slow = [said for said, own in listed if contest.cost(own) >= _SLOW]
        hint = say("{names} {n:thinks|think} ahead, which takes longer.", names=slow, n=len(slow))
        control = Control("strategies", say("Strategies"), ticked, listed, of_the_verb=True)
        return [control._replace(hint=hint * bool(slow), glosses=panels()[experiment.name].glosses)]
    return []


def _step(slider: Control) -> int:
    return int(slider.entries[-1][1] - slider.entries[-2][1])


def stages(
    topic: Topic,
    study: Study,
    options: Mapping[str, Any],
    announce: Callable[[str], None],
    thorough: bool = False,
) -> Iterator[Played]:
    """Better and better answers. `options` has the seed, and the values of `verb_controls`."""
    about = None if wins(study.cells()[0].experiment) else panels()[study.base.name].metric
    quick = Step("run", study, {"seed": options["seed"]}, metric=about)
    if topic.verb == "rank":  # the same tournament, without the search for a better strategy
        if len(options["strategies"]) < 2:
            raise InputError(later("Tick at least two strategies."))
        quick = Step("rank", study, {**options, "rounds": 0})
    announce(say("Rolling the dice…"))
    if thorough and topic.verb == "verdict":  # `options` has its trials
        step = Step("verdict", study, options)
        yield Played(step, step.play())
        return
    for seconds in (_THOROUGH,) if thorough else (_FIRST_LOOK, _SHARPER):
        yield timed(quick, seconds)
    if topic.verb == "run":
        return
    doing = {
        "verdict": say("A first look is shown. Now doubting everything that the book leaves open…"),
        "tune": say("The game is shown as it stands. Now searching for the even value…"),
        "rank": say("A first look is shown. Now searching for a better strategy…"),
    }
    announce(doing[topic.verb])
    step = Step(
        topic.verb, study, {**options, **({"target": EVEN} if topic.verb == "tune" else {})}
    )
    yield Played(step, step.play())


def fitting(trials: int, took: float, seconds: float) -> int:
    """How many trials would take `seconds`, rounded down to 1, 2, 3 or 5 and some zeros."""
    wanted = min(max(trials * seconds / max(took, 1e-6), 1), _MOST_TRIALS)
    power = 10 ** math.floor(math.log10(wanted))
    return int(max(first * power for first in (1, 2, 3, 5) if first * power <= wanted))


def more_trials(played: Played) -> int:
    """Enough to about halve a verdict's margins."""
    [row] = played.result.to_dict()["rows"]
    return fitting(played.step.options.get("trials", row["trials"]), 1, 5)


def _first_trials(step: Step) -> int:
    """A tournament takes longer to set up than to play a few games, so they would mislead."""
    if step.verb != "rank":
        return _FIRST_TRIALS
    contest = step.study.cells()[0].experiment.contest()  # type: ignore[attr-defined]
    dearest = max(map(contest.cost, step.options["strategies"]))
    return fitting(_FIRST_TRIALS * 250, 1 + dearest, 1)


def timed(step: Step, seconds: float) -> Played:
    """Ever larger runs, until one is too long to learn more from; then one that fills the time."""

    def play(trials: int) -> Played:
        sized = replace(step, options={"trials": trials, **step.options})
        return Played(sized, sized.play())

    play(1)  # it may have to compile
    trials = _first_trials(step)
    while True:
        began = time.perf_counter()
        played = play(trials)
        took = time.perf_counter() - began
        more = fitting(trials, took, seconds)
        if took > seconds / 3 or more <= trials:
            return played
        trials = more if took > seconds / 20 else min(more, 10 * trials)
