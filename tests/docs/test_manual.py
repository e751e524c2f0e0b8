"""The manual is true: its commands run, and its links lead somewhere."""

import re
import shlex
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from sim.cli.main import answer
from sim.core.experiments import catalogue
from sim.core.experiments.options import Options
from sim.games.magamance.tools import fit_verb

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "results/README.md"]
MOST_TRIALS = 100
MOST_TRIALS_OF_A_FIT = 1  # for each of its thousand match-ups
GUIDE = ROOT / "docs/extending.md"  # its examples are files of the package


def named(page):
    return page.relative_to(ROOT).as_posix()


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def commands(page):
    """Those of indented blocks, and those that fill a table's cell."""
    for token in tokens(page):
        if token.type == "code_block":
            yield from (line for line in token.content.splitlines() if line.startswith("sim "))
        elif token.type == "inline" and re.fullmatch(r"`sim [^`]* [^`]*`", token.content):
            yield token.content.strip("`")


@pytest.fixture
def few_trials(monkeypatch):
    plan = Options.plan

    def fewer(self, usual, *study):
        planned = plan(self, usual, *study)
        most = MOST_TRIALS_OF_A_FIT if usual == fit_verb.USUAL_TRIALS else MOST_TRIALS
        return replace(planned, trials=min(planned.trials, most), seed=1)

    monkeypatch.setattr(Options, "plan", fewer)


@pytest.fixture
def no_notebooks(monkeypatch):
    """Their own tests run the notebooks and JupyterLab. Here the commands stop just short."""
    monkeypatch.setattr("sim.reporting.notebooks.execution.execute", lambda *given: None)
    monkeypatch.setattr("sim.verbs.lab.jupyter.serve", lambda *given: None)
    monkeypatch.setattr("sim.verbs.lab.app.serve", lambda *given, **named: None)


def write_named_files(page):
    """A block that starts with a file's name is that file."""
    for block in tokens(page):
        if first := re.match(r"# (\S+\.\w+)\n", block.content):
            Path(first[1]).parent.mkdir(exist_ok=True)
            Path(first[1]).write_text(block.content, encoding="utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if page != GUIDE], ids=named)
def test_the_commands_and_examples_run(page, tmp_path, monkeypatch, few_trials, no_notebooks):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(catalogue, "procedures", {})
    write_named_files(page)
    for line in commands(page):
        if not re.search(r"\b(VERB|EXPERIMENT|FILE|DIR)\b", line):
            answer(shlex.split(line, comments=True)[1:])
    scope = {"__name__": "__main__"}
    for block in tokens(page):
        if block.info == "python":
            exec(compile(block.content, page.name, "exec"), scope)


def anchors(page):
    found = tokens(page)
    titles = [found[n + 1].content for n, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_the_links_lead_somewhere(page):
    parts = [part for token in tokens(page) for part in token.children or ()]
    links = [part.attrs.get("href") or part.attrs.get("src") for part in parts]
    for link in filter(None, links):
        if "://" not in link:
            file, _, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("index", [ROOT / "README.md", ROOT / "docs/README.md"], ids=named)
def test_the_readme_and_the_index_list_every_page(index):
    linked = re.findall(r"\]\(([\w/-]+\.md)", index.read_text(encoding="utf-8"))
    assert set(ROOT.glob("docs/*.md")) - {index.parent / file for file in linked} <= {index}
