"""Reading maps."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sim
from sim.games.ombre.files import maps
from tests.core.files.books import xlsx
from tests.games.ombre.referee import BLOCKS, neighbours
from tests.support import command, means
from tests.verbs.starters.playing import assert_plays

SMALL = "A Ac+mine Bw\n Dr B+city C\n"


def load(given):
    return maps.load(sim.Ombre(map=given).map)


def test_blocks_is_the_map_of_the_rulings():
    drawn = load("blocks")
    assert drawn == load(BLOCKS)
    assert [set(near) for near in drawn.neighbours()] == [neighbours(h, 4, 6) for h in range(24)]
    pairs = [
        "".join("ABCD"[drawn.hexes[h].owner] for h in (one, other))
        for one, near in enumerate(drawn.neighbours())
        for other in near
    ]
    edges = {"AD": 5, "BC": 5, "AB": 3, "CD": 3, "AC": 1, "BD": 0}
    assert {pair: pairs.count(pair) for pair in edges} == edges


def test_pinwheel_is_the_map_of_the_rulings():
    drawn = load("pinwheel")
    empires = [{n for n, h in enumerate(drawn.hexes) if h.owner == owner} for owner in range(4)]
    assert empires[:2] == [{0, 1, 6, 7, 8, 12}, {2, 3, 4, 5, 9, 10}]
    assert empires[2:] == [{23 - h for h in empire} for empire in empires[:2]]
    assert [h.terrain for h in drawn.hexes] == [h.terrain for h in load("blocks").hexes]
    for empire in empires:
        assert len({near for h in empire for near in drawn.neighbours()[h]} - empire) == 7


def test_gaps_and_indents_shape_the_map():
    assert load("A . B\n C D .").neighbours() == [[2], [3], [0, 3], [1, 2]]
    assert load(" A B\nC D").neighbours() == [[1, 2, 3], [0, 3], [0, 3], [0, 1, 2]]
    assert load("A B\nC D").neighbours() == [[1, 2], [0, 2, 3], [0, 1, 3], [1, 2]]


@pytest.mark.parametrize(
    "saved",
    [
        SMALL.replace("\n", "\r\n").encode("utf-8-sig"),
        SMALL.replace(" ", "\t").encode("utf-16"),
        SMALL.replace(" ", "\u00a0").lower().encode(),
        "sep=;\nA;Ac + Mine;Bw;\n;;;\nDr;B+Cité;C;\n".encode("cp1252"),
        b'"A",Ac+mine,Bw\nDr,B+city,C',
        b"# Round two\n\nA0 A1c+mine B2w  # north\n  D3r B4+city C5",
        b"A map for round two\nA Ac+mine Bw\nDr B+city C",
        pytest.param(
            xlsx([["Read me"]], [["Ma carte"], [], ["A", "Ac+mine", "Bw"], ["Dr", "B+city", "C"]]),
            id="workbook",
        ),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "map.txt").write_bytes(saved)
    assert load(tmp_path / "map.txt") == load(SMALL)


def test_an_empty_cell_does_not_shift_its_row():
    with pytest.raises(sim.InputError, match="line 1, column 2: this cell is empty"):
        load("A;;A;B\nD;C;;C\n")
    staggered, spaced = "A;;Ac+mine;;Bw\n;Dr;;B+city;;C\n", "A;;Ac+mine;Bw\nDr;;B+city;C\n"
    assert load(staggered) == load(spaced) == load(SMALL)


def test_a_result_holds_the_map_and_not_only_its_name(tmp_path):
    (tmp_path / "my, map.txt").write_text(SMALL)
    (tmp_path / "study.toml").write_text('experiment = "ombre"\nmap = "my, map.txt"')
    result = sim.run(tmp_path / "study.toml", trials=200, seed=1)
    (tmp_path / "my, map.txt").unlink()
    assert sim.run(sim.Ombre(**result.settings), trials=200, seed=1).to_dict() == result.to_dict()


def test_a_map_of_64_hexes_is_played_to_its_last_hex():
    mean = means(sim.Ombre(map="A A A A B B B B\n" * 7 + "D D D D B B B C"), 2000)
    assert sum(value for name, value in mean.items() if name.startswith("hexes.")) == pytest.approx(
        64
    )
    assert 0 < mean["hex63.taken"] < 1


@pytest.mark.parametrize(
    ("drawing", "said"),
    [
        ("A B C\nA B\nA B C", "line 2: the map is ragged, with 2 hexes in this row and 3"),
        ("A0 B1 C2\nA3 B4\nA6 B7 C8", "line 2: the map is ragged"),
        ("A B\nC Dx", "line 2, symbol 2: 'Dx' is an unknown symbol"),
        ("A B\nJ D", "line 2, symbol 1: 'J' is an unknown symbol"),
        ("A c\nC D", "line 1, symbol 2: 'c' has no owner"),
        ("A Br+mine\nC D", r"line 1, symbol 2: 'Br\+mine' has a mine on a plain hex"),
        ("A B+cty\nC D", "did you mean city"),
        ("A1 B2\nC3 D4", "'A1' is hex 0"),
        ("A B\n C D\n  A B", "line 3: this row's indent"),
        ("# nothing\n", "has no hexes"),
        ("A B C D A\n" * 13, "65 hexes; keep to the limit of 64"),
        ("pinweel", "Did you mean pinwheel"),
        ("missing.txt", "missing.txt: cannot be read"),
    ],
)
def test_a_bad_map_is_refused_with_its_place_and_reason(drawing, said):
    with pytest.raises(sim.InputError, match=said):
        sim.Ombre(map=drawing)


def test_the_command_line_names_the_file_and_the_line(tmp_path):
    (tmp_path / "bad.txt").write_text("A B\nA ?\n")
    done = command("run", "ombre", "map=bad.txt", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("sim: map: bad.txt, line 2, symbol 2: '?' is an unknown symbol.")


def test_the_template_plays_alike_in_every_format_and_language(tmp_path):
    assert_plays("map", tmp_path)


@given(
    st.lists(
        st.sampled_from([*'ABcw.+ ;\n"#0', "mine", "Title"]) | st.text(max_size=2), max_size=12
    )
)
def test_any_drawing_gives_a_map_or_a_clear_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "map.txt"
    path.write_text("".join(pieces), encoding="utf-8")
    try:
        found = load(path).hexes
    except sim.InputError as error:
        found = "map.txt" in str(error)
    assert found


@pytest.mark.parametrize(
    "drawing", [";A;B;C\n1;A;Aw;B\n2;D;C;C", ";0;1;2\n0;A;Aw;B\n1;D;C;C", "1;2;3\nA;Aw;B\nD;C;C"]
)
def test_the_labels_of_rows_and_columns_are_no_hexes(drawing):
    assert load(drawing).drawing() == "A Aw B\n D C C"


def test_a_csv_file_that_a_spreadsheet_left_in_one_column(tmp_path):
    (path := tmp_path / "map.xlsx").write_bytes(xlsx([["A,Aw,B"], ["D,C,C"]]))
    assert load(path).drawing() == "A Aw B\n D C C"
