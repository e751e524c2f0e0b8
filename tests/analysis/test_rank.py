"""Ranking, on a toy game whose answers are known, and then on Ombre."""

import itertools
import json
import math
from collections import Counter

import numpy as np
import pytest

import sim
from sim.analysis import equilibrium, reply, tournament
from sim.analysis.contest import Contest
from sim.analysis.entries import Entry, enter
from sim.analysis.rank import rank
from sim.analysis.sources import Referee
from sim.cli.main import answer
from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.options import Plan
from sim.core.experiments.settings import stand_in
from sim.core.experiments.sweep import Cell
from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, kernel
from sim.core.kernels.dice import Dice, deal, uniform
from sim.core.kernels.records import Record, pack
from tests.support import agrees


class Tickets(Record):
    a: float
    b: float
    c: float


@kernel
def draw_a_ticket(tickets: Tickets, dice: Dice, batch: Batch, rows: Rows) -> None:
    for trial in range(len(rows)):
        deal(dice, batch, trial)
        drawn = uniform(dice) * (tickets.a + tickets.b + tickets.c + 1)  # the last is nobody's
        for seat, held in enumerate((tickets.a, tickets.b, tickets.c)):
            rows[trial, seat] = 0 <= drawn < held
            drawn -= held


class Raffle(Experiment):
    a: float = stand_in("Tickets", 1, ge=0, le=99)
    b: float = stand_in("Tickets", 1, ge=0, le=99)
    c: float = stand_in("Tickets", 1, ge=0, le=99)

    def metrics(self):
        return [Metric(f"win.{seat}", rate=True) for seat in "abc"]

    def engine(self):
        return Engine(draw_a_ticket, pack(Tickets, **vars(self)))


class RaffleContest(Contest):
    """Seat a's tickets count double. Weights buy at most 6 tickets, at x = 1 and y = -2."""

    seats, search_range = "abc", (-4, 4)
    tickets = {"poor": 1, "twin": 1, "slow": 2, "rich": 4}  # noqa: RUF012

    def stored_as(self):
        return Raffle()

    def strategies(self):
        return list(self.tickets)

    def named(self, given):
        return given

    def seated(self, entrants):
        a, b, c = (
            self.tickets[one]
            if isinstance(one, str)
            else 6 / (1 + (one["x"] - 1) ** 2 + (one["y"] + 2) ** 2)
            for one in entrants
        )
        return Raffle(a=2 * a, b=b, c=c)

    def cost(self, strategy):
        return 24 * (strategy == "slow")

    def weights(self, strategy):
        return {"x": 0, "y": 0}

    def habits(self, seat):
        return {}

    def joined(self, name, weights):
        grown = RaffleContest()
        grown.tickets = self.tickets | {name: self.seated([weights] * 3).b}
        return grown

    def conduct(self, games, key):
        return ["buys tickets"]


def chance(mine, others):
    """In a seat drawn at random."""
    held = [
        (np.array(tickets) * (2, 1, 1), seat)
        for seat in range(3)
        for rest in itertools.permutations(others)
        for tickets in [[*rest[:seat], mine, *rest[seat:]]]
    ]
    return np.mean([tickets[seat] / (tickets.sum() + 1) for tickets, seat in held])


def overall(mine, pool):
    return np.mean([chance(mine, others) for others in itertools.product(pool, repeat=2)])


def referee(seed=1):
    return Referee(Plan(1, None, seed, 1), None, 1)


def test_shares_payoffs_and_ranks_are_those_of_the_game():
    played = tournament.play(RaffleContest(), RaffleContest().strategies(), 100_000, referee())
    tickets = list(RaffleContest.tickets.values())
    for number, mine in enumerate(tickets):
        assert agrees(played.share(number)._asdict(), overall(mine, tickets))
        for mix in played.mixes():
            truth = chance(mine, [tickets[other] for other in mix])
            assert agrees(played.payoff(number, mix)[0]._asdict(), truth)
    assert played.ranks() == [3, 3, 2, 1]
    assert played.trials(2) < played.trials(3) / 3


def test_intervals_cover_the_truth_about_95_times_in_100():
    truth = overall(2, [1, 2])
    shares = [
        tournament.play(RaffleContest(), ["poor", "slow"], 600, referee(seed)).share(1)
        for seed in range(200)
    ]
    assert 180 <= sum(share.low <= truth <= share.high for share in shares) <= 198


