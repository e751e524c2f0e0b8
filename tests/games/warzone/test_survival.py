from collections import Counter
from fractions import Fraction
from functools import cache

import icepool
import pytest

import sim
from tests.games.warzone.printed import HAZARDS, PENALTIES, TABLES
from tests.support import agrees, scripted

EVERY_TABLE = {"environment": ["jungle", "desert", "arctic", "underground"], "level": "11..19"}


@cache
def printed_odds(environment, level):
    table = TABLES[environment, level]
    hazard = icepool.Die([f"hazard.{name}" for name, _ in table.hazard])
    failure = icepool.Die([hazard if n == "hazard" else f"penalty.{n}" for n, _ in table.failure])
    test = icepool.d20.map(lambda face: "passed" if face <= level else failure)
    odds = Counter({outcome: test.probability(outcome) for outcome in test})
    odds["hazard"] = sum(odds[f"hazard.{name}"] for name in HAZARDS.values())
    odds["failed"] = 1 - odds["passed"]
    return odds


def exact(**keys):
    rows = sim.exact(sim.Survival(**keys)).to_dict()["rows"]
    return {row["metric"]: Fraction(row["fraction"]) for row in rows}


def test_exact_odds_of_all_36_tables():
    rows = sim.exact("survival", sweep=EVERY_TABLE).to_dict()["rows"]
    assert len(rows) == 36 * (2 + 10 + 24)
    for row in rows:
        truth = printed_odds(row["environment"], row["level"])[row["metric"]]
        assert Fraction(row["fraction"]) == truth, row


def test_sampled_odds_of_all_36_tables():
    rows = sim.run("survival", sweep=EVERY_TABLE, trials="2M", seed=1).to_dict()["rows"]
    assert len(rows) == 36 * (2 + 10 + 24)
    for row in rows:
        truth = printed_odds(row["environment"], row["level"])[row["metric"]]
        assert agrees(row, truth) if truth else row["mean"] == 0, row


def test_every_face_and_amount_is_as_printed():
    def written(name, amount):
        if name == "low_visibility":
            return f"{name} {amount}"
        return f"{name} -{amount}" if name in ("low_morale", "slowed", "hard_fighting") else name

    def by_face(rows):
        spans = [(faces.split("-"), entry) for faces, entry in (r.split(" ", 1) for r in rows)]
        return [entry for ends, entry in spans for _ in range(int(ends[0]), int(ends[-1]) + 1)]

    settings = sim.exact("survival").settings
    for (environment, _), table in TABLES.items():
        key = f"rules.environments.{environment}.{table.band}"
        assert settings[f"{key}.automatic"] == [written(*entry) for entry in table.automatic]
        assert by_face(settings[f"{key}.penalties"]) == [written(*e) for e in table.failure]
        assert by_face(settings[f"{key}.hazards"]) == [name for name, _ in table.hazard]


def test_jungle_15():
    odds = exact(environment="jungle", level=15)
    assert (odds["failed"], odds["hazard"]) == (Fraction(1, 4), Fraction(1, 80))


@pytest.mark.parametrize(("level", "percent"), [(19, 21.36), (15, 70.11), (11, 88.75)])
def test_at_least_one_hazard_in_96_tests(level, percent):
    assert round(100 * float(1 - (1 - exact(level=level)["hazard"]) ** 96), 2) == percent


@pytest.mark.parametrize(
    ("bonus", "natural_20", "failing_faces"),
    [(3, False, 2), (5, False, 0), (20, False, 0), (5, True, 1), (3, True, 2), (-10, False, 15)],
)
def test_bonus_as_in_the_rulebooks_example(bonus, natural_20, failing_faces):
    odds = exact(level=15, bonus=bonus, rulings={"survival_natural_20": natural_20})
    assert odds["failed"] == Fraction(failing_faces, 20)


@pytest.mark.parametrize(
    ("faces", "outcomes"),
    [
        ((15, 20, 20), set()),
        ((16, 6, 1), {"failed", "penalty.low_morale"}),
        ((16, 7, 1), {"failed", "penalty.slowed"}),
        ((16, 20, 15), {"failed", "hazard", "hazard.carnivorous_plant"}),
        ((16, 20, 16), {"failed", "hazard", "hazard.venusian_devil"}),
    ],
)
def test_the_edges_of_rows(faces, outcomes):
    trace = scripted(sim.Survival(environment="jungle", level=15), *faces)
    assert {name for name, value in trace.metrics.items() if value} == outcomes


def test_french_names_are_read_in_any_case():
    for french, name in HAZARDS.items():
        assert sim.Hazard(hazard=french.upper()) == sim.Hazard(hazard=name)
    assert sim.Hazard(hazard="eboulement") == sim.Hazard(hazard="rockfall")
    assert sim.Survival(environment="Monde souterrain").environment == "underground"
    for french, name in PENALTIES.items():
        amount = {"low_visibility": "(12 pas)"}.get(name, "")
        amount = "(-2)" if name in ("low_morale", "slowed", "hard_fighting") else amount
        table = {"rules.environments.jungle.14-15.penalties": [f"1-20 {french} {amount}"]}
        assert exact(**table)[f"penalty.{name}"] == Fraction(1, 4)


def test_one_level_can_have_a_table_of_its_own():
    band = {"automatic": [], "penalties": "1-20 hazard", "hazards": "1-20 python"}
    rules = {"environments": {"jungle": {"15": band}}}
    assert exact(level=15, rules=rules)["hazard.python"] == Fraction(1, 4)
    assert exact(level=14, rules=rules) == exact(level=14)
