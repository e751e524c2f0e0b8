"""An answer as HTML: on the page, on a pinned card, and as a game to watch."""

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import pandas as pd
from markupsafe import Markup

from sim.analysis.measures import WIN
from sim.core import language
from sim.core.experiments import catalogue, keys
from sim.core.experiments.experiment import Experiment
from sim.core.language import capital, name, say, translated
from sim.reporting.charts import style
from sim.reporting.html import display, markup, tables
from sim.reporting.notebooks import assumptions
from sim.reporting.text import phrases
from sim.reporting.text.amount import Amount, rounded_as_verbs_print
from sim.reporting.text.layout import Code, Table, tabled
from sim.verbs.lab.controls import with_its_units
from sim.verbs.lab.topics import Played
from sim.verbs.run import replay
from sim.verbs.study_report import findings, study_page

_DPI = 170  # sharp enough for a phone, and quick to draw
_MOST_ROWS = 9  # beside the plot; the others are folded
_LONGEST_LOG = 2000  # events; a longer one starts folded


def title(played: Played) -> str:
    return phrases.title(with_its_units(played.experiment), getattr(played.result, "best", ()))


def page(played: Played, before: Played | None) -> str:
    """`before` is the run that had other settings just before, if any."""
    with _rounding(played):
        figures, more, foot = _details(played, before)
        told = _told(played)
        if played.step.verb == "verdict" and len(played.result.sentences) > 2:
            why = played.result.sentences[-1]  # it reads better above the table of causes
            told["finding"]["detail"] = told["finding"]["detail"].removesuffix(why).strip()
            figures = display.block(why) + figures
        return markup.beside(
            __file__,
            "answer",
            **told,
            warnings=[*map(_warning, played.result.warnings)],
            figures=figures,
            more=more,
            unfolded=played.step.verb == "run" and not _is_plain_run(played),
            foot=foot,
        )


def card(played: Played) -> str:
    with _rounding(played):
        return markup.beside(__file__, "card", **_told(played))


def game(played: Played, trial: int | str) -> str:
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
        return display.game(watched, short=_LONGEST_LOG)


def _warning(said: str) -> str:
    return translated(said).replace("`sim army`", say("what was read, below,"))


def _is_plain_run(played: Played) -> bool:
    return played.step.verb == "run" and not played.result._review


def _rounding(played: Played) -> AbstractContextManager[None]:
    """Three digits are enough to read, unless the verb's own text is shown with more."""
    return nullcontext() if _is_plain_run(played) else rounded_as_verbs_print()


def _told(played: Played) -> dict[str, Any]:
    """What the page and a card both show."""
    found = study_page.finding(*played)
    with style.narrowed():
        plot = study_page.plot(*played)
    stand_in = bool(played.result.to_dict()["stand_ins"])
    subject = phrases.title(played.experiment, getattr(played.result, "best", ()))
    scope = found.scope.removeprefix(f"{subject}.").strip()
    return {
        "subject": title(played),
        "finding": found._asdict() | {"stand_in": stand_in, "scope": scope},
        "plot": display.picture(plot, _DPI),
        "command": assumptions.in_language(played.step.command()),
    }


def _details(played: Played, before: Played | None) -> tuple[Markup, Markup, Markup]:
    """What stands beside the plot, what is folded under it, and what goes with the command."""
    if _is_plain_run(played):
        return *_figures(played, before), Markup()
    first, rest, basis = display.details(played.result)
    code = [part for part in rest if isinstance(part, Code)]
    rest = [part for part in rest if part not in code]
    foot = Markup("").join(map(display.block, code)) + display.block(basis, "note")
    if played.step.verb == "tune":  # it opens with its finding again, in keys
        beside = display.block(_as_good(played)) + _figures(played, None)[0]
        return beside, _in_words([*first[1:], *rest[:-1]]), foot
    if played.step.verb == "verdict":  # its plot is tall, which leaves room for everything
        causes = say("What moves this figure from one world to the next:")
        parts = [own for part in first for own in [causes] * isinstance(part, Table) + [part]]
        if not any(own["low"] for own in played.result.causes):  # the table is only noise
            table = [part for part in first if isinstance(part, Table)]
            words = [part for part in first if part not in table]
            return _in_words([*words, *rest]), _in_words(table), foot
        return _in_words([*parts, *rest]), Markup(), foot
    if played.step.verb == "rank":
        first += _better_strategy(played.result.to_dict())
    return _in_words(first), _in_words(rest), foot


def _better_strategy(ranking: Mapping[str, Any]) -> list[str]:
    """What the first round of the search found, if there was one."""
    tried = [row for row in ranking["growth"] if row["round"] == 1]
    if not tried:
        return []
    best = max(tried, key=lambda row: row["mean"])
    if best["low"] <= 0:
        return [say("A search found no strategy that surely does better.")]
    habits = best["does"] and ", ".join(map(translated, best["does"].split(", ")))
    return [
        say(
            "A search found better: “{strategy}”. Against the best mix of these strategies, it "
            "gains {gain} percentage points.",
            strategy=habits or name(best["strategy"]),
            gain=findings.amount(best, True, ranking).points,
        )
    ]


def _in_words(parts: Sequence[str]) -> Markup:
    """Without the keys and flags that a terminal gives beside the words."""

    def plain(part: str) -> str:
        if not isinstance(part, Table):
            return re.sub(r"\s\((`[\w.]+`|--\w+)\)|--(?=trials)", "", part)
        kept = {top: own for top, own in part.columns.items() if top not in ("id", say("key"))}
        return tabled(part, kept, part.left - len(part.columns) + len(kept))

    return Markup("").join(display.block(plain(part)) for part in parts)


def _as_good(played: Played) -> str:
    [(key, values), *_] = played.result.to_dict()["as_good"].items()
    if len(set(values)) < 2:
        return say("No neighbouring value does as well.")
    low, high = (phrases.value(own, key) for own in (values[0], values[-1]))
    return say("Any value from {low} to {high} does about as well.", low=low, high=high)


def _amounts(played: Played) -> Mapping[str, Amount]:
    return findings.amounts(played.result.to_dict(), played.experiment)


def _figures(played: Played, before: Played | None) -> tuple[Markup, Markup]:
    """The first rows, which say who wins if anyone does; and the others."""
    figures = _amounts(played)
    order = sorted(figures, key=lambda own: not (own.startswith(WIN) or own in ("draw", "tie")))
    columns: dict[str, Sequence[object]] = {"": [*map(findings.words, order)]}
    note = Markup()
    if before and (changed := _changed(before.experiment, played.experiment)):
        note = display.block(say("Before: {settings}", settings=phrases.label(changed)), "before")
        columns[say("Now")] = [*map(figures.get, order)]
        columns[say("Before")] = [*map(_amounts(before).get, order)]
    else:
        columns[capital(say("mean"))] = [*map(figures.get, order)]
    table = pd.DataFrame(columns)
    if len(table) <= _MOST_ROWS + 2:
        return note + tables.html(table, ""), Markup()
    family = [metric.partition(".")[0] for metric in order]
    cut = _MOST_ROWS + (family[_MOST_ROWS - 1] == family[_MOST_ROWS])  # two sides stay together
    return note + tables.html(table[:cut], ""), tables.html(table[cut:], "")


def _changed(before: Experiment, now: Experiment) -> dict[str, object]:
    """What the earlier game had instead. Nothing, if it was another game or scenario."""
    if before.name != now.name:
        return {}
    changed = dict(keys.differences(before, now))
    another = len(changed) > 2 or changed.keys() & catalogue.focus(now.name).title_keys
    return {} if another else changed
