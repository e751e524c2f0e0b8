"""A ranking as plain text, for a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from sim.analysis.rank import Standing
from sim.analysis.reply import Reply
from sim.core import language
from sim.core.language import digits, later, say, translated
from sim.core.running.intervals import Estimate
from sim.reporting.text import number_formats, terminal, terms
from sim.reporting.text.estimates import laid_out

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
        parts = [title, *_ranks(first), *_payoffs(first), *_replies(standings), _weights(first)]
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
    played, mix = standing.tournament, standing.equilibrium
    ranks = played.ranks()
    shares = [mix.shares[number] for number in standing.order]
    columns = {
        say("rank"): [f"{ranks[n]}{'=' * (ranks.count(ranks[n]) > 1)}" for n in standing.order],
        say("strategy"): _names(standing),
        say("rank::win"): [
            number_formats.with_margin(*played.share(n), True) for n in standing.order
        ],
        say("games"): [language.number(played.trials(n), ",") for n in standing.order],
        say("equilibrium"): [
            say(
                "{share:.0%} ({low:.0f} to {high:.0f})",
                share=s.mean,
                low=100 * s.low,
                high=100 * s.high,
            )
            for s in shares
        ],
    }
    note = say(
        "A win is counted over all seats and mixes of opponents. Strategies that the "
        "games cannot separate share a rank. If all draw their strategy from the "
        "equilibrium, nobody gains over {regret:.1f} points by choosing otherwise.",
        regret=100 * mix.regret,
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
    return [heading, terminal.table(columns, left), *_replies(standings)]


def _field(reply: Reply) -> str:
    if len(set(reply.field)) == 1:
        return f"{len(reply.field)} × {terms.value(reply.field[0])}"
    return ", ".join(map(terms.value, reply.field))


def _written(figure: Estimate, percent: bool) -> str:
    if percent:
        return number_formats.with_margin(*figure, percent=True)
    return digits(f"{figure.mean:.2f} ±{max(figure.margin, 0.01):.2f}")


def _replies(standings: Sequence[Standing]) -> list[str]:
    replies = [reply for standing in standings for reply in standing.replies]
    cells = [standing for standing in standings for _ in standing.replies]
    labels = _swept(cells) if len(standings) > 1 else {}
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
    if len(replies) > len(standings):
        heading += " " + say(
            "The best strategy is too slow to search against, so it meets the same weights."
        )
    tables = [terminal.table(columns, left=len(labels)) for columns in (rates, habits)]
    return [terminal.wrap(heading), tables[0], say("What the reply does in a game:"), tables[1]]


def _weights(standing: Standing) -> str:
    weights = ", ".join(f"{name} = {value:g}" for name, value in standing.weights.items())
    heading = say("For a study file:")
    return f"{heading}\n{standing.entry.contest.weights_key}.reply = {{{weights}}}"
