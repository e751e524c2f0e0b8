"""`sim report`, run as a user would, from a package laid out as its wheel is."""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from html import unescape
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import sim
from results.remake import remake
from sim import kit
from sim.cli.main import answer
from sim.core.experiments import catalogue
from sim.core.kernels import cache
from sim.reporting.notebooks import execution
from sim.reporting.notebooks.report import summary
from sim.verbs.lab import jupyter

ROOT = Path(sim.__file__).parents[1]
SMALL = """
import sim
from sim.kit import Page

page = Page("small", seed=3)
result = sim.run(sim.Conquest(ruins=True), sweep={"attempt": [1, 2]}, trials=900, seed=page.seed)
found = page.use(result)
print("chatter")
"""
STATED = """
detail = f"By {found.one('success', attempt=2)}."
page.finding("<b>x</b> wins.", detail, kind="holds", stand_in=True, main=True)
for number in range(2, 8):
    page.finding(f"Claim {number}.", "", kind="holds", doubted=True, main=number != 3)
page.table(found.of("success"), "Odds", keep="odds")
page.plot(result.plot(), keep="odds")
page.foot()
"""


def write_notebook(path, *sources):
    cells = [new_markdown_cell(f"# The {path.stem} one\n\nWhy?"), *map(new_code_cell, sources)]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def add_report(site, name, *sources):
    game = site / "sim/games/ombre"
    write_notebook(game / f"notebooks/{name}.ipynb", *sources)
    with (game / "__init__.py").open("a") as manifest:
        manifest.write(f'REPORTS["{name}"] = "quick"\n')


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The package, far from the repository."""
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "sim", site / "sim")
    sim.run("conquest", trials=1)  # the copy has the same sources, and so the same kernel cache
    return site


def start(installed, folder, *words):
    (folder / "home").mkdir(exist_ok=True)
    kept = {k: v for k, v in os.environ.items() if not k.startswith("XDG_")}
    own = {"PYTHONPATH": installed, "HOME": folder / "home", "SIM_CACHE_DIR": cache.folder().parent}
    return subprocess.Popen(
        [sys.executable, "-m", "sim", "report", *words],
        cwd=folder,
        env=kept | {name: str(path) for name, path in own.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test runner in the background would otherwise pass on that Ctrl-C is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.fixture(scope="module")
def written(installed, tmp_path_factory):
    """A folder where `conquest` was written, and later a notebook dropped in beside it."""
    folder = tmp_path_factory.mktemp("user")
    (folder / "mes rapports").mkdir()
    (folder / "mes rapports/notes.html").write_text("<h1>Mine</h1>")
    add_report(installed, "small", SMALL, STATED, "result.plot()")
    for name in ("conquest", "Small"):
        printed = start(installed, folder, name, "--out", "mes rapports").communicate()
        assert printed == (f"Open {(folder / 'mes rapports/index.html').as_uri()}\n", "")
    return folder / "mes rapports"


def test_a_report_says_what_its_notebooks_compile_and_leaves_no_word_of_it(tmp_path, monkeypatch):
    monkeypatch.setenv("SIM_CACHE_DIR", str(tmp_path))
    seen, done = [], []
    monkeypatch.setattr(execution, "progress", lambda _: contextlib.nullcontext(seen.append))
    path = write_notebook(tmp_path / "cold.ipynb", "import sim; sim.run('conquest', trials=9);")
    execution.execute({"cold": path}, lambda name, notebook: done.append(notebook))
    modules = {status.compiling.module for status in seen if status.compiling}
    assert "sim.games.ombre.rules.conquest_roll" in modules
    assert [output.data for output in done[0].cells[1].outputs] == [{"text/html": ""}]


def read(path):
    return path.read_text(encoding="utf-8")


def test_a_report_is_self_contained_and_opens_with_its_findings(written):
    page = read(written / "conquest.html").partition("<body>")[2]
    assert page.index("97.2%") < page.index("<img")  # 35 in 36, for a bare hex
    assert page.count('<img src="data:image/png;base64,') >= 4
    assert "sim.run(" not in page
    assert "seed 1" in page.partition("<footer")[2]
    for file in ("conquest.html", "index.html"):
        html = read(written / file)
        assert not re.search(r"<script|<link|@import|url\(|https?:", html)
        for target in re.findall(r'(?:src|href)="([^"]*)"', html):
            inside = target.startswith("data:") or f'id="{target[1:]}"' in html
            assert inside or (written / target).is_file()


def test_the_index_keeps_earlier_reports_and_shows_findings_as_text(written):
    index = read(written / "index.html")
    assert re.findall(r'<h3><a href="(.*?)"', index) == ["conquest.html", "small.html"]
    assert "97.2%" in index
    assert "&lt;b&gt;x&lt;/b&gt; wins." in index
    assert "<b>" not in index + read(written / "small.html")


def test_a_report_leads_with_five_findings_and_a_picture_and_so_does_the_index(written):
    page, index = (read(written / f"{name}.html") for name in ("small", "index"))
    opening, _, rest = page.partition("<body>")[2].partition("</section>")
    for shown in (opening, index):
        assert re.findall(r"Claim (\d)", shown) == ["2", "4", "5", "6"]
    assert re.findall(r'class="kind.*?>(.*?)<', opening) == ["holds as played", *["holds"] * 4]
    assert rest.index("<img") < rest.index('class="finding"')
    assert index.count("<img") == 2
    assert re.search(r'<img src="(.*?)"', page)[1] in index


def test_nothing_else_is_written(written):
    files = {path.name for path in written.parent.rglob("*")}
    pages = {"conquest.html", "small.html", "index.html", "notes.html"}
    assert files == pages | {"home", written.name}


def test_a_plot_shows_once_and_printed_text_not_at_all(written):
    page = read(written / "small.html")
    assert page.count("<img") == 2  # one through the page, one as a cell's value
    assert "chatter" not in page


def test_the_command_at_the_foot_gives_the_same_run(written):
    command = re.search(r"<code>sim (run .*?)</code>", read(written / "small.html"))[1]
    run = sim.run(sim.Conquest(ruins=True), sweep={"attempt": [1, 2]}, trials=900, seed=3)
    assert answer(shlex.split(unescape(command))) == str(run)


def test_an_unknown_name_gets_the_nearest(tmp_path):
    with pytest.raises(sim.InputError, match="did you mean conquest"):
        sim.report("conqest", out=tmp_path / "new")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("mine", "out", "cause"),
    [
        ("index.html", ".", "your own file"),
        ("conquest.html", ".", "your own file"),
        ("file", "file", "is a file"),
        ("file", "file/reports", "cannot be written"),
    ],
)
def test_a_bad_folder_is_refused_before_any_work(tmp_path, monkeypatch, mine, out, cause):
    monkeypatch.delattr("sim.reporting.notebooks.execution.execute")
    (tmp_path / mine).write_text("mine")
    with pytest.raises(sim.InputError, match=cause):
        sim.report("conquest", out=tmp_path / out)
    assert (tmp_path / mine).read_text() == "mine"


def test_the_quick_pages_are_written_first_and_listed_at_once(tmp_path, monkeypatch):
    listed = {}

    def execute(paths, done):
        for name, path in paths.items():
            done(name, execution.read(path))
            listed[name] = set(
                re.findall(r'<h3><a href="(.*?).html"', read(tmp_path / "index.html"))
            )

    monkeypatch.setattr(execution, "execute", execute)
    sim.report("scenarios", "ombre", "conquest", out=tmp_path)
    assert list(listed) == ["conquest", "scenarios", "ombre"]
    assert listed["conquest"] == {"conquest"}


def test_a_notebook_that_fails_is_named_and_spares_the_others(tmp_path):
    paths = {
        "bad": write_notebook(tmp_path / "bad.ipynb", "import sim; sim.Conquest(attempt=0)"),
        "good": write_notebook(tmp_path / "good.ipynb", "1 + 1"),
    }
    done = {}
    with pytest.raises(sim.InputError, match="report bad: attempt must be"):
        execution.execute(paths, done.__setitem__)
    assert list(done) == ["good"]


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_leaves_no_kernel_behind(installed, tmp_path):
    noted = tmp_path / "kernel"
    endless = f"""
