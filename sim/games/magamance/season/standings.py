"""A season under way, player by player: where each stands, and may end."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from sim.core import language
from sim.core.experiments.offers import Review
from sim.core.language import say
from sim.core.running.measurement import Measurement
from sim.games.magamance.ids import Outcome
from sim.games.magamance.season import form
from sim.reporting.text import number_formats, terminal

if TYPE_CHECKING:
    from sim.games.magamance.season.experiment import Magamance

Standing = dict[str, Any]

_RANKINGS = ("win", "top_attendance", "top_player", "top_progress")
_ENDS = ("", "_low", "_high")


def _rows(found: Measurement) -> list[Standing]:
    """For each cell, its players from the first of today's table to the last."""
    listed = []
    for cell, tally in zip(found.cells, found.tallies, strict=True):
        own = Measurement([cell], [tally], found.plan)
        if cell.experiment.review():
            listed += [cell.swept | row for row in _of_a_cell(own, cell.experiment)]
    return listed


def _of_a_cell(found: Measurement, season: Any) -> list[Standing]:
    means = {row["metric"]: row["mean"] for row in found.rows()}
    strengths, listed = form.strengths(season), []
    left = season.evenings - season.past().evenings
    for number, (id_, name) in enumerate(_names(season).items()):
        results = _results(season, number)
        attendance = form.attendance(season, number, [0.5, 0.025, 0.975]).tolist()
        needs = [_quantile(found, f"needs.{id_}", own) if left else None for own in (0.5, 0.9)]
        listed.append(
            {
                "player": id_,
                "name": name,
                "points": means[f"points_today.{id_}"],
                "games": results.total(),
                **{
                    word: results[own]
                    for word, own in zip(("won", "drawn", "lost"), Outcome, strict=True)
                },
                "territories": means[f"territories_today.{id_}"],
                **{
                    f"strength{end}": own
                    for end, own in zip(_ENDS, strengths.share(number), strict=True)
                },
                **{f"attendance{end}": own for end, own in zip(_ENDS, attendance, strict=True)},
                "likely_gain": means[f"points.{id_}"] - means[f"points_today.{id_}"],
                "needs": needs[0],
                "needs_9_in_10": needs[1],
            }
        )
    listed.sort(key=lambda row: -row["points"])
    places = [1 + sum(other["points"] > row["points"] for other in listed) for row in listed]
    return [{"place": place} | row for place, row in zip(places, listed, strict=True)]


def _names(season: "Magamance") -> dict[str, str]:
    """One who is not in the sheet goes by its id."""
    ids = (f"player{number + 1}" for number in range(season.players))
    return {id_: season.names().get(id_, id_) for id_ in ids}


def _results(season: "Magamance", player: int) -> Counter[int]:
    return Counter(
        Outcome.LOSS - game.outcome if second else game.outcome
        for game in season.past().games
        for second, side in enumerate(game.sides)
        if player in side
    )


def _quantile(found: Measurement, metric: str, share: float) -> float:
    reached = 0.0
    for row in found.distribution(metric):
        if (reached := reached + row["share"]) >= share:
            break
    return float(max(row["value"], 0))


def _parts(found: Measurement) -> list[str]:
    """The same as text. Over a sweep, only today's table, which other points would change."""
    listed = _rows(found)
    if len(found.cells) > 1:
        return _by_cell(found, listed)
    season: Any = found.cells[0].experiment
    past, figures = season.past(), {row["metric"]: row for row in found.rows()}
    left = season.evenings - past.evenings
    heading = say(
        "After {evenings} of {all} evenings, and {games:,} {games:game|games}:",
        evenings=past.evenings,
        all=season.evenings,
        games=len(past.games),
    )
    said = [terminal.wrap(heading), _today(listed)]
    said += [terminal.wrap(say("The chance of ending alone in first place:"))]
    said += [_chances(listed, figures), *_form(listed)]
    return said + (_needs(season, listed, left) if left else [])


