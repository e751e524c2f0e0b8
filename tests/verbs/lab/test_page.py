"""The app's page, driven through its widgets."""

import shutil
import threading
from pathlib import Path

import pytest

import sim
from sim.core import language
from sim.core.experiments import offers
from sim.core.files.text import MAX_BYTES
from sim.core.kernels.compiling import Compiling
from sim.core.running.work import Status
from sim.reporting.text import phrases
from sim.reporting.text.progress import progress
from sim.verbs.lab import controls, topics
from sim.verbs.lab.explorer import Explorer
from sim.verbs.lab.memory import Memory

SWAMP = b"Level;Penalties;Hazards\n11-19;1-20 fatigue;1-20 python\n"


def files():
    return sorted(
        str(own) for own in Path().rglob("*") if own.is_file() and ".sim" not in own.parts
    )


def test_the_page_follows_the_controls_and_says_how_to_get_its_figures(app):
    app.move("game", "hazard")
    python = app.move("hazard", "python")
    glare = app.move("hazard", "glare")
    assert "sim run hazard hazard=glare --trials 200 --seed 7" in glare
    assert ("Killed: under" in python, "Killed: under" in glare) == (False, True)  # it only dazzles
    assert "<img" in glare
    assert "Box(" not in app.explorer.widget._repr_mimebundle_()["text/plain"]
    assert "typical" in app.answer.replay.value
    assert "Tués" in app.move("lang", "fr")
    assert app.inputs["hazard"].value == "glare"
    assert app.inputs["squad.fighters"].description == "Combattants"


def test_the_column_of_earlier_figures_names_its_settings_and_keeps_to_one_subject(app):
    assert "Before" not in app.page
    assert "Before: at level 15" in app.move("level", 12)
    assert "Before" not in app.move("game", "hazard")
    assert "Before" not in app.move("hazard", "glare")


def test_settings_survive_another_question_and_a_restart(open_app):
    first = open_app()
    page = first.move("level", 12)
    first.move("game", "hazard")
    first.move("game", "march")
    assert first.inputs["level"].value == 12
    first.move("lang", "fr")
    second = open_app()
    assert (second.inputs["level"].value, second.inputs["lang"].value) == (12, "fr")
    assert (
        page.partition('class="figures"')[0]
        == second.move("lang", "en").partition('class="figures"')[0]
    )


def test_the_first_format_of_settings_and_pins_opens(open_app):
    shutil.copytree(Path(__file__).with_name("kept") / "1", ".sim")
    app = open_app()
    assert (app.inputs["environment"].value, app.inputs["level"].value) == ("desert", 12)
    assert len(app.explorer.pins.widget.children[1].children) == 1


def test_damaged_settings_are_set_aside(open_app):
    Path(".sim").mkdir()
    Path(".sim/settings.json").write_text('{"topic": ')
    assert "settings.json is damaged" in open_app().explorer.notice.widget.value
    assert Path(".sim/settings.unread").read_text() == '{"topic": '


def test_pins_are_labelled_with_their_settings_and_bring_them_back(open_app):
    first = open_app()
    for level in (12, 18):
        first.move("level", level)
        first.press("pin")
    app = open_app()
    app.move("lang", "fr")
    hard, mild = app.explorer.pins.widget.children[1].children
    assert "au niveau 12" in hard.children[0].value
    assert "au niveau 18" in mild.children[0].value
    restore, remove = hard.children[1].children
    restore.click()
    assert "level=12" in app.page
    remove.click()
    assert len(open_app().explorer.pins.widget.children[1].children) == 1


def test_an_answer_is_saved_in_four_ways_and_its_study_opens_again(app, downloads):
    app.move("level", 12)
    for ending in (".html", ".png", ".xlsx", ".toml", ".toml"):
        app.press(ending)
    assert {Path(file).name: Path(file).read_bytes() for file in files()} == downloads
    assert sorted(Path(file).suffix for file in files()) == [
        ".html",
        ".png",
        ".toml",
        ".toml",
        ".xlsx",
    ]
    assert "at level 12" in next(Path().rglob("*.html")).read_text("utf-8")
    study, before = next(Path().glob("*.toml")).name, app.page
    app.inputs["reset"].click()
    assert app.inputs["level"].value == 15
    assert (
        app.move("study", study).partition('class="figures"')[0]
        == before.partition('class="figures"')[0]
    )
    assert sim.report(study, out="page.html").is_file()