import os, pathlib, time
pathlib.Path({str(noted)!r}).write_text(f"{{os.getpid()}} {{os.getcwd()}}")

time.sleep(600)
"""
    add_report(installed, "endless", endless)
    with contextlib.ExitStack() as stack:
        report = stack.enter_context(start(installed, tmp_path, "endless"))
        stack.callback(report.kill)
        while report.poll() is None and not (noted.exists() and noted.read_text()):
            time.sleep(0.05)
        report.send_signal(signal.SIGINT)
        assert report.communicate(timeout=60) == ("", "sim: interrupted.\n")
    assert report.returncode == 130
    kernel, folder = noted.read_text().split(" ", 1)
    assert not Path(folder).exists()
    with pytest.raises(ProcessLookupError):
        os.kill(int(kernel), 0)


def test_results_hold_the_findings_and_only_what_is_kept(tmp_path):
    (tmp_path / "old.png").touch()
    remake(tmp_path, {"small": write_notebook(tmp_path / "small.ipynb", SMALL, STATED)})
    kept = {"README.md", "findings.md", "small-odds.csv", "small-odds.png", "small.ipynb"}
    assert {path.name for path in tmp_path.iterdir()} == kept
    readme = read(tmp_path / "README.md")
    assert "wins. *Holds as played.* *Stand-in.*" in readme
    assert all(name in readme for name in kept - {"README.md", "small.ipynb"})
    assert "Claim 7" not in readme
    assert "**Claim 7.**  *Holds.*" in read(tmp_path / "findings.md")
    header, first, _ = read(tmp_path / "small-odds.csv").splitlines()
    assert header.endswith("mean,low,high,trials,seed,stand_ins")
    assert first.endswith(",900,3,False")


@pytest.mark.parametrize("path", execution.discover().values(), ids=lambda path: path.stem)
def test_a_notebook_has_a_title_and_a_question_but_no_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    assert all(execution.title(notebook))
    assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.parametrize("path", jupyter.notebooks(), ids=lambda path: path.stem)
def test_a_notebook_imports_only_what_is_public(path):
    cells = nbformat.read(path, as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    lines = re.findall(r"(?m)^ *((?:from|import) sim\b\S*)", code)
    assert set(lines) <= {"import sim", "from sim.kit"}
    assert not re.search(r"\._[a-z]", code)


def test_the_kit_gives_every_name_that_it_lists_and_the_manual_has_each():
    manual = read(ROOT / "docs/python.md").partition("## The kit")[2]
    games = [kit.helpers(game.name) for game in catalogue.games().values() if game.kit]
    for module in (kit, *games):
        for name in module.__all__:
            assert getattr(module, name)
            assert re.search(f"`{name}[`(]", manual), name
    with pytest.raises(sim.InputError, match="choose from warzone, ombre"):
        kit.helpers("chess")


def test_the_warzone_notebooks_answer_even_from_few_trials(tmp_path):
    paths = {name: tmp_path / f"{name}.ipynb" for name in ("environments", "hazards")}
    for name, path in paths.items():
        notebook = nbformat.read(execution.discover()[name], as_version=4)
        for cell in notebook.cells:
            cell.source = re.sub(r'"\d+[kM]"', "300", cell.source)
            cell.source = cell.source.replace("BATTLES = 200", "BATTLES = 1")
        nbformat.write(notebook, path)
    for experiment in ("survival", "hazard", "march", "warzone"):
        sim.run(experiment, trials=1)  # compiled once here, not in each notebook
    done = {}
    execution.execute(paths, done.__setitem__)
    said = {name: str(summary(notebook)["findings"]) for name, notebook in done.items()}
    for level, failing in {19: 1, 15: 5, 11: 9}.items():
        assert f"{1 - (1 - failing / 400) ** 96:.2%} at level {level}" in said["environments"]
    assert "No level detectably changes who wins" in said["environments"]  # one game cannot say
    assert "none more than the rock leeches" in said["hazards"]


def test_the_tutorial_needs_no_kit_and_its_page_shows_its_code(tmp_path):
    assert "sim.kit" not in read(execution.discover()["tutorial"])
    sim.run("march", trials=1)  # compiled here, where a failure is easier to read
    page = read(sim.report("tutorial", out=tmp_path, lang="fr").with_name("tutorial.html"))
    assert "Faire un tableau" in page
    assert "firepower.pivot(" in page
    shown = [page.count(mark) for mark in ('class="dataframe"', "<img", 'class="log"')]
    assert shown == [4, 1, 1]


def test_a_french_report_follows_an_edited_table(installed, tmp_path):
    shutil.copytree(installed, tmp_path / "site")
    table = tmp_path / "site/sim/games/ombre/data/rules.toml"
    table.write_text(read(table).replace("generator = -2", "generator = -7"), encoding="utf-8")
    start(tmp_path / "site", tmp_path, "conquest", "--lang", "fr").communicate()
    page, index = (read(tmp_path / f"reports/{name}.html") for name in ("conquest", "index"))
    for html in (page, index):
        assert '<html lang="fr">' in html
        assert "Un générateur voisin d’un autre arrête au moins la moitié" in html
        assert "97,2\u202f%" in html
        shown = re.sub(r"(?s)<(style|code)>.*?</\1>|<[^>]*>", " ", html)
        assert not re.findall(r"\b(?:the|of|and|is|to|trials?|seed)\b|\d\.\d+%", shown)
    assert "Le modificateur le plus lourd est «\u00a0générateur\u00a0»" in page
    assert "sim report conquest --lang fr" in page
