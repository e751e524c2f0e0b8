"""`expert`, and who can win in the last phase."""

import math
import random

import pytest

import sim
from sim.core.kernels import records
from sim.games.ombre.bots.traits import Build, Site, Target
from sim.games.ombre.experiments.minds import fitted_instinct
from sim.games.ombre.keys.rules import Building
from sim.games.ombre.rules.state import Instinct
from tests.games.ombre.brute_force import BruteForce, Rolls, possible_winners
from tests.games.ombre.referee import BLOCKS, out_of_36
from tests.games.ombre.variants import SWITCHES, everyone, refereed, stock
from tests.support import assert_means, means

QUICK = {"strategies.expert.budget": 0}  # the last phase is solved whatever the budget
SMALL = "Aw A Br B\n D Dr C Cc"  # where brute force can afford five rolls and more


def check_the_last_phase(keys, drawing, trial, most_actions):
    """Each action must keep the best chance. Gives that at the start, or None if it is too long."""
    solver, chances = BruteForce(), []

    def check(referee, event):
        start = getattr(referee, "last_phase", None)
        if start is None or start.actions > most_actions:
            return
        best = solver.chance(referee)
        chances.append(best)
        if event["event"] == "passed":
            assert (referee.winner() == referee.me) == best
        else:
            assert solver.after(referee, event.get("building", "attack"), event["hex"]) == best
            assert best or event["event"] != "attack"

    refereed(keys, drawing, trial, before_action=check)
    return chances[0] if chances else None


def other_rules(number):
    dice = random.Random(number)
    drawn = {key: dice.choice(values) for key, values in SWITCHES.items()}
    return drawn | {"turns": 2, "rules.turn.actions_per_win": 1, "rules.generals.armageddon": 4}


def check_the_rolls(trial):
    """Each roll must keep the best chance, and building must start only once all is decided."""
    solvers = []

    def check(referee, event):
        if not hasattr(referee, "last_phase"):
            return
        solvers[:] = solvers or [Rolls(referee.last_phase)]
        position = sum(1 << hex_ for hex_ in referee.fresh), referee.actions
        if event["event"] == "attack":
            assert not referee.new
            [chance] = solvers[0].rolling_for(*position, [event["hex"]])
            assert chance == solvers[0].chance(*position) > 0
        elif not referee.new:
            assert solvers[0].chance(*position) in (0, 36**referee.actions)
            assert bool(solvers[0].chance(*position)) == (winner == referee.me)

    keys = everyone("expert") | QUICK
    ending = sim.replay(sim.Ombre(**keys), seed=1, trial=trial).events[-1]
    winner = ending.get("colour")
    actions = refereed(keys, BLOCKS, trial, before_action=check)[1].last_phase.actions
    return actions, solvers[0].chance(0, actions) / 36**actions


def test_the_last_phase_equals_brute_force_on_400_positions():
    positions = [check_the_rolls(trial) for trial in range(400)]
    assert sum(0 < chance < 1 for _, chance in positions) > 100
    assert any(actions == 5 and 0 < chance < 1 for actions, chance in positions)


def test_the_last_phase_equals_brute_force_under_other_rules():
    chances = [
        check_the_last_phase(other_rules(trial) | everyone("expert") | QUICK, SMALL, trial, 6)
        for trial in range(80)
    ]
    assert sum(0 < chance < 1 for chance in chances if chance) > 15


@pytest.mark.parametrize("coalitions", [2, 3, 4, 5])
def test_kingmaker_is_what_trying_everything_gives(coalitions):
    drawing = {3: "Aw A Br\n C Cc B", 4: SMALL, 5: "Aw A Br B E\n D Dr C Cc E"}.get(
        coalitions
    ) or stock(coalitions)[1]
    found = []
    for trial in range(20 if coalitions == 2 else 80):
        keys = everyone("greedy", coalitions) | (other_rules(trial) if trial % 2 else {})
        keys |= {"coalitions": coalitions, "rules.turn.order": "strongest_first"}
        replay, referee = refereed(keys, drawing, trial)
        last = referee.last_phase
        if last.actions <= 3:
            winners = possible_winners(last)
            found.append(last.me not in winners and len(winners) > 1)
            assert replay.metrics["kingmaker"] == found[-1], trial
    assert any(found) == (coalitions > 2)


