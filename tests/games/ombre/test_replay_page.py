"""A replay as a web page."""

import html
import re
from itertools import pairwise

import pytest

import sim
from sim.cli.main import answer
from sim.games.ombre.kit import pictures
from tests.browser import DESKTOP, PHONE, overflows
from tests.games.ombre.referee import Referee
from tests.reporting.watching import english_in, moment, scores


def owners_and_buildings(titles):
    drawn = [title.partition(": ")[2].lower().split(", ") for title in titles]
    terrain = {"river", "carbonite", "ruins"}
    return [own[0] for own in drawn], [next(iter({*own[1:]} - terrain), "none") for own in drawn]


@pytest.mark.parametrize("coalitions", [2, 4, 7])
def test_the_player_and_the_maps_show_what_the_referee_sees(visit, tmp_path, coalitions):
    keys = {"blue.strategy": "builder", "rulings.captured_buildings": "razed"}
    campaign = sim.Ombre(coalitions=coalitions, **keys)
    replay, drawing = sim.replay(campaign, seed=7, trial=41), campaign._map().drawing()
    page = visit(replay.save(tmp_path / "game.html"))
    assert page.locator("#journal .log > div").all_text_contents() == [
        event["text"] for event in replay.events
    ]
    maps = re.findall(r"(?s)<svg.*?</svg>", html.unescape(pictures(replay)))
    assert len(maps) == 5
    for picture in maps[1:]:
        page.click("#turn-on")
        referee = Referee(replay.to_dict()["settings"], drawing)
        referee.follow(replay.events[: moment(page) + 1])
        seen = referee.owner, referee.building
        assert owners_and_buildings(page.locator(".thing > title").all_text_contents()) == seen
        assert owners_and_buildings(re.findall("<title>(.*?)<", picture)) == seen
        assert scores(page) == [[referee.power(colour)] for colour in referee.colours]
    best, second = sorted(map(referee.power, referee.colours), reverse=True)[:2]
    ending = f"a power of {best} to {second}" if best > second else "share first place"
    assert ending in page.inner_text("#ending")
    lines = page.locator("#cast .did").all_text_contents()
    for colour, line in zip(referee.colours, lines, strict=True):
        won, taken, attacks, _, _ = map(int, re.findall(r"\d+", line))
        counts = [replay.metrics[f"{own}.{colour}"] for own in ("duels", "conquests", "attempts")]
        assert [won, taken, attacks] == counts


@pytest.mark.parametrize("strategy", ["greedy", "regicide", "investor"])
def test_a_replay_tells_each_conquests_score_and_is_still_the_trial_that_was_counted(strategy):
    campaign = sim.Ombre(yellow={"strategy": strategy}, red={"strategy": "turtle"})
    for row in sim.run(campaign, trials=25, seed=2).sample(25).to_dict("records"):
        replay = sim.replay(campaign, seed=2, trial=row.pop("trial"))
        assert replay.metrics == row
        kinds = [event["event"] for event in replay.events]
        assert {after for kind, after in pairwise(kinds) if kind == "taken"} == {"standing"}


def test_a_tie_break_is_in_the_goal_and_the_closing_sentence():
    campaign = sim.Ombre(rulings={"tie_break": "duels"})
    level, broken = (sim.run(own, trials=60, seed=1).sample(60) for own in (sim.Ombre(), campaign))
    replays = (
        sim.replay(campaign, seed=1, trial=n) for n in level.index[level["tie"] > broken["tie"]]
    )
    said = next(str(own) for own in replays if "the tie for first goes" in str(own).lower())
    assert "A tie goes to the most duels won" in said
    assert re.search(r"wins the campaign: level on a power of \d+, it has won more duels", said)


def test_a_designers_text_stays_text(tmp_path):
    campaign = sim.Ombre(strategies={"<b>x": {"mine": 1}}, red={"strategy": "<b>x"})
    page = sim.replay(campaign, seed=1).save(tmp_path / "game.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x" in page
    assert "<b>x" not in page


def test_an_experiment_with_no_viewer_gets_its_log(tmp_path):
    out = tmp_path / "roll.html"
    assert out.as_uri() in answer(["replay", "conquest", "ruins=true", "--out", str(out)])
    assert "Ruins: -2" in out.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("game.txt", "ends in .html"),
        ("no/game.html", "cannot be written"),
        ("mine.html", "your own file"),
    ],
)
def test_a_bad_destination_is_refused(tmp_path, name, said):
    (tmp_path / "mine.html").write_text("my own page")
    with pytest.raises(sim.InputError, match=said):
        sim.replay("conquest").save(tmp_path / name)
    assert (tmp_path / "mine.html").read_text() == "my own page"


@pytest.mark.parametrize("window", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_french_campaign(visit, tmp_path, window):
    campaign = sim.Ombre(coalitions=8, rulings={"planning": "binding"})
    french = sim.replay(campaign, seed=7, lang="fr")
    assert french.to_dict() == sim.replay(campaign, seed=7).to_dict()
    assert "l’hexagone" in str(french)
    page = visit(french.save(tmp_path / "campagne.html"), window)
    assert page.inner_text("h1").endswith("à 8 coalitions, avec des plans fixés")
    page.locator(".thing").first.click()
    assert page.inner_text("#said").startswith("Hexagone 0\u00a0: ")
    followed = page.inner_text("#following")
    page.click("#unit-on")
    assert page.inner_text("#acting") == followed
    roll = next(n for n, event in enumerate(french.events) if event["event"] == "conquest_roll")
    page.locator("#slider").fill(str(roll))
    dice = french.events[roll]
    assert page.locator("#layer-marks .roll circle").count() == dice["first"] + dice["second"]
    assert english_in(page) == []
    assert not overflows(page)
