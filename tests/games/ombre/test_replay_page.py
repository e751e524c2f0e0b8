"""A replay as a web page."""

import html
import re

import pytest

import sim
from sim.cli.main import answer
from tests.games.ombre.referee import Referee


def test_the_page_has_every_event_and_the_map_after_each_turn(tmp_path):
    keys = {"red.strategy": "builder", "rulings.captured_buildings": "razed"}
    replay = sim.replay(sim.Ombre(**keys), seed=7, trial=41)
    page = html.unescape(replay.save(tmp_path / "game.html").read_text(encoding="utf-8"))
    assert all(event["text"] in page for event in replay.events)
    assert "http" not in page
    pictures = re.findall(r"<svg.*?</svg>", page, re.DOTALL)
    assert len(pictures) == 5 + 4  # the overview, then one under each turn's log
    ends = [n for n, event in enumerate(replay.events) if event["event"] == "standings"]
    for picture, end in zip(pictures[1:5], ends, strict=True):
        referee = Referee(replay.to_dict()["settings"]).follow(replay.events[: end + 1])
        drawn = [title.split(", ") for title in re.findall(r"<title>Hex \d+: (.*?)<", picture)]
        assert [words[0] for words in drawn] == referee.owner
        terrain = {"river", "carbonite", "ruins"}
        standing = [next(iter(set(words[1:]) - terrain), "none") for words in drawn]
        assert standing == referee.building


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


def test_a_french_campaign(tmp_path):
    french = sim.replay("ombre", seed=7, lang="fr")
    page = french.save(tmp_path / "campagne.html").read_text("utf-8")
    assert french.to_dict() == sim.replay("ombre", seed=7).to_dict()
    assert '<html lang="fr">' in page
    assert "<title>Hexagone 7\u00a0: Jaune, ruines</title>" in page
    assert "Tour 4\u00a0: Jaune " in page
    assert "l’hexagone" in str(french)
    assert " hex " not in str(french) + page
