"""A ranking as plain text, for a terminal."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sim.analysis import growth
from sim.analysis.rank import Standing
from sim.analysis.reply import Reply
from sim.core import language
from sim.core.language import digits, later, say, translated
from sim.core.running.intervals import Estimate
from sim.reporting.text import number_formats, terminal, terms
from sim.reporting.text.estimates import laid_out
from sim.reporting.text.layout import Code

_RATES = ("win", "usual", "gain")
_COLUMNS = {
    own: own for own in (later("rank::win"), later("usual"), later("gain"), later("attempts"))
}


def ranking(standings: Sequence[Standing], head: Mapping[str, Any]) -> str:
    first = standings[0]
    if len(standings) > 1:
        title = terminal.title(first.entry.cell.experiment, first.entry.cell.swept)
        parts = [title, *_over_a_sweep(standings)]
    else:
        title = terminal.title(first.entry.cell.experiment)
        parts = [title, *_ranks(first), *_payoffs(first), *_growth(first)]
        parts += _replies(standings) if first.entry.field else []
        parts += _weights(first)
    games = sum(standing.tournament.games.total() for standing in standings)
    basis = say(
        "{n:,} games in the tournament, seed {seed}. ± gives the 95% interval. A tie for "
        "first is nobody's win. --json has every mix of opponents, and the weights.",
        n=games,
        seed=head["seed"],
    )
    return laid_out(parts, basis, head)


def _names(standing: Standing) -> list[str]:
    return [terms.value(standing.tournament.strategies[number]) for number in standing.order]


def _ranks(standing: Standing) -> list[str]:
    played = standing.tournament
    ranks = played.ranks()
    columns = {
        say("rank"): [f"{ranks[n]}{'=' * (ranks.count(ranks[n]) > 1)}" for n in standing.order],
        say("strategy"): _names(standing),
        say("rank::win"): [
            number_formats.with_margin(*played.share(n), True) for n in standing.order
        ],
        say("games"): [language.number(played.trials(n), ",") for n in standing.order],
    }
    note = say(
        "A win is counted over all seats and mixes of opponents. Strategies that the "
        "games cannot separate share a rank."
    )
    return [terminal.table(columns, left=2), terminal.wrap(note)]


def _payoffs(standing: Standing) -> list[str]:
    played, others = standing.tournament, standing.tournament.seats - 1

    def entry(number: int, opponent: int) -> str:
        chance, _ = played.payoff(number, (opponent,) * others)
        return f"{100 * chance.mean:.0f} ±{max(1, round(100 * chance.margin))}"

    columns = {" ": _names(standing)}
    for name, opponent in zip(_names(standing), standing.order, strict=True):
        columns[name] = [entry(number, opponent) for number in standing.order]
    heading = say("Wins (%) of each row against {n} of each column:", n=others)
    return [heading, terminal.table(columns)]


def _called(standing: Standing, name: str) -> str:
    """A reply goes by what it does."""
    for round_ in standing.rounds:
        for challenger, _, _ in round_.challenges:
            if challenger.name == name and challenger.does:
                number = name.rpartition("_")[2]
                said = ", ".join(map(translated, challenger.does))
                return f"{said} ({number})" if number.isdigit() else said
    return terms.value(name)


def _growth(standing: Standing) -> list[str]:
    shares = {name: share for name, share in standing.shares().items() if share.high >= 0.005}
    played = sorted(shares, key=lambda name: -shares[name].mean)
    mix = {
        say("strategy"): [_called(standing, name) for name in played],
        say("equilibrium"): [
            say(
                "{share:.0%} ({low:.0f} to {high:.0f})",
                share=shares[name].mean,
                low=100 * shares[name].low,
                high=100 * shares[name].high,
            )
            for name in played
        ],
    }
    heading = say(
        "The equilibrium. If all draw their strategy from it, none of those that met gains over "
        "{regret:.1f} points on the measured games:",
        regret=100 * standing.solved.equilibrium.regret,
    )
    parts = [terminal.wrap(heading), terminal.table(mix)]
    if not standing.rounds:
        return parts
    listed = [
        (number, own)
        for number, round_ in enumerate(standing.rounds, start=1)
        for own in round_.challenges
        if own.succeeds or own is round_.best
    ]
    replies = {
        say("rank::round"): [str(number) for number, _ in listed],
        say("best reply"): [_called(standing, own.reply.name) for _, own in listed],
        say("gain"): [_written(own.gain, percent=True) for _, own in listed],
        say("games"): [language.number(own.trials, ",") for _, own in listed],
    }
    heading = say(
        "Each round searches for the best reply to the equilibrium, measures its gain on fresh "
        "dice, adds it and solves again:"
    )
    ending = terminal.wrap(growth.ending(standing.rounds[-1]))
    return [terminal.wrap(heading), terminal.table(replies, left=2), *parts, ending]


def _swept(standings: Sequence[Standing]) -> dict[str, list[str]]:
    return terminal.key_columns([standing.entry.cell.swept for standing in standings])


def _over_a_sweep(standings: Sequence[Standing]) -> list[str]:
    columns = _swept(standings)
    left, names = len(columns), _names(standings[0])
    for name, number in zip(names, standings[0].order, strict=True):
        columns[name] = [
            number_formats.with_margin(*s.tournament.share(number), percent=True)
            + f" #{s.tournament.ranks()[number]}"
            for s in standings
        ]
    heading = say("Wins over all seats and mixes of opponents, and #rank:")
    parts = [heading, terminal.table(columns, left)]
    if standings[0].rounds:
        last = _swept(standings)
        last[say("most played at equilibrium")] = [
            _called(own, next(iter(own.solved.mix()))) for own in standings
        ]
        last[say("gain of the last reply")] = [
            _written(own.rounds[-1].best.gain, percent=True) for own in standings
        ]
        parts.append(terminal.table(last, left + 1))
    return parts + (_replies(standings) if standings[0].reply else [])


def _field(reply: Reply) -> str:
    if len(set(reply.field)) == 1:
        return f"{len(reply.field)} × {terms.value(next(iter(reply.field)))}"
    return ", ".join(map(terms.value, reply.field))


def _written(figure: Estimate, percent: bool) -> str:
    if percent:
        return number_formats.with_margin(*figure, percent=True)
    return digits(f"{figure.mean:.2f} ±{max(figure.margin, 0.01):.2f}")


def _replies(standings: Sequence[Standing]) -> list[str]:
    replies = [standing.reply for standing in standings if standing.reply]
    labels = _swept(standings) if len(standings) > 1 else {}
    labels[say("field")] = [_field(reply) for reply in replies]
    rates, habits = dict(labels), dict(labels)
    for metric in replies[0].figures:
        column = translated(_COLUMNS.get(metric, "")) or terms.value(metric.rpartition(".")[2])
        (rates if metric in _RATES else habits)[column] = [
            _written(reply.figures[metric], percent=metric in _RATES) for reply in replies
        ]
    rates[say("games")] = [language.number(reply.trials, ",") for reply in replies]
    heading = say(
        "The best reply that a search of the weights found, on fresh dice. `usual` is "
        "what the field's first strategy wins in its seat, and `gain` how far the field "
        "can be exploited."
    )
    tables = [terminal.table(columns, left=len(labels)) for columns in (rates, habits)]
    return [terminal.wrap(heading), tables[0], say("What the reply does in a game:"), tables[1]]


def _weights(standing: Standing) -> list[str]:
    """`reply` is the one to the field, or else to the best strategy."""
    if not standing.reply:
        return []
    searched = {"reply": standing.reply.entrant}
    searched |= {own.name: own.reply.entrant for own in standing.added()}
    lines = [say("For a study file, where `reply` answers {field}:", field=_field(standing.reply))]
    for name, weights in searched.items():
        assert not isinstance(weights, str)
        written = ", ".join(f"{key} = {json.dumps(value)}" for key, value in weights.items())
        lines.append(f"{standing.entry.contest.weights_key}.{name} = {{{written}}}")
    return [Code("\n".join(lines))]
