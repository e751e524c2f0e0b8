"""A battle's replay page: its contents in Python, and its player in a browser."""

import html
import json
import re
from itertools import pairwise

import pytest

import sim
from sim.cli.main import answer
from sim.reporting.battle import stills
from sim.reporting.battle.board import Board
from sim.reporting.html import replay_page
from tests.browser import DESKTOP, PHONE, overflows
from tests.reporting.watching import english_in, moment, on_screen, pinch, scale, scores

NAMES = ["<b>x</b>", "</script><b>y", "<!--<script>"]
LAST_WORDS = "all => all.map(item => item.lastChild.textContent)"
SIDES = ("attacker", "defender")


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
    path.write_text(viewer(sim.Mission(), events), encoding="utf-8")
    return path


def test_the_command_writes_a_page_that_needs_no_network(tmp_path):
    out = tmp_path / "game.html"
    answer(["replay", "warzone", "scenario=sabotage", "--seed", "7", "--out", str(out)])
    page = out.read_text(encoding="utf-8")
    assert not re.search(r"https?:|\bsrc=|@import|<link", page)
    assert [side["id"] for side in data(page)["sides"]] == ["attacker", "defender"]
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
    for thing in things.values():
        thing.pop("member", None)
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


def test_the_controls_reach_their_moments_and_draw_them(visit, game, tmp_path):
    turns, units = numbers(game.events, "turn"), numbers(game.events, "activation")
    ends, last = [unit - 1 for unit in units if unit > turns[2]], len(game.events) - 1
    page = visit(game.save(tmp_path / "game.html"), fragment="#turn=3")
    assert moment(page) == turns[2]
    page.get_by_role("tab", name="Log").click()
    press, click = page.keyboard.press, page.click
    steps = [
        (press, "ArrowRight", turns[2] + 1),
        (click, "#event-back", turns[2]),
        (press, "Shift+ArrowRight", ends[1]),  # the end of the turn's first activation
        (click, "#unit-on", ends[2]),
        (press, "PageDown", turns[3] - 1),
        (click, "#turn-back", turns[2] - 1),
        (press, "End", last),
        (click, "#event-on", last),
        (page.locator("#slider").fill, "900", 900),
        (click, "#journal .log > div:nth-child(701)", 700),
        (press, "Home", turns[0] - 1),
    ]
    for act, what, reached in steps:
        act(what)
        assert (moment(page), page.url.partition("#")[2]) == (reached, f"event={reached}"), what
        board = Board(game.events[: reached + 1])
        assert on_screen(page, "figure") == {
            figure["name"]: (figure["x"], figure["y"]) for figure in board.having(what="figure")
        }
        assert page.locator("#layer-fallen path").count() == len(stills.fallen(board))
    press("Space")
    page.wait_for_function(f"document.getElementById('slider').value > {turns[0]}")
    click("#play")
    paused = moment(page)
    page.wait_for_timeout(400)
    assert moment(page) == paused < last


@pytest.fixture(scope="module", params=["warzone", "mission"])
def french(request, tmp_path_factory):
    """A game of each kind that is played for ground, and its page."""
    battle = sim.Warzone() if request.param == "warzone" else sim.Mission(mission="take_and_hold")
    replay = sim.replay(battle, seed=7, trial=3, lang="fr")
    return replay, replay.save(tmp_path_factory.mktemp("french") / "partie.html")


