import pickle
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

import sim
from tests.verbs.starters.playing import assert_plays

ODDS = """missions.any = { draw = 0.5, slope = 2, edges = { elite = { elite = 1.5 } } }
losses.any.unit = { wiped_out = [0, 0.1, 0.2], hurt = [0.3, 0.4, 0.5] }
"""


def test_the_army_template_plays_alike_in_every_format_and_language(tmp_path):
    assert_plays("40k_army", tmp_path)


def test_odds_are_read_once_and_travel_with_the_season(tmp_path):
    (tmp_path / "odds").write_bytes(ODDS.replace("\n", "\r\n").encode("utf-8-sig"))
    season = sim.Magamance(odds=str(tmp_path / "odds"))
    packed = season.engine().setup.tobytes()
    (tmp_path / "odds").unlink()
    assert pickle.loads(pickle.dumps(season)).changed({}).engine().setup.tobytes() == packed
    assert packed != sim.Magamance().engine().setup.tobytes()


@given(
    st.integers(0, len(ODDS)),
    st.integers(0, 6),
    st.sampled_from(["", "-", "9" * 5000, "1e300", "nan", "[", "{}", '"', "\n", ","]),
)
def test_any_slip_in_the_odds_gives_a_season_or_a_clear_error(tmp_path_factory, at, cut, patch):
    path = tmp_path_factory.getbasetemp() / "odds.toml"
    path.write_text(ODDS[:at] + patch + ODDS[at + cut :])
    with suppress(sim.InputError):
        assert sim.Magamance(odds=path).engine()
