import html
import re
import shlex
import shutil
from pathlib import Path

import pytest

import sim
from sim.cli.main import answer
from sim.core.experiments.options import Options
from sim.core.experiments.study import open_study
from sim.reporting.text.amount import Amount
from sim.verbs.study_report import armies, findings, steps
from sim.verbs.study_report.scope import scope

SAMPLE = Path(__file__).parent / "studies" / "bunker.toml"
OPENING = 'experiment = "conquest"\nbuilding = "bunker"\n'


def prose(path):
    page = re.sub(r"(?s)<(style|head)>.*?</\1>", "", Path(path).read_text("utf-8"))
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def study(text, name="own.toml"):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    return sim.report(shutil.copy(SAMPLE, folder), out=folder / "club", threads=1)


def test_the_page_is_one_file_with_the_notes_and_every_step(sample):
    assert [path.name for path in sample.parent.iterdir()] == ["bunker.html"]
    page = sample.read_text("utf-8")
    assert "<h1>How hard is a bunker to take?</h1>" in page
    assert "<strong>too strong</strong>" in page
    assert "<em>coin toss</em>" in page
    assert page.count('<img src="data:image/png') == page.count('<p class="finding"') == 5
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert "sim report bunker.toml --seed 7" in prose(sample)
    assert str(sample.parents[1]) not in page


def test_later_steps_go_on_from_the_tuned_value(sample):
    said = prose(sample)
    # A bunker takes 1 from the roll, so a target of 6 needs 7 or more on 2d6: 21 in 36.
    assert "The target is reached with conquest target at 6." in said
    assert "Needs 7+ on 2d6" in said
    assert "not from the printed ones. As printed, it is played with conquest target at 3." in said
    assert "holds as played" in said
    # Ruins take 2 more, which leaves 10 in 36.
    change, margin = re.search(
        r"Success: (\S+) ±(\S+) percentage points against ruins", said
    ).groups()
    assert set(re.findall(rf"{change} ±(\S+)", said)) == {margin}
    assert said.count(f"{change} ±{margin}") == 3  # at the top, in its section and in its table
    assert float(change) == pytest.approx(-100 * 11 / 36, abs=2 * float(margin))


def test_the_command_of_a_step_gives_its_figures_again(sample, monkeypatch):
    monkeypatch.chdir(sample.parents[1])
    page = sample.read_text("utf-8")
    commands = re.findall(r"<li><code>(sim (?:run|compare|tune|sensitivity) [^<]+)", page)
    assert len(commands) == 5
    printed = [answer(shlex.split(html.unescape(command))[1:]) for command in commands]
    figure = re.search(r"success +(\S+%) ±\S+ +(\S+%)", printed[2])
    assert re.search(rf"success {figure[1]} ±\S+ {figure[2]}", prose(sample))


def test_other_verbs_pass_over_the_steps(folder):
    name = study(OPENING + '[[steps]]\nverb = "nonsense"')
    for path in (name, SAMPLE):
        assert sim.exact(path).summary()["fraction"][0] == "11/12"  # 4 or more on 2d6


def test_a_study_saved_by_tune_gets_a_french_report(folder):
    sim.tune("conquest", vary="attempt=1..6", target="success=0.72", out="fair.toml", trials=2000)
    answer(["report", "fair.toml", "ruins=true", "--lang", "fr", "--trials", "500", "--seed", "1"])
    said = prose("reports/fair.html")
    assert "Réussite" in said
    assert "Une partie à regarder" in said
    assert "sim report fair.toml ruins=true --trials 500 --seed 1 --lang fr" in said


def test_a_warning_stands_beside_its_finding(folder):
    said = prose(sim.report(study(OPENING), trials=100, precision=0.0001))
    assert said.index("was not reached") < said.index("One game to watch")