def test_the_equilibrium_of_a_lopsided_rock_paper_scissors():
    # In such a game, each move's share is in proportion to the stake between the other two.
    stakes = {(0, 1): 100, (1, 2): 200, (0, 2): -300}
    games = Counter(dict.fromkeys(itertools.combinations_with_replacement(range(3), 2), 1000))
    wins = Counter({((one, one), one): 1000 for one in range(3)})
    for (one, other), stake in stakes.items():
        wins[(one, other), one], wins[(one, other), other] = 500 + stake, 500 - stake
    found = equilibrium.solve(tournament.Tournament("rps", 2, games, wins), seed=1)
    assert [share.mean for share in found.shares] == pytest.approx([2 / 6, 3 / 6, 1 / 6], abs=0.002)
    assert all(0.01 < share.margin < 0.1 for share in found.shares)
    assert found.regret < 0.001


def test_the_search_finds_the_known_best_reply_and_measures_it_truly():
    contest, field = RaffleContest(), ["rich", "poor"]
    weights = reply.search(contest, field, None, 400_000, referee())
    assert math.dist(weights.values(), (1, -2)) < 0.3
    found = reply.measure(contest, field, {"x": 1, "y": -2}, 400_000, referee()).figures
    best, usual = chance(6, [4, 1]), chance(4, [4, 1])
    for name, truth in {"win": best, "usual": usual, "gain": best - usual}.items():
        assert agrees(found[name]._asdict(), truth), name


def test_a_reply_to_a_mix_meets_each_strategy_as_often_as_the_mix_says():
    mix = {"rich": 0.7, "poor": 0.3}
    found = reply.measure(RaffleContest(), mix, "slow", 3_000_000, referee()).figures
    chances = {4: 0.7, 1: 0.3}

    def against_the_mix(mine):
        pairs = itertools.product(chances, repeat=2)
        return sum(chances[a] * chances[b] * chance(mine, [a, b]) for a, b in pairs)

    assert agrees(found["win"]._asdict(), against_the_mix(2))
    assert agrees(found["usual"]._asdict(), 0.7 * against_the_mix(4) + 0.3 * against_the_mix(1))


def test_the_population_grows_until_it_holds_the_best_that_weights_can_buy():
    entry = Entry(None, RaffleContest(), ["poor", "rich"], [], 5, [])
    [found] = rank([entry], Plan(100_000, None, 1, 1), 100_000)
    first, last = found.rounds
    assert first.mix.mix() == {"rich": 1}
    assert agrees(first.best.gain._asdict(), chance(6, [4, 4]) - chance(4, [4, 4]))
    assert last.settled
    assert {name: share.mean for name, share in found.shares().items()} == {
        "rich": 0,
        "poor": 0,
        "buys_tickets": 1,
    }


def idle(view):
    return sim.OmbreMove.PASS, 0


@pytest.fixture(scope="module")
def ranking():
    campaign = sim.Ombre(strategies={"twin": {"city": 1}})
    return sim.rank(campaign, strategies=[idle, "greedy", "twin"], rounds=2, trials=4000, seed=1)


def test_ombre_ranks_a_copy_with_its_original_and_a_function_too(ranking):
    ranks = dict(zip(*(ranking.summary()[name] for name in ("strategy", "rank")), strict=True))
    assert ranks == {"greedy": 1, "twin": 1, "idle": 3}
    assert len(ranking.payoffs()) == 3 * 10
    assert ranking.equilibrium().set_index("strategy")["mean"]["idle"] == 0
    assert "1=" in str(ranking)
    assert ranking.plot().axes


def test_the_printed_weights_do_as_well_in_a_study_file(ranking, tmp_path):
    line = next(line for line in str(ranking).splitlines() if line.startswith("strategies.reply"))
    (tmp_path / "reply.toml").write_text(f'experiment = "ombre"\n{line}')
    found = ranking.best_reply().set_index("metric")
    wins = [
        sim.run(tmp_path / "reply.toml", sweep={f"{seat}.strategy": "reply"}, trials=5000, seed=2)
        .summary()
        .set_index("metric")["mean"][f"win.{seat}"]
        for seat in ("yellow", "blue")
    ]
    assert agrees(found.loc["win"], np.mean(wins))
    assert found["low"]["gain"] > 0


