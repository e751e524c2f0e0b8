import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.analysis.recorded_games import read_records
from sim.cli.main import answer
from sim.core.experiments.study import open_study
from tests.analysis.known import row, two_dice
from tests.core.files import books


def conquests(path, games, seed, shift=lambda attempt: 0):
    """Attacks rolled here, by the rulebook, with `shift` added to each roll."""
    dice, lines = random.Random(seed), ["attempt,success"]
    for game in range(games):
        attempt = (4, 7)[game % 2]
        total = dice.randint(1, 6) + dice.randint(1, 6) - (attempt - 1) + shift(attempt)
        lines.append(f"{attempt},{int(total >= 3)}")
    path.write_text("\n".join(lines))
    return sim.check("conquest", path, trials=50_000, seed=seed, threads=1)


@pytest.mark.parametrize("games", [8, 200])
def test_games_drawn_from_the_model_are_accepted_19_times_in_20(tmp_path, games):
    rejected = sum(not conquests(tmp_path / "g.csv", games, seed).agrees for seed in range(100))
    assert rejected <= 10


def test_enough_games_from_a_changed_model_are_rejected_and_a_few_are_not(tmp_path):
    def rejected(games):
        runs = [conquests(tmp_path / "g.csv", games, seed, lambda _: 1) for seed in range(20)]
        return sum(not found.agrees for found in runs)

    assert rejected(400) == 20
    assert rejected(10) <= 5


def test_errors_that_cancel_in_the_total_are_caught_setting_by_setting(tmp_path):
    assert two_dice(5) + two_dice(10) == two_dice(6) + two_dice(9)
    found = conquests(tmp_path / "g.csv", 600, 1, lambda attempt: 1 if attempt == 4 else -1)
    assert row(found)["expected_low"] < row(found)["observed"] < row(found)["expected_high"]
    assert not found.agrees
    assert "disagree with the model on success" in " ".join(str(found).split())


def test_it_says_what_so_few_games_cannot_detect(tmp_path):
    (tmp_path / "g.csv").write_text("success\n" + "1\n0\n" * 10)
    found = sim.check(sim.Conquest(attempt=5), tmp_path / "g.csv", trials=100_000, seed=1)
    chance = float(two_dice(7))
    assert row(found)["low"] < chance < row(found)["high"]
    assert (row(found)["observed"], row(found)["games"]) == (0.5, 20)
    expected = (1.96 + 0.84) * (chance * (1 - chance) / 20) ** 0.5
    assert row(found)["detectable"] == pytest.approx(expected, rel=0.01)
    assert "smaller than 31 points could well go unseen" in " ".join(str(found).split())
    assert found.plot().get_label() == "20 games agree with the model"


def test_one_impossible_game_is_enough(tmp_path):
    (tmp_path / "g.csv").write_text("level,bonus,failed\n19,3,1\n")  # no d20 is above 22
    assert not sim.check("survival", tmp_path / "g.csv", trials=100_000, seed=1).agrees


def test_means_and_winners(tmp_path):
    def agrees(played):
        lines = ["winner;power.yellow"]
        for trial in range(80):
            metrics = sim.replay(played, seed=5, trial=trial).metrics
            won = next(name for name in metrics if metrics[name] and name[:3] in ("win", "tie"))
            lines.append(f"{won.removeprefix('win.')};{metrics['power.yellow']}")
        (tmp_path / "g.csv").write_text("\n".join(lines))
        words = ["check", "ombre", str(tmp_path / "g.csv"), "--trials", "4000", "--seed", "1"]
        return {r["metric"]: r["agrees"] for r in json.loads(answer([*words, "--json"]))["rows"]}

    assert set(agrees(sim.Ombre()).values()) == {True}
    skilled = agrees(sim.Ombre(yellow={"skill": 1}))
    assert not skilled["win.yellow"]
    assert not skilled["power.yellow"]


def read(tmp_path, content, experiment="march"):
    path = tmp_path / "g.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    records = read_records(open_study(experiment), path)
    return [(group.cell.swept, group.games) for group in records.groups], records.warnings


