"""A battle's replay page: its contents in Python, and its script in a browser if there is one."""

import html
import json
import os
import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest

import sim
from sim.cli.main import answer
from sim.reporting.battle import stills
from sim.reporting.battle.board import Board
from sim.reporting.html import replay_page

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
in_a_browser = pytest.mark.skipif(not BROWSER, reason="the page's script needs Chromium to run")

NAMES = ["<b>x</b>", "</script><b>y", "<!--<script>"]

# Added to a page. It works the controls as a user would, and notes what each step shows.
DRIVER = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const key = (key, shiftKey) => document.body.dispatchEvent(
  new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
const click = (id) => document.getElementById(id).click();
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
const slide = (to) => ["input", "change"].forEach((name) => {
  Object.assign(all("#slider")[0], { value: to }).dispatchEvent(new Event(name));
});
const seen = [];
const look = () => seen.push({
  moment: all(".log div").indexOf(all(".current")[0]),
  slider: all("#slider")[0].valueAsNumber,
  hash: location.hash,
  figures: all("#layer-figure > g").map(
    (g) => [g.querySelector("title").textContent, g.getAttribute("transform")]),
  losses: all("#losses tr").map((row) => [...row.cells].map((cell) => cell.textContent)),
  legend: all("#legend li").map((item) => item.lastChild.textContent),
  marks: all("#layer-marks > g").map((g) => g.getAttribute("class")),
  bold: all("b").length,
  overflows: document.documentElement.scrollWidth > innerWidth,
});
(async () => { STEPS; })().catch((error) => seen.push(String(error))).finally(() => {
  document.body.replaceChildren(Object.assign(document.createElement("pre"), {
    textContent: JSON.stringify(seen) }));
});
</script>"""


def browse(path, steps, fragment=""):
    """What the page shows when opened, and after each step."""
    driven = path.with_name("driven.html")
    driver = DRIVER.replace("STEPS", "; ".join(f"{step}; look()" for step in ["", *steps]))
    driven.write_text(path.read_text(encoding="utf-8") + driver, encoding="utf-8")
    options = "--headless --disable-gpu --disable-background-networking --window-size=500,900"
    options += " --virtual-time-budget=5000 --dump-dom"
    options += " --no-sandbox" * (os.name == "posix" and os.geteuid() == 0)
    profile = f"--user-data-dir={path.parent / 'profile'}"
    command = [BROWSER, *options.split(), profile, driven.as_uri() + fragment]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    seen = json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom)[1]))
    assert [step for step in seen if isinstance(step, str)] == []
    return seen


def data(page):
    return json.loads(re.search('type="application/json">(.*?)</script>', page)[1])


def numbers(events, name):
    return [number for number, event in enumerate(events) if event["event"] == name]


@pytest.fixture(scope="module")
def game():
    keys = {"scenario": "plunder", "environment": "desert", "defender": {"army": "mechanised"}}
    return sim.replay(sim.Warzone(**keys), seed=7, trial=41)


@pytest.fixture
def oddly_named(tmp_path):
    profiles = {name: {"cost": 20} for name in NAMES}
    armies = {"odd": {"units": [" + ".join(NAMES)]}}
    battle = sim.Warzone(profiles=profiles, armies=armies, attacker={"army": "odd"})
    return sim.replay(battle, seed=1).save(tmp_path / "game.html")


@pytest.fixture
def mission(tmp_path):
    """Another game, on an oblong table, with every kind of thing and an event of its own."""
    area = {"x": 30, "y": 0, "along_x": 4, "along_y": 2}
    at = {"x": 1, "y": 2}
    happenings = [
        ("table", {"along_x": 72, "along_y": 48}),
        ("terrain", {"kind": "lava_flow"} | area),
        ("objective", area),
        ("deploys", {"who": "marine", "side": "attacker", "x": -30, "y": 20, "size": 4}),
        ("deploys", {"who": "ork", "side": "defender", "x": 30, "y": -20}),
        ("turn", {}),
        ("activation", {"unit": "squad"}),
        ("psychic_test", {"who": "marine"}),
        ("mine", {"mine": "flare", "piece": 1} | at),
        ("token", {"token": 0} | at),
        ("cloud", {"cloud": "fumes", "radius": 3} | at),
        ("plant", at),
        ("helicopter", {"landed": True}),
        ("move", {"who": "marine"} | at),
        ("fires", {"who": "marine", "victim": "ork"}),
        ("attacks", {"who": "marine", "victim": "ork"}),
        ("blast", {"size": 5} | at),
        ("flame_template", {"to_x": 9, "to_y": 2} | at),
        ("wound", {"who": "ork"}),
        ("leaves", {"who": "ork", "state": "fled"}),
    ]
    events = [{"event": name, "text": name, "depth": 2} | values for name, values in happenings]
    viewer = replay_page.viewer(sim.Mission()).page
    path = tmp_path / "game.html"
    path.write_text(viewer(SimpleNamespace(), events), encoding="utf-8")
    return path


def test_the_command_writes_a_page_that_needs_no_network(tmp_path):
    out = tmp_path / "game.html"
    answer(["replay", "warzone", "scenario=sabotage", "--seed", "7", "--out", str(out)])
    page = out.read_text(encoding="utf-8")
    assert not re.search(r"https?:|\bsrc=|@import|<link", page)
    assert [side["name"] for side in data(page)["sides"]] == ["attacker", "defender"]
    assert "stand-in" in page.partition("<footer>")[2].lower()


def test_the_page_holds_the_log_and_what_each_event_changes(game, tmp_path):
    page = game.save(tmp_path / "game.html").read_text(encoding="utf-8")
    lines = re.findall(r'<div style="margin-left[^>]*>(.*)</div>', page)
    assert [html.unescape(line) for line in lines] == [event["text"] for event in game.events]
    things = {}
    assert len(data(page)["changes"]) == len(lines)
    for changes in data(page)["changes"]:
        for number, change in changes.items():
            things.setdefault(number, {"number": int(number)}).update(change)
    assert list(things.values()) == Board(game.events).things


def test_a_designers_names_are_escaped(oddly_named):
    page = oddly_named.read_text(encoding="utf-8")
    assert not any(name in page for name in NAMES)
    changes = [change for changes in data(page)["changes"] for change in changes.values()]
    assert {change.get("profile") for change in changes} >= set(NAMES)


def test_another_game_is_drawn_from_its_events(mission):
    page = mission.read_text(encoding="utf-8")
    assert data(page)["size"] == [72, 48]
    assert "psychic_test" in page


@in_a_browser
def test_the_controls_reach_their_moments_and_draw_them(game, tmp_path):
    turns, units = numbers(game.events, "turn"), numbers(game.events, "activation")
    ends, last = [unit - 1 for unit in units if unit > turns[2]], len(game.events) - 1
    steps = {
        "key('ArrowRight')": turns[2] + 1,
        "click('event-back')": turns[2],
        "key('ArrowRight', true)": ends[0],
        "click('unit-on')": ends[1],
        "key('PageDown')": turns[3] - 1,
        "click('turn-back')": turns[2] - 1,
        "key('End')": last,
        "click('event-on')": last,
        "slide(900)": 900,
        "all('.log div')[700].click()": 700,
        "location.hash = 'event=800'; await sleep(50)": 800,
        "key('Home')": turns[0] - 1,
    }
    playing = ["key(' '); await sleep(1000); click('play')", "await sleep(1000)"]
    opened, *seen = browse(game.save(tmp_path / "game.html"), [*steps, *playing], "#turn=3")
    assert opened["moment"] == turns[2]
    assert [step["moment"] for step in seen[:-2]] == list(steps.values())
    assert turns[0] < seen[-2]["moment"] == seen[-1]["moment"] < last
    for step in seen:
        assert (step["slider"], step["hash"]) == (step["moment"], f"#event={step['moment']}")
        assert not step["overflows"]
        board = Board(game.events[: step["moment"] + 1])
        assert {title.split(",")[0]: place for title, place in step["figures"]} == {
            figure["name"]: f"translate({figure['x']:zg} {-figure['y']:zg})"
            for figure in board.having(what="figure")
        }
        killed = [figure["side"] for figure in stills.fallen(board)]
        assert [int(row[2]) for row in step["losses"][1:]] == [killed.count(0), killed.count(1)]


@in_a_browser
def test_a_designers_names_stay_text_in_the_browser(oddly_named):
    [seen] = browse(oddly_named, [], "#end")
    assert seen["bold"] == 0
    assert set(seen["legend"]) >= set(NAMES)


@in_a_browser
def test_every_kind_of_thing_and_mark_is_drawn_and_in_the_legend(mission):
    [seen] = browse(mission, [], "#event=999")
    assert seen["marks"] == ["move", "shot", "blow", "blast", "flame", "wound"]
    things = {"lava flow", "objective", "mine", "token", "fumes", "plant", "helicopter", "fled"}
    assert set(seen["legend"]) >= things | set(seen["marks"])
    assert seen["figures"] == [["marine, attacker", "translate(1 -2) scale(4)"]]
    assert seen["losses"][2] == ["defender", "0", "0", "1"]


@in_a_browser
def test_a_french_page_keeps_no_english(tmp_path):
    battle = sim.Warzone(scenario="plunder", attacker={"points": 200}, defender={"points": 200})
    path = sim.replay(battle, seed=7, lang="fr").save(tmp_path / "partie.html")
    _, end = browse(path, ['key("End")'])
    assert end["losses"][0][:3] == ["camp", "sur la table", "hors de combat"]
    assert {"attaquant", "chef d’escouade", "zone du défenseur", "objet"} < set(end["legend"])
    assert all(re.search(r"\d, (attaquant|défenseur)", title) for title, _ in end["figures"])
    assert not end["overflows"]
    shown = re.sub(r"(?s)<(script|style|code).*?</\1>|<[^>]*>", " ", path.read_text("utf-8"))
    assert re.findall(r"(?i)\b(?:the|and|of|to|is|turn|rolls|moves)\b", shown) == []
