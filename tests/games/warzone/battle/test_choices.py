"""`rank`, `verdict` and `tune` on real battles, with the quick player."""

import pytest

import sim

BASIC = {"attacker.doctrine": "basic", "defender.doctrine": "basic"}


def test_rank_finds_a_defence_against_the_living_dead_as_good_as_32_barbed_wire():
    game = sim.Warzone(scenario="living_dead", **BASIC, **{"defender.mines": "none"})
    found = sim.rank(game, trials=1000, seed=1)
    best = next(own["settings"] for own in found.choices if own["side"] == "defender")
    wire = {"defender.fortifications": "32 barbed_wire"}
    ours, theirs = (
        sim.run(game.changed(own), trials=150, seed=2).summary().iloc[1] for own in (best, wire)
    )
    assert ours["high"] >= theirs["mean"] > 0.5
    assert found.to_dict()["breaking"][0]["side"] == "defender"


def test_an_army_from_a_file_pays_for_its_purchases(tmp_path):
    game = sim.Warzone(defender={"army": sim.new("warzone_army", tmp_path / "army.csv")})
    menu = game.menus()[1].less(lambda key: key == "defender.army")
    dug_in = game.changed(menu.settings((0, 3, *[0] * (len(menu.slots) - 2))))
    assert dug_in.order().forces[1].figures < game.order().forces[1].figures


def test_tune_searches_inside_a_zone():
    zone = "rules.scenarios.rescue.attacker_zone"
    game = sim.Warzone(scenario="rescue", **BASIC)
    found = sim.tune(game, vary={zone: "south 3..18:15"}, target="even", trials=100, seed=1)
    assert found.best == {zone: "south 3"}  # as deep as the defender's
    assert [own[zone] for own in found.to_dict()["searched"]] == ["south 3", "south 18"]
    assert found.plot().axes[0].get_xlim() == pytest.approx((3, 18), abs=1)
