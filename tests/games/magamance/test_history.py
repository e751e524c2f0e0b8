"""A season under way. Points are worked out from the rulebook's table."""

import json
import re
from datetime import date
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.cli.main import answer
from sim.games.magamance.files.history import read_history
from tests.core.files.books import xlsx
from tests.games.magamance import forecasts
from tests.games.magamance.test_season import OUTCOMES, POINTS, _touching
from tests.support import means
from tests.verbs.starters.playing import FEW, next_words

HEADER = "Evening,Player,Opponent,Tier,Result"
GAMES = [
    "1,Goku,Truk,tertiary,win",  # 3 and 1
    "2,Zoé,Goku,tertiary,draw",  # 2 and 2
    "3,Truk,Goku,secondary,loss",  # 2 and 4
    "4,Truk + Zoé,Goku,tertiary,win",  # 3 each, and 1
]
QUICK = {"trials": 200, "seed": 1, "threads": 1}


@pytest.fixture
def club(tmp_path):
    def write(*rows, header=HEADER):
        (path := tmp_path / "club.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return path

    return write


def ran(path, **keys):
    return sim.run(sim.Magamance(history=path, **keys), **QUICK).to_dict()


def mean(document, metric):
    return next(row["mean"] for row in document["rows"] if row["metric"] == metric)


def test_todays_standings_and_a_finished_season(club):
    found = ran(club(*GAMES), evenings=4)
    fields = ("place", "player", "name", "points", "won", "drawn", "lost")
    assert [tuple(row[field] for field in fields) for row in found["standings"]] == [
        (1, "player1", "Goku", 10, 2, 1, 1),
        (2, "player2", "Truk", 6, 1, 0, 2),
        (3, "player3", "Zoé", 5, 1, 1, 0),
    ]
    assert [mean(found, f"points.player{n}") for n in (1, 2, 3)] == [10, 6, 5]
    assert [mean(found, f"territories.player{n}") for n in (1, 2, 3)] == [13, 12, 14]
    assert mean(found, "win.player1") == mean(found, "top_attendance.player1") == 1
    assert "3 of its 3 wins: each trial draws them among the legal ones" in found["warnings"][0]


@pytest.mark.parametrize("seed", range(4))
def test_a_whole_seasons_sheet_gives_the_printed_points(club, seed):
    season = sim.replay(sim.Magamance(evenings=30, rulings={"team_games": 0.3}), seed=seed)
    rows = forecasts.sheet(season.events, 30).splitlines()[1:]
    points = {}
    for _, *sides, tier, result in (row.split(",") for row in rows):
        outcome = OUTCOMES.index(result)
        for side, own in zip(sides, (outcome, 2 - outcome), strict=True):
            for name in side.split(" + "):
                points[name] = points.get(name, 0) + POINTS[tier][own]
    found = ran(club(*rows), evenings=30)
    assert list(found["names"].values()) == list(points)
    finals = [row for row in found["rows"] if row["metric"].startswith("points.")]
    assert [row["mean"] for row in finals] == list(points.values())


def test_the_same_games_under_another_points_table(club):
    sweep = {"rules.tiers.tertiary.points.draw": [2, 9]}
    result = sim.run(sim.Magamance(history=club(*GAMES)), sweep=sweep, **QUICK)
    tables = [(row["name"], row["points"]) for row in result.to_dict()["standings"]]
    assert tables == [("Goku", 10), ("Truk", 6), ("Zoé", 5), ("Goku", 17), ("Zoé", 12), ("Truk", 6)]
    assert "12 (no. 2)" in repr(result)
    assert "win.player3 (Zoé)" in repr(result)


def test_the_last_evening_by_hand(club):
    """Ana leads by 2 and borders a secondary, so they play for 4, 3 or 2. They draw."""
    found = ran(club("1,Ana,Bob,tertiary,win"), evenings=2, attendance=1, draws=1)
    assert [mean(found, f"points.player{n}") for n in (1, 2)] == [6, 4]
    assert [(row["needs"], row["likely_gain"]) for row in found["standings"]] == [(2, 3), (6, 3)]


def conquests(path, seed, **keys):
    events = sim.replay(sim.Magamance(history=path, **keys), seed=seed).events
    return [(e["who"], e["sector"], e["territory"]) for e in events if e["event"] == "conquest"]


@pytest.mark.parametrize("seed", range(5))
def test_omitted_territories_are_drawn_among_the_legal_ones(club, seed):
    tiers = ("tertiary", "secondary", "hq")
    path = club(*(f"{n + 1},Ana,Bob,{tier},win" for n, tier in enumerate(tiers)), "4,Bob,Ana,R,win")
    first, second, third, fourth = conquests(path, seed, evenings=4)
    assert first[:2] == second[:2] == ("Ana", "Bob")
    assert first[2][0] + second[2][0] == "TS"
    assert first[2] in _touching(second[2])
    assert (third, fourth) == (("Ana", "Bob", "HQ"), ("Bob", "Bob", "HQ"))


def test_a_tier_that_no_border_allows_scores_in_full_and_takes_a_legal_territory(club):
    path = club("1,Goku,Truk,secondary,win")
    assert [row["points"] for row in ran(path, evenings=1)["standings"]] == [4, 2]
    assert conquests(path, 1, evenings=1)[0][2].startswith("T")


def test_territories_missions_armies_and_veterans_may_be_given(club):
    path = club(
        "1,Ana,Bob,,win,Night fight,T5,",
        "2,Ana,Bob,secondary,win,,tertiary,",
        "3,Ana,Bob,secondary,loss,,T5,Bob",
        *("", "Player,Army,Veterans", "Ana,horde,5", "Bob,,0", "Cleo,Space hamsters,0"),
        header=f"{HEADER},Mission,Territory,Sector",
    )
    first, second, third = conquests(path, 1, evenings=3)
    assert (first, second[2][0], third) == (("Ana", "Bob", "T5"), "T", ("Bob", "Bob", "T5"))
    events = sim.replay(sim.Magamance(history=path, evenings=3), seed=1).events
    assert next(e["mission"] for e in events if e["event"] == "mission") == "night_fight"
    assert {e["army"] for e in events if e["event"] == "outcome" and e["who"] == "Ana"} == {"horde"}
    found = ran(path, evenings=3)
    assert mean(found, "skills") == pytest.approx(5 / 3)
    assert "'Space hamsters', so one is drawn" in " ".join(found["warnings"])


def test_strength_and_attendance_follow_the_games_and_narrow_with_them(club):
    def form(evenings):
        results = ("win", "win", "win", "loss")
        rows = [
            f"{n + 1},Ana,{'BC'[n % 5 == 0]},tertiary,{results[n % 4]}" for n in range(evenings)
        ]
        return {row["name"]: row for row in ran(club(*rows), evenings=200)["standings"]}

    few, many = form(10), form(200)
    assert many["Ana"]["strength_low"] > 0.5 > many["B"]["strength_high"]
    for field in ("strength", "attendance"):
        widths = [own["B"][f"{field}_high"] - own["B"][f"{field}_low"] for own in (few, many)]
        assert widths[0] > 2 * widths[1]
    # With 200 evenings, it is close to the usual interval of a share: 80% ± 1.96 × 2.8.
    interval = [many["B"][f"attendance{end}"] for end in ("_low", "", "_high")]
    assert interval == pytest.approx([0.745, 0.8, 0.855], abs=0.01)
    assert many["C"]["attendance"] == pytest.approx(0.2, abs=0.01)  # under `least_attendance`


def test_forecasts_from_half_a_season_are_calibrated(tmp_path):
    found = forecasts.forecasts(sim.Magamance(skill_spread=0.7), 60, tmp_path, trials=200)
    pairs = np.concatenate(list(found.values()))
    for _, chance, happened, error in forecasts.bands(pairs):
        assert abs(chance - happened) < 3 * error + 0.01
    brier = ((pairs[:, 0] - pairs[:, 1]) ** 2).mean()
    assert brier < 0.8 * pairs[:, 1].var()  # and say more than "anyone may win"


def test_a_table_rewards_skill_as_far_as_the_better_player_ends_ahead():
    def rewarded(**keys):
        return means(sim.Magamance(players=2, attendance=1, **keys), 2000)["skill_rewarded"]

    unbeatable = {"player1": {"skill": 50}, "draws": 0, "evenings": 1}
    assert rewarded(**unbeatable) == 1
    assert rewarded(**unbeatable, **{"rules.tiers.tertiary.points.loss": 3}) == 0.5
    assert rewarded(**unbeatable, **{"rules.tiers.tertiary.points.loss": 4}) == 0
    assert rewarded() == 0.5
    assert rewarded(skill_spread=2) > rewarded(skill_spread=0.3) > 0.5


def test_every_table_and_page_shows_the_names(club, tmp_path):
    path = club(*GAMES, "5,<b>$x$,Zoé,tertiary,win")
    season = sim.Magamance(history=path)
    result = sim.run(season, out=tmp_path / "kept", lang="fr", **QUICK)
    assert "&lt;b&gt;$x$" in result._repr_html_()
    assert "──" not in result._repr_html_()  # every table is a real one
    assert "victoire de Zoé" in repr(sim.load(tmp_path / "kept", lang="fr"))
    assert "Zoé" in result.save(tmp_path / "rows.csv").read_text("utf-8")
    compared = sim.compare(season, sweep={"evenings": [5, 20]}, **QUICK)
    assert "win.player3 (Zoé)" in repr(compared)
    assert "Zoé" not in repr(sim.run("magamance", lang="fr", **QUICK))


def test_the_template_plays_alike_in_every_format_and_language(tmp_path):
    files = [(lang, f"{lang}{end}") for lang in ("en", "fr") for end in (".csv", ".xlsx", ".ods")]
    words = [next_words("season", str(tmp_path / file), "--lang", lang) for lang, file in files]
    played = [json.loads(answer([*own, *FEW])) for own in words]
    assert [own["rows"] for own in played] == [played[0]["rows"]] * 6
    assert [row["points"] for row in played[0]["standings"]] == [11, 10, 9, 9]
    assert not [said for own in played for said in own["warnings"] if "left out" in said]


FRENCH = [
    ["Soirée", "Joueur", "Adversaire", "Territoire joué", "Résultat", "Remarques"],
    [1, "Goku", "Truk", "Tertiaire", "V", "serré"],
    [2, "Zoé", "goku ", "tertiaire", "N"],
    [3, "TRUK", "Goku", "Secondaire", "D"],
    [4, "Truk et Zoe", "Goku", "tertiaire", "V"],
]
SAVED = {
    "french": FRENCH,
    "dates": [FRENCH[0], *([date(2026, 5 + row[0], 9 - row[0]), *row[1:]] for row in FRENCH[1:])],
    "headings": [
        FRENCH[0],
        *(own for n, *row in FRENCH[1:] for own in ([f"Soir {n}"], ["", *row])),
    ],
    "winners": [
        [*row[:4], winner]
        for row, winner in zip(FRENCH, ["Vainqueur", "goku", "nul", "Goku", "Truk"], strict=True)
    ],
    "a total and a game to come": [*FRENCH, [5, "Goku", "Truk", "tertiaire"], ["Total", 5]],
}


@pytest.mark.parametrize("form", SAVED)
def test_a_sheet_reads_the_same_however_a_club_keeps_it(club, tmp_path, form):
    (path := tmp_path / "club.xlsx").write_bytes(xlsx(SAVED[form]))
    found, clean = read_history(path), read_history(club(*GAMES))
    assert (found.players, found.games) == (["Goku", "Truk", "Zoé"], clean.games)
    assert len(found.warnings) == 2 * ("total" in form)


def test_a_name_that_looks_like_a_slip_is_said(club):
    [said] = read_history(club(*GAMES, "5,Gokou,Truk,tertiary,win")).warnings
    assert said.startswith("'Gokou' and 'Goku' are two players.")


REFUSED = {
    "alone": (["1,Goku,goku ,tertiary,win"], "line 2: 'Goku' is in this game twice"),
    "twice": ([GAMES[0], "1,Zoé,Truk,tertiary,win"], "line 3: 'Truk' already plays .* line 2"),
    "result": (["1,Goku,Truk,tertiary,3-1"], "line 2, column 'Result': expected win, draw"),
    "d": (["1,Goku,Truk,tertiary,D"], "column 'Result': expected win, draw"),
    "tier": (["1,Goku,Truk,secondry,win"], "column 'Tier': .*did you mean secondary"),
    "no tier": (["1,Goku,Truk,,win"], "column 'Tier': is empty"),
    "no evening": ([",Goku,Truk,tertiary,win"], "column 'Evening': is empty"),
    "no opponent": (["1,Goku,,tertiary,win"], "column 'Opponent': is empty"),
    "error": (["1,#REF!,Truk,tertiary,win"], "column 'Player': holds the spreadsheet's error"),
    "three allies": (["1,A + B + C,D,tertiary,win"], "one player or two"),
    "late": (["25,Goku,Truk,tertiary,win"], "set evenings to 25 or more"),
    "year": (["2026,Goku,Truk,tertiary,win"], "limit of 500 evenings"),
    "empty": ([], "fewer than two players"),
    "crowd": ([f"1,A{n},B{n},tertiary,win" for n in range(33)], "line 34, .* limit of 64 players"),
    "long": (["1,A,B,tertiary,win"] * 4001, "limit of 4,000 games"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_a_refusal_names_the_row_and_the_cause(club, form):
    rows, said = REFUSED[form]
    with pytest.raises(sim.InputError, match=f"club.csv.*{said}"):
        sim.Magamance(history=club(*rows))


def test_played_battles_go_on_from_the_sheet(club):
    season = sim.Magamance(history=club(*GAMES), evenings=5, attendance=1, battles="played")
    found = sim.run(season, trials=4, seed=1).to_dict()
    assert [row["points"] for row in found["standings"]] == [10, 6, 5]
    assert [mean(found, f"games.player{n}") for n in (1, 2, 3)] == [5, 4, 3]


def test_a_sheet_kept_from_0_2_still_opens():
    kept = Path(__file__).parents[2] / "verbs/starters/kept/saison.csv"
    assert [row["points"] for row in ran(kept)["standings"]] == [11, 10, 9, 9]


def test_a_studys_page_calls_nobody_by_number(club, tmp_path):
    club(*GAMES)
    (study := tmp_path / "club.toml").write_text('experiment = "magamance"\nhistory = "club.csv"')
    page = sim.report(study, out=tmp_path, lang="fr", **QUICK).read_text("utf-8")
    assert re.search(r"%\s±[\d,]+ pour Zoé", page)  # in the finding
    assert "Zoé attaque" in page  # in the season to read
    assert not re.search(r"du joueur\s\d", page)


@pytest.mark.parametrize(
    ("labels", "order", "said"),
    [
        ("# 1|# 2|# 3", "Ann Bob Cid", ""),
        ("15 mars 2026|lundi 2 février 2026|5 janv. 2026", "Cid Bob Ann", ""),
        ("Soirée 3 (mars)|Soirée 2|Soirée n°1", "Cid Bob Ann", ""),
        ("1/5/2026|2/2/2026|3/1/2026", "Ann Bob Cid", "with the month first"),
        ("15/11/2026|02/12/2026|15/01/2026", "Cid Ann Bob", "'15/01/2026' follows '02/12/2026'"),
        ("15/01/2026|02/02/2026|15/03/2062", "Ann Bob Cid", "'15/03/2062' follows"),
        ("3|2 bis|1", "Ann Bob Cid", "in the order of the file"),
        ("1|2|33", "Ann Bob Cid", "30 evenings have no game before '33'"),
    ],
)
def test_evenings_are_put_in_order_and_a_doubt_is_said(club, labels, order, said):
    players = zip(labels.split("|"), ("Ann", "Bob", "Cid"), strict=True)
    read = read_history(club(*(f"{label},{name},Zed,tertiary,win" for label, name in players)))
    assert [read.players[game.sides[0][0]] for game in read.games] == order.split()
    assert [said in own for own in read.warnings] == [True] * bool(said)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (["5,Goku,Exempt,tertiary,win"], "'Exempt' is no player"),
        (["", "Player,Wins,Points", "Goku,2,10", "Truk,1,6"], "Column 'Wins' is unknown"),
    ],
)
def test_byes_and_standings_add_no_player_and_no_game(club, rows, said):
    read = read_history(club(*GAMES, *rows))
    assert (read.players, len(read.games)) == (["Goku", "Truk", "Zoé"], 4)
    assert said in read.warnings[0]


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (["5,Goku (orks),Truk,tertiary,win"], "'Goku (orks)' and 'Goku' are two players"),
        (["# Evening 5", ",Ann,Bob,tertiary,win"], "If it heads the rows below, remove its #"),
    ],
)
def test_a_remark_that_changes_the_reading_is_said(club, rows, said):
    assert [said in own for own in read_history(club(*GAMES, *rows)).warnings] == [True]


def test_max_is_a_player_though_his_row_lacks_a_cell(club):
    rows = ["Ann,Bob,1,tertiary,win,Night fight", "Ann,Bob,2,tertiary,win,Night fight"]
    header = "Player,Opponent,Evening,Tier,Result,Mission"
    assert len(read_history(club(*rows, "Max,Bob,3,tertiary,win,", header=header)).games) == 3
