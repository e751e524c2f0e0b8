"""A verdict in words: three sentences, the causes, and what to look up first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.analysis.findings import DEPENDS, HOLDS, Standing
from sim.analysis.worlds.quantities import EVEN, Quantity, favours
from sim.core import language
from sim.core.experiments import keys
from sim.core.experiments.ranges import Range
from sim.core.language import capital, name, say, translated
from sim.core.running.intervals import Estimate
from sim.reporting.text import number_formats, phrases, terminal, terms
from sim.reporting.text.estimates import paragraph, written
from sim.reporting.text.wording import quoted

if TYPE_CHECKING:
    from sim.analysis.worlds.causes import Cause
    from sim.analysis.worlds.survey import Figures
    from sim.analysis.worlds.turning import Level
    from sim.analysis.worlds.verdict import Judged, Weighed

_NAMED = 3  # causes or turns in a sentence
_ROLES = ("attacker", "defender")  # sides that take an article in English
_SLIGHT = 0.05  # a share of the spread that is not worth a sentence
_VAGUE = 0.5  # a share whose interval is wider is given as that interval
_TRIED_AT_THE_TABLE = ("players", "terrain")  # groups that no book settles


def percent(share: float) -> str:
    return language.number(share, ".0%")


def called(doubt: Range) -> str:
    if doubt.name:
        return translated(doubt.name)
    if doubt.key.startswith("rulings."):
        return say("the ruling {key}", key=quoted(phrases.key_name(doubt.key)))
    return terms.key(doubt.key)


def _in_words(doubt: Range | None) -> bool:
    """Whether `called` leaves its key unsaid."""
    return doubt is not None and bool(doubt.name or doubt.key.startswith("rulings."))


def measure(quantity: Quantity) -> str:
    if quantity.among and quantity.side not in _ROLES:
        return say("named::{side}'s share of decided games", side=name(quantity.side))
    if quantity.among:
        return say("the {side}'s share of decided games", side=name(quantity.side))
    return phrases.quoted(quantity.metric)


def figure(estimate: Estimate, rate: bool) -> str:
    """Percentages are whole wherever the margin is a point or more, so that all read alike."""
    if rate and estimate.margin >= 0.0095:
        return f"{percent(estimate.mean)} ±{round(100 * estimate.margin)}"
    return written(estimate, rate)


def ends(figures: Figures, rate: bool) -> dict[str, str]:
    return _ends(*figures.range, rate)


def _ends(low: Estimate, high: Estimate, rate: bool) -> dict[str, str]:
    margin = max(low.margin, high.margin, (high.mean - low.mean) / 50)
    if rate and margin >= 0.005:
        return {"low": percent(low.mean), "high": percent(high.mean)}
    return {
        end: number_formats.value(own.mean, own.mean - margin, own.mean, rate)
        for end, own in (("low", low), ("high", high))
    }


def value(given: Any, doubt: Range) -> str:
    if isinstance(given, bool):
        return phrases.value(given)
    if doubt.values.numbers:  # a text that holds a range goes by its number
        return terms.value(doubt.values.numbers[list(doubt.values.listed).index(given)])
    in_words = language.french() and isinstance(given, str)
    return (phrases.value if in_words else terms.value)(given, doubt.key)


def values(level: Level) -> str:
    said = [value(own, level.doubt) for own in level.values]
    if len(said) == 1 or not level.doubt.values.ordered:
        return language.listed(said, either=True)
    return say("{low} to {high}", low=said[0], high=said[1])


def _condition(level: Level) -> str:
    doubt, taken = level.doubt, level.values
    said = values(level)
    if doubt.key.startswith("rulings.") and len(taken) == 1:
        return phrases.setting(doubt.key, taken[0])
    if language.french() and isinstance(taken[0], str) and not doubt.values.ordered:
        said = language.listed((quoted(value(own, doubt)) for own in taken), either=True)
    if doubt.values.ordered and len(taken) > 1:
        if taken[0] == doubt.values.at(0):
            said = say("{value} or lower", value=value(taken[1], doubt))
        elif taken[1] == doubt.values.at(1):
            said = say("{value} or higher", value=value(taken[0], doubt))
    return say("if {key} is {value}", key=called(doubt), value=said)


def leaning(side: str) -> str:
    if side == EVEN:
        return say("the game is even")
    if side not in _ROLES:
        return say("named::{side} is favoured", side=name(side))
    return say("the {side} is favoured", side=name(side))


def headline(judged: Judged, standing: Standing) -> str:
    """A few words, for a plot or a heading."""
    figures, quantity = judged.figures, judged.survey.quantity
    if not figures.favoured:
        said = say(
            "{metric} runs from {low} to {high}",
            metric=measure(quantity),
            **ends(figures, quantity.rate),
        )
        return capital(said) if language.french() else said
    side = max(figures.favoured, key=figures.favoured.__getitem__)
    facts = {"leaning": capital(leaning(side)), "share": percent(standing.share.mean)}
    kind = {HOLDS: say("that holds"), DEPENDS: say("it depends")}.get(standing.kind, standing.kind)
    return say("{leaning} in {share} of the worlds: {kind}", kind=kind, **facts)


def in_brief(favoured: Mapping[str, float]) -> str:
    """To stand above the `sentences`, which give its interval."""
    side = max(favoured, key=favoured.__getitem__)
    facts = {"leaning": capital(leaning(side)), "share": percent(favoured[side])}
    return say("{leaning} in {share} of the plausible worlds.", **facts)


def sentences(judged: Judged, standing: Standing) -> list[str]:
    said = [_average(judged), _worlds(judged, standing), _causes(judged)]
    return [sentence for sentence in said if sentence]


def _average(judged: Judged) -> str:
    figures, quantity = judged.figures, judged.survey.quantity
    facts = {"metric": measure(quantity), "mean": figure(figures.mean, quantity.rate)}
    if len(judged.survey.draws) == 1:
        return say("With nothing in doubt, {metric} is {mean}.", **facts)
    facts |= ends(figures, quantity.rate)
    if len(quantity.among) == 2:
        return say(
            "On average {leaning}: {metric} is {mean}, and from {low} to {high} in nine plausible "
            "worlds out of ten.",
            leaning=leaning(favours(figures.mean.mean, quantity)),
            **facts,
        )
    return say(
        "On average {metric} is {mean}, and from {low} to {high} in nine plausible worlds out of "
        "ten.",
        **facts,
    )


def _worlds(judged: Judged, standing: Standing) -> str:
    favoured, alone = judged.figures.favoured, len(judged.survey.draws) == 1
    if not favoured:
        return ""
    first, *others = sorted(favoured, key=lambda side: -favoured[side].mean)
    if alone and standing.kind == HOLDS:
        return f"{capital(leaning(first))}."
    if alone:
        return say("These trials are too few to say who is favoured.")
    share, low, high = favoured[first]
    facts = {"share": percent(share), "low": round(100 * low), "high": round(100 * high)}
    split = [
        say("{leaning} in {share} of the worlds ({low} to {high})", leaning=leaning(first), **facts)
    ]
    split += [
        say("{leaning} in {share}", leaning=leaning(side), share=percent(favoured[side].mean))
        for side in others[: _NAMED - 1]
        if favoured[side].mean >= 0.005 and standing.kind != HOLDS
    ]
    if standing.kind == HOLDS:
        return say("The verdict holds: {split}.", split=split)
    if standing.kind == DEPENDS:
        return say("The verdict depends on the world: {split}.", split=split)
    return say("There is too little evidence for a verdict: {split}.", split=split)


def _main(judged: Judged) -> list[Cause]:
    """The keys that surely matter; or if none does by itself, the groups."""

    def sure(causes: Sequence[Cause]) -> list[Cause]:
        return [own for own in causes if own.share.low > 0 and own.share.mean >= _SLIGHT]

    return (sure(judged.keys) or sure(judged.causes))[:_NAMED]


def label(cause: Cause) -> str:
    return called(cause.doubt) if cause.doubt else translated(cause.name)


def _share(share: Estimate) -> str:
    if share.high - share.low <= _VAGUE:
        return percent(share.mean)
    return say("{low} to {high}", low=round(100 * share.low), high=percent(share.high))


def _causes(judged: Judged) -> str:
    if len(judged.survey.draws) == 1:
        return ""
    if not (main := _main(judged)):
        if judged.has_causes:
            return say("No single cause of the spread stands out at these trials.")
        (low, high), rate = judged.figures.range, judged.survey.quantity.rate
        if not judged.figures.spread.noise:
            return say("The worlds do not differ.")
        return say(
            "The worlds differ by no more than their dice explain, which could hide a range as "
            "wide as {low} to {high}.",
            **_ends(low._replace(mean=low.low), high._replace(mean=high.high), rate),
        )
    named = [f"{label(own)} ({_share(own.share)})" for own in main]
    rate, turns = judged.survey.quantity.rate, list[str]()
    for side in list(dict.fromkeys(turn.favoured for turn in judged.turns)):
        conditions = [
            f"{_condition(turn)} ({figure(turn.mean, rate)})"
            for turn in judged.turns
            if turn.favoured == side
        ]
        either = language.listed(conditions[:2], either=True)
        turns.append(f"{leaning(side)} {either}")
    if not turns and (levels := judged.levels.get(main[0].name)):
        for level in (pick(levels, key=lambda own: own.mean) for pick in (min, max)):
            turns.append(f"{figure(level.mean, rate)} {_condition(level)}")
    if not turns:
        return say("The spread comes mostly from {causes}.", causes=named)
    return say(
        "The main {n:cause of the spread is|causes of the spread are} {causes}: {turns}.",
        n=len(named),
        causes=named,
        turns=say("; ").join(turns),
    )


def games_in(weighed: Weighed) -> int:
    return sum(len(group.games) for group in weighed.records.groups)


def narrowed(after: Figures, before: Figures) -> float:
    """The share of the range's width that is gone."""
    now, then = (own.range[1].mean - own.range[0].mean for own in (after, before))
    return 1 - now / then if then > 0 else 0.0


