"""The answer as it sharpens, the buttons that keep it, and a game to watch."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from threading import RLock
from typing import Any

from sim.analysis.measures import wins
from sim.core import language
from sim.core.experiments import catalogue
from sim.core.experiments.offers import Topic
from sim.core.experiments.study import Study
from sim.core.language import say, translated
from sim.reporting.html import markup
from sim.verbs.lab import answers, keeping, widgets
from sim.verbs.lab.topics import Played, more_trials, stages
from sim.verbs.lab.transfers import Downloads
from sim.verbs.lab.worker import Announce, Worker

_QUICK = 50  # games in the sharper answer, which takes a second or two


class AnswerPane:
    def __init__(
        self,
        downloads: Downloads,
        pin: Callable[[dict[str, str]], None],
        use: Callable[[dict[str, Any]], None],
        on_kept: Callable[[], None],
    ) -> None:
        self._downloads, self._pin, self._use, self._on_kept = downloads, pin, use, on_kept
        self._drawing = RLock()  # matplotlib draws one plot at a time
        self._played: list[Played] = []  # what is on show: the last answer of each verb
        self._before: Played | None = None  # the last run that had other settings
        self._offered: object = None  # what the tools on show were made for
        self._wanted: int | str = 0  # the last game that was asked for
        self._trial = -1  # of the last game that was asked for as “another one”
        self.worker, self.notice = Worker(self._resume), widgets.Notice()
        self.picker = Worker(self._resume_picking)  # of games: it leaves the answer rolling
        self.buttons: dict[str, Any] = {}
        self.page, self.replay = widgets.html("sim-answer"), widgets.html("sim-replay")
        self._tools, self.game = widgets.box("sim-tools"), widgets.box("sim-game")
        self.widget = widgets.box(
            "sim-pane", self.worker.widget, self.page, self._tools, self.notice.widget
        )

    def ask(self, topic: Topic, study: Callable[[], Study], options: Mapping[str, Any]) -> None:
        """`study` may refuse its settings."""
        self._topic, self._study, self._options, self._trial = topic, study, options, -1
        self._lang = language.current()
        self.notice.tell("")
        self.widget.add_class("sim-stale")
        self.picker.drop()
        self._tools.children = self.game.children = []
        self._start(thorough=False)

    def _resume(self) -> None:
        with language.speaking(self._lang):
            self._start(self._thorough)

    def _start(self, thorough: bool) -> None:
        self._thorough = thorough
        job = partial(self._answer, self._topic, self._study, self._options, thorough)
        self.worker.start(job, self._failed)

    def _answer(
        self,
        topic: Topic,
        study: Callable[[], Study],
        options: Mapping[str, Any],
        thorough: bool,
        announce: Announce,
    ) -> None:
        for number, played in enumerate(stages(topic, study(), options, announce, thorough)):
            with self._drawing:
                if not (number or thorough):
                    last = next(iter(self._played), None)
                    if last and last.step.study.values != played.step.study.values:
                        self._before = last
                    self._played = []
                others = [own for own in self._played if own.step.verb != played.step.verb]
                self._played = [*others, played]
                with language.naming(played.result._aliases):
                    page = answers.page(played, self._before)
            self.worker.check()
            self.page.value = page
            self.widget.remove_class("sim-stale")
            self._offer_tools()
            if number == 1 or hasattr(played.result, "best"):
                self._watch()

    def _failed(self, said: str) -> None:
        self._played, self._tools.children, self.game.children = [], [], []
        self.page.value = f'<p role="alert">{markup.coded(said)}</p>'
        self.widget.remove_class("sim-stale")

    def _offer_tools(self) -> None:
        result = self._played[-1].result
        tools = {"pin": (say("Pin beside others"), self._pin_it)}
        if best := getattr(result, "best", None):
            tools["use"] = say("Use this value"), partial(self._use, dict(best))
        if self._topic.verb == self._played[-1].step.verb in ("run", "verdict"):
            tools["more"] = say("Roll more dice"), self._roll_more
        saving = {
            end: (translated(said), partial(self._save, end)) for end, said in keeping.KINDS.items()
        }
        offered = language.current(), [*tools], best
        if self._tools.children and offered == self._offered:
            return  # a button that is replaced half way through a click does nothing
        self._offered = offered
        self.buttons |= {key: widgets.button(*own) for key, own in (tools | saving).items()}
        if "use" in tools:
            self.buttons["use"].add_class("sim-chief")
        self._tools.children = [
            widgets.box("sim-links", *map(self.buttons.get, tools)),
            widgets.box(
                "sim-links",
                widgets.text("sim-label", say("Save as:")),
                *map(self.buttons.get, saving),
            ),
        ]

    def _roll_more(self) -> None:
        if self._played[-1].step.verb == "verdict":
            self._options = {**self._options, "trials": more_trials(self._played[-1])}
        self._start(thorough=True)

    def _pin_it(self) -> None:
        with self.notice.of_errors(), self._drawing:
            cards = {}
            for lang in ("en", "fr"):
                result = copy(self._played[-1].result)
                result._lang = lang  # or else its plot and sentences keep the page's language
                with language.speaking(lang), language.naming(result._aliases):
                    cards[lang] = answers.card(self._played[-1]._replace(result=result))
            self._pin(cards)
            self._on_kept()
            self.notice.tell(say("Pinned below. Change a setting, and pin again to compare."))

    def _save(self, ending: str) -> None:
        with self.notice.of_errors(), self._drawing:
            file = keeping.save(ending, answers.title(self._played[-1]), self._played)
            self._on_kept()
            self._downloads.give(file.name, file.read_bytes())
            self.notice.tell(say("Saved as {file}.", file=str(file.resolve())))

    def _watch(self) -> None:
        """A typical game, unless games are too slow to choose among many."""
        quick = self._played[0].step.options["trials"] >= _QUICK
        game = self._played[-1].experiment
        first = answers.game(self._played[-1], "typical" if quick else self._next_trial())
        self.worker.check()
        self.picker.drop()
        self.replay.value = first
        offered = {}
        if quick:
            offered["typical"] = say("A typical one"), partial(self._show_game, "typical")
        if quick and wins(game):
            offered["upset"] = say("An upset"), partial(self._show_game, "upset")
        offered["another"] = say("Another one"), partial(self._show_game, None)
        self.buttons |= {key: widgets.button(*own) for key, own in offered.items()}
        season = game.name in catalogue.focus(game.name).leagues
        said = say("A season to read") if season else say("A game to watch")
        heading = widgets.text("sim-heading", said, "h2")
        buttons = widgets.box("sim-links", *map(self.buttons.get, offered))
        header = widgets.box("sim-header", heading, buttons)
        self.game.children = [header, self.picker.widget, self.replay]

    def _next_trial(self) -> int:
        self._trial += 1
        return self._trial

    def _show_game(self, trial: int | str | None) -> None:
        """With no trial, the next one."""
        played, wanted = self._played[-1], self._next_trial() if trial is None else trial

        def pick(announce: Announce) -> None:
            announce(say("Looking for an upset…") if trial == "upset" else say("Rolling the dice…"))
            page = answers.game(played, wanted)
            self.picker.check()
            self.replay.value = page

        self._wanted = wanted
        self.picker.start(pick, partial(self.notice.tell, role="alert"))

    def _resume_picking(self) -> None:
        with language.speaking(self._lang):
            self._show_game(self._wanted)
