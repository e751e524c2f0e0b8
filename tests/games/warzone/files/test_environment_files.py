import datetime
import pickle
from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.games.warzone.files.environments import read_tables
from sim.games.warzone.keys.hazards import OwnHazard
from sim.games.warzone.keys.places import Tables
from sim.games.warzone.tools.ladder import Ladder
from tests.core.files.books import xlsx
from tests.verbs.starters.playing import assert_plays

# The jungle's two mildest bands, as the rulebook prints them.
PRINTED = [
    [
        "Niveau Difficulté",
        "Limitations automatiques",
        "En cas d'échec au test de survie, jetez 1D20 et appliquez le résultat correspondant",
        "En cas de danger environnemental, jetez 1D20 et appliquez le résultat correspondant",
    ],
    [
        "18-19",
        "• Visibilité réduite (15 pas)",
        "1-6 Visibilité réduite (12 pas) 7-13 Combat difficile (-2) 14-19 Mouvement réduit (-1) "
        "20 Danger environnemental",
        "1-10 Nuée d'insectes\n11-15 Vigne étrangleuse\n16-20 Sables mouvants",
    ],
    [
        "16-17",
        "Visibilité réduite (12 pas)\nCombat difficile (-2)",
        "1 à 6 : Moral entamé -2; 7 à 13 : Combat difficile -3; 14-19 slowed -2, 20 Danger",
        "1-5 Nuée d'insectes 6-10 Vigne étrangleuse 11-15 Sables mouvants 16-20 Plante carnivore",
    ],
]
# A spreadsheet has made dates of 1-6, 7-13, 1-10 and 11-15.
IN_COLUMNS = [
    ["Level", "Automatic", "D20", "Penalty", "D20", "Hazard"],
    [
        "18-19",
        'Low visibility 15"',
        datetime.date(2026, 6, 1),
        "low visibility 12",
        "01-oct",
        "insect swarm",
    ],
    [None, None, datetime.date(2013, 7, 1), "hard fighting -2", "nov-15", "strangling vine"],
    [None, None, "14-19", "slowed -1", "16-20", "quicksand"],
    [None, None, 20, "hazard"],
]
MARSH = """Level,Automatic,Penalties,Hazards
11-19,-,1-10 fatigue,1-5 python
,,11-20 hazard,6-20 quicksand
"""


def saved(tmp_path, content, name="marsh.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path / name


@pytest.mark.parametrize(
    ("content", "levels"),
    [
        (xlsx(PRINTED), ["18-19", "16-17"]),
        (xlsx(IN_COLUMNS), ["18-19"]),
        (xlsx(IN_COLUMNS, merge=["A2:A5", "B2:B5", "E4:E5", "F4:F5"]), ["18-19"]),
    ],
    ids=["printed", "in columns", "merged"],
)
def test_the_rulebooks_jungle_reads_as_the_shipped_one(tmp_path, content, levels):
    test = sim.Survival(environment=saved(tmp_path, content), level=18)
    jungle = test.rules.environments["jungle"]
    assert test.environment.content == Tables({band: jungle[band] for band in levels}, {}, [])


def test_a_file_is_played_and_then_no_longer_needed(tmp_path):
    test = sim.Survival(environment=saved(tmp_path, MARSH))
    (tmp_path / "marsh.csv").unlink()
    test = pickle.loads(pickle.dumps(test)).changed({"level": 12})
    odds = {row["metric"]: Fraction(row["fraction"]) for row in sim.exact(test).to_dict()["rows"]}
    assert odds["penalty.fatigue"] == Fraction(8, 20) / 2
    assert odds["hazard.python"] == Fraction(8, 20) / 2 / 4


@pytest.mark.parametrize("experiment", [sim.Survival, sim.March, sim.Warzone])
def test_each_experiment_packs_a_file_as_it_does_the_same_keys(tmp_path, experiment):
    band = {"automatic": [], "penalties": "1-10 fatigue; 11-20 hazard"}
    band["hazards"] = "1-5 python; 6-20 quicksand"
    keyed = experiment(environment="marsh", rules={"environments": {"marsh": {"11-19": band}}})
    filed = experiment(environment=saved(tmp_path, MARSH))
    assert filed.engine().setup.tobytes() == keyed.engine().setup.tobytes()
    assert (
        filed.engine().setup.tobytes() != experiment(environment="jungle").engine().setup.tobytes()
    )
    assert Ladder(filed).experiment == keyed  # which curve edits


def test_a_file_named_jungle_is_not_mixed_with_the_printed_one(tmp_path):
    ladder = Ladder(sim.March(environment=saved(tmp_path, MARSH, "Jungle.csv")))
    assert len(set(ladder.printed.values())) == 1


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("11-19", "10-19", "line 2, column 'Level': '10-19' must be levels from 11 to 19"),
        ("11-19", "16-19", "has no row for level 15"),
        ("6-20 quick", "6-20 quack", "line 3, column 'Hazards': .* did you mean quicksand"),
        ("11-20", "12-20", "line 2, column 'Penalties': a gap .* leaves face 11"),
        ("1-10 fatigue", "fatigue", "line 2, column 'Penalties': 'fatigue' must give its faces"),
        (",-,", ",slowed,", "line 2, column 'Automatic': slowed needs a modifier"),
        ("\n11-19", "\n14-15,,1-20 none,1-20 python\n15-16", "line 3, .*14-15 holds level 15 too"),
    ],
)
def test_refusals_name_the_place(tmp_path, old, new, said):
    with pytest.raises(sim.InputError, match=f"marsh.csv.*{said}"):
        sim.Survival(environment=saved(tmp_path, MARSH.replace(old, new)))


