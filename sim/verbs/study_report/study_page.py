"""The report of a designer's own study: one page that needs no network."""

import json
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from markdown_it import MarkdownIt
from markupsafe import Markup
from matplotlib.figure import Figure

from sim.analysis.findings import HOLDS, TOO_LITTLE
from sim.analysis.goals import EVEN
from sim.analysis.measures import wins
from sim.core import language
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.options import Options
from sim.core.experiments.outline import Outline
from sim.core.experiments.study import Study
from sim.core.files import seals
from sim.core.language import capital, name, say, translated
from sim.reporting.html import display, markup, tables
from sim.reporting.notebooks import assumptions, execution, report
from sim.reporting.text import phrases, verdict_text
from sim.reporting.text.amount import rounded_as_verbs_print
from sim.reporting.text.lookup import Lookup
from sim.reporting.text.wording import sentences
from sim.verbs.run import run
from sim.verbs.study_report import armies, findings, pictures
from sim.verbs.study_report.findings import Finding
from sim.verbs.study_report.scope import scope
from sim.verbs.study_report.steps import Step, played, read_steps

# An image would need the network, or a file beside the page.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
# What the notes of a study from the template of release 0.1 say, until someone writes their own.
_FILLERS = ("Your own notes open the report.", "Vos propres notes ouvrent le rapport.")
_MOST_NAMED = 8  # settings under a heading


def write(study: Study, asked: Options, out: Path) -> Path:
    """Check every step and the destination, then play the steps into one page."""
    assert study.file is not None
    seed = asked.plan(1, study.options).seed
    steps = read_steps(study, replace(asked, seed=seed))
    path = _destination(out, study.file.path.stem)
    page = _Page(study, seed)
    lists = armies.sections(step.study for step in steps)  # before the files can change
    for step, result in played(steps):
        with language.naming(result._aliases):
            page.add(step, result)
    if all(step.verb != "replay" for step in steps):
        with language.naming(result._aliases):
            page.add_a_game()
    given = {"trials": asked.trials, "precision": asked.precision, "seed": seed}
    whole = Step("report", study, {key: own for key, own in given.items() if own is not None})
    seals.write(path, page.html(whole, lists))
    report.refresh_index(path.parent)
    return path


def write_played(title: str, steps: Sequence[tuple[Step, Any]], path: Path) -> None:
    """The page of steps that are played already, and that no study file lists. It tries no other
    style of play, so that it is written at once and says what was on screen."""
    last = steps[-1][0]
    study = replace(last.study, outline=Outline(title=title))
    page = _Page(study, last.options["seed"], as_played=True)
    with language.naming(steps[-1][1]._aliases):
        for step, result in steps:
            page.add(step, result)
        page.add_a_game()
    seals.write(path, page.html(last, armies.sections([last.study])))


def _destination(out: Path, stem: str) -> Path:
    if out.suffix.lower() not in (".html", ".htm"):
        taken = stem.lower() in ("index", *execution.discover())
        out /= f"{stem}{'-study' * taken}.html"
    report.prepare(out.parent, [out.name])
    return out


def _prose(markdown: str) -> Markup:
    for filler in _FILLERS:
        markdown = markdown.replace(filler, "")
    tokens = _MARKDOWN.parse(textwrap.dedent(markdown))
    for token in tokens:
        if token.tag in ("h1", "h2"):  # those are the page's own
            token.tag = "h3"
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _tuning(study: Study) -> str:
    """Says which values `tune` chose, unless one has been changed since."""
    tuning = study.outline.tuning
    if tuning is None or not tuning.best:
        return ""
    values = {key: study.values.get(key) for key in tuning.best}
    if any(Path(str(values[key])).name != Path(str(own)).name for key, own in tuning.best.items()):
        return ""  # by its last part, since a file's folder depends on where the study is read from
    said = {
        "setting": phrases.settings(values),
        "target": say("even chances") if tuning.target == EVEN else _aims(tuning.target),
    }
    if tuning.reached:
        return say("Tuned for {target}: the search got there {setting}.", **said)
    return say("Tuned for {target}, which was not reached: it came closest {setting}.", **said)