def test_a_designers_text_stays_text(folder):
    notes = "<script>x()</script> [a](javascript:x()) ![b](c.png) {{ 7 * 7 }}"
    name = study(f'title = "<b>x</b>"\nnotes = "{notes}"\n{OPENING}[options]\ntrials = 10')
    page = sim.report(name, out="page.html").read_text("utf-8")
    assert "<h1>&lt;b&gt;x&lt;/b&gt;</h1>" in page
    assert "{{ 7 * 7 }}" in page
    assert not re.search(r'<script|<b>|href="javascript|src="c.png', page)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("title = 'x'", "give it a verb"),
        ("verb = 'tnue'", "did you mean tune"),
        ("verb = 'run'\natempt = 2", "did you mean attempt"),
        ("verb = 'run'\nattempt = [1, 2]", r"under \[steps.sweep\]"),
        ("verb = 'run'\nruins = [false, true]", "write sweep.ruins"),
        ("verb = 'run'\nsweep = 3", "each swept key"),
        ("verb = 'run'\ntrials = 0", "trials must be"),
        ("verb = 'run'\nseed = 1", r"under \[options\]"),
        ("verb = 'run'\nmetric = 'luck'", "metric 'luck' is unknown"),
        ("verb = 'run'\nvary = 'attempt'", "takes no vary"),
        ("verb = 'run'\ntuned = true", "needs a tune step above"),
        ("verb = 'run'\ntuned = 'yes'", "true or false"),
        ("verb = 'run'\nnotes = 3", "must be text"),
        ("verb = 'compare'", "needs two variants"),
        ("verb = 'tune'\nvary = 'attempt'", "needs --target"),
        ("verb = 'tune'\nvary.attempt = '1..3'", "as on the command line"),
        ("verb = 'tune'\nvary = 'attempt'\ntarget = 'even'", "no sides"),
        ("verb = 'sensitivity'\nkeys = 'nope'", "unknown key"),
        ("verb = 'rank'", "rank"),
        ("verb = 'replay'\nsweep.attempt = [1, 2]", "takes no sweep"),
        ("verb = 'replay'\ntrial = -1", "trial must be"),
    ],
)
def test_a_faulty_step_is_placed_before_any_is_played(folder, monkeypatch, step, cause):
    monkeypatch.delattr(steps.Step, "play")
    name = study(f"{OPENING}[[steps]]\nverb = 'run'\n[[steps]]\n{step}")
    with pytest.raises(sim.InputError, match=f"own.toml, line 5: step 2: .*{cause}"):
        sim.report(name)
    assert not Path("reports").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[steps]\nverb = 'run'", r"line 3: start each step with a line \[\[steps"),
        ("[[step]]\nverb = 'run'", r"line 3: start each step"),
        ("title = 3", "line 3: title must be text"),
        ("[rules.conquest]\nnotes = 'x'", "line 4: move notes above"),
        ("[[steps]]\nverb = 'run'\n" * 51, "50 steps at most"),
    ],
)
def test_a_faulty_outline_is_explained(folder, text, cause):
    with pytest.raises(sim.InputError, match=cause):
        sim.report(study(OPENING + text))


@pytest.mark.parametrize("lang", ["en", "fr"])
def test_the_steps_of_the_template_are_sound_with_or_without_its_sweep(folder, lang):
    template = sim.new("study", "own.toml", lang=lang).read_text("utf-8")
    swept = template.replace('# [sweep]\n# "', '[sweep]\n"')
    for text, cells in ((template, [1, 1, 2]), (swept, [2, 1, 4])):
        read = steps.read_steps(open_study(study(text)), Options())
        assert [len(step.study.cells()) for step in read] == cells


def test_no_other_page_is_lost(folder, monkeypatch):
    name = study(OPENING, "conquest.toml")
    assert sim.report(name, trials=10).name == "conquest-study.html"  # beside the notebook's
    Path("own.html").write_text("mine")
    monkeypatch.delattr(steps.Step, "play")
    with pytest.raises(sim.InputError, match="your own file"):
        sim.report(name, out="own.html")
    assert Path("own.html").read_text() == "mine"


def test_the_notebook_with_sliders_makes_no_page(folder):
    with pytest.raises(sim.InputError, match="sim lab"):
        sim.report("explore")


def sides(**means):
    return {side: Amount(mean, mean - 0.02, mean + 0.02, True) for side, mean in means.items()}


@pytest.mark.parametrize(
    ("shares", "ahead"),
    [
        (sides(a=0.6, b=0.4), ["a"]),
        (sides(a=0.49, b=0.51), []),
        (sides(a=0.1, b=0.44, c=0.46), ["c", "b"]),
    ],
)
def test_a_side_leads_only_if_the_intervals_say_so(shares, ahead):
    assert findings.leaders(shares) == ahead


@pytest.mark.parametrize(
    ("shares", "said"),
    [
        (sides(a=0.53, b=0.47), "The game is close to even, with a slight lead for a."),
        (sides(a=0.6, b=0.4), "A wins most often."),
        (sides(a=0.08, b=0.02), "A wins most often."),  # the rest are draws
        (sides(a=0.51, b=0.49), "The game is close to even: no side is detectably ahead."),
    ],
)
def test_a_game_that_tune_calls_even_is_not_headlined_as_one_sided(shares, said):
    assert findings.who_leads(shares) == said


