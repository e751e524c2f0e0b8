"""Shared code knows the games by their manifests alone. `lint-imports` checks the layers."""

import ast
import graphlib
import re
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

from sim.core.experiments import catalogue

PACKAGE = Path(__file__).parents[1] / "sim"
GAMES = pytest.mark.parametrize("game", catalogue.games().values(), ids=lambda game: game.name)
# One lists the released names for type checkers, and the other the paths of 0.1.
MAY_NAME_A_GAME = (PACKAGE / "__init__.py", PACKAGE / "aliases.py")


def shared(*endings):
    paths = (path for ending in endings for path in sorted(PACKAGE.rglob(f"*{ending}")))
    games = PACKAGE / "games"
    return [path for path in paths if games not in path.parents and path not in MAY_NAME_A_GAME]


def test_shared_code_names_no_game():
    named = re.compile(rf"(?i)(?<![a-z])({'|'.join(catalogue.games())})(?![a-z])")
    paths = shared(".py", ".html", ".css", ".js", ".ipynb")
    assert [str(path) for path in paths if named.search(path.read_text("utf-8"))] == []


def test_no_modules_of_shared_code_import_each_other_in_a_circle():
    """`lint-imports` compares siblings, and so misses a circle through a package's `__init__`."""
    graph = grimp.build_graph("sim", exclude_type_checking_imports=True, cache_dir=None)
    modules = [module for module in graph.modules if not module.startswith("sim.games.")]
    imports = {own: graph.find_modules_directly_imported_by(own) - {own} for own in modules}
    assert set(graphlib.TopologicalSorter(imports).static_order()) >= set(modules)


@GAMES
def test_a_manifest_is_plain_strings(game):
    _, *statements = ast.parse((game.folder / "__init__.py").read_text("utf-8")).body
    for statement in statements:
        assert isinstance(statement, ast.Assign)
        ast.literal_eval(statement.value)


@GAMES
def test_all_that_a_manifest_names_exists(game):
    listed = (game.viewers, game.controls, game.tools, game.starters)
    single = (game.focus, game.army_reader, game.army_test, game.kit)
    for reference in filter(None, [*single, *(own for by in listed for own in by.values())]):
        assert game.load(reference)
    assert {*game.viewers, *game.controls} <= game.experiments.keys()
    assert {path.stem for path in game.folder.glob("notebooks/*.ipynb")} == game.reports.keys()
    assert set(game.reports.values()) <= {"quick", "slow"}
    for lang in ("en", "fr"):
        assert {path.stem for path in game.folder.glob(f"starters/{lang}/*")} == {*game.starters}


@pytest.mark.parametrize("field", ["experiments", "tools", "exports", "starters", "reports"])
def test_no_two_games_offer_the_same_name(field):
    names = [name for game in catalogue.games().values() for name in getattr(game, field)]
    assert len(names) == len(set(names))


def test_the_list_keeps_its_released_games_and_order():
    released = {
        "warzone": ["survival", "hazard", "march", "breach", "mine", "warzone"],
        "ombre": ["conquest", "ombre"],
        "magamance": ["mission", "magamance"],
    }
    pairs = [(game, name) for game, names in released.items() for name in names]
    listed = [(row["game"], row["experiment"]) for row in catalogue.rows()]
    assert [pair for pair in listed if pair in pairs] == pairs


def test_importing_the_kit_loads_no_library_and_no_rules():
    code = "import sys, sim; sim.kit.helpers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "numpy", "pandas", "matplotlib", "IPython"} & set(loaded)
    assert not [module for module in loaded if re.match(r"sim\.games\.\w+\.(?!tools)", module)]