def test_an_upload_reaches_its_menu_and_never_replaces_a_file(app):
    assert "as swamp.csv" in app.upload("environment", "swamp.csv", SWAMP)
    assert app.inputs["environment"].value == "swamp.csv"
    assert "environment=swamp.csv" in app.page
    app.upload("environment", "swamp.csv", SWAMP)
    app.upload("environment", "swamp.csv", SWAMP.replace(b"python", b"glare"))
    assert files() == ["swamp (2).csv", "swamp.csv"]
    assert Path("swamp.csv").read_bytes() == SWAMP


@pytest.mark.parametrize(
    ("name", "content", "size", "said"),
    [
        ("swamp.csv", SWAMP.replace(b"python", b"pyton"), None, "did you mean python"),
        ("swamp.xlsx", b"PK\3\4", None, "swamp.xlsx"),
        ("swamp.py", SWAMP, None, "send a file that ends in .xlsx"),
        ("swamp.csv", b"", MAX_BYTES + 1, "larger than the limit of 20 MB"),
        ("<b>.txt", SWAMP, None, "&lt;b&gt;.txt"),
    ],
)
def test_a_bad_upload_is_refused_beside_its_control_and_changes_nothing(
    app, name, content, size, said
):
    before = app.move("environment", "desert")
    told = app.upload("environment", name, content, size)
    assert said in told
    assert "environment:" not in told  # its key
    assert (app.page, app.inputs["environment"].value, files()) == (before, "desert", [])


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("../up.csv", "up.csv"),
        ("..\\up.csv", "up.csv"),
        ("a,b<i>.csv", "a b i.csv"),
        ("nul.csv", "_nul.csv"),
    ],
)
def test_an_upload_stays_in_the_folder_under_a_plain_name(app, name, kept):
    app.upload("environment", name, SWAMP)
    assert (files(), [own.name for own in Path("..").iterdir()]) == ([kept], ["club"])


def test_a_file_that_went_missing_is_named_and_the_other_settings_stay(open_app):
    first = open_app()
    first.upload("environment", "swamp.csv", SWAMP)
    first.move("level", 12)
    Path("swamp.csv").unlink()
    app = open_app()
    assert "swamp.csv: cannot be read" in app.page
    assert "environment=desert level=12" in app.move("environment", "desert")


def edit(app, column, text):
    editor = app.explorer.files.editor
    next(iter(editor.cells.values()))[1][column].value = text
    assert app.page
    return editor.notice.widget.value


def test_tables_are_edited_in_place_and_the_designers_file_is_left_alone(app):
    app.upload("environment", "swamp.csv", SWAMP)
    assert "swamp (edited).xlsx" in edit(app, 2, "1 to 20 hazard")
    assert "did you mean glare" in edit(app, 3, "1 to 20 glaer")
    edit(app, 3, "1 to 20 glare")
    assert files() == ["swamp (edited).xlsx", "swamp.csv"]
    assert Path("swamp.csv").read_bytes() == SWAMP
    assert "Killed: " not in app.page  # glare only dazzles
    app.press("pin")
    edit(app, 3, "1 to 20 python")
    assert files() == ["swamp (edited) (2).xlsx", "swamp (edited).xlsx", "swamp.csv"]
    assert "Killed: " in app.page


@pytest.fixture
def held(monkeypatch):
    """Holds each stage in a compile, until `go` is set."""
    compiling, go, finished, timed = threading.Event(), threading.Event(), [], topics.timed

    def slow(step, seconds):
        with progress() as watch:
            watch(Status(0, 0, Compiling("sim.games.ombre.experiments.engine", 0.5)))
            compiling.set()
            go.wait()
            watch(Status(0, 0))
        finished.append(step.study.values["level"])
        return timed(step, seconds)

    monkeypatch.setattr(topics, "timed", slow)
    return compiling, go, finished


