"""A stored result: what it gives back, what extends it, and what it refuses."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import sim
from sim.cli.main import answer
from sim.core.experiments.sweep import Cell
from sim.core.running.trials import TrialRunner
from sim.core.store import journal, manifest

LEVELS = {"level": [11, 15]}
MAP = (Path(sim.__file__).parent / "games/ombre/data/blocks.txt").read_text(encoding="utf-8")


def stored(out, **options):
    return sim.run("survival", **{"sweep": LEVELS, "trials": 5000, "seed": 7, "out": out} | options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def played(monkeypatch):
    """The (first, count) of every range of trials that is rolled."""
    ranges, play = [], TrialRunner.tally

    def tally(self, first, count):
        ranges.append((first, count))
        return play(self, first, count)

    monkeypatch.setattr(TrialRunner, "tally", tally)
    return ranges


def refused(folder, match, call):
    before = contents(folder)
    with pytest.raises(sim.InputError, match=match):
        call()
    assert contents(folder) == before


def test_a_loaded_result_is_the_result(tmp_path):
    ran = sim.run(sim.March(night=True), sweep=LEVELS, trials=2000, seed=7, out=tmp_path / "a/b")
    loaded = sim.load(tmp_path / "a/b")
    assert loaded.to_dict() == ran.to_dict()
    assert repr(loaded) == repr(ran)
    for metric in ("killed", "firepower", "routed"):
        assert loaded.distribution(metric).equals(ran.distribution(metric))
    assert loaded.plot().get_label() == ran.plot().get_label()
    assert json.loads(answer(["show", str(tmp_path / "a/b"), "--json"])) == ran.to_dict()


def test_an_exact_result_is_stored_too(tmp_path):
    sim.exact(sim.Survival(level=15), out=tmp_path)
    assert sim.load(tmp_path).to_dict()["rows"][0]["fraction"] == "1/4"


def test_pandas_reads_the_tallies(tmp_path):
    rows = stored(tmp_path).summary().query("metric == 'failed'")
    [file] = tmp_path.glob("*.parquet")
    table = pd.read_parquet(file)
    assert [float(sums[0]) / 5000 for sums in table["sums"]] == rows["mean"].tolist()


def test_more_trials_play_only_the_new_ones(tmp_path, played):
    stored(tmp_path)
    played.clear()
    extended = stored(tmp_path, trials=8000, seed=None)
    assert played == [(5000, 3000)] * 2
    assert extended.to_dict() == stored(None, trials=8000).to_dict()
    played.clear()
    assert stored(tmp_path, trials=None, seed=None).to_dict() == extended.to_dict()
    assert not played


def test_a_finer_precision_and_a_higher_cap_extend_a_run(tmp_path):
    for options in ({"precision": 0.02, "trials": 1500}, {"precision": 0.02}, {"precision": 0.005}):
        options = {"trials": None} | options
        assert stored(tmp_path, **options).to_dict() == stored(None, **options).to_dict()


@pytest.mark.parametrize(
    ("options", "match"),
    [
        ({"sweep": {"level": [11, 16]}}, r"other settings \(level is \[11, 15\], not \[11, 16\]"),
        ({"sweep": LEVELS | {"bonus": [1]}}, "other settings .bonus"),
        ({"seed": 8}, "seed 7, not 8"),
        ({"trials": 4000}, "already holds 5,000 trials"),
        ({"precision": 0.1}, "no precision"),
    ],
)
def test_another_question_is_refused(tmp_path, options, match):
    stored(tmp_path)
    refused(tmp_path, match, lambda: stored(tmp_path, **options))


def test_the_same_sweep_in_another_order_is_refused(tmp_path):
    stored(tmp_path, sweep={"level": [11, 12], "bonus": [1, 2]})
    other = {"bonus": [1, 2], "level": [11, 12]}
    refused(tmp_path, "another sweep", lambda: stored(tmp_path, sweep=other))


def test_another_verb_is_refused(tmp_path):
    stored(tmp_path)
    call = lambda: sim.compare("survival", sweep=LEVELS, out=tmp_path)  # noqa: E731
    refused(tmp_path, "the result of `sim run survival`", call)


def test_another_engine_is_refused_but_still_opens(tmp_path, monkeypatch):
    ran = stored(tmp_path)
    monkeypatch.setattr("sim.core.store.manifest.engine_version", lambda: "9.0+new")
    refused(tmp_path, "another engine", lambda: stored(tmp_path))
    assert sim.load(tmp_path).to_dict() == ran.to_dict()


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", "tallies-000001.parquet"])
def test_someone_elses_files_are_left_alone(tmp_path, name):
    (tmp_path / name).write_text('{"mine": true}')
    refused(tmp_path, "files that sim did not write", lambda: stored(tmp_path))


def test_a_file_kept_beside_a_result_stays(tmp_path):
    stored(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    stored(tmp_path, trials=6000)
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_tallies_of_another_result_are_not_mixed_in(tmp_path):
    stored(tmp_path / "a")
    stored(tmp_path / "b", seed=8, trials=9000)
    shutil.copy(next(tmp_path.glob("b/*.parquet")), tmp_path / "a/tallies-000099.parquet")
    refused(tmp_path / "a", "belongs to another result", lambda: sim.load(tmp_path / "a"))


def test_a_damaged_file_is_named_and_can_be_played_again(tmp_path):
    ran = stored(tmp_path)
    [file] = tmp_path.glob("*.parquet")
    whole = file.read_bytes()
    for at in range(0, len(whole), 37):
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            found = sim.load(tmp_path).to_dict()
        except sim.InputError:
            continue
        assert found == ran.to_dict()
    file.write_bytes(whole[:-100])
    refused(tmp_path, "tallies-000001.parquet is damaged", lambda: stored(tmp_path))
    file.unlink()
    assert stored(tmp_path).to_dict() == ran.to_dict()


@pytest.mark.parametrize("content", [b"", b'{\n "ki', bytes(500), b"{}"])
@pytest.mark.parametrize("name", ["manifest.json", "answer.json"])
def test_a_document_that_lost_its_mark_is_called_damaged(tmp_path, name, content):
    def compare():
        return sim.compare("survival", sweep={"level": [11, 15]}, trials=100, seed=1, out=tmp_path)

    compare()
    (tmp_path / ".sim-lock").unlink(missing_ok=True)  # as on Windows
    (tmp_path / name).write_bytes(content)
    refused(tmp_path, f"{name} is damaged", lambda: sim.load(tmp_path))
    with pytest.raises(sim.InputError, match=f"{name} is damaged"):
        compare()
    assert (tmp_path / name).read_bytes() == content


@pytest.mark.parametrize("name", ["t.docx", "t.ODT", "t.numbers", "t.xslx"])
def test_the_name_of_a_document_makes_no_folder(tmp_path, name):
    refused(tmp_path, "end the name in .csv", lambda: stored(tmp_path / name))
    refused(tmp_path, "name a folder", lambda: sim.report("hazards", out=tmp_path / name))


@pytest.mark.parametrize("name", ["v1.2", "jungle.night", "t.docx/"])
def test_a_folder_may_have_a_dot_in_its_name(tmp_path, name):
    stored(f"{tmp_path}/{name}")
    assert (tmp_path / name / "manifest.json").is_file()


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    stored(tmp_path)
    manifest = tmp_path / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 99'))
    refused(tmp_path, "format 99.*upgrade", lambda: sim.load(tmp_path))
    refused(tmp_path, "format 99.*upgrade", lambda: stored(tmp_path))


def test_a_manifest_that_lacks_an_entry_never_gives_a_traceback(tmp_path):
    ran = stored(tmp_path)
    whole = json.loads((tmp_path / "manifest.json").read_text())
    for lacking in whole:
        (tmp_path / "manifest.json").write_text(
            json.dumps({name: value for name, value in whole.items() if name != lacking})
        )
        for call in (lambda: sim.load(tmp_path), lambda: stored(tmp_path)):
            try:
                found = call()
            except sim.InputError:
                continue
            assert repr(found) == repr(ran)


@pytest.mark.parametrize("out", ["", "rows.json", 7, "a\0b"])
def test_a_name_that_is_no_folder_is_refused(tmp_path, monkeypatch, out):
    monkeypatch.chdir(tmp_path)
    refused(tmp_path, "out|cannot save", lambda: stored(out))


def test_a_map_is_kept_and_an_edited_one_is_refused(tmp_path):
    file = tmp_path / "map.txt"
    file.write_text(MAP, encoding="utf-8")
    ran = sim.run(sim.Ombre(map=file), trials=50, seed=1, out=tmp_path / "run")
    file.write_text(
        (Path(sim.__file__).parent / "games/ombre/data/pinwheel.txt").read_text("utf-8"), "utf-8"
    )
    call = lambda: sim.run(sim.Ombre(map=file), trials=90, out=tmp_path / "run")  # noqa: E731
    refused(tmp_path / "run", "map.txt was edited", call)
    file.unlink()
    assert sim.load(tmp_path / "run").settings["map"] == ran.settings["map"]


def test_an_edited_function_is_refused(tmp_path):
    def declared(target):
        @sim.procedure("hit")
        def Shot(dice):
            return dice.roll(6) >= target

        return Shot()

    sim.run(declared(4), trials=100, seed=1, out=tmp_path)
    call = lambda: sim.run(declared(5), trials=200, out=tmp_path)  # noqa: E731
    refused(tmp_path, "function was edited", call)
    assert sim.run(declared(4), trials=200, out=tmp_path).summary()["trials"].tolist() == [200]


def test_many_small_files_are_merged(tmp_path, monkeypatch):
    counts, write = [], journal.Journal.write

    def counting(self, most):
        write(self, most)
        counts.append(len(list(tmp_path.glob("*.parquet"))))

    monkeypatch.setattr(journal, "_WRITE_SECONDS", 0)
    monkeypatch.setattr(journal, "_MOST_PARTS", 2)
    monkeypatch.setattr(journal.Journal, "write", counting)
    options = {"sweep": LEVELS, "precision": 0.002, "seed": 1}
    found = sim.compare("survival", **options, out=tmp_path)
    assert len(counts) > 5
    assert (max(counts), counts[-1]) == (2, 1)
    assert found.to_dict() == sim.compare("survival", **options).to_dict()


VERBS = {
    "compare": lambda **o: sim.compare("survival", sweep=LEVELS, trials=3000, **o),
    "tune": lambda **o: sim.tune("survival", vary="level=11..19", target="failed=0.3", **o),
    "sensitivity": lambda **o: sim.sensitivity("conquest", trials=3000, **o),
    "rank": lambda **o: sim.rank("ombre", strategies="greedy,raider", rounds=2, trials=200, **o),
}


@pytest.mark.parametrize("verb", VERBS)
def test_other_verbs_store_their_answer(tmp_path, verb):
    first = VERBS[verb](seed=3, out=tmp_path)
    assert first.to_dict() == VERBS[verb](seed=3).to_dict()
    loaded = sim.load(tmp_path)
    assert loaded.to_dict() == json.loads(json.dumps(first.to_dict()))
    assert repr(loaded) == repr(first)
    assert loaded.plot().axes
    assert "graine" in repr(sim.load(tmp_path, lang="fr"))


@pytest.mark.parametrize(
    ("seed", "joined"), [(7, sum), (8, lambda m: sum(x * x for x in m) ** 0.5)]
)
def test_stored_results_compare_without_pairing(tmp_path, seed, joined):
    trials = 1_000_000
    sim.run(sim.Survival(level=15), trials=trials, seed=7, out=tmp_path / "a")
    sim.run(sim.Survival(level=12), trials=trials, seed=seed, out=tmp_path / "b")
    found = json.loads(answer(["compare", str(tmp_path / "a"), str(tmp_path / "b"), "--json"]))
    row = found["rows"][0]
    margins = [1.96 * (p * (1 - p) / trials) ** 0.5 for p in (5 / 20, 8 / 20)]
    assert (row["level"], row["metric"], found["paired"]) == (12, "failed", False)
    assert row["mean"] == pytest.approx(3 / 20, abs=0.003)
    assert row["high"] - row["mean"] == pytest.approx(joined(margins), rel=0.01)
    in_python = sim.compare(sim.load(tmp_path / "a"), sim.load(tmp_path / "b"))
    assert in_python.to_dict()["rows"][0]["high"] == row["high"]
    assert "cannot be paired" in " ".join(repr(in_python).split())
    assert in_python.plot().axes


def test_a_stored_result_is_not_compared_with_settings(tmp_path):
    with pytest.raises(sim.InputError, match="give only results"):
        sim.compare(stored(tmp_path), sim.Survival())


@pytest.mark.parametrize(
    "source",
    [
        "N = {}\ndef f(): return [die + N for die in range(3)]",
        "N = dict(bonus={})\ndef f(): return N['bonus']",
        "def f(die): return die in {{1, {}}}",
        "def f(*, bonus={}): return bonus",
    ],
)
def test_any_number_that_a_function_reads_tells_it_from_another(source):
    def digest(number):
        scope = {"__name__": "mine"}
        exec(source.format(number), scope)
        return manifest.describe("rank", [Cell({}, sim.Conquest())], {"field": scope["f"]})["code"]

    assert digest(4) == digest(4) != digest(5)


def test_recorded_games_saved_again_are_the_same_games(tmp_path):
    games, out = tmp_path / "games.csv", tmp_path / "kept"
    check = lambda: sim.check("conquest", games, trials=500, seed=1, out=out)  # noqa: E731
    games.write_text("attempt,success\n1,1\n2,0\n")
    first = check().to_dict()["rows"]
    games.write_text("Attempt;Success\r\n1;1\r\n2;0\r\n")
    assert check().to_dict()["rows"] == first
    games.write_text("attempt,success\n1,1\n2,1\n")
    refused(out, "games.csv was edited", check)


def test_comparing_results_of_two_engines_says_so(tmp_path, monkeypatch):
    stored(tmp_path / "now")
    assert not sim.compare(tmp_path / "now", stored(None)).to_dict()["warnings"]
    monkeypatch.setattr(manifest, "engine_version", lambda: "0.1.0+older")
    stored(tmp_path / "then")
    [warning] = sim.compare(tmp_path / "then", tmp_path / "now").to_dict()["warnings"]
    assert "0.1.0+older" in warning


def test_comparing_results_of_an_edited_file_says_so(tmp_path):
    marsh = tmp_path / "marsh.csv"
    for out, faces in (("a", 10), ("b", 10), ("c", 15)):
        rows = f"15,none,1-{faces} none,1-20 quicksand\n,,{faces + 1}-20 fatigue,\n"
        marsh.write_text("Level,Automatic limits,Penalties,Hazards\n" + rows)
        sim.run(sim.Survival(environment=str(marsh)), trials=100, seed=1, out=tmp_path / out)
    assert not sim.compare(tmp_path / "a", tmp_path / "b").to_dict()["warnings"]
    [warning] = sim.compare(tmp_path / "a", tmp_path / "c").to_dict()["warnings"]
    assert warning.endswith("marsh.csv was edited between these results.")


def test_a_mistyped_folder_in_a_comparison_is_named(tmp_path):
    stored(tmp_path)
    with pytest.raises(sim.InputError, match="nihgts is not a folder"):
        answer(["compare", str(tmp_path), "nihgts"])