def _aims(targets: str) -> str:
    """From targets as they are typed: "firepower=0.7 killed=0.1"."""
    pairs = (target.partition("=") for target in targets.split())
    return language.listed(
        say("{metric} at {figure}", metric=phrases.quoted(metric), figure=language.digits(figure))
        if figure
        else metric
        for metric, _, figure in pairs
    )


def finding(step: Step, result: Any) -> Finding:
    found = _stated(step, result)
    # With a `doubt`, or with nothing to doubt, the other stand-ins are as they were.
    worlds = step.options.get("robust") or result.to_dict().get("doubts")
    doubted = bool(worlds) and step.options.get("doubt") is None
    return found._replace(doubted=doubted, scope=scope(step, getattr(result, "best", ())))


def _stated(step: Step, result: Any) -> Finding:
    document = result.to_dict()
    if step.verb == "tune":
        return findings.of_a_tuning(document, result.experiment)
    if "sentences" in document:
        kind = document.get("kind") or (HOLDS if document["settled"] else TOO_LITTLE)
        headline, *rest = result.sentences
        if step.verb == "verdict" and result.favoured and document["worlds"] > 1:
            headline, rest = verdict_text.in_brief(result.favoured), result.sentences
        return Finding(headline, sentences(*rest), kind)
    if step.verb == "rank":
        return findings.of_a_ranking(document)
    first, *others = (cell.experiment for cell in step.study.cells(repeats=True))
    if step.verb == "sensitivity":
        return findings.of_a_sensitivity(document, first)
    metric = findings.subject(step.metric, first, *others)
    if step.verb == "compare":
        return findings.of_a_comparison(document, metric)
    if others:
        return findings.of_a_sweep(document, metric)
    return findings.of_a_cell(document, first, step.metric)


def plot(step: Step, result: Any) -> Figure:
    if step.verb == "run":
        first, *others = (cell.experiment for cell in step.study.cells())
        if others:
            return pictures.of_a_sweep(
                Lookup(result), findings.subject(step.metric, first, *others)
            )
        if step.metric is None:
            figures = findings.amounts(result.to_dict(), first)
            return pictures.of_a_cell(figures, findings.focus(first.name))
    figure: Figure = result.plot(step.metric) if step.verb == "run" else result.plot()
    return figure