@pytest.mark.parametrize(
    ("cautious", "said"),
    [
        (sides(a=0.7, b=0.3), "holds for every style"),
        (sides(a=0.5, b=0.5), "cannot be detected"),
        (sides(a=0.3, b=0.7), "the lead goes to b when they play “cautious”"),
    ],
)
def test_a_verdict_that_depends_on_the_bots_is_flagged(cautious, said):
    usual = sides(a=0.6, b=0.4)
    styles = {"objective": usual, "cautious": cautious}
    found = findings.under_styles(findings.Finding("", "", "holds"), usual, styles)
    assert said in found.detail
    assert (found.kind == "depends") == ("lead goes" in said)


def test_a_wide_interval_is_never_called_even():
    wide = {"a": Amount(0.6, 0.44, 0.76, True), "b": Amount(0.4, 0.24, 0.56, True)}
    assert "too few" in findings.who_leads(wide)


def test_a_tuning_on_few_trials_has_too_little_evidence(folder):
    step = "[[steps]]\nverb = 'tune'\nvary = 'rules.conquest.target=3..9'\ntarget = 'success=0.58'"
    said = prose(sim.report(study(OPENING + step), trials=20, seed=1))
    assert re.search(r"too few to say whether the target is reached .{1,40} too little evid", said)


def test_a_finding_names_its_scenario_its_settings_and_the_printed_values():
    own = {"scenario": "last_stand", "attacker.points": 900, "night": True}
    step = steps.Step("compare", open_study("warzone").override(own, {"deadline": [5, 7]}), {})
    played, printed = scope(step, ()).split("As printed")
    assert all(words in played for words in ("Last stand", "900", "at night"))
    assert re.findall(r"\d[\d,]*", printed) == ["1,400", "6"]


def test_a_finding_is_about_a_metric_that_every_cell_has():
    two, four = (sim.Warzone(scenario="plunder", players=players) for players in (2, 4))
    assert findings.subject(None, two).name == "win.attacker"
    assert findings.subject(None, two, four).name == "draw"
    with pytest.raises(sim.InputError, match="unknown"):
        findings.subject("win.attacker", two, four)


TUNE = ["--vary", "rules.conquest.target=3..9", "--trials", "20k", "--seed", "1", "--out", "t.toml"]


def test_a_tuned_study_keeps_its_heading_and_its_report_says_what_was_tuned(folder):
    own = study(f'title = "Le bunker"\nnotes = "Trop *fort* ?"\n{OPENING}[options]\nlang = "fr"\n')
    answer(["tune", own, "--target", "success=0.58", *TUNE])
    page = sim.report("t.toml", trials=100)
    assert "<h1>Le bunker</h1>" in page.read_text("utf-8")
    assert "Trop fort ?" in prose(page)
    assert re.search(
        r"Réglé pour « réussite » à 0,58 : la recherche y parvient avec .{1,70} à 6", prose(page)
    )
    answer(["report", "t.toml", "rules.conquest.target=5", "--trials", "100"])
    assert "Réglé pour" not in prose(page)


def test_a_report_does_not_call_a_missed_target_reached(folder):
    answer(["tune", study(OPENING), "--target", "success=0.01", *TUNE])
    said = prose(sim.report("t.toml", trials=100))
    assert "which was not reached: it came closest with conquest target at 9." in said
    with pytest.raises(sim.InputError, match="tuning is written by `sim tune`"):
        open_study(study(Path("t.toml").read_text("utf-8").replace("reached =", "level =")))


def test_the_units_of_each_own_army_are_listed_once(folder):
    Path("mine.csv").write_text("Unit,Figure,Count,Cost,TIR\n<b>Scouts</b>,Sniper,3,21,9\n")
    sim.new("40k_army", "theirs.csv")
    warzone = open_study(study('experiment = "warzone"\nattacker.army = "mine.csv"\n'))
    mission = open_study("mission").override({}, {"defender.army": ["theirs.csv"]})
    [section] = armies.sections([warzone, warzone, mission])
    mine, theirs = map(str, section["blocks"])
    assert "mine (Warzone): 63 points, 1 unit, 3 models" in mine
    assert "&lt;b&gt;Scouts&lt;/b&gt;" in mine
    assert all(unit["name"] in html.unescape(theirs) for unit in sim.army("theirs.csv").units)
    assert not armies.sections([open_study("warzone").override({"attacker.army": "elite"}, None)])
