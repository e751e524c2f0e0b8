"""An answer as HTML: on the page, on a pinned card, and as a game to watch."""

from collections.abc import Mapping, Sequence

import pandas as pd
from markupsafe import Markup

from sim.core import language
from sim.core.experiments import catalogue, keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.offers import Topic
from sim.core.language import capital, say, translated
from sim.reporting.html import display, markup, tables
from sim.reporting.notebooks import assumptions
from sim.reporting.text import phrases
from sim.reporting.text.amount import Amount, rounded_as_verbs_print
from sim.verbs.lab.topics import Played
from sim.verbs.run import replay
from sim.verbs.study_report import findings, study_page

_DPI = 130  # sharp enough for a screen, and quicker to draw


def title(played: Played) -> str:
    return phrases.title(played.experiment)


@rounded_as_verbs_print()
def page(played: Played, before: Played | None) -> str:
    """`before` is the run that had other settings just before, if any."""
    step, result = played
    of_a_run = step.verb == "run" and not result._review
    return markup.beside(
        __file__,
        "answer",
        finding=_finding(played),
        plot=display.picture(study_page.plot(step, result), _DPI),
        table=_figures(played, before) if of_a_run else "",
        details="" if of_a_run else result._in_a_report(),
        warnings=[*map(translated, result.warnings)] if of_a_run else [],
        command=assumptions.in_language(step.command()),
    )


@rounded_as_verbs_print()
def card(topic: Topic, played: Played) -> str:
    return markup.beside(
        __file__,
        "card",
        topic=translated(topic.title),
        title=title(played),
        finding=_finding(played),
        plot=display.picture(study_page.plot(*played), _DPI),
        command=assumptions.in_language(played.step.command()),
    )


def game(played: Played, trial: int) -> str:
    """After a search, it is played with what was found; after a ranking, between the best."""
    step, result = played
    values = dict(getattr(result, "best", {}))
    if step.verb == "rank":
        contest = played.experiment.contest()  # type: ignore[attr-defined]
        ranked = [row["strategy"] for row in result.to_dict()["rows"]]
        best: Sequence[str] = [own for own in ranked if own in step.options["strategies"]]
        seated = contest.seated([best[seat % len(best)] for seat in range(len(contest.seats))])
        values = dict(keys.differences(seated, played.experiment))
    watched = replay(step.study.override(values, None), seed=step.options["seed"], trial=trial)
    with language.naming(watched._aliases):
        return display.game(watched)


def _finding(played: Played) -> Markup:
    stated = study_page.finding(*played)._asdict()
    stand_in = bool(played.result.to_dict()["stand_ins"])
    return markup.part("finding", finding=stated | {"stand_in": stand_in}, number=1)


def _amounts(played: Played) -> Mapping[str, Amount]:
    return findings.amounts(played.result.to_dict(), played.experiment)


def _figures(played: Played, before: Played | None) -> Markup:
    figures = _amounts(played)
    table = {"": [*map(findings.words, figures)], say("Now"): [*figures.values()]}
    if before and (changed := _changed(before.experiment, played.experiment)):
        earlier = _amounts(before)
        heading = say("Before: {settings}", settings=phrases.label(changed))
        table[capital(heading)] = [*map(earlier.get, figures)]
    return tables.html(pd.DataFrame(table), "")


def _changed(before: Experiment, now: Experiment) -> dict[str, object]:
    """What the earlier game had instead. Nothing, if it was another game or scenario."""
    if before.name != now.name:
        return {}
    changed = dict(keys.differences(before, now))
    another = len(changed) > 2 or changed.keys() & catalogue.focus(now.name).title_keys
    return {} if another else changed