class _Page:
    def __init__(self, study: Study, seed: int, as_played: bool = False) -> None:
        self._study = study
        self._as_played = as_played
        self._seed = seed
        self._sections: list[dict[str, Any]] = []
        self._findings: list[dict[str, Any]] = []
        self._runs: list[tuple[Step, Lookup]] = []
        self._warned: set[str] = set()
        self._game: Study | None = None  # the settings of the game to read: the last tuned

    @rounded_as_verbs_print()
    def add(self, step: Step, result: Any) -> None:
        if step.verb == "replay":
            game = display.game(result, assumptions.in_language(step.command()))
            self._section(step, [self._warnings(result), game])
            return
        self._runs.append((step, Lookup(result)))
        if step.verb == "tune":
            self._game = step.study.override(result.best, None)
        elif self._game is None:
            self._game = step.study.override(step.study.cells(repeats=True)[0].swept, None)
        found, more = self._finding(step, result)
        stand_in = bool(self._runs[-1][1].head["stand_ins"])
        self._findings.append(found._asdict() | {"stand_in": stand_in, "main": True})
        stated = markup.part("finding", finding=self._findings[-1], number=len(self._findings))
        drawn = display.picture(plot(step, result))
        self._section(
            step,
            [stated, self._warnings(result), drawn, result._in_a_report(), *more],
            getattr(result, "best", ()),
        )

    def _warnings(self, result: Any) -> Markup:
        """Beside the first finding that they bear on, as well as at the foot."""
        new = [said for said in result.to_dict()["warnings"] if said not in self._warned]
        self._warned.update(new)
        return display.notes(map(translated, new))

    def add_a_game(self) -> None:
        assert self._game is not None
        step = Step("replay", self._game, {"seed": self._seed, "trial": "typical"})
        self.add(step, step.play())

    def _section(self, step: Step, blocks: Sequence[Markup], varied: Collection[str] = ()) -> None:
        usual = {
            "run": say("What happens"),
            "compare": say("What the change does"),
            "tune": say("Finding the right setting"),
            "verdict": say("Does the verdict hold?"),
            "sensitivity": say("Which rules matter most"),
            "rank": say("Which strategy is best"),
            "replay": say("One game to watch"),
        }
        values = [pair for pair in step.study.values.items() if pair[0] not in varied]
        own = {key: value for key, value in values if self._study.values.get(key, ...) != value}
        self._sections.append(
            {
                "title": step.title or usual[step.verb],
                "notes": _prose(step.notes),
                "setting": phrases.settings(own, _MOST_NAMED),
                "blocks": blocks,
            }
        )

    def _finding(self, step: Step, result: Any) -> tuple[Finding, list[Markup]]:
        stated = finding(step, result)
        first, *others = (cell.experiment for cell in step.study.cells(repeats=True))
        if self._as_played:
            return stated._replace(scope=stated.scope.removeprefix(f"{self._title()}.").strip()), []
        if (
            step.verb != "run"
            or others
            or step.metric
            or len(wins(first)) < 2
            or not first.styles()
        ):
            return stated, []
        document = result.to_dict()
        styles = self._styles(step, first, document)
        usual = findings.shares(findings.amounts(document, first))
        rows = [
            {say("every bot plays"): name(style)}
            | {capital(name(side)): share for side, share in own.items()}
            for style, own in styles.items()
        ]
        table = tables.html(pd.DataFrame(rows), say("Games won under each style of play"))
        return findings.under_styles(stated, usual, styles), [table]

    def _styles(self, step: Step, game: Experiment, usual: Any) -> dict[str, findings.Shares]:
        styles: dict[str, findings.Shares] = {}
        for style, changes in game.styles().items():
            document = usual
            if game.changed(changes) != game:
                styled = Step("run", step.study.override(changes, None), step.options)
                result = run(styled.study, **styled.options)
                self._runs.append((styled, Lookup(result)))
                document = result.to_dict()
            styles[style] = findings.shares(findings.amounts(document, game))
        return styles

    def _title(self) -> str:
        """The study's own, or else the name of what it plays."""
        if self._study.outline.title or self._study.file is None:
            return self._study.outline.title
        head = self._runs[0][1].head["settings"] if self._runs else {}
        naming = findings.focus(self._study.base.name).title_keys
        played = next((head[key] for key in naming if key in head), None)
        return capital(name(played or self._study.file.path.stem))

    def html(self, whole: Step, last: Sequence[dict[str, Any]]) -> str:
        """`whole` is the command that makes the page again."""
        study = self._study
        facts = assumptions.facts(
            "", self._seed, [(step.verb, found) for step, found in self._runs]
        )
        facts["command"] = assumptions.in_language(whole.command())
        facts["runs"] = [(step.command(), found.trials) for step, found in self._runs]
        first = study.cells(repeats=True)[0]
        summary = {"title": self._title(), "findings": self._findings, "basis": facts["basis"]}
        return markup.document(
            "study",
            title=summary["title"],
            signature=json.dumps(summary | {"lead": "", "lang": language.current()}),
            lead="" if self._as_played else phrases.title(first.experiment, first.swept),
            tuning=_tuning(study),
            notes=_prose(study.outline.notes),
            findings=self._findings,
            sections=[*self._sections, *last],
            foot=markup.part("foot", assumptions=[], **facts),
        )
