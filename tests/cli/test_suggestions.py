"""A suggestion is offered only when it is close."""

import pytest

import sim
from sim.cli.main import answer


def refusal(line):
    with pytest.raises(sim.InputError) as refused:
        answer(line.split())
    return str(refused.value)


@pytest.mark.parametrize(
    ("line", "guess"),
    [
        ("rnu march", "run"),
        ("sensitivty march", "sensitivity"),
        ("run marche", "march"),
        ("run march levle=3", "level"),
        ("run march fighters=3", "squad.fighters"),
        ("run march squad_fighters=3", "squad.fighters"),
        ("run march squad.armor=3", "squad.armour"),
        ("run march hazards.python.fear=3", "rules.hazards.python.fear"),
        ("run march python.fear=3", "rules.hazards.python.fear"),
        ("run march rules.python.fear=3", "rules.hazards.python.fear"),
        ("run march environment=jungel", "jungle"),
        ("run hazard hazard=worm", "polar_worm"),
        ("run hazard hazard=sable_mouvant", "quicksand"),
        ("tune march --vary level --target fire=1", "firepower"),
    ],
)
def test_a_slip_gets_what_was_meant(line, guess):
    assert f"did you mean {guess}" in refusal(line)


@pytest.mark.parametrize(
    ("line", "instead"),
    [
        ("banana march", "sim --help"),
        ("run chess", "Choose from"),
        ("run march coalitions=3", "sim rules march"),
        ("run ombre weather=3", "sim rules ombre"),
        ("run ombre alliances=3", "sim rules ombre"),
        ("run march rules.hazards.python.colour=3", "sim rules march"),
        ("run march weapons.catapult.damage=3", "new entry"),
        ("run march environment=moon", "Choose from"),
        ("run hazard hazard=tsunami", "Choose from"),
        ("run ombre map=europe", "shipped map"),
        ("tune march --vary level --target glory=1", "Choose from"),
    ],
)
def test_anything_else_gets_the_list(line, instead):
    assert "you mean" not in refusal(line)
    assert instead in refusal(line)
