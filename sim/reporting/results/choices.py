"""What `rank` gives back for a battle."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from sim.analysis.growth import ending
from sim.core.experiments.provenance import provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import name, say
from sim.reporting.results.base import Measured, in_own_language
from sim.reporting.text import phrases, terminal, terms
from sim.reporting.text.estimates import laid_out, paragraph, row, worth_showing, written
from sim.reporting.text.verdict_text import figure, percent

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.best_replies import Breaking, Reply, Solved


class Choices(Measured):
    """What each side should choose. The rows are the battle's when both do, on fresh dice."""

    def __init__(self, solved: Solved) -> None:
        self._solved = solved

    @property
    def choices(self) -> list[dict[str, Any]]:
        """Each `side`'s `settings`, and the `share` of games in which it should take them."""
        return [
            self._named((side, picks)) | {"share": share.mean, "low": share.low, "high": share.high}
            for side, shares in enumerate(self._solved.shares)
            for picks, share in shares.items()
        ]

    @property
    @in_own_language
    def sentences(self) -> list[str]:
        """The outcome at the equilibrium, the purchases that break the game, and how it ended."""
        return self._sentences()

    def _sentences(self) -> list[str]:
        solved = self._solved
        outcome = say(
            "When both sides choose well, the {side} scores {score}, against {usual} when both "
            "make the usual choices.",
            side=name(solved.menus[0].side),
            score=figure(solved.score, rate=True),
            usual=figure(solved.usual, rate=True),
        )
        buying = any(slot.costs for menu in solved.menus for slot in menu.slots)
        sound = [say("No single purchase was found to break the game.")] * buying
        return [
            outcome,
            *([*map(self._breaks, solved.breaking)] or sound),
            ending(solved.rounds[-1]),
        ]

    def _named(self, reply: Reply | tuple[int, tuple[int, ...]]) -> dict[str, Any]:
        menu = self._solved.menus[reply[0]]
        return {"side": menu.side, "settings": menu.settings(reply[1])}

    def _bought(self, found: Breaking) -> str:
        picked = zip(self._solved.menus[found.reply.side].slots, found.reply.picks, strict=True)
        return next(_words(slot.options[pick]) for slot, pick in picked if pick)

    def _breaks(self, found: Breaking) -> str:
        menu, picks = self._solved.menus[found.reply.side], found.reply.picks
        return say(
            "One purchase breaks the game: {bought}, for {cost:,} points, takes the {side} from "
            "{before} to {after}.",
            bought=self._bought(found),
            cost=menu.cost(picks),
            side=name(menu.side),
            before=figure(found.before, rate=True),
            after=figure(found.after, rate=True),
        )

    def plot(self) -> Figure:
        """The first side's score as the choices change, and each side's mix."""
        from sim.reporting.charts import verdict_charts

        solved = self._solved
        scores = {say("the usual choices"): solved.usual}
        for own in solved.breaking:
            buyer = name(solved.menus[own.reply.side].side)
            label = say("{label}: {said}", label=buyer, said=self._bought(own))
            scores[label] = own.first_side
        mixes = {
            menu.side: {_label(menu.settings(picks)): share for picks, share in shares.items()}
            for menu, shares in zip(solved.menus, solved.shares, strict=True)
        }
        scores[say("at the equilibrium")] = solved.score
        return verdict_charts.choices(scores, mixes, self.to_dict())

    def to_dict(self) -> dict[str, Any]:
        solved = self._solved
        replies = [
            {"round": number}
            | self._named(own.reply)
            | {"gain": own.gain.mean}
            | {"low": own.gain.low, "high": own.gain.high, "trials": own.trials}
            for number, played in enumerate(solved.rounds)
            for own in played.challenges
        ]
        breaking = [
            self._named(own.reply)
            | {
                "cost": solved.menus[own.reply.side].cost(own.reply.picks),
                "before": own.before.mean,
            }
            | {"after": own.after.mean, "low": own.after.low, "high": own.after.high}
            | {"trials": own.trials}
            for own in solved.breaking
        ]
        return provenance([Cell({}, solved.experiment)], solved.seed) | {
            "sentences": self._sentences(),
            "choices": self.choices,
            "score": solved.score._asdict(),
            "usual": solved.usual._asdict(),
            "breaking": breaking,
            "replies": replies,
            "settled": solved.rounds[-1].settled,
            "rolled": solved.rolled,
            "rows": [row(metric, own, solved.trials) for metric, own in solved.metrics.items()],
        }

    def __repr__(self) -> str:
        solved, choices = self._solved, self.choices
        mix: dict[str, list[str]] = {
            say("side"): [str(name(own["side"])) for own in choices],
            say("choice"): [_label(own["settings"]) for own in choices],
            say("cause::share"): [percent(own["share"]) for own in choices],
            say("95% interval"): [
                say("{low} to {high}", low=round(100 * own["low"]), high=round(100 * own["high"]))
                for own in choices
            ],
        }
        metrics = {metric.name: metric for metric in solved.experiment.metrics()}
        shown = worth_showing(
            [*metrics.values()], [k for k, own in solved.metrics.items() if own.mean]
        )
        labels = terminal.metric_columns(shown)
        means = [written(solved.metrics[own], metrics[own].rate) for own in shown]
        parts = [
            terminal.title(solved.experiment),
            paragraph(*self._sentences()),
            terminal.table(mix, left=2),
            terminal.table(labels | {say("at the equilibrium"): means}, left=len(labels)),
        ]
        basis = say(
            "{trials:,} trials at the equilibrium, on fresh dice; {rolled:,} in all, over {n} "
            "{n:round|rounds} of replies; seed {seed}. A score counts a game that nobody wins as "
            "half. ± gives the 95% interval.",
            trials=solved.trials,
            rolled=solved.rolled,
            n=len(solved.rounds),
            seed=str(solved.seed),
        )
        return laid_out(parts, basis, self.to_dict())


def _words(purchases: str) -> str:
    return terms.entry(purchases).replace("_", " ")


def _label(settings: Mapping[str, Any]) -> str:
    said = [
        _words(own) if " " in own else phrases.value(own, key)
        for key, own in settings.items()
        if isinstance(own, str) and own != "none"
    ]
    return ", ".join(said) or say("value::usual")