def test_ombre_grows_replies_that_go_by_what_they_do(ranking):
    added = ranking.growth().query("added and does != ''")
    assert (added["low"] > 0).all()
    assert set(added["strategy"]) <= set(ranking.equilibrium()["strategy"])
    assert ranking.equilibrium().set_index("strategy")["mean"]["greedy"] < 0.5
    assert added["does"].iloc[0] in str(ranking)
    assert "The last reply" in str(ranking)


@pytest.mark.parametrize(
    ("strategy", "does", "does_not"),
    [
        ("regicide", "hunts the leader", "late cities"),
        ("investor", "invests", "hunts the leader"),
        ("builder", "early cities", "invests"),
        ({"attack": -5, "patience": 1}, "mostly builds", "early cities"),
        ({"bunker": 0.9, "patience": 3, "city": 3}, "late cities", "early cities"),
    ],
)
def test_a_strategy_is_named_by_what_it_is_seen_to_do(strategy, does, does_not):
    said = sim.Ombre().contest().conduct([(["greedy", strategy, "greedy", "greedy"], 1)] * 24, 1)
    assert does in said
    assert does_not not in said


def test_a_reply_thinks_as_the_strategy_that_it_answers():
    campaign = sim.Ombre(turns=1, strategies={"expert": {"budget": 2}})
    found = sim.rank(campaign, strategies="greedy,random", field="expert", trials=100, seed=1)
    weights = found.to_dict()["weights"][0]
    assert (weights["expert"], weights["budget"], weights["expects"]) == (True, 2, "expert")


@pytest.mark.parametrize("coalitions", [2, 7])
def test_any_table_is_ranked_and_no_rounds_search_nothing(coalitions):
    how = {"strategies": "random,greedy", "rounds": 0, "trials": 2000, "seed": 1}
    found = sim.rank(sim.Ombre(coalitions=coalitions), **how)
    assert found.summary()["rank"].tolist() == [1, 2]
    assert found.to_dict()["best_reply"] == found.to_dict()["growth"] == []
    assert "greedy" in str(found)


def test_a_large_table_ranks_as_many_strategies_as_fit():
    entry = enter(Cell({}, sim.Ombre(coalitions=8)), None, None)
    assert (entry.left_out, entry.strategies[-1]) == (["random", "raider", "greedy"], "expert")


def test_a_sweep_searches_again_for_each_value():
    words = ["rank", "ombre", "rules.buildings.city_power=0,6", "--strategies", "greedy,random"]
    found = json.loads(
        answer([*words, "--trials", "8k", "--seed", "1", "--field", "raider", "--json"])
    )
    cities = [row for row in found["best_reply"] if row["metric"] == "builds.city"]
    assert [row["rules.buildings.city_power"] for row in cities] == [0, 6]
    assert cities[0]["mean"] < 0.5 < 1.5 < cities[1]["mean"]
    assert {row["field"] for row in cities} == {"raider,raider,raider"}


def test_threads_change_nothing_and_a_precision_is_reached():
    how = {"strategies": "greedy,random", "precision": 0.02, "rounds": 1, "trials": 4000, "seed": 3}
    one, two = (sim.rank("ombre", threads=threads, **how).to_dict() for threads in (1, 2))
    assert one == two
    assert ["only 40 games" in warning for warning in one["warnings"]] == [True]
    assert all(row["high"] - row["mean"] <= 0.02 for row in one["rows"])


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["conquest"], "rank needs a game with strategies"),
        (["ombre", "--strategies", "greedy"], "takes 2 to 14 strategies"),
        (["ombre", "--strategies", "greedy,Greedy"], "greedy is given twice"),
        (["ombre", "--strategies", "greedy,turtel"], "did you mean turtle"),
        (["ombre", "--field", "greedy,turtle"], "name one strategy, or 3"),
        (["ombre", "--rounds", "-1"], "rounds must be a whole number from 0 to 50"),
        (["ombre", "red.strategy=greedy,turtle"], "rank fills every seat itself"),
    ],
)
def test_bad_input_is_refused(words, said):
    with pytest.raises(sim.InputError, match=said):
        answer(["rank", *words])
