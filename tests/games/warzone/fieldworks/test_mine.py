"""Each mine, against a calculation from the rulebook's words.

The line starts 4 pas short of the marker, and walks 3 at a time until it is 4 past it. The default
fighter has AUT 10 and ARM 8.
"""

import math

import pytest

import sim
from tests.support import assert_means, means, scripted
from tests.tabletop.plain import gap

# Cost, deviation, and the chance that a fighter under the template dies.
PRINTED = {
    "anti_personnel": (8, 4, 14 / 20),  # DOM 12
    "incendiary": (7, 2, 13 / 20),  # DOM 11
    "anti_tank": (7, 0, 16 / 20),  # DOM 14
    "bounding": (8, 0, 9 / 20),  # DOM 7
    "conventional": (5, 3, 11 / 20),  # DOM 9
    "aerial": (6, 2, 12 / 20),  # DOM 10
    "mustard_gas": (6, 4, 8 / 20),  # survival 12
    "nerve_gas": (11, 2, 11 / 20),  # survival 9
    "flare": (7, 3, 0),
}
PREY = {"anti_tank": {"size": 4}, "aerial": {"flyer": True}}


def covered(mine, centre, victim, spots, from_tip):
    """How many bases, 1 across, the template touches."""
    if mine != "anti_personnel":
        return sum(
            math.dist(centre, spot) <= (3 if mine == "flare" else 1.5) + 1e-6 for spot in spots
        )
    aim = complex(*victim) - complex(*centre)
    turned = [
        (complex(*spot) - complex(*centre)) / aim * abs(aim) + 3 * (not from_tip) for spot in spots
    ]
    return min(sum(0 <= z.real <= 6.5 and abs(z.imag) <= z.real / 6 + 0.5 for z in turned), 4)


def derive(mine, fighters, spacing=2, from_tip=False):
    """The chance that it goes off, and the mean number of fighters under its template."""
    spots = [((number - fighters // 2) * spacing, -4) for number in range(fighters)]
    deviation, quiet, under = PRINTED[mine][1], 1.0, 0.0
    angles = [math.radians(degrees) for degrees in range(360)]
    for number in range(fighters):
        for _ in range(3):
            x, y = spots[number]
            spots[number] = victim = (x, y + 3)
            if gap((0, 0), (x, y + 1.5, 0, 1.5)) <= 3:
                around = [(deviation * math.cos(a), deviation * math.sin(a)) for a in angles]
                centres = around if deviation else [victim]
                hit = sum(covered(mine, centre, victim, spots, from_tip) for centre in centres)
                under += quiet / 2 * hit / len(centres)
                quiet /= 2
    return 1 - quiet, under


@pytest.mark.parametrize("mine", PRINTED)
@pytest.mark.parametrize(("fighters", "spacing"), [(1, 2), (5, 2), (7, 1)])
def test_a_squad_crossing(mine, fighters, spacing):
    triggered, under = derive(mine, fighters, spacing)
    killed = under * PRINTED[mine][2]
    game = sim.Mine(
        mine=mine, squad={"fighters": fighters, "spacing": spacing} | PREY.get(mine, {})
    )
    dazzled = under * (mine == "flare")
    assert_means(game, 40_000, triggered=triggered, killed=killed, wounds=killed, dazzled=dazzled)
    assert game.rules.mines[mine].cost == PRINTED[mine][0]


def test_the_switch_that_starts_the_flame_where_it_deviates_to():
    game = sim.Mine(mine="anti_personnel", rulings={"mine_flame": "tip"})
    assert_means(game, 40_000, killed=derive("anti_personnel", 5, from_tip=True)[1] * 14 / 20)


def test_a_flame_has_four_victims_at_most():
    game = sim.Mine(mine="anti_personnel", squad={"fighters": 21, "spacing": 0.5, "armour": 0})
    assert sim.run(game, trials=5000, seed=1).distribution("killed")["value"].max() == 4


@pytest.mark.parametrize(
    ("mine", "squad"),
    [("anti_tank", {"size": 3}), ("aerial", {}), ("conventional", {"flyer": True})],
)
def test_who_cannot_set_it_off(mine, squad):
    assert means(sim.Mine(mine=mine, squad=squad), 200)["triggered"] == 0


def test_the_switch_for_one_test_per_unit():
    assert_means(sim.Mine(rulings={"mine_trigger": "once_per_unit"}), 20_000, triggered=1 / 2)


def lone(mine, **squad):
    return sim.Mine(mine=mine, squad={"fighters": 1, "wounds": 4} | squad)


SOUTH = 270  # as a d360: toward a fighter who has made one move


def test_fire_burns_until_a_save_is_passed_and_a_blast_wounds_once():
    assert scripted(lone("incendiary"), 11, SOUTH, 8, 8, 7).metrics["wounds"] == 2
    assert scripted(lone("bounding"), 11, 12).metrics["wounds"] == 1


def test_gas_kills_outright_and_the_survival_bonus_counts_unless_switched_off():
    assert scripted(lone("nerve_gas"), 11, SOUTH, 10).metrics["wounds"] == 4
    trained = lone("nerve_gas", survival=3)
    assert scripted(trained, 11, SOUTH, 12).metrics["killed"] == 0
    strict = trained.changed({"rulings.hazard_survival_bonus": False})
    assert scripted(strict, 11, SOUTH, 12).metrics["killed"] == 1
