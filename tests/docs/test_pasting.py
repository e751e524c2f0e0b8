"""Every command that sim shows can be pasted into bash, zsh, PowerShell and cmd."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import sim
from sim.cli.main import answer
from sim.reporting.notebooks import assumptions
from sim.reporting.text import terminal
from tests.docs.test_manual import PAGES, ROOT, named, tokens

PROGRAMS = r"(?:sim|make|python3?|pip|uv|dask|git|pytest|export|source|\.|[A-Z_]+=\S+) "
BARE = r"(?!=|-[a-zA-Z]\S*\.)[\w%+=:,./-]+"
QUOTED = r'"[^"“”$`!]*(?<!\\)"'
PASTES = re.compile(
    rf"(?!export |source |\. |[A-Z_]+=)(?:(?:{BARE}(?:{QUOTED})?|{QUOTED})(?: +|$))+"
)
FORM = re.compile(r"\b(VERB|EXPERIMENT)\b|…|\w\|\w")  # a command's shape, which nobody types
ADVICE = 'Put no # comment or \\ after a command, and "double quotes" around a word with * or ;.'


def commands(page):
    for token in tokens(page):
        if token.type == "code_block" or token.info in ("sh", "bash", "shell", "console"):
            lines = map(str.strip, token.content.splitlines())
            yield from (line for line in lines if re.match(PROGRAMS, line))
        for part in token.children or ():
            if part.type == "code_inline" and re.match(r"(sim|--[a-z]+) ", part.content):
                yield part.content


@pytest.mark.parametrize(
    "line",
    [
        "sim lab   # opens a browser",
        "sim sensitivity a.toml --keys profiles.*.armour",
        "sim run march 'hazards=1-10 a; 11-20 b'",
        "sim run march \\",
        "SIM_LANG=fr sim list",
        "sim new map && sim list",
        "pip install .[dask]",
    ],
)
def test_what_does_not_paste_is_caught(line):
    assert re.match(PROGRAMS, line)
    assert not PASTES.fullmatch(line)


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_the_manuals_commands_paste(page):
    typed = [line for line in commands(page) if not FORM.search(line)]
    assert [line for line in typed if not PASTES.fullmatch(line)] == [], ADVICE


def test_the_commands_of_the_help_and_the_templates_paste():
    texts = [file.read_text("utf-8") for file in ROOT.glob("sim/games/*/starters/*/*.toml")]
    found = re.findall(r"(?m)(?:^#? +|`)(sim [^`\n]+)", "\n".join([answer(["--help"]), *texts]))
    assert len(found) > 10
    typed = [line for line in found if not FORM.search(line)]
    assert [line for line in typed if not PASTES.fullmatch(line)] == [], ADVICE


def test_a_reports_footer_quotes_its_keys_and_its_options():
    head = {"experiment": "survival", "settings": {}, "sweep": {"a": ["x y", "é"]}, "seed": 1}
    line = assumptions.command('sensitivity --keys rules.* --metric "a b"', head)
    assert line == 'sim sensitivity survival "a=x y,é" --keys "rules.*" --metric "a b" --seed 1'


WORDS = [
    *("level=11..19", "a=1,2", "-0.5", "50%", "+1/0/-2", "Zoé", "", "a b", "*", "a;b", "(1)", "#1"),
    *(
        "l’élu.xlsx",
        "l'élu.xlsx",
        "C:\\Users\\Zoé\\a.xlsx",
        "~",
        "@a",
        "=a",
        "-a.b",
        "{a,b}",
        "a>b",
    ),
    *("$HOME", "a`b", "hi!", "“a”", "map=# drawing\nA B\n C D"),
]
SHELLS = {"bash": ["-c"], "zsh": ["-f", "-c"], "pwsh": ["-NoProfile", "-Command"]}


@pytest.mark.parametrize("shell", SHELLS)
def test_a_real_shell_gives_each_word_back(shell, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    words = map(terminal.quoted, [sys.executable, "echo.py", *WORDS])
    line = "& " * (shell == "pwsh") + " ".join(words)
    ran = subprocess.run([shell, *SHELLS[shell], line], cwd=tmp_path, capture_output=True)
    assert json.loads(ran.stdout) == WORDS


def test_the_command_after_a_template_pastes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert PASTES.fullmatch(
        answer(["new", "warzone_army", "l’élu (2).csv"]).splitlines()[-1].strip()
    )
    assert sim.army("l’élu (2).csv").points
