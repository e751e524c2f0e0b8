"""`sample` gives the very trials that a run counted and that `replay` shows."""

import pytest

import sim


@pytest.mark.parametrize("experiment", [sim.Survival(), sim.March()], ids=["table", "played"])
def test_rows_add_up_to_the_run_and_each_can_be_replayed(experiment):
    result = sim.run(experiment, sweep={"level": [11, 17]}, trials=300, seed=4)
    trials = result.sample(1000)
    assert list(trials.columns[:2]) == ["level", "trial"]
    assert trials["trial"].tolist() == [*range(300)] * 2
    means = trials.drop(columns="trial").groupby("level").mean()
    for row in result.summary().itertuples():
        assert means.loc[row.level, row.metric] == pytest.approx(row.mean)
    for row in trials.iloc[[5, 123, 599]].to_dict("records"):
        played = experiment.changed({"level": row.pop("level")})
        assert sim.replay(played, seed=result.seed, trial=row.pop("trial")).metrics == row


def test_a_metric_does_not_hide_the_swept_key_of_its_name():
    @sim.procedure("total")
    def doubled(dice, total=1):
        return 2 * total

    trials = sim.run(doubled(), sweep={"total": [1, 2]}, trials=20, seed=1).sample(2)
    assert trials["total"].tolist() == [1, 1, 2, 2]
    assert trials["total.result"].tolist() == [2, 2, 4, 4]


def test_what_cannot_be_sampled_says_why(tmp_path):
    result = sim.run("survival", trials=10, seed=3, out=tmp_path / "kept")
    for bad in (0, 2.5, "many", 10**7):
        with pytest.raises(sim.InputError, match="n must"):
            result.sample(bad)
    with pytest.raises(sim.InputError, match="again with seed 3"):
        sim.load(tmp_path / "kept").sample(5)
    with pytest.raises(sim.InputError, match="exact result has no trials"):
        sim.exact("survival").sample(5)