def _games(judged: Judged) -> str:
    if not (weighed := judged.weighed):
        return ""
    rate, gone = judged.survey.quantity.rate, narrowed(judged.figures, weighed.before)
    effect = say("The games did not narrow that range.")
    if gone >= 0.005:
        effect = say("The games narrowed that range by {share}.", share=percent(gone))
    return say(
        "Before your {n:,} recorded {n:game|games}, it was {mean}, and from {low} to {high}. "
        "{effect} About {worlds:,.0f} worlds still count. The causes are those of the spread "
        "before the games.",
        n=games_in(weighed),
        mean=figure(weighed.before.mean, rate),
        effect=effect,
        worlds=judged.figures.spread.worlds,
        **ends(weighed.before, rate),
    )


def _table(causes: Sequence[Cause]) -> str:
    lines = [(own, own is not cause) for cause in causes for own in (cause, *cause.keys)]

    def interval(share: Estimate) -> str:
        return say("{low} to {high}", low=round(100 * share.low), high=round(100 * share.high))

    columns = {
        say("cause"): ["· " * inner + label(own) for own, inner in lines],
        say("key"): [own.name if _in_words(own.doubt) else "" for own, _ in lines],
        say("cause::share"): [percent(own.share.mean) for own, _ in lines],
        say("95% interval"): [interval(own.share) for own, _ in lines],
    }
    if not any(columns[say("key")]):
        del columns[say("key")]
    return terminal.table(columns, left=len(columns) - 2)


