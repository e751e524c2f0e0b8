"""The trials that pairing saves, and the battles that `tune` takes beside a grid."""

import math
from statistics import median

import sim
from benchmarks.harness import Row, met, timed

KEY, LOW, HIGH = "attacker.points", 750, 3000
SEEDS = (1, 2, 3)


def pairing(kind, experiment, key, values, metric, trials):
    sweep = {key: values}
    found = sim.compare(experiment, sweep=sweep, trials=trials, seed=1).summary()
    saving = found.set_index("metric").loc[metric, "saving"]
    return Row(
        f"`compare`, {kind}: trials saved by pairing",
        f"{1 - 1 / saving:.0%}",
        f"{saving:.3g} × fewer than on separate dice",
        "one round",
        "",
        f"`{experiment.name} {key}={','.join(map(str, values))}`, {metric}; {trials:,} trials",
    )


def tuned(seed, found):
    found.append(sim.tune("warzone", vary={KEY: (LOW, HIGH)}, target="even", seed=seed))


def grid_battles(answer):
    """Those of the coarsest grid that is sure to hold a value within the tolerance.

    Its step is the width over which the attacker's lead crosses the tolerance on both sides of
    even, and each value has the trials of the tuned one.
    """
    head, best = answer.to_dict(), answer.best[KEY]
    reach = round(best / 10)
    sweep = {KEY: [best - reach, best + reach]}
    change = sim.compare(answer.experiment, sweep=sweep, trials=2000, seed=1).summary()
    gains = change.set_index("metric")["mean"]
    slope = (gains["win.attacker"] - gains["win.defender"]) / (2 * reach)
    values = math.ceil((HIGH - LOW) / (2 * head["tolerance"] / slope)) + 1
    return values, values * head["rows"][0]["trials"]


def rows():
    yield pairing("a dice roll", sim.Survival(), "level", [15, 14], "failed", 10_000_000)
    yield pairing("a march", sim.March(), "squad.survival", [0, 1], "firepower", 100_000)
    yield pairing("a campaign", sim.Ombre(), "yellow.skill", [0, 0.1], "win.yellow", 200_000)

    sim.run("warzone", trials=1)  # compiles or loads the engine
    found = []
    seconds = [timed(tuned, seed, found) for seed in SEEDS]
    even = found[0].experiment
    yield pairing("a battle", even, "profiles.gunner.armour", [8, 9], "win.attacker", 4000)
    yield pairing("a battle", even, "night", [False, True], "win.attacker", 4000)

    battles = sorted(answer.to_dict()["rolled"] for answer in found)
    values, grid = grid_battles(found[0])
    yield Row(
        "`tune`, the even last stand: battles",
        f"{median(battles):,}",
        f"grid / {grid / median(battles):.1f}",
        f"{battles[0]:,} to {battles[-1]:,}",
        f"at most grid / 5: {met(battles[-1] <= grid / 5)}",
        f"The grid has {values} values from {LOW} to {HIGH}; its {grid:,} battles are counted, "
        "not played. Ours include the fresh measurements and the doctrines.",
    )
    yield Row(
        "`tune`, the even last stand: time",
        f"{median(seconds):.1f} s",
        "",
        f"{min(seconds):.1f} to {max(seconds):.1f} s",
        f"about 20 s: {met(median(seconds) <= 20)}",
        "all cores",
    )
    wins = [
        sim.run(answer.experiment, trials=10_000, seed=100).summary().iloc[0] for answer in found
    ]
    worst = max(wins, key=lambda row: abs(row["mean"] - 0.5))
    yield Row(
        "`tune`, the even last stand: the attacker's wins",
        f"{worst['mean']:.1%} ({worst['low']:.1%} to {worst['high']:.1%})",
        "",
        f"{KEY} {', '.join(str(answer.best[KEY]) for answer in found)}",
        f"within 3 points of even: {met(abs(worst['mean'] - 0.5) <= 0.03)}",
        f"The worst of {len(SEEDS)} searches, on 10,000 battles of another seed.",
    )
