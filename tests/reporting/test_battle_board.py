"""What the drawing of a battle takes from its events."""

import itertools
import math

import pytest

import sim
from sim.reporting.battle import looks, stills
from sim.reporting.battle.board import Board
from sim.reporting.charts import style
from sim.tabletop.ground import Ground

SIDES = ("attacker", "defender")
SET_UP = [
    {"event": "table", "along_x": 72, "along_y": 48},
    {"event": "deploys", "who": "a", "side": "red", "unit": "A", "x": 0, "y": -10},
    {"event": "deploys", "who": "b", "side": "red", "unit": "B", "x": 1, "y": -10},
    {"event": "deploys", "who": "z", "side": "blue", "unit": "Z", "x": 0, "y": 10},
]


def after(*events):
    return Board(SET_UP + [{"event": name} | values for name, values in events])


def named(board, **values):
    return [thing["name"] for thing in board.having(**values)]


@pytest.mark.parametrize("scenario", sim.Warzone().rules.scenarios)
@pytest.mark.parametrize("environment", ["none", "jungle", "desert", "arctic", "underground"])
def test_the_drawing_agrees_with_the_engine(scenario, environment):
    game = sim.Warzone(scenario=scenario, environment=environment, level=11)
    replay = sim.replay(game, seed=3)
    board = Board(replay.events)
    for number, side in enumerate(board.sides):
        figures = [t for t in board.things if t["what"] == "figure" and t["side"] == number]
        lost = sum(figure["gone"] in ("killed", "fled") for figure in figures)
        assert lost == replay.metrics[f"losses.{side}"]
    standing = [f for f in board.having(what="figure") if f.get("held") != "buried"]
    # A move that went unrecorded would leave two bases on one spot. Events round to a tenth.
    for one, other in itertools.combinations(standing, 2):
        assert math.hypot(one["x"] - other["x"], one["y"] - other["y"]) > 0.8
    carried = sum(thing["gone"] == "carried" for thing in board.things)
    assert carried == sum(thing.get("carrying", 0) for thing in board.things)
    said = [event["event"] for event in replay.events]
    for what in ("cloud", "plant"):
        assert len(board.having(what=what)) == said.count(what) - said.count(f"{what}_gone")
    shots = [mark for mark in board.marks.values() if mark["what"] == "shot"]
    assert len(shots) == said.count("fires") + said.count("attacks_piece")


def test_waiting_lasts_until_a_reaction_or_the_units_activation():
    waits = [("waits", {"who": who}) for who in "abz"]
    assert named(after(*waits), waiting=True) == ["a", "b", "z"]
    board = after(*waits, ("activation", {"unit": "A"}), ("reacts", {"who": "z"}))
    assert named(board, waiting=True) == ["b"]


def test_the_freed_may_still_be_down_and_the_revived_come_back():
    held = [("held", {"who": who, "hold": "faint"}) for who in "ab"]
    assert named(after(*held), held="faint") == ["a", "b"]
    freed = ("freed", {"who": "a", "down": True}), ("freed", {"who": "b", "down": False})
    board = after(*held, *freed, ("killed", {"who": "z"}))
    assert (named(board, held="faint"), named(board, down=True)) == ([], ["a"])
    assert [figure["name"] for figure in stills.fallen(board)] == ["z"]
    board = after(("killed", {"who": "z"}), ("revived", {"who": "z", "x": 2, "y": 9}))
    assert named(board, down=True, x=2, y=9) == ["z"]


def test_a_token_goes_from_hand_to_hand_and_falls_where_it_is_dropped():
    passed = [("token", {"thing": "plans", "token": 0, "x": 5, "y": 5})]
    passed += [("token_taken", {"who": who, "token": 0}) for who in "ab"]
    assert named(after(*passed), carrying=1) == ["b"]
    assert named(after(*passed), what="token") == []
    board = after(*passed, ("token_dropped", {"token": 0, "x": 1, "y": -10}))
    assert (named(board, carrying=1), named(board, what="token", x=1, y=-10)) == ([], ["plans"])


def test_the_plant_that_charged_is_the_one_that_goes():
    plants = ("plant", {"x": 0, "y": 5}), ("plant", {"x": 0, "y": 3})
    charge = "plant_attack", {"who": "z", "x": 0, "y": 5}
    assert [plant["y"] for plant in after(*plants, charge).having(what="plant")] == [9, 3]
    board = after(*plants, charge, ("plant_gone", {"x": 0, "y": 9}))
    assert [plant["y"] for plant in board.having(what="plant")] == [3]