CLEAN = (
    "environment,night,squad.spacing,routed,firepower\ndesert,true,1.5,0,0.45\njungle,false,2,1,1\n"
)
FRENCH = (
    "Environment;Night;Squad spacing;Routed;Firepower\r\n"
    "Désert;VRAI;1,5;non;45 %\r\nJungle;FAUX;2;x;1\r\n"
)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        FRENCH.encode("cp1252"),
        FRENCH.encode("utf-8-sig"),
        FRENCH.replace(";", "\t").encode("utf-16"),
        "sep=;\n" + FRENCH,
        FRENCH.replace("Environment;Night", "Milieu;Nuit").replace("Routed", "Déroute"),
        pytest.param(books.xlsx([line.split(";") for line in FRENCH.splitlines()]), id="xlsx"),
        pytest.param(
            books.ods(*(books.row(*map(books.cell, line.split(","))) for line in CLEAN.split())),
            id="ods",
        ),
        "Our games, night and day\nnight\n\n" + CLEAN.replace("\n", "\n,,,,\n"),
        CLEAN.replace(",", " , ").replace("desert", '"desert"'),
        CLEAN.replace("1.5", '"1,5"').replace(",0,", ",0.0,"),
        CLEAN.replace("\n", ",,\r"),
        "," + CLEAN.replace("\n", "\n,"),
        CLEAN.replace("jungle", CLEAN.partition("\n")[0] + "\njungle"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    keys = ("environment", "night", "squad.spacing")
    assert read(tmp_path, content) == (
        [
            (
                dict(zip(keys, ("desert", True, 1.5), strict=True)),
                [{"routed": 0, "firepower": 0.45}],
            ),
            (dict(zip(keys, ("jungle", False, 2), strict=True)), [{"routed": 1, "firepower": 1}]),
        ],
        [],
    )


def test_nothing_is_left_out_without_a_word(tmp_path):
    games, warnings = read(tmp_path, "who,levle,night,killed\nAl,12,,1\nBo,13,1,\nTotal,,,1\n")
    assert games == [({"night": False}, [{"killed": 1}])]
    said = " ".join(warnings)
    for part in (
        "'who' is unknown",
        "Did you mean level?",
        "'night' is empty",
        "'killed' is empty",
    ):
        assert part in said
    assert "line 4 is a total" in said


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "no row names the columns"),
        ("level,killed\n", "no game has an outcome"),
        ("level\n12\n", "no game has an outcome"),
        ("level,killed\n12,1\n25,1\n", "line 3, column 'level': level must be"),
        ("environment,killed\nmoon,1\n", "line 2, column 'environment'"),
        ("killed\nsome\n", "line 2, column 'killed': expected a number"),
        ("killed\n1.5\n", "whole number"),
        ("killed\n-1\n", "cannot be negative"),
        ("routed\n2\n", "yes or no"),
        ("routed\n-1\n", "yes or no"),
        ("turns;killed\n1,000;1\n", "two ways"),
        ("turns;killed\n1.000;1\n", "two ways"),
        ("level,firepower\n12,0,45\n", "line 2: 3 cells under 2 titles"),
        ('level,killed\n12,1\n"13,1\n14,1\n', "line 3: a quote"),
        ("killed,Killed\n1,1\n", "twice"),
        (b"PK\x03\x04\x00\x00", "damaged"),
        (b"\x89PNG\x00\x00", "not a text file"),
        pytest.param("killed\n" + "1\n" * 500_000, "limit of 100,000 rows", id="large"),
    ],
)
def test_refusals_name_the_place(tmp_path, content, said):
    with pytest.raises(sim.InputError, match=said) as caught:
        read(tmp_path, content)
    assert "g.csv" in str(caught.value)


def test_a_winner_must_be_a_side_and_agree_with_the_other_columns(tmp_path):
    games, _ = read(tmp_path, "Vainqueur\nJaune\nÉgalité\n", "ombre")
    assert [(game["win.yellow"], game["tie"]) for game in games[0][1]] == [(1, 0), (0, 1)]
    with pytest.raises(sim.InputError, match="did you mean yellow"):
        read(tmp_path, "winner\nyelow\n", "ombre")
    with pytest.raises(sim.InputError, match="contradicts"):
        read(tmp_path, "winner,win.blue\nyellow,1\n", "ombre")


def test_totals_headings_and_columns_of_words_are_left_out_with_a_word(tmp_path):
    content = (
        "Joueurs;Scénario;Points de l’attaquant;Vainqueur;Tours;Remarques\n;Soirée de mars\n"
        "Ana, Léo;Sabotage;900;Attaquant;5;serré\nLéo, Ana;Sabotage;900;Nul;4;\n;;1800;;9;\n"
    )
    [(swept, games)], warnings = read(tmp_path, content, "warzone")
    assert swept == {"scenario": "sabotage", "attacker.points": 900}
    assert [(game["draw"], game["turns"]) for game in games] == [(0, 5), (1, 4)]
    assert warnings == [
        "The row at line 5 is a total, so it is left out.",
        "Column 'Joueurs' holds words such as 'Ana, Léo', and no numbers, so it is left out.",
        "No game is at line 2, so 'Soirée de mars' is left out.",
    ]


def test_a_winner_may_go_by_the_name_of_its_player(tmp_path):
    content = "Attaquant;Défenseur;Vainqueur\nAna;Léo;Léo\nLéo;Ana;léo\nAna;Léo;nul\n"
    [(_, games)], _ = read(tmp_path, content, "warzone")
    assert [(g["win.attacker"], g["win.defender"]) for g in games] == [(0, 1), (1, 0), (0, 0)]


PIECES = [
    "attempt",
    "success",
    "ruins",
    "building",
    ",",
    ";",
    "\n",
    '"',
    "1",
    "0",
    ".",
    "-",
    "é",
    " ",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join))
def test_any_text_gives_games_or_a_clear_error(tmp_path_factory, text):
    try:
        games, _ = read(tmp_path_factory.getbasetemp(), "attempt,success\n" + text, "conquest")
    except sim.InputError as error:
        games = "g.csv" in str(error)
    assert games


def test_a_clubs_names_for_its_armies_are_left_out_but_a_slip_is_refused(tmp_path):
    def records(army):
        (tmp_path / "g.csv").write_text(f"Armée attaquant;Vainqueur\n{army};attaquant\n", "utf-8")
        return read_records(open_study("warzone"), tmp_path / "g.csv")

    assert records("horde").groups[0].cell.swept == {"attacker.army": "horde"}
    assert records("Bauhaus").groups[0].cell.swept == {}
    assert "holds names such as 'Bauhaus'" in records("Bauhaus").warnings[0]
    for slip in ("hordr", "lost.xlsx"):
        with pytest.raises(sim.InputError, match="line 2, column 'Armée attaquant'"):
            records(slip)


def test_a_figure_far_from_any_that_was_rolled_is_said(tmp_path):
    def warnings(power):
        (tmp_path / "g.csv").write_text(f"power.yellow\n10\n{power}\n")
        return " ".join(sim.check("ombre", tmp_path / "g.csv", trials=200, seed=1).warnings)

    assert "at 1200, where the model gave" in warnings(1200)
    assert "where the model gave" not in warnings(12)
    with pytest.raises(sim.InputError, match="a spreadsheet made a date of it"):
        warnings(46178)