def _column(listed: Sequence[Standing], field: str) -> list[str]:
    """A figure that was drawn, and not counted, keeps a decimal."""
    whole = all(row[field] == round(row[field]) for row in listed)
    return [language.number(row[field], ",.0f" if whole else ",.1f") for row in listed]


def _named(listed: Sequence[Standing]) -> dict[str, list[str]]:
    return {say("standings::player"): [number_formats.printable(row["name"]) for row in listed]}


def _today(listed: Sequence[Standing]) -> str:
    titles = {
        "points": say("standings::points"),
        "games": say("standings::games"),
        "won": say("standings::won"),
        "drawn": say("standings::drawn"),
        "lost": say("standings::lost"),
        "territories": say("standings::territories"),
    }
    columns = {title: _column(listed, field) for field, title in titles.items()}
    places = {say("standings::place"): _column(listed, "place")}
    return terminal.table(places | _named(listed) | columns, left=2)


def _chances(listed: Sequence[Standing], figures: Mapping[str, Mapping[str, Any]]) -> str:
    def chance(metric: str) -> str:
        row = figures[metric]
        return number_formats.with_margin(row["mean"], row["low"], row["high"], True)

    titles = (
        say("standings::campaign"),
        say("standings::attendance"),
        say("standings::best player"),
        say("standings::progress"),
    )
    [(title, names)] = _named(listed).items()
    columns = {title: [*names, say("standings::a tie")]}
    for ranking, heading in zip(_RANKINGS, titles, strict=True):
        metrics = [f"{ranking}.{row['player']}" for row in listed]
        columns[heading] = [*map(chance, [*metrics, f"{ranking}.tie".removeprefix("win.")])]
    return terminal.table(columns)


def _form(listed: Sequence[Standing]) -> list[str]:
    def shares(field: str) -> list[str]:
        return [
            say(
                "{share:.0%} ({low:.0%} to {high:.0%})",
                share=row[field],
                low=row[f"{field}_low"],
                high=row[f"{field}_high"],
            )
            for row in listed
        ]

    heading = say(
        "What the games say of each player, with 95% intervals. Strength is the share of decided "
        "games won against an average player, army included."
    )
    columns = {
        say("standings::strength"): shares("strength"),
        say("standings::attendance"): shares("attendance"),
    }
    return [terminal.wrap(heading), terminal.table(_named(listed) | columns)]


def _needs(season: "Magamance", listed: Sequence[Standing], left: int) -> list[str]:
    best = max(max(vars(tier.points).values()) for tier in vars(season.rules.tiers).values())
    # One who is alone against two may take two territories.
    most = left * max(best + 2 * bool(season.rulings.territory_points), 0)

    heading = say(
        "The points that each needs from the {left:last evening|evenings left}, to pass the best "
        "of the others. At most {most} can be scored.",
        left=left,
        most=most,
    )
    columns = {
        say("standings::one time in 2"): _column(listed, "needs"),
        say("standings::9 times in 10"): _column(listed, "needs_9_in_10"),
        say("standings::likely to score"): _column(listed, "likely_gain"),
    }
    return [terminal.wrap(heading), terminal.table(_named(listed) | columns)]


def _by_cell(found: Measurement, listed: Sequence[Standing]) -> list[str]:
    swept = list(found.cells[0].swept)
    labels = terminal.key_columns([cell.swept for cell in found.cells])
    entries: dict[str, dict[str, str]] = {}
    for row in listed:
        said = say("{points:,.4g} (no. {place})", points=row["points"], place=row["place"])
        name = number_formats.printable(row["name"])
        entries.setdefault(name, {})[repr([row[key] for key in swept])] = said
    cells = [repr(list(cell.swept.values())) for cell in found.cells]
    columns = {name: [own.get(cell, "") for cell in cells] for name, own in entries.items()}
    heading = say("Today's points and places, from the same games:")
    return [terminal.wrap(heading), terminal.table(labels | columns, left=len(swept))]


REVIEW = Review("standings", _rows, _parts)