PIECES = [",", "\n", "-", " ", "(", "0", "15", "20", "999", "D20,", "Level", "none", "slowed", "²"]


@settings(max_examples=200)
@given(
    st.integers(0, len(MARSH)),
    st.integers(0, 8),
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=4).map("".join),
)
def test_any_slip_gives_tables_or_a_clear_error(tmp_path_factory, at, cut, patch):
    path = saved(tmp_path_factory.getbasetemp(), MARSH[:at] + patch + MARSH[at + cut :])
    with suppress(sim.InputError):
        assert sim.Survival(environment=path).engine()


def test_the_template_plays_alike_in_every_format_and_language(tmp_path):
    assert_plays("environment", tmp_path)


OWN = """Niveau;Pénalités;Dangers
11 à 19;1-20 Danger;1-10 Gaz des marais 11-20 Python

Danger;Qui;Test;Échec;Quand;Table
Gaz des marais;à 4 pas du chef;Autorité;jeté à terre, perd 2 actions;;
;ont échoué;survie 10;blessure;fin du tour;
Python;le chef;;;;1-10 rien 11-20 tué
"""


def test_hazards_on_a_sheet_are_the_studys(tmp_path):
    hazards = sim.March(environment=saved(tmp_path, OWN)).environment.content.hazards
    gas = [
        {"who": "within 4 of leader", "test": "leadership", "fail": "knocked_down, lose 2 actions"},
        {"who": "failed", "test": "survival 10", "fail": "wound", "when": "turn_end"},
    ]
    python = [{"who": "leader", "table": ["1-10 nothing", "11-20 killed"]}]
    assert {id_: own.read() for id_, own in hazards.items()} == {
        "gaz_des_marais": OwnHazard(steps=gas).read(),
        "python": OwnHazard(steps=python).read(),
    }


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ("blessure", "blesure", "line 6, column 'Échec': 'blesure' .* did you mean blessure"),
        ("survie 10", "", "line 6, column 'Échec': there is no test"),
        ("10 Gaz des", "10 Gaz du", "line 2, column 'Dangers': .* did you mean Gaz des marais"),
        ("Gaz des marais;à", ";à", "line 5, column 'Danger': is empty"),
        ("tué\n", "tué\nGaz des marais;tous;moral;;;\n", "line 8, .* began at line 5"),
    ],
)  # fmt: skip
def test_a_faulty_step_names_its_cell(tmp_path, right, wrong, said):
    with pytest.raises(sim.InputError, match=said):
        sim.March(environment=saved(tmp_path, OWN.replace(right, wrong)))


def test_a_hazard_with_both_an_id_and_a_name(tmp_path):
    sheet = "Id,Name,Who,Effect\nbog_gas,Gaz des marais,leader,wound\nbog_gas,,farthest,wound\n"
    game = sim.Hazard(environment=saved(tmp_path, sheet), hazard="Gaz des marais")
    assert (game.hazard, sim.replay(game).metrics["wounds"]) == ("bog_gas", 2)


def test_a_study_can_define_a_hazard_that_a_sheet_names(tmp_path):
    file = saved(tmp_path, OWN.partition("\n\n")[0])
    gas = {"name": "Gaz des marais", "steps": [{"effect": "wound"}]}
    odds = sim.exact(sim.Survival(environment=file, rules={"hazards": {"gas": gas}})).summary()
    assert odds.set_index("metric")["mean"]["hazard.gas"] == pytest.approx(5 / 20 / 2)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("own.toml", 'experiment = "march"\nenvironment = "own.toml"', "its own environment"),
        ("own.toml", 'experiment = "conquest"', "conquest has no environment"),
        ("own.toml", 'experiment = "march"\nsweep.environment = "jungle,desert"', "keep one"),
        ("own.html", "<table></table>", "holds no environment"),
    ],
)
def test_a_study_or_a_page_that_holds_no_environment(tmp_path, name, content, said):
    with pytest.raises(sim.InputError, match=said):
        sim.March(environment=saved(tmp_path, content, name))


def test_a_study_says_which_of_its_rules_are_left_behind(tmp_path):
    study = saved(tmp_path, 'experiment = "march"\nrules.penalties.fatigue_actions = -2', "s.toml")
    [said] = sim.March(environment=study).warnings()
    assert "rules.penalties.fatigue_actions is no part of an environment" in said


def test_a_total_and_a_heading_of_levels_change_no_table(tmp_path):
    header, row = (
        "Niveau;Pénalités;Dangers\n",
        "1-19 Fatigue, 20 Danger environnemental;1-20 Python\n",
    )
    (clean := tmp_path / "a.csv").write_text(f"{header}14 à 16;{row}", encoding="utf-8")
    (kept := tmp_path / "b.csv").write_text(
        f"{header}Niveaux 14 à 16\n;{row}Total;20;20", encoding="utf-8"
    )
    assert read_tables(kept).bands == read_tables(clean).bands
    assert read_tables(kept).warnings == ["The row at line 4 is a total, so it is left out."]


def test_headings_and_unlikely_penalties_are_said(tmp_path):
    rows = ["Level;Automatic;Penalties;Hazards", "Deep marsh"]
    rows += ["#14;Slowed (-10);1-20 Fatigue;1-20 Python", "# Level 15", ";Low visibility (18)"]
    read = read_tables(saved(tmp_path, "\n".join(rows)))
    assert read.bands["14"].automatic == ("slowed -10", "low_visibility 18")
    assert read.warnings == [
        "'# Level 15' at line 4 is read as a comment. If it heads the rows below, remove its #.",
        "No level is at line 2, so 'Deep marsh' is left out.",
        "At line 3, slowed -10 is far beyond the printed tables; check it.",
    ]
