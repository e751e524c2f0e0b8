"""What release 0.1 stored opens whole. Never write a sample again."""

import json

import pytest

import sim
from tests.released import survey

SAMPLES = survey.KEPT / "stored"


@pytest.mark.parametrize("sample", sorted(path.name for path in SAMPLES.iterdir() if path.is_dir()))
def test_a_stored_result_opens_whole(sample, tmp_path):
    """Beside each folder is what `--json` printed when it was written."""
    printed = json.loads((SAMPLES / f"{sample}.json").read_text(encoding="utf-8"))
    loaded = sim.load(SAMPLES / sample)
    found = loaded.to_dict()
    assert {name: found[name] for name in printed} == printed
    assert len(loaded.summary()) == len(printed["rows"])
    assert "seed" in repr(loaded) or "Exact" in repr(loaded)
    assert repr(sim.load(SAMPLES / sample, lang="fr")) != repr(loaded)
    assert loaded.plot().axes
    assert len(loaded.save(tmp_path / "rows.csv").read_bytes().splitlines()) > len(printed["rows"])


def test_fitted_odds_still_open():
    season = sim.Magamance(odds=survey.KEPT / "odds.toml")
    rows = sim.run(season, trials=20, seed=1, threads=1).summary().set_index("metric")["mean"]
    assert rows.filter(regex=r"^(win\.|tie)").sum() == pytest.approx(1)
