"""The answer as it sharpens, the buttons that keep it, and a game to watch."""

from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from threading import RLock
from typing import Any

from sim.core import language
from sim.core.experiments.offers import Topic
from sim.core.experiments.study import Study
from sim.core.language import say, translated
from sim.verbs.lab import answers, keeping, widgets
from sim.verbs.lab.topics import Played, stages
from sim.verbs.lab.transfers import Downloads
from sim.verbs.lab.worker import Announce, Worker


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
        self._trial = 0
        self.worker, self.notice = Worker(), widgets.Notice()
        self.buttons: dict[str, Any] = {}
        self.page, self.replay = widgets.html("sim-answer"), widgets.html("sim-replay")
        self._tools, self.game = widgets.box("sim-tools"), widgets.box("sim-game")
        self.widget = widgets.box(
            "sim-pane", self.worker.widget, self.page, self._tools, self.notice.widget
        )

    def ask(self, topic: Topic, study: Callable[[], Study], options: Mapping[str, Any]) -> None:
        """`study` may refuse its settings."""
        self._topic, self._study, self._options, self._trial = topic, study, options, 0
        self.notice.tell("")
        self.widget.add_class("sim-stale")
        self._tools.children = self.game.children = []
        self._start(thorough=False)

    def _start(self, thorough: bool) -> None:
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
            if not (number or thorough) or hasattr(played.result, "best"):
                self._watch()

    def _failed(self, said: str) -> None:
        self._played, self._tools.children, self.game.children = [], [], []
        self.page.value = f'<p role="alert">{escape(said)}</p>'
        self.widget.remove_class("sim-stale")

    def _offer_tools(self) -> None:
        step, result = self._played[-1]
        tools = {"pin": (say("Pin beside others"), self._pin_it)}
        if best := getattr(result, "best", None):
            tools["use"] = say("Use this value"), partial(self._use, dict(best))
        if self._topic.verb == "run":
            tools["more"] = say("Roll more dice"), partial(self._start, True)
        elif step.verb != self._topic.verb or "rounds" in step.options:
            tools["resume"] = say("Go on"), partial(self._start, False)
        saving = {
            end: (translated(said), partial(self._save, end)) for end, said in keeping.KINDS.items()
        }
        self.buttons |= {key: widgets.button(*own) for key, own in (tools | saving).items()}
        if "resume" in tools:
            self.buttons["resume"].add_class("sim-when-idle")
        self._tools.children = [
            widgets.box("sim-links", *map(self.buttons.get, tools)),
            widgets.box(
                "sim-links",
                widgets.text("sim-label", say("Save as:")),
                *map(self.buttons.get, saving),
            ),
        ]

    def _pin_it(self) -> None:
        with self.notice.of_errors(), self._drawing:
            cards = {}
            for lang in ("en", "fr"):
                with language.speaking(lang), language.naming(self._played[-1].result._aliases):
                    cards[lang] = answers.card(self._topic, self._played[-1])
            self._pin(cards)
            self._on_kept()

    def _save(self, ending: str) -> None:
        with self.notice.of_errors(), self._drawing:
            file = keeping.save(ending, answers.title(self._played[-1]), self._played)
            self._on_kept()
            self._downloads.give(file.name, file.read_bytes())
            self.notice.tell(say("Saved as {file}.", file=str(file.resolve())))

    def _watch(self, onward: int = 0) -> None:
        self._trial += onward
        self.replay.value = answers.game(self._played[-1], self._trial)
        self.buttons["another"] = widgets.button(say("Another game"), partial(self._watch, 1))
        heading = widgets.text("sim-heading", say("A game to watch"), "h2")
        self.game.children = [
            widgets.box("sim-header", heading, self.buttons["another"]),
            self.replay,
        ]
