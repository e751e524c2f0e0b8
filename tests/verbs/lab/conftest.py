import pytest

from sim.verbs.lab import topics
from sim.verbs.lab.explorer import Explorer
from sim.verbs.lab.memory import Memory
from sim.verbs.lab.transfers import Downloads


class Visit:
    """The page, without a browser. Each method waits for the answer that follows."""

    def __init__(self, folder):
        memory = Memory(folder)
        memory.settings.seed = 7
        self.explorer = Explorer(memory)
        self.answer = self.explorer.answer

    @property
    def page(self):
        self.answer.worker.job.result()
        self.answer.picker.job.result()
        return self.answer.page.value

    @property
    def inputs(self):
        return self.explorer.inputs | self.explorer.form.inputs

    def move(self, key, value):
        self.inputs[key].value = value
        return self.page

    def press(self, button):
        assert self.page
        self.answer.buttons[button].click()
        return self.page

    def upload(self, key, name, content, size=None):
        """Gives what is then said beside the control."""
        self.explorer.form.uploads[key](name, size or len(content), content)
        assert self.page
        return self.explorer.form.notices[key].widget.value


@pytest.fixture
def downloads(monkeypatch):
    given = {}
    monkeypatch.setattr(Downloads, "give", lambda _, name, content: given.update({name: content}))
    return given


@pytest.fixture
def open_app(tmp_path, monkeypatch):
    """Every stage rolls 200 trials, whatever the machine."""
    monkeypatch.setattr(topics, "fitting", lambda *_: 200)
    monkeypatch.setattr(topics, "_FIRST_TRIALS", 200)
    (tmp_path / "club").mkdir()
    monkeypatch.chdir(tmp_path / "club")
    visits = []

    def opened():
        visits.append(Visit(tmp_path / "club"))
        assert visits[-1].page
        return visits[-1]

    yield opened
    for visit in visits:
        visit.answer.worker.job.result()


@pytest.fixture
def app(open_app):
    return open_app()
