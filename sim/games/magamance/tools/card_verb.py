"""`card`: what it takes, checked before anything is played."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.options import Options
from sim.core.experiments.study import Subject, open_study
from sim.core.experiments.sweep import Cell
from sim.core.language import later, say
from sim.games.magamance.tools.card_result import Card
from sim.games.magamance.tools.entrant import Entrant
from sim.reporting.answering import Count, File, Question, rolled
from sim.reporting.text import terminal

if TYPE_CHECKING:
    from sim.analysis.samples import Roller

USUAL_TRIALS = 15_000


def card(
    army: File,
    season: Subject = "magamance",
    *,
    trials: Count | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: File | None = None,
    scheduler: Any = None,
    lang: str | None = None,
) -> Card:
    """How does this 40K list fare on both sides of every mission, and what does each unit earn?

    `army` is a file, or a list's name. The `season` gives the opponents, the rules, and how often
    each mission is met. `trials` counts the battles in all.
    """
    with language.speaking(lang):
        study = open_study(season)
        language.prefer(study.options.lang)
        shared = Options(seed=study.options.seed, threads=study.options.threads)
        plan = Options.read(trials, None, seed, threads).plan(USUAL_TRIALS, shared)
        entrant = Entrant(army, study)

        def roll(roller: Roller) -> Card:
            from sim.games.magamance.tools import cards

            return Card(entrant, cards.grade(entrant, roller), roller.plan.seed)

        question = Question("card", [Cell({}, entrant.season)], {"size": entrant.points})
        return rolled(question, plan, roll, say("Playing the list"), out, scheduler)


def command(request: Any) -> str:
    army, *others = request.words or [""]
    studies = [word for word in others if "=" not in word or word.endswith(".toml")]
    if not army or len(studies) > 1 or not all(word.endswith(".toml") for word in studies):
        raise InputError(
            later("card takes one list, in quotes if its name has spaces: sim card my.rosz.")
        )
    study = open_study(studies[0] if studies else "magamance")
    language.prefer(study.options.lang)
    keys = dict(word.split("=", 1) for word in others if word not in studies)
    found = card(army, study.override(keys, None), **request.options)
    if request.json:
        return json.dumps(found.to_dict())
    out = request.options.get("out")
    saved = [say("Saved as {file}.", file=terminal.spelled(out))] if out else []
    return "\n".join([str(found), *saved])
