"""Whole campaigns: the worked example, a referee over random play, and known averages."""

import math
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

import sim
from sim import OmbreMove
from tests.games.ombre.referee import COLOURS, EIGHT
from tests.games.ombre.variants import drawings, everyone, refereed, stock, variants
from tests.support import assert_means, means, played, scripted


def as_in_the_example(view):
    if not view.actions:
        return OmbreMove.PASS, 0
    return OmbreMove.CONQUER, 0 if view.attempts == 0 else 2


@pytest.mark.parametrize(("ruins", "rolls"), [(-1, [3, 4, 5]), (-2, [3, 5, 6])])
def test_the_worked_example(ruins, rolls):
    example = sim.Ombre(
        map="C A Br\n D D D",
        turns=1,
        start={"opponent": "blue", "order": "yellow"},
        yellow={"duels_won": 3, "strategy": as_in_the_example},
        rules={"conquest": {"ruins": ruins}},
    )
    trace = scripted(example, 2, 1, 1, 1, 3, 3)
    rolled = [event for event in trace.events if event["event"] == "conquest_roll"]
    assert [event["needed"] for event in rolled] == rolls
    assert [event["success"] for event in rolled] == [True, False, True]
    assert trace.metrics["conquests.yellow"] == 2


@settings(max_examples=150)
@given(
    variants,
    st.one_of(drawings.map(lambda own: (4, own)), st.integers(2, 8).map(stock)),
    st.sampled_from(["live", "binding"]),
    st.lists(
        st.sampled_from(["random", "random", "turtle", "investor", "lookahead", "expert"]),
        min_size=8,
        max_size=8,
    ),
    st.integers(0, 10**6),
)
def test_a_referee_agrees_with_every_line_and_metric(variant, table, planning, strategies, trial):
    coalitions, drawing = table
    keys = {f"{colour}.strategy": name for colour, name in zip(EIGHT, strategies, strict=True)}
    keys |= {"strategies.lookahead.budget": 1, "strategies.expert.budget": 1}
    keys |= {"coalitions": coalitions, "rulings.planning": planning}
    replay, referee = refereed(variant | keys, drawing, trial)
    found = {name: value for name, value in replay.metrics.items() if value}
    found.pop("best_generals.wins", None)
    found.pop("kingmaker", None)
    assert found == referee.metrics()


def test_hexes_are_conserved_and_caps_hold_over_random_play():
    result = sim.run(sim.Ombre(**everyone("random")), trials=20_000, seed=2)
    mean = {row["metric"]: row["mean"] for row in result.to_dict()["rows"]}
    assert sum(mean[f"hexes.{colour}"] for colour in COLOURS) == pytest.approx(24, abs=1e-9)
    assert sum(mean[f"win.{colour}"] for colour in COLOURS) + mean["tie"] == pytest.approx(1)
    for building in ("bunker", "city", "factory", "mine", "generator"):
        assert result.distribution(f"builds.red.{building}")["value"].max() == 2


@pytest.mark.parametrize("map_", ["blocks", "pinwheel"])
@pytest.mark.parametrize("strategy", ["random", "greedy", "turtle", "regicide"])
def test_equal_players_do_equally_well_in_seats_that_the_half_turn_swaps(map_, strategy):
    trials = 60_000
    mean = means(sim.Ombre(map=map_, **everyone(strategy)), trials)
    swapped = dict(zip(COLOURS, COLOURS[2:] + COLOURS[:2], strict=True))
    pairs = [(f"win.{one}", f"win.{other}") for one, other in swapped.items()]
    pairs += [(f"hex{h}.{c}", f"hex{23 - h}.{swapped[c]}") for h in range(12) for c in COLOURS]
    for one, other in pairs:
        error = math.sqrt((mean[one] + mean[other]) / trials)
        assert abs(mean[one] - mean[other]) <= 4.5 * error, (one, other)


def test_a_first_duel_follows_the_logistic_law_over_normal_skills():
    gap = stats.norm(0.8, 0.5 * math.sqrt(2))
    chance = integrate.quad(lambda x: gap.pdf(x) / (1 + math.exp(-x)), -10, 10)[0]
    campaign = sim.Ombre(turns=1, draws=0.2, yellow={"skill": 0.8}, start={"opponent": "red"})
    truths = {"duels.yellow": 4 * chance, "duels.red": 4 * (1 - chance), "duels.blue": 2}
    assert_means(campaign, 100_000, **truths)


def test_pairings_and_ties_in_the_order_are_by_lot():
    logs = [sim.replay("ombre", seed=3, trial=trial).events for trial in range(120)]
    for kind, field, values in (("meeting", "opponent", COLOURS[1:]), ("phase", "colour", COLOURS)):
        firsts = [next(event[field] for event in log if event["event"] == kind) for log in logs]
        assert stats.chisquare([firsts.count(value) for value in values]).pvalue > 0.001


def test_raiders_take_what_the_dice_give_when_nothing_modifies_the_roll():
    flat = dict.fromkeys(("not_adjacent", "bunker", "city", "ruins", "generator"), 0)
    flat |= {"shielded": 0, "beaten": 0, "extra_attempt": 0, "target": 8}
    campaign = sim.Ombre(rules={"conquest": flat}, duels={"bunker": 0}, **everyone("raider"))
    assert_means(campaign, 50_000, **{"attempts.blue": 10, "conquests.blue": 10 * 15 / 36})


def test_far_better_generals_are_the_best_generals():
    mean = means(sim.Ombre(green={"skill": 20}), 2000)
    assert mean["duels.green"] == 20
    assert mean["best_generals.wins"] == mean["win.green"] > 0.9


def test_a_change_of_strategy_leaves_the_duels_on_the_same_dice():
    def duels(strategy):
        edgeless = {"reroll": 0, "card": 0, "bunker": 0}
        campaign = sim.Ombre(turns=3, duels=edgeless, **everyone(strategy))
        return [
            e["text"].split("(")[0]
            for e in sim.replay(campaign, seed=5).events
            if e["event"] == "duel"
        ]

    assert duels("random") == duels("lookahead")


def test_threads_and_replays_give_the_rows_of_one_run():
    campaign = sim.Ombre(yellow={"strategy": "lookahead"}, blue={"strategy": "random"})
    rows = [sim.run(campaign, trials=40, seed=4, threads=n).to_dict()["rows"] for n in (1, 3)]
    assert rows[0] == rows[1]
    replays = [sim.replay(campaign, seed=4, trial=trial).metrics for trial in range(40)]
    for row in rows[0]:
        assert row["mean"] == pytest.approx(sum(found[row["metric"]] for found in replays) / 40)


def test_the_stored_playthrough():
    """A change here is a change of rules or of a strategy: read the diff, then store the log."""
    seats = dict(zip(COLOURS, ("lookahead", "investor", "turtle", "random"), strict=True))
    campaign = sim.Ombre(**{f"{colour}.strategy": name for colour, name in seats.items()})
    log = [
        "  " * event["depth"] + event["text"]
        for event in played(sim.replay(campaign, seed=7).events)
    ]
    assert log == Path(__file__).with_name("playthrough.txt").read_text().splitlines()