def test_it_says_when_it_compiles_and_drops_a_run_that_is_overtaken(app, held):
    compiling, go, finished = held
    app.inputs["level"].value = 12
    compiling.wait()
    said = app.answer.worker.status.value
    app.inputs["level"].value = 13
    go.set()
    assert "level=13" in app.page
    assert "Ombre: compiling the rules (only the first time)… 50%" in said
    assert (app.answer.worker.status.value, set(finished)) == ("", {13})


def test_stop_ends_the_work(app, held):
    compiling, go, finished = held
    app.inputs["level"].value = 12
    compiling.wait()
    app.answer.worker.stop.click()
    go.set()
    assert "level=12" not in app.page
    assert (app.answer.worker.status.value, finished) == ("Stopped.", [])


def test_a_served_page_changes_nothing_until_the_browser_shows_it(monkeypatch):
    monkeypatch.setattr("sim.verbs.lab.answer_pane.stages", lambda *_: rolled.append(1) or [])
    rolled = []
    explorer = Explorer(Memory(None), served=True)
    explorer.answer.worker.job.result()
    assert not rolled
    for _ in range(2):
        explorer.connection._handle_custom_msg("shown", [])
        explorer.answer.worker.job.result()
        assert rolled == [1]


def test_a_scenario_brings_its_points_and_its_refusals(app, monkeypatch):
    monkeypatch.setattr(
        "sim.verbs.lab.answer_pane.stages", lambda _, study, *__: study.cells() and []
    )
    app.move("topic", offers.FAIR.title)
    app.move("scenario", "annihilation")
    app.move("attacker.points", 2000)
    app.move("scenario", "last_stand")
    assert app.inputs["attacker.points"].value == 1400
    app.move("scenario", "exfiltration")
    refusal = app.move("attacker.army", "mechanised")
    assert "Attacker&#39;s army: exfiltration allows no vehicle" in refusal
    assert "« mécanisée » en compte un (bipode)" in app.move("lang", "fr").replace("\xa0", " ")
    app.move("attacker.army", "")
    app.move("topic", offers.EVEN.title)
    assert app.explorer.choices.values == {"scenario": "exfiltration"}


def test_a_unit_is_a_number_and_a_profile_or_a_unit_of_a_file(app, monkeypatch):
    monkeypatch.setattr(
        "sim.verbs.lab.answer_pane.stages", lambda _, study, *__: study.cells() and []
    )
    app.move("topic", offers.FIGHT.title)
    _, count, menu = app.inputs["attacker.unit"].children
    count.value, menu.value = 3, "elite"
    assert app.explorer.choices.values == {"rounds": 6, "attacker.unit": "3 elite"}
    army = b"Unit;Figure;Count\nAlpha;trooper;4\nBeta;elite;2\n"
    app.upload("attacker.army", "mine.csv", army)
    assert (menu.value, count.disabled) == ("Alpha", True)
    assert "Beta" in app.explorer.files.read.value
    menu.value = "Beta"
    chosen = {"rounds": 6, "attacker.army": "mine.csv", "attacker.unit": "Beta"}
    assert app.explorer.choices.values == chosen


def test_a_map_that_is_sent_goes_by_its_name_and_is_drawn(app, monkeypatch):
    monkeypatch.setattr("sim.verbs.lab.answer_pane.stages", lambda *_: [])
    app.move("topic", offers.BEST.title)
    app.upload("map", "isle.txt", b"A A B B\n D D C C\n")
    assert app.inputs["map"].label == "isle.txt"
    assert "<img" in app.explorer.files.read.value


def test_a_ranking_asks_for_two_ticks(app):
    app.explorer.choices.options["strategies"] = ["raider"]
    app.explorer._go(offers.BEST.title, "ombre", app.explorer.choices)
    assert "Tick at least two strategies." in app.page


def test_a_fight_is_titled_with_its_units_even_the_usual_ones():
    fight = controls.with_its_units(sim.Skirmish(**{"attacker.unit": "3 trooper"}))
    with language.speaking("fr"):
        assert phrases.title(fight).endswith("3 × soldat, contre 5 × soldat")
