"""Figures in sentences, and the words that their intervals choose."""

from fractions import Fraction
from math import comb

import pytest

import sim
from sim.core.language import fill, speaking
from sim.reporting.text.amount import Amount, basis
from sim.reporting.text.lookup import Lookup
from sim.reporting.text.wording import highest, listed, lowest, verdict


def sampled(mean, margin, **more):
    return Amount(mean, mean - margin, mean + margin, **{"trials": 1000, "seed": 7} | more)


@pytest.mark.parametrize(
    ("amount", "written"),
    [
        (sampled(0.25, 0.027, percent=True), "25% ±3"),
        (sampled(0.250031, 0.00008, percent=True), "25.0% ±0.1"),
        (sampled(1234.5, 41), "1,234 ±41"),
        (sampled(0.00042, 0.00031), "0.0004 ±0.0004"),
        (Amount(35 / 36, 35 / 36, 35 / 36, percent=True), "97.2%"),
        (Amount(100, 100, 100), "100"),
        (Amount(0, 0, 0.003, trials=1000), "none seen"),
        (Amount(3, 3, 4, trials=1000), "3 ±1"),
    ],
)
def test_a_figure_has_no_more_digits_than_its_interval_supports(amount, written):
    assert str(amount) == written


def test_a_sentence_bounds_what_was_never_seen_and_signs_a_change():
    assert f"{Amount(0, 0, 0.00383, percent=True, trials=1000)}" == "under 0.4%"
    assert f"{sampled(4.91, 0.5):+}" == "+4.9\u00a0±0.5"


def test_arithmetic_takes_the_worst_case_and_keeps_what_a_figure_rests_on():
    change = sampled(10, 1) - sampled(4, 2, trials=500, stand_in=True)
    assert (change.mean, change.low, change.high) == (6, 3, 9)
    assert basis([change]) == "95% intervals; 500 trials a figure, seed 7. Rests on stand-ins."
    falling = 1 - sampled(0.25, 0.125)
    assert (falling.low, falling.high) == (0.625, 0.875)
    with pytest.raises(ZeroDivisionError):
        sampled(1, 0.1) / sampled(0.1, 0.2)


def test_french_has_its_own_digits_and_a_singular_below_two():
    with speaking("fr"):
        assert str(sampled(1234.5, 41)) == "1\u202f234 ±41"
        assert f"{Amount(0, 0, 0.00383, percent=True, trials=1000)}" == "moins de 0,4\u202f%"
        said = [fill("{n} {n:mort|morts}", {"n": Amount(n, n, n)}) for n in (1.5, 2.5)]
    assert said == ["1,5 mort", "2,5 morts"]


def test_a_note_names_every_seed():
    note = basis(sampled(1, 0.1, seed=seed) for seed in (101, 3, 2, 1, 4, 102))
    assert note.endswith("seeds 1 to 4, 101 and 102.")


def test_words_say_only_what_the_intervals_separate():
    amounts = {"polar_worm": sampled(9, 1), "python": sampled(10, 1), "glare": sampled(2, 1)}
    assert listed(highest(amounts)) == "python and polar worm"
    assert lowest(amounts) == ["glare"]
    changes = [amounts["polar_worm"] - other for other in amounts.values()]
    assert [verdict(change, "up", "down") for change in changes[1:]] == [
        "no detectable difference",
        "up",
    ]
    assert verdict(amounts["glare"] - amounts["python"], "up", "down") == "down"


def test_rounding_does_not_separate_exact_figures():
    assert (Amount(0.1, 0.1, 0.1) + 0.2 - 0.3).sign == 0


def test_a_look_up_must_name_one_cell():
    found = Lookup(sim.exact("conquest", sweep={"rules.conquest.target": [7, 8], "ruins": [0, 1]}))
    assert found.one("success", target=8, ruins=False).mean == 15 / 36
    with pytest.raises(LookupError):
        found.one("success", target=8)
    with pytest.raises(LookupError):
        found.by("target", "success")


def test_tails_agree_with_the_binomial_toll_of_a_blizzard():
    found = Lookup(sim.run(sim.Hazard(hazard="blizzard"), trials=100_000, seed=1))
    four_or_more = sum(comb(5, n) * Fraction(3 ** (5 - n), 4**5) for n in (4, 5))  # 1.6%
    tail = found.at_least("killed", 4)
    assert abs(tail.mean - four_or_more) < 2 * tail.margin
    assert [str(found.worst("killed", share)) for share in (0.0001, 0.01, 0.05)] == ["5", "4", "3"]
    doubtful = found.worst("killed", tail.mean)
    assert (doubtful.low, doubtful.high) == (3, 4)