# Green has one roll and a power of 1. Blue and red are level on 4.
HOPELESS = {
    "map": "B B D C C\n B B A C C",
    "start": {"turn": 4, "opponent": "green", "order": "green", "builds": 1},
    "green.duels_won": 1,
}


def test_an_expert_that_cannot_win_crowns_nobody():
    assert_means(sim.Ombre(**HOPELESS, **everyone("expert")), 50, kingmaker=1, tie=1)
    assert means(sim.Ombre(**HOPELESS, **everyone("regicide")), 500)["tie"] < 0.1


@pytest.mark.parametrize("planning", ["live", "binding"])
def test_nor_does_it_attack_before_the_last_phase_if_no_future_is_won(planning):
    keys = HOPELESS | {"rulings.planning": planning, "start.order": "green yellow"}
    keys["start"] = {"turn": 4, "opponent": "green"}
    keys |= {"yellow.duels_won": 0, "green.strategy": "expert"}
    assert means(sim.Ombre(**keys), 30)["attempts.green"] == 0


def test_a_phase_too_long_to_solve_is_searched_instead():
    keys = {"turns": 1, "rules.turn.actions_per_win": 5, "yellow.duels_won": 5}
    campaign = sim.Ombre(start={"opponent": "red", "order": "yellow"}, **keys, **everyone("expert"))
    assert means(campaign, 20)["win.yellow"] == 1


@pytest.mark.parametrize("planning", ["live", "binding"])
def test_expert_beats_lookahead_among_lookaheads(planning):
    """The benchmark measures by how much. Here a few campaigns must already show a gain."""
    keys = everyone("lookahead") | {"rulings.planning": planning, "strategies.expert.budget": 30}
    sweep = {"yellow.strategy": ["lookahead", "expert"]}
    rows = sim.compare(sim.Ombre(**keys), sweep=sweep, trials=400, seed=1).summary()
    assert rows.query("metric == 'win.yellow'")["low"].iloc[-1] > 0


def test_its_weights_nudge_its_instinct():
    def played(**weights):
        keys = {"yellow.strategy": "expert", "strategies.expert": {"budget": 0, **weights}}
        return means(sim.Ombre(**keys), 200)

    # It never passes, so one that hates to attack does so once it has built all that it may.
    usual, peaceful = played(), played(attack=-20)
    assert peaceful["attempts.yellow"] < usual["attempts.yellow"] - 2
    assert peaceful["builds.yellow.factory"] > 1 > usual["builds.yellow.factory"]
    assert played(mine=5)["builds.yellow.mine"] > 1.5 > 0.5 > played()["builds.yellow.mine"]


def test_every_fitted_weight_is_of_a_trait_and_every_trait_has_a_slot():
    own = records.new(Instinct)
    kinds = {"target": Target} | {str(kind): Build for kind in Building}
    for stages in fitted_instinct().values():
        for groups in stages.values():
            for group, weights in groups.items():
                assert set(weights) <= set(kinds.get(group, Site)._fields)
    slots = len(own.target), len(own.buildings[0].build), len(own.buildings[0].site)
    assert slots == tuple(len(kind._fields) for kind in (Target, Build, Site))


def test_what_it_expects_of_its_rivals_is_a_key():
    def played(expects):
        keys = {"strategies.expert": {"expects": expects, "budget": 100}}
        return means(sim.Ombre(**keys, **{"yellow.strategy": "expert"}), 20)

    assert played("Turtle") == played("turtle") != played("raider")
    with pytest.raises(sim.InputError, match=r"strategies.expert.expects: .*did you mean turtle"):
        played("turtel")


@pytest.mark.parametrize("planning", ["live", "binding"])
def test_it_cannot_see_its_next_roll(planning):
    """If it could, it would attack only when about to succeed."""
    keys = {"rules.conquest.target": 7, "rulings.planning": planning}
    campaign = sim.Ombre(turns=1, **keys, **everyone("expert"))
    events = [e for trial in range(150) for e in sim.replay(campaign, seed=1, trial=trial).events]
    rolls = [event for event in events if event["event"] == "conquest_roll"]
    chances = [out_of_36(event["needed"]) / 36 for event in rolls]
    surplus = sum(event["success"] for event in rolls) - sum(chances)
    assert len(rolls) > 400
    assert abs(surplus) < 4 * math.sqrt(sum(chance * (1 - chance) for chance in chances))