@pytest.mark.parametrize("window", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_french_page_tells_the_game_in_french_and_fits(visit, french, window):
    replay, path = french
    page = visit(path, window)
    assert re.fullmatch(r"Bataille de \w+\s: [^=]+", page.inner_text("h1"))
    assert re.match(r"L’attaquant gagne|Le défenseur gagne|Égalité", page.inner_text("#ending"))
    assert "objectif" in page.inner_text("#goal")
    assert page.locator("#play").bounding_box()["y"] + 44 < window["viewport"]["height"]
    for at in [numbers(replay.events, "turn")[2], len(replay.events) - 1]:
        page.locator("#slider").fill(str(at))
        told = {e["side"]: e["points"] for e in replay.events[: at + 1] if e["event"] == "standing"}
        assert scores(page) == [[told[side]] for side in SIDES]
    won = [bool(replay.metrics[f"win.{side}"]) for side in SIDES]
    assert [own == "gagne" for own in page.locator(".card .lead").all_text_contents()] == won
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert not overflows(page)
    assert english_in(page) == []
    roles = {event["role"].replace("_", " ") for event in replay.events if event["event"] == "role"}
    assert roles
    assert not [role for role in roles if re.search(rf"\b{role}\b", page.text_content("#cast"))]


def test_one_unit_can_be_followed(visit, french):
    replay, path = french
    page = visit(path)
    unit = page.locator("#cast button").nth(1)
    tag = re.search(r"A\d+", unit.inner_text())[0]
    unit.click()
    assert tag in page.inner_text("#following")
    bright = page.locator("#layer-figure .thing:not(.other) > title").all_text_contents()
    assert bright
    assert all(f" {tag}." in title for title in bright)
    for _ in range(2):
        page.click("#unit-on")
        assert tag in page.inner_text("#acting")
    assert "rôle" in page.inner_text("#following")
    lines = page.locator("#journal .log > div:not([hidden])").all_text_contents()
    assert len(lines) < len(replay.events) / 2
    page.reload()
    assert tag in page.inner_text("#following")
    page.keyboard.press("Escape")
    assert page.locator(".thing.other").count() == 0


def test_a_phone_zooms_pans_and_picks_a_unit_by_touch(visit, french):
    page = visit(french[1], PHONE)
    figure = page.locator("#layer-figure .thing").last
    whole = scale(page)
    pinch(page, 40, 120)
    assert scale(page) == pytest.approx(3 * whole, rel=0.05)
    before = figure.bounding_box()["x"]
    pinch(page, 60, 60, shift=50)
    assert figure.bounding_box()["x"] - before == pytest.approx(50, abs=2)
    assert page.is_hidden("#following")
    while scale(page) > 1.001 * whole:
        page.tap("#zoom-out")
    figure.tap(force=True)
    assert page.is_visible("#following")
    assert scale(page) > 1.5 * whole


def test_in_a_phase_each_step_is_one_units_shooting(tmp_path):
    replay = sim.replay("mission", seed=7)
    page = data(replay.save(tmp_path / "game.html").read_text("utf-8"))
    shooters = []
    for (start, member), (end, _) in pairwise(page["steps"]):
        shots = [event for event in replay.events[start:end] if event["event"] == "fires"]
        if tags := {re.search(r"([AD]\d+)\.", e.get("passenger", e["who"]))[1] for e in shots}:
            assert [re.search(r"[AD]\d+", page["cast"][member]["name"])[0]] == [*tags]
            shooters.append(member)
    phases = sum(event.get("phase") == "shooting" for event in replay.events)
    assert len(shooters) > 2 * phases


def test_each_units_line_adds_up_to_the_games_losses(tmp_path):
    replay = sim.replay(sim.Warzone(scenario="annihilation"), seed=2)
    cast = data(replay.save(tmp_path / "game.html").read_text("utf-8"))["cast"]
    killed = Board(replay.events).things
    for side in range(2):
        said = " ".join(member["did"] for member in cast if member["side"] == side)
        dead = sum(own["gone"] == "killed" and own["side"] != side for own in killed)
        assert sum(map(int, re.findall(r"took out (\d+)", said))) == dead > 0
        fired = [e for e in replay.events if e["event"] in ("fires", "attacks_piece")]
        own = sum(f" {'AD'[side]}" in event["who"] for event in fired)
        assert sum(map(int, re.findall(r"fired (\d+)", said))) == own


def test_a_designers_names_stay_text_in_the_browser(visit, oddly_named):
    page = visit(oddly_named, fragment="#end")
    assert page.locator(":not(.score) > b").count() == 0
    assert set(page.locator("#legend li").evaluate_all(LAST_WORDS)) >= set(NAMES)
    assert all(name in page.inner_text("#cast") for name in NAMES)


def test_every_kind_of_thing_and_mark_is_drawn_and_in_the_legend(visit, mission):
    page = visit(mission, fragment="#event=999")
    marks = page.locator("#layer-marks > g").evaluate_all("all => all.map(g => g.classList[0])")
    assert marks == ["move", "shot", "blow", "blast", "flame", "wound"]
    things = {"lava flow", "objective", "mine", "token", "fumes", "plant", "helicopter", "fled"}
    assert set(page.locator("#legend li").evaluate_all(LAST_WORDS)) >= things | set(marks)
    assert on_screen(page, "figure") == {"marine": (1, 2)}
    assert page.locator(".card .count").last.inner_text() == "0 on the table, 1 lost"


@pytest.mark.parametrize("window", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_studys_page_plays_an_upset_in_place(visit, upset, window):
    page = visit(upset, window)
    player = page.frames[1]
    won = int(re.search(r"its winner won (\d+) of the first 60", page.inner_text("main"))[1])
    assert 0 < won <= 30
    start = moment(player)
    player.click("#turn-on")
    assert moment(player) > start
    frame, foot = page.locator("iframe").bounding_box(), player.locator("footer").bounding_box()
    assert 0 <= frame["y"] + frame["height"] - foot["y"] - foot["height"] < 30
    assert "Rests on stand-ins" in player.inner_text("footer")
    assert not overflows(page)
    assert page.is_hidden(".on-paper img")
    page.emulate_media(media="print")
    assert page.is_visible(".on-paper img")


@pytest.fixture(scope="module")
def upset(tmp_path_factory):
    study = tmp_path_factory.mktemp("study") / "duel.toml"
    study.write_text(
        'experiment = "warzone"\nscenario = "annihilation"\n'
        "attacker.points = 200\ndefender.points = 200\n"
        '[[steps]]\nverb = "replay"\ntrial = "upset"\n'
    )
    answer(["report", str(study), "--seed", "1", "--out", str(study.with_suffix(".html"))])
    return study.with_suffix(".html")