def test_fieldworks_and_the_helicopter_come_and_go():
    area = {"x": 3, "y": 4, "along_x": 3, "along_y": 1}
    built = [
        ("objective", area),
        ("terrain", {"kind": "barricade", "piece": 0} | area),
        ("terrain", {"kind": "barrel", "piece": 1} | area),
        ("mine", {"mine": "flare", "piece": 2, "x": 0, "y": 0}),
        ("helicopter", {"landed": False}),
        ("barricade", {"piece": 0, "shut": False}),
    ]
    assert named(after(*built), open=True) == ["barricade", "helicopter, in the air"]
    board = after(*built, ("helicopter", {"landed": True}), ("terrain_gone", {"piece": 1}))
    assert named(board, x=3, y=4) == ["objective", "barricade", "helicopter"]
    assert named(board, what="mine") == ["flare mine"]
    assert not after(*built, ("mine_triggered", {"who": "a", "piece": 2})).having(what="mine")


def test_what_is_unknown_or_incomplete_changes_nothing():
    board = after(
        ("psychic_test", {"who": "a", "x": 1, "y": 1}),
        ("move", {"who": "nobody", "x": 1, "y": 1}),
        ("move", {"who": "a"}),
        ("fires", {"who": "a", "victim": "nobody"}),
        ("token_gone", {"token": 3}),
    )
    assert board.changes[len(SET_UP) :] == [{}] * 5
    assert not board.marks


def test_every_kind_of_terrain_has_a_look_of_its_own():
    drawn = [str(kind) for kind in Ground if kind not in (Ground.CLEAR, Ground.MINEFIELD)]
    own = {looks.ground(kind) for kind in drawn}
    assert len(own - {looks.OTHER_TERRAIN}) == len(drawn)


def test_a_still_shows_the_figures_of_its_turn():
    replay = sim.replay(sim.Warzone(scenario="annihilation"), seed=3)
    figure = stills.stills(replay, [0, int(replay.metrics["turns"])], "$x^$")
    first, last = ([p for p in axes.patches if p.get_zorder() == 3] for axes in figure.axes)
    assert len(first) == sum(event["event"] == "deploys" for event in replay.events)
    lost = replay.metrics["losses.attacker"] + replay.metrics["losses.defender"]
    assert len(first) - len(last) == lost > 0
    assert style.png(figure).startswith(b"\x89PNG")


def test_the_attacker_has_the_first_colour_whoever_deploys_first():
    sides = [{"event": "deploys", "who": s, "side": s, "x": 0, "y": 0} for s in SIDES[::-1]]
    assert named(Board(sides), side=0) == ["attacker"]


def test_a_map_of_deaths_counts_them_where_they_fell():
    board = after(("move", {"who": "z", "x": 35, "y": -23}), ("killed", {"who": "z"}))
    cells = stills.deaths({"twice": [board, board]}, "", "").axes[0].collections[0]
    assert cells.get_array()[0, -1] == cells.get_array().sum() == 2
    assert stills.distance({"x": 5, "y": 5}, [{"x": 0, "y": 0, "w": 4, "h": 2}]) == 5


def test_doors_markers_flares_and_the_prone():
    door = {"piece": 3, "kind": "door", "x": 0, "y": 0, "along_x": 1.5, "along_y": 0.3}
    laid = [
        ("terrain", door),
        ("marker", {"marker": 1, "side": "red", "x": 0, "y": -10, "unit": "A"}),
        ("marker", {"marker": 2, "side": "red", "x": 9, "y": -10}),
        ("flare", {"x": 0, "y": 10, "radius": 2.5}),
        ("goes_prone", {"who": "z"}),
    ]
    board = after(*laid)
    assert (named(board, open=True), named(board, what="marker")) == (["door"], ["marker", "decoy"])
    assert (named(board, hidden=True), named(board, down=True)) == (["a"], ["z"])
    assert [flare["w"] for flare in board.having(what="flare")] == [5]
    later = (
        ("door", {"piece": 3, "shut": True}),
        ("marker_turned", {"marker": 1}),
        ("flares_out", {}),
    )
    board = after(*laid, *later)
    assert named(board, what="marker") == ["decoy"]
    assert named(board, open=True) + named(board, hidden=True) + named(board, what="flare") == []
