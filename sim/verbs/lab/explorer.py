"""The page: a question, its controls, and an answer that follows them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as ui

from sim.core import language
from sim.core.errors import InputError
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.offers import STUDY_ENDINGS, Topic
from sim.core.experiments.study import Study, open_study
from sim.core.language import later, say, translated
from sim.verbs.lab import controls, user_files, widgets
from sim.verbs.lab.answer_pane import AnswerPane
from sim.verbs.lab.connection import Connection
from sim.verbs.lab.controls import UNSET, Control, panels
from sim.verbs.lab.files_pane import FilesPane
from sim.verbs.lab.form import Form
from sim.verbs.lab.memory import Choices, Memory, Pin
from sim.verbs.lab.pins import Pins
from sim.verbs.lab.topics import topics, verb_controls
from sim.verbs.lab.transfers import Downloads, Upload

_LANGUAGES = [("Français", "fr"), ("English", "en")]


class Explorer:
    """With a study of its `own`, it offers that one alone. A page that is `served` is made
    before a browser connects to it, which a notebook's is not."""

    def __init__(self, memory: Memory, own: Study | None = None, served: bool = False) -> None:
        if own:
            _check(own)
        self._memory, self._settings, self._own = memory, memory.settings, own
        self._topics = {
            topic: offered
            for topic, listed in topics().items()
            if (offered := [name for name in listed if not own or name == own.base.name])
        }
        self._lang = self._settings.lang or language.current()
        self._downloads, self.notice = Downloads(), widgets.Notice()
        self.form, self.files = Form(self._choose, self._downloads), FilesPane(self._choose)
        self.answer = AnswerPane(self._downloads, self._pin, self._use, self._kept)
        self.connection = Connection(self.answer.worker.hold()) if served else None
        self.pins = Pins(memory, self._restore)
        # On a phone, the settings are a drawer that this button opens.
        self._drawer = ui.ToggleButton().add_class("sim-drawer")
        self.inputs: dict[str, Any] = {}
        self.widget = widgets.Page().add_class("sim-app")
        self._rebuild()
        with language.speaking(self._lang):
            self.notice.tell(" ".join(map(translated, memory.warnings)), "alert")

    @property
    def _topic(self) -> Topic:
        chosen = (topic for topic in self._topics if topic.title == self._settings.topic)
        return next(chosen, next(iter(self._topics)))

    @property
    def _experiment(self) -> str:
        offered = self._topics[self._topic]
        last = self._settings.experiments.get(self._topic.title)
        return last if last in offered else offered[0]

    @property
    def choices(self) -> Choices:
        return self._settings.choices.setdefault(self._experiment, self._fresh())

    def _fresh(self) -> Choices:
        return Choices(values={} if self._own else dict(panels()[self._experiment].start))

    def _rebuild(self) -> None:
        with language.speaking(self._lang):
            style = Path(__file__).with_name("page.css").read_text("utf-8")
            if self.connection:
                self.connection.lost = say(
                    "This page has lost touch with sim. Reload it, or start the app again: your "
                    "settings are kept."
                )
            self.widget.children = [
                widgets.html("sim-style", widgets.styled(style)),
                *filter(None, [self.connection]),
                self._downloads,
                self._header(),
                self._menu(
                    "topic", ui.ToggleButtons, {own.title: own.title for own in self._topics}
                ),
                widgets.box(
                    "sim-columns",
                    self._settings_column(),
                    widgets.box(
                        "sim-main",
                        self.answer.widget,
                        self.pins.widget,
                        self.files.widget,
                        self.answer.game,
                    ),
                ),
            ]
            self.pins.show(self._topics[self._topic])
            self._refresh()

    def _header(self) -> Any:
        title = widgets.text("sim-brand", say("What would you like to know?"), "h1")
        self.inputs["lang"] = ui.ToggleButtons(options=_LANGUAGES, value=self._lang)
        self.inputs["lang"].observe(self._speak, "value")
        return widgets.box("sim-header", title, self.inputs["lang"].add_class("sim-languages"))

    def _menu(self, key: str, make: Callable[..., Any], titles: dict[str, str]) -> Any:
        held = self._topic.title if key == "topic" else self._experiment
        made = make(
            options=[(translated(said), str(own)) for own, said in titles.items()], value=held
        )
        made.observe(partial(self._turn_to, key), "value")
        self.inputs[key] = made
        return made.add_class(f"sim-{key}s")

    def _settings_column(self) -> Any:
        offered = {name: panels()[name].title for name in self._topics[self._topic]}
        games = [self._menu("game", ui.RadioButtons, offered)] if len(offered) > 1 else []
        self.inputs["reset"] = widgets.button(say("Start afresh"), self._reset, "sim-link")
        self._study_menu = widgets.box("sim-studies", *([] if self._own else self._studies()))
        foot = self._study_menu, self.inputs["reset"]
        self._drawer.description = say("Settings")
        fields = *games, self.form.widget, widgets.box("sim-group", *foot, self.notice.widget)
        return widgets.box("sim-settings", self._drawer, widgets.box("sim-fields", *fields))

    def _studies(self) -> list[Any]:
        files, held = user_files.readable(STUDY_ENDINGS, _playable), self.choices.study
        listed = controls.entries([UNSET, *files], held, lambda own: own or say("study::None"))
        menu = ui.Dropdown(description=say("Start from a study"), options=listed, value=held)
        menu.observe(widgets.in_this_language(self._study_chosen), "value")
        self.inputs["study"] = menu
        return [menu, Upload(say("Send a study"), STUDY_ENDINGS, self.receive_study)]

    def _kept(self) -> None:
        """An answer was pinned or saved, perhaps as a study."""
        self.files.editor.freeze()
        self._study_menu.children = [] if self._own else self._studies()

    def _study_chosen(self, change: Any) -> None:
        with self.notice.of_errors():
            self._open(change["new"])

    def receive_study(self, name: str, size: int, content: bytes) -> None:
        with self.notice.of_errors():
            self._open(user_files.receive(name, size, content, STUDY_ENDINGS, _playable))

    def _open(self, file: str) -> None:
        """It goes to the question of its first step that has one."""
        if not file:
            self._reset()
            return
        study = _playable(file)
        asks = [topic for topic, listed in self._topics.items() if study.base.name in listed]
        steps = [
            (own, step)
            for step in study.outline.steps
            for own in asks
            if own.verb == step.get("verb")
        ]
        topic, step = next(iter(steps), (asks[0], {}))
        options = {key: step[key] for key in ("vary", "strategies") if key in step}
        if study.options.seed is not None:
            self._settings.seed = study.options.seed
        self._go(topic.title, study.base.name, Choices(study=file, options=options))

    def _go(self, topic: str, experiment: str, choices: Choices) -> None:
        self._settings.topic, self._settings.experiments[topic] = topic, experiment
        self._settings.choices[experiment] = choices
        self._rebuild()

    def _reset(self) -> None:
        self._go(self._topic.title, self._experiment, self._fresh())

    def _restore(self, pin: Pin) -> None:
        self._go(pin.topic, pin.experiment, pin.choices.model_copy(deep=True))

    def _speak(self, change: Any) -> None:
        self._lang = self._settings.lang = change["new"]
        self._rebuild()

    def _turn_to(self, key: str, change: Any) -> None:
        experiment = self._experiment
        if key == "topic":
            self._settings.topic = change["new"]
        else:
            experiment = change["new"]
        if experiment in self._topics[self._topic]:  # the next question is about the same game
            self._settings.experiments[self._topic.title] = experiment
        self._rebuild()

    def _choose(self, control: Control, value: Any) -> None:
        values = self.choices.options if control.of_the_verb else self.choices.values
        for key in controls.outdated(self._experiment, control.key, values):
            values.pop(key, None)
        values[control.key] = None if value == UNSET else value
        if value == UNSET and not (self._own or self.choices.study):
            del values[control.key]
        self._refresh()

    def _use(self, values: dict[str, Any]) -> None:
        """Searching again would find the same, so it goes on to the question of fairness."""
        self.choices.values |= values
        asks = [own for own, listed in self._topics.items() if self._experiment in listed]
        topic = next((own for own in asks if own.verb == "verdict"), self._topic)
        self._go(topic.title, self._experiment, self.choices)

    def _pin(self, cards: dict[str, str]) -> None:
        choices, topic = self.choices.model_copy(deep=True), str(self._topic.title)
        self._memory.pin(
            Pin(topic=topic, experiment=self._experiment, choices=choices, cards=cards)
        )
        self.pins.show(self._topics[self._topic])

    def _refresh(self) -> None:
        with self.notice.of_errors():
            self._memory.save()
        choices, start = self.choices.model_copy(deep=True), self._own or self._experiment
        experiment, refused = _nearest_playable(choices, start)
        asked = verb_controls(self._topic, experiment, choices.options)
        offered = controls.controls(experiment, refused)
        self.form.show(experiment, [*asked, *offered])
        self.files.show(experiment, offered)
        options = {own.key: _plain(own.value) for own in asked} | {"seed": self._settings.seed}
        self.answer.ask(self._topic, partial(choices.applied, start), options)


def _plain(value: Any) -> Any:
    return [*value] if isinstance(value, tuple) else value


def _nearest_playable(choices: Choices, start: str | Study) -> tuple[Experiment, dict[str, Any]]:
    """The experiment with as many of the choices as can be played, and the others."""
    with suppress(InputError):
        return choices.applied(start).cells()[0].experiment, {}
    taken = choices.model_copy(update={"values": {}})
    refused: dict[str, Any] = {}
    experiment = open_study(start).base
    for change in [{}, *({key: value} for key, value in choices.values.items())]:
        tried = taken.model_copy(update={"values": taken.values | change})
        try:
            experiment, taken = tried.applied(start).cells()[0].experiment, tried
        except InputError:
            refused |= change
    return experiment, refused


def _playable(file: str) -> Study:
    return _check(open_study(Path(file)))


def _check(study: Study) -> Study:
    if study.base.name not in panels():
        raise InputError(
            later(
                "explore has sliders for {choices}, not {base}.",
                choices=", ".join(panels()),
                base=study.base.name,
            )
        )
    study.cells(repeats=True)
    return study
