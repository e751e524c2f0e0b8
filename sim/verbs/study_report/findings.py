"""A step's result in plain words: a headline, and the figures behind it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sim.analysis.findings import DEPENDS, HOLDS, MOST, TOO_LITTLE
from sim.analysis.measures import WIN, find_metric, wins
from sim.core.experiments.catalogue import focus as focus
from sim.core.experiments.experiment import Experiment, Metric
from sim.core.experiments.offers import Focus
from sim.core.language import capital, listed, name, say
from sim.reporting.text import phrases
from sim.reporting.text.amount import Amount
from sim.reporting.text.wording import highest, lowest, names, quoted, ranked, sentences

Document = Mapping[str, Any]
Shares = Mapping[str, Amount]  # of the games, by side

_HOLDING = ("holds", "unsure")  # verdicts on a style of play
_CLOSE = 45 / 55  # the last side's wins over the first's; `tune` calls 47 to 53 even
_NEAR = 40 / 60  # the same ratio, at the far ends of the intervals
_PRECISE = 0.1  # of a mean, and half as much of a rate: a wider margin says too little
_NAMED = 4  # metrics or variants in one paragraph


class Finding(NamedTuple):
    headline: str
    detail: str
    kind: str
    doubted: bool = False  # whether it faced every stand-in and ruling in doubt
    scope: str = ""  # what was played


def _kind(sure: object) -> str:
    return HOLDS if sure else TOO_LITTLE


def _precise(figure: Amount, size: float | None = None) -> bool:
    """`size` is the figure that a difference should be small beside."""
    size = abs(figure.mean if size is None else size)
    return figure.margin <= max(_PRECISE / 2, 0 if figure.percent else _PRECISE * size)


def subject(typed: str | None, experiment: Experiment, *others: Experiment) -> Metric:
    """The metric that a finding is about. Every cell must have it, and their sides may differ."""
    known = [metric.name for metric in experiment.metrics()]
    for other in others:
        own = {metric.name for metric in other.metrics()}
        known = [metric for metric in known if metric in own]
        if typed is not None:
            find_metric(other, typed)
    telling = (metric for metric in focus(experiment.name).metrics if metric in known)
    return find_metric(experiment, typed or next(telling, known[0]))


def amount(row: Document, rate: bool, document: Document) -> Amount:
    basis = row["trials"], document["seed"], bool(document["stand_ins"])
    return Amount(row["mean"], row["low"], row["high"], rate, *basis)


def _level(row: Document, rate: bool, document: Document) -> Amount:
    return amount(row, rate or row["metric"] in focus(document["experiment"]).shares, document)


def amounts(document: Document, experiment: Experiment) -> dict[str, Amount]:
    """The main metrics of a result that has one cell."""
    rates = {metric.name: metric.rate for metric in experiment.metrics() if not metric.detail}
    rows = [row for row in document["rows"] if row["metric"] in rates]
    return {row["metric"]: _level(row, rates[row["metric"]], document) for row in rows}


def shares(figures: Mapping[str, Amount]) -> dict[str, Amount]:
    return {metric[len(WIN) :]: own for metric, own in figures.items() if metric.startswith(WIN)}


def leaders(sides: Shares) -> list[str]:
    """Those that the intervals cannot tell from the first. If that is every side, none leads."""
    first = highest(sides)
    return first if len(first) < len(sides) else []


def surely_close(sides: Shares) -> bool:
    return min(own.low for own in sides.values()) >= _NEAR * max(own.high for own in sides.values())


def who_leads(sides: Shares) -> str:
    """Enough trials detect any lead, so a small one is called small."""
    ahead, means = names(leaders(sides)), [own.mean for own in sides.values()]
    if not ahead and surely_close(sides):
        return say("The game is close to even: no side is detectably ahead.")
    if not ahead:
        return say("These games are too few to say who is ahead, or that the game is even.")
    if min(means) >= _CLOSE * max(means):
        return say("The game is close to even, with a slight lead for {sides}.", sides=ahead)
    return capital(say("{sides} {n:wins|win} most often.", sides=ahead, n=len(ahead)))


def words(metric: str) -> str:
    """A metric as a heading or a label."""
    return capital(phrases.metric(metric))


def of_a_cell(document: Document, experiment: Experiment, typed: str | None = None) -> Finding:
    figures = amounts(document, experiment)
    if typed is None and len(wins(experiment)) > 1:
        sides = shares(figures)
        kind = _kind(leaders(sides) or surely_close(sides))
        if experiment.name in focus(experiment.name).leagues:
            return Finding(*_favourites(figures), kind)
        return Finding(who_leads(sides), _outcomes(figures), kind)
    metric = subject(typed, experiment)
    row = next(row for row in document["rows"] if row["metric"] == metric.name)
    others = [(key, own) for key, own in figures.items() if key != metric.name and own.mean]
    first = focus(experiment.name)
    others.sort(key=lambda pair: pair[0] not in (*first.shares, *first.metrics))
    detail = " ".join(_stated(*pair, first) for pair in others[: _NAMED - 1])
    level = _level(row, metric.rate, document)
    return Finding(_stated(metric.name, level, first), detail, _kind(_precise(level)))


def _stated(metric: str, figure: Amount, first: Focus) -> str:
    facts = {"metric": words(metric), "figure": figure}
    if metric in first.shares:
        return first.shares[metric](words(metric), figure)
    if figure.percent:
        return say("{metric}: {figure} of the time.", **facts)
    return say("{metric}: {figure} on average.", **facts)


def _outcomes(figures: Mapping[str, Amount]) -> str:
    sides = shares(figures)
    said = [
        say("{share} for {side}", share=sides[side], side=name(side))
        for side in ranked(sides)[:_NAMED]
    ]
    level = figures.get("draw") or figures.get("tie")
    cut = figures.get("unfinished")
    return sentences(
        say("Games won: {shares}.", shares=said)
        if len(said) == len(sides)
        else say("The most wins: {shares}.", shares=said),
        level and level.mean and say("Games with no winner: {share}.", share=level),
        cut and cut.mean and say("Games that never ended: {share}.", share=cut),
    )


def _favourites(figures: Mapping[str, Amount]) -> tuple[str, str]:
    players = shares(figures)
    ahead = names(leaders(players))
    chances = [
        say("{share} for {side}", share=players[player], side=name(player))
        for player in ranked(players)[:_NAMED]
    ]
    headline = (
        say("{players} {n:has|have} the best chance of the title.", players=ahead, n=len(ahead))
        if ahead
        else say("No player is detectably the favourite for the title.")
    )
    return capital(headline), say(
        "The chance of ending alone at the top: {shares}.", shares=chances
    )


def under_styles(found: Finding, usual: Shares, styles: Mapping[str, Shares]) -> Finding:
    """A win rate describes the bots as much as the rules."""
    ahead = {style: set(leaders(own)) for style, own in styles.items()}
    first = set(leaders(usual))
    turned: dict[tuple[str, ...], list[str]] = {}
    for style, own in ahead.items():
        if own and not own & first:
            turned.setdefault(tuple(sorted(own)), []).append(quoted(name(style)))
    flips = [
        say("{sides} when they play {styles}", sides=names(sides), styles=listed(own, either=True))
        for sides, own in turned.items()
    ]
    if flips:
        said = say("This depends on the bots: the lead goes to {flips}.", flips=flips)
        found = found._replace(kind=DEPENDS if found.kind == HOLDS else found.kind)
    elif any(own != first for own in ahead.values()):
        said = say("With some styles of play, the same lead cannot be detected.")
    elif first:
        said = say("This holds for every style of play that was tried.")
    else:
        said = say("No style of play that was tried shows a lead.")
    return found._replace(detail=sentences(found.detail, said))


def _by_cell(document: Document, metric: Metric) -> dict[str, Amount]:
    swept = [key for key, values in document["sweep"].items() if len(values) > 1]
    return {
        phrases.settings({key: row[key] for key in swept or document["sweep"]}): amount(
            row, metric.rate, document
        )
        for row in document["rows"]
        if row["metric"] == metric.name
    }


def of_a_sweep(document: Document, metric: Metric) -> Finding:
    cells, about = _by_cell(document, metric), words(metric.name)
    top, bottom = highest(cells)[0], lowest(cells)[0]
    ends = {"low": cells[bottom], "high": cells[top]}
    if not (cells[top] - cells[bottom]).sign:
        headline = say("{metric}: no detectable change across these settings.", metric=about)
        kind = _kind(_precise(cells[top] - cells[bottom], cells[top].mean))
        return Finding(headline, say("The figures run from {low} to {high}.", **ends), kind)
    return Finding(
        say("{metric}: from {low} to {high}.", metric=about, **ends),
        say("The lowest seen is {bottom}, and the highest {top}.", bottom=bottom, top=top),
        HOLDS,
    )


def _signed(change: Amount) -> str:
    if change.percent:
        return say("{change:+} percentage points", change=change.points)
    return format(change, "+")


def of_a_comparison(document: Document, metric: Metric) -> Finding:
    changes, about = _by_cell(document, metric), words(metric.name)
    felt = ranked({variant: abs(own) for variant, own in changes.items() if own.sign})
    first = phrases.settings(document["first"])
    if not felt:
        return Finding(
            say("{metric}: no detectable change across these settings.", metric=about),
            say("The baseline is played {first}; every variant met the same dice.", first=first),
            _kind(all(map(_precise, changes.values()))),
        )
    said = [
        say("{change} {variant}", change=_signed(changes[variant]), variant=variant)
        for variant in felt[:_NAMED]
    ]
    others = len(changes) - len(felt)
    return Finding(
        say("{metric}: {change}.", metric=about, change=said[0]),
        sentences(
            say("The baseline is played {first}; every variant met the same dice.", first=first),
            said[1:] and say("Next: {changes}.", changes=said[1:]),
            others
            and say("{n} {n:variant makes|variants make} no detectable difference.", n=others),
        ),
        HOLDS,
    )


def of_a_tuning(document: Document, experiment: Experiment) -> Finding:
    best, targets = phrases.settings(document["best"]), document["targets"]
    even = all(" - " in own["metric"] for own in targets)
    robust, kind = "range" in document, str(HOLDS)
    if not _settled(document):
        said = say(
            "These trials are too few to say whether the target is reached {best}.", best=best
        )
        headline, kind = said, TOO_LITTLE
    elif not document["reached"]:
        headline = say("The target is missed. It is closest {best}.", best=best)
    elif robust and not _met_in_most_worlds(document):
        said = say("The target is reached {best}, but only on average over the worlds.", best=best)
        headline, kind = said, DEPENDS
    elif even:
        headline = say("The game is even {best}.", best=best)
    else:
        headline = say("The target is reached {best}.", best=best)
    figures = of_a_cell(document, experiment, None if even else _aimed_at(targets))
    missed = {own["style"]: 0 for own in document["styles"] if own["verdict"] not in _HOLDING}
    caveat = missed and say(
        "This depends on the bots: the target is missed when they play {styles}.",
        styles=[quoted(name(style)) for style in missed],
    )
    if missed and document["reached"] and kind == HOLDS:
        kind = DEPENDS
    return Finding(headline, sentences(figures.detail if even else figures.headline, caveat), kind)


def _surely_met(target: Document) -> bool:
    """The tolerance alone cannot say: `tune` widens it when trials are few."""
    if " - " in target["metric"]:
        return bool(max(target["high"], -target["low"]) <= (1 - _NEAR) / (1 + _NEAR))
    return _precise(Amount(target["mean"], target["low"], target["high"]), target["target"])


def _settled(document: Document) -> bool:
    """Whether the intervals show the targets met, or one missed, beyond doubt."""
    targets = document["targets"]
    if document["reached"]:
        return all(map(_surely_met, targets))

    def missed(target: Document) -> bool:
        """A rough best says little: another value that was tried may be on target."""
        rough = target["high"] - target["low"] > 4 * target["tolerance"]
        tried = [own for own in document["searched"] if rough and own["metric"] == target["metric"]]
        return not any(own["low"] <= target["target"] <= own["high"] for own in (target, *tried))

    return any(missed(own) for own in targets if not own["reached"])


def _met_in_most_worlds(document: Document) -> bool:
    first = document["targets"][0]
    if " - " in first["metric"]:
        return bool(document.get("favoured", {}).get("even", 0) >= MOST)
    return all(abs(end - first["target"]) <= first["tolerance"] for end in document["range"])


def _aimed_at(targets: Sequence[Document]) -> str:
    return str(next(own["metric"] for own in targets if " - " not in own["metric"]))


def of_a_ranking(document: Document) -> Finding:
    cells: dict[str, list[Document]] = {}
    for row in document["rows"]:
        cells.setdefault(phrases.settings({key: row[key] for key in document["sweep"]}), []).append(
            row
        )
    firsts = {
        cell: [name(row["strategy"]) for row in rows if row["rank"] == 1]
        for cell, rows in cells.items()
    }
    best, *others = firsts.values()
    if any(set(own) != set(best) for own in others):
        said = [say("{change} {variant}", change=own, variant=c) for c, own in firsts.items()]
        headline = say("The best strategy depends on the setting.")
        return Finding(headline, say("In first place: {places}.", places=said[:_NAMED]), DEPENDS)
    cell, rows = next(iter(cells.items()))
    won = [
        say(
            "{share} for “{strategy}”",
            share=amount(r, True, document),
            strategy=name(r["strategy"]),
        )
        for r in rows[:_NAMED]
    ]
    headline = say(
        "Of the {tried} strategies tried, {best} {n:wins|win} most.",
        tried=len(rows),
        n=len(best),
        best=[*map(quoted, best)],
    )
    if len(best) == len(rows):
        headline = say("Of the {tried} strategies tried, none is detectably best.", tried=len(rows))
    return Finding(
        headline,
        say("Games won {cell}: {shares}.", cell=cell, shares=won)
        if others
        else say("Games won: {shares}.", shares=won),
        _kind(len(best) == 1 or all(_precise(amount(row, True, document)) for row in rows)),
    )


def of_a_sensitivity(document: Document, experiment: Experiment) -> Finding:
    metric = find_metric(experiment, document["usual"]["metric"])
    level = _level(document["usual"], metric.rate, document)
    usual = _stated(metric.name, level, focus(experiment.name))
    effects = {
        phrases.settings({row["key"]: row["value"]}): amount(row, metric.rate, document)
        for row in document["rows"]
    }
    said = [
        say("{change} {variant}", change=_signed(effect), variant=change)
        for change, effect in effects.items()
        if effect.sign
    ]
    if not said:
        return Finding(say("No change that was tried has a detectable effect."), usual, TOO_LITTLE)
    conclusions = document["conclusions"]
    against = [
        phrases.settings({own["key"]: own["value"]})
        for own in (conclusions[0]["against"] if conclusions else ())
    ]
    return Finding(
        say("The largest effect is {effect}.", effect=said[0]),
        sentences(
            against and say("It is overturned {readings}.", readings=listed(against, either=True)),
            said[1:] and say("Next: {changes}.", changes=said[1:_NAMED]),
            usual,
        ),
        DEPENDS if against else HOLDS,
    )
