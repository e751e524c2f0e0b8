"""Plausible ranges: every stand-in has one or says why not, and a study can replace them."""

import pytest

import sim
from sim.core.experiments import catalogue, keys, ranges
from sim.core.experiments.study import open_study

EXPERIMENTS = pytest.mark.parametrize("name", catalogue.entries())


@EXPERIMENTS
def test_every_stand_in_and_ruling_has_a_range_or_a_reason_for_having_none(name):
    table = sim.rules(name)
    silent = table[(table["origin"] != "rulebook") & (table["why"] == "")]["key"].tolist()
    game = catalogue.game_of(name).name
    assert not silent, f"Give these a range, or list them as [[fixed]], in {game}/data/ranges.toml"


@EXPERIMENTS
def test_a_range_holds_the_shipped_number_and_only_legal_ones(name):
    experiment = catalogue.load(name)()
    for doubt in ranges.plausible(experiment, {}):
        for member, values in doubt.members.items():
            key, usual = keys.find_key(experiment, member), keys.value_of(experiment, member)
            assert not values.single, member
            if key.numeric:
                low, high = key.bounds
                assert low <= values.at(0) <= usual <= values.at(1) <= high, member


@pytest.mark.parametrize("game", catalogue.games().values(), ids=lambda game: game.name)
def test_a_file_of_ranges_names_only_keys_that_exist(game):
    known = {key.name for own in game.experiments for key, _ in keys.walk(catalogue.load(own)())}
    data = ranges.data_of(game)
    assert data.keys() <= {*ranges.GROUPS, "fixed"}
    patterns = [pattern for entry in data.get("fixed", ()) for pattern in entry["keys"]]
    for group in ranges.GROUPS:
        for key, entry in data.get(group, {}).items():
            patterns += [key, *entry.get("along", ())]
    assert [pattern for pattern in patterns if not ranges.matching([pattern], known)] == []


def study(tmp_path, text):
    path = tmp_path / "study.toml"
    path.write_text(f'experiment = "warzone"\n\n[ranges]\n{text}\n')
    return path


def test_a_study_replaces_removes_and_adds_ranges(tmp_path):
    text = """
    combat.hard_cover = "-4..-3"
    "combat.aim" = "none"
    profiles.trooper.armour = [8, 9]
    rules.convoy.share = "0.4..0.6"
    """
    plausible = sim.rules(study(tmp_path, text)).set_index("key")["plausible"]
    assert plausible["combat.hard_cover"] == "-4..-3"
    assert plausible.isna()["combat.aim"]
    assert plausible["rules.convoy.share"] == "0.4..0.6"
    assert plausible["profiles.elite.armour"] == "10,11"  # still two above the trooper's


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('combat.hard_cover = "-2..-5"', "line 4.*reversed; write -5..-2"),
        ('combat.hard_covre = "-5..-2"', "line 4.*did you mean combat.hard_cover"),
        ('combat.hard_cover = "-50..-2"', "line 4.*from -20 to 20"),
    ],
)
def test_a_bad_range_is_refused_at_its_line(tmp_path, line, said):
    with pytest.raises(sim.InputError, match=said):
        open_study(study(tmp_path, line))


def test_a_text_may_hold_a_range():
    zone = "rules.scenarios.rescue.attacker_zone"
    cells = open_study("warzone").override({"scenario": "rescue"}, {zone: "south 3..7:2"}).cells()
    assert [cell.swept[zone] for cell in cells] == ["south 3", "south 5", "south 7"]
    with pytest.raises(sim.InputError, match="one range"):
        open_study("warzone").override({}, {zone: "south 3..7 x 10..20"}).cells()