def advice(judged: Judged, standing: Standing) -> str:
    """What to look up or playtest first."""
    doubt = next((own.doubt for own in _main(judged) if own.doubt), None)
    if len(judged.survey.draws) == 1:
        return say("Name what you doubt with --doubt, to see how far it moves this figure.")
    if doubt is None:
        if standing.kind == HOLDS:
            return say("Nothing needs looking up first.")
        return say("Play more --trials first: they would show what to look up.")
    key = keys.find_key(judged.survey.experiment, doubt.key)
    facts = {"what": f"{called(doubt)} (`{doubt.key}`)" if _in_words(doubt) else called(doubt)}
    facts["why"] = translated(doubt.why) if doubt.name else f"{translated(key.meaning)}."
    if doubt.group in _TRIED_AT_THE_TABLE or (len(doubt.members) > 1 and not doubt.values.ordered):
        return say("Playtest first: {what}. {why}", **facts).strip()
    if key.origin == "ruling":
        return say("Settle first, in the book: {what}. {why}", **facts).strip()
    return say("Look up first: {what}. {why}", **facts).strip()


def parts(judged: Judged, standing: Standing) -> list[str]:
    survey, shipped = judged.survey, ""
    if judged.shipped:
        shipped = say(
            "With the default values, and nothing in doubt, the figure is {mean}.",
            mean=figure(judged.shipped.mean, survey.quantity.rate),
        )
    return [
        terminal.title(survey.experiment, [key for own in survey.doubts for key in own.members]),
        paragraph(" ".join(sentences(judged, standing))),
        paragraph(_games(judged), shipped),
        _table(judged.causes) if judged.has_causes else "",
        paragraph(advice(judged, standing)),
    ]


def basis(judged: Judged) -> str:
    survey = judged.survey
    facts = {"trials": judged.figures.trials, "seed": str(survey.roller.plan.seed)}
    if len(survey.draws) == 1:
        return say("{trials:,} trials, seed {seed}. ± gives the 95% interval.", **facts)
    return say(
        "{worlds:,} worlds, drawn over {doubts:,} {doubts:doubt|doubts}; {trials:,} trials for the "
        "mean, and {rolled:,} in all; seed {seed}. ± gives the 95% interval. A share counts what "
        "a cause does together with others, so shares can add up to more than 100%.",
        worlds=len(survey.draws),
        doubts=len(survey.doubts),
        rolled=judged.rolled,
        **facts,
    )
