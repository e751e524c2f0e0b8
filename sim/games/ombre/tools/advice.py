"""A coalition's turn, as `advise` sees it.

One that acts now, on a board that it sees, chooses again after each roll: its plan is a tree. Any
other writes a list, as for the strategy phase.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from sim.analysis.contest import Course, Decision, Step
from sim.core.errors import InputError
from sim.core.language import later, name
from sim.games.ombre.experiments import packing
from sim.games.ombre.experiments.campaign import Ombre
from sim.games.ombre.keys.rules import Colour, OmbreMove, Planning
from sim.games.ombre.keys.steps import FAILED, RETRY, Action
from sim.games.ombre.keys.strategies import Weights
from sim.games.ombre.tools.contest import OmbreContest

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.analysis.advice import Adviser

_WORK = 15_000  # trials of an action, if each took as long as a campaign between greedy players
_MOST_TRIALS, _FEWEST_TRIALS = 20_000, 1000
_COST_OF_SOLVING = 10
_UNLIKELY = 0.005  # a failure that is less likely to come about gets no plan
_SPARE = 2  # entries of a binding plan, for those that are skipped
_PASS = str(Action(OmbreMove.PASS, 0))
_NEEDED = {sum(a + b >= n for a in range(1, 7) for b in range(1, 7)): n for n in range(3, 13)}


def decision(ombre: Ombre, thorough: bool) -> Decision:
    start = ombre.start
    me = start.advised if start.advised is not None else (*start.order, Colour.YELLOW)[0]
    if start.order and me not in start.order:
        raise InputError(
            later(
                "start.advised: {name} has already acted this turn; add it to start.order, or set "
                "start.turn to the next.",
                name=name(me),
            ),
            "start.advised",
        )
    ombre = ombre.changed({"start.action": "", f"{me}.plan": ""})
    sees_the_board = start.order[:1] == (me,) and ombre.rulings.planning == Planning.LIVE
    return (_Tree if sees_the_board else _List)(ombre, me, thorough)


def _joined(*entries: str) -> str:
    return "; ".join(filter(None, entries))


def _step(action: str, odds: float | None) -> Step:
    if odds is None or Action.parse(action).move != OmbreMove.CONQUER:
        return Step(action)
    return Step(action, odds, _NEEDED[round(36 * odds)])


class _Turn(Decision):
    def __init__(self, ombre: Ombre, me: Colour, thorough: bool) -> None:
        self.metric, self.runner_up, self.thorough = f"win.{me}", f"power.{me}", thorough
        self._ombre, self._me, self._notes = ombre, me, list[str]()
        self._board = packing.seen_by(ombre, me).board
        if not thorough and self._afforded() < _FEWEST_TRIALS:
            self._ombre = OmbreContest(ombre).hasty().stored_as()
            if any(own.budget for own in self._still_playing(ombre)):
                self._notes.append(
                    later(
                        "To answer in seconds, strategies with a budget were played without it. "
                        "With --trials they think in full."
                    )
                )
        self.default_trials = max(200, min(int(float(f"{self._afforded():.2g}")), _MOST_TRIALS))

    @staticmethod
    def _still_playing(ombre: Ombre) -> list[Weights]:
        last = ombre.start.turn == ombre.turns and ombre.start.order
        colours = ombre.start.order if last else ombre._colours()
        seated = (getattr(ombre, str(colour)).strategy for colour in colours)
        return [ombre.strategies.get(strategy, Weights()) for strategy in seated]

    def _afforded(self) -> float:
        ombre = self._ombre
        length = max(ombre.turns - ombre.start.turn + 1, 2) / 4
        return (
            _WORK
            / length
            / (ombre.coalitions / 4 + sum(map(ombre._cost, self._still_playing(ombre))))
        )

    def draw(self, course: Course, title: str, note: str) -> "Figure":
        from sim.games.ombre.viewer.plan_map import drawn

        return drawn(self._board, self._ombre.coalitions, self._me, course, title, note)


class _Tree(_Turn):
    def __init__(self, ombre: Ombre, me: Colour, thorough: bool) -> None:
        self._solved = packing.seen_by(ombre, me).solved
        if self._solved:  # so that the table, too, has it play on perfectly
            perfect = max(ombre.strategies, key=len) + "_solver"
            keys = {f"strategies.{perfect}": {"expert": True}, f"{me}.strategy": perfect}
            ombre = ombre.changed(keys)
        super().__init__(ombre, me, thorough)
        self._endings: list[tuple[float, Ombre]] = []

    def _afforded(self) -> float:
        return _WORK / _COST_OF_SOLVING if self._solved else super()._afforded()

    def _after(self, done: str) -> Ombre:
        return self._ombre.changed({"start.done": _joined(self._ombre.start.done, done)})

    def _options(self, position: Ombre) -> dict[str, Ombre]:
        legal = packing.seen_by(position, self._me).odds
        return {action: position.changed({"start.action": action}) for action in legal}

    def options(self) -> Mapping[str, Ombre]:
        if len(options := self._options(self._ombre)) == 1:
            _refuse_idle(self._ombre, self._me)
        return options

    def proven(self) -> str | None:
        return self._solved.action if self._solved else None

    def _line(self, done: str, reach: float, adviser: "Adviser", first: str = "") -> list[Step]:
        """The rest of the turn after `done`, which comes about with chance `reach`."""
        position = self._after(done)
        seen = packing.seen_by(position, self._me)
        if first or seen.solved or len(seen.odds) == 1:
            action = first or (seen.solved.action if seen.solved else _PASS)
        else:
            action = adviser.ranked(self._options(position), reach / 2, done)[0]
        if action == _PASS:
            ends = {"start.action": _PASS} if len(seen.odds) > 1 else {}
            self._endings.append((reach, position.changed(ends)))
            return [] if done else [Step(_PASS)]
        odds, step = seen.odds[action], _step(action, seen.odds[action])
        failed, failure = _joined(done, f"{action} {FAILED}"), reach * (1 - odds)
        if failure >= _UNLIKELY:
            step = step._replace(if_failed=self._line(failed, failure, adviser))
        elif failure:
            self._endings.append((failure, self._after(failed)))
        return [step, *self._line(_joined(done, action), reach * odds, adviser)]

    def course(self, first: str, adviser: "Adviser") -> Course:
        self._endings = []
        steps = self._line("", 1, adviser, first)
        if self._solved is None:
            how = later("After a second failure, see --json, or ask again with start.done.")
        elif self._solved.chance:
            how = later(
                "It acts last, so this plan is solved: none does better than its {chance:.1%}.",
                chance=self._solved.chance,
            )
        else:
            how = later("It acts last and cannot win, so it attacks nobody.")
        chance = adviser.chance(self._endings)
        return Course(str(self._me), steps, *chance, how, "", self._notes)


class _List(_Turn):
    def _planned(self, *entries: str) -> Ombre:
        return self._ombre.changed({f"{self._me}.plan": _joined(*entries)})

    def _spare(self) -> int:
        binding = self._ombre.rulings.planning == Planning.BINDING
        return _SPARE * (binding and self._ombre.start.order[:1] != (self._me,))

    def _odds(self, entries: Sequence[str]) -> dict[str, float | None]:
        """What may come next. A binding plan may also take back a hex that is lost meanwhile."""
        seen = packing.seen_by(self._planned(*entries), self._me, self._spare())
        odds: dict[str, float | None] = dict(seen.odds)
        if self._spare() and any(Action.parse(own).move == OmbreMove.CONQUER for own in odds):
            owned = (n for n, hex_ in enumerate(self._board.hexes) if hex_.owner == self._me)
            back = [str(Action(OmbreMove.CONQUER, number)) for number in owned]
            if sum(entry.removesuffix(f" {RETRY}") in back for entry in entries) < _SPARE:
                odds |= {own: None for own in back if _entry(own) not in entries}
        return odds

    def options(self) -> Mapping[str, Ombre]:
        if len(odds := self._odds([])) == 1:
            _refuse_idle(self._ombre, self._me)
        return {action: self._planned(_entry(action)) for action in odds}

    def _steps(self, action: str, adviser: "Adviser") -> Iterator[Step]:
        entries: list[str] = []
        odds = self._odds(entries)
        while action != _PASS:
            entry, dice = _entry(action), str(len(entries))
            if entry != action:
                either = {own: self._planned(*entries, own) for own in (entry, action)}
                entry = adviser.ranked(either, 0.25, f"{RETRY} {dice}")[0]
            yield _step(action, odds[action])._replace(retry=entry != action)
            entries.append(entry)
            odds = self._odds(entries)
            # A late entry is seldom reached, so noise alone would often end the list there.
            options = {own: self._planned(*entries, _entry(own)) for own in odds if own != _PASS}
            action = (
                adviser.ranked(options, 0.8 / (1 + len(entries)), dice)[0] if options else _PASS
            )

    def course(self, first: str, adviser: "Adviser") -> Course:
        listed = list(self._steps(first, adviser)) or [Step(_PASS)]
        steps = [
            step._replace(if_failed=listed[place + (not step.retry) :])
            if Action.parse(step.action).move == OmbreMove.CONQUER
            else step
            for place, step in enumerate(listed)
        ]
        entries = [_entry(step.action) if step.retry else step.action for step in listed]
        if self._ombre.rulings.planning == Planning.BINDING:
            entries += [_PASS] * (entries != [_PASS])
            how = later(
                "Follow the list as far as the duels won allow, and skip what has become illegal. "
                "The rolls shown are for today's board."
            )
        else:
            how = later(
                "Follow the list as far as the duels won allow. The rolls shown are for today's "
                "board: when its time comes, ask again with start.order."
            )
        chance = adviser.chance([(1, self._planned(*entries))])
        written = f'{self._me}.plan = "{_joined(*entries)}"'
        return Course(str(self._me), steps, *chance, how, written, self._notes)


def _entry(action: str) -> str:
    return f"{action} {RETRY}" if Action.parse(action).move == OmbreMove.CONQUER else action


def _refuse_idle(ombre: Ombre, me: Colour) -> None:
    raise InputError(
        later(
            "{name} has nothing left to do in turn {turn}; advise another with start.advised.",
            name=name(me),
            turn=ombre.start.turn,
        ),
        "start.advised",
    )
