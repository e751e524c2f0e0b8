import os

import pytest
from hypothesis import settings

from tests.browser import browser, visit  # noqa: F401 (fixtures)

# Set before any kernel loads. Bounds-checked kernels have a cache of their own.
os.environ.setdefault("SIM_BOUNDS_CHECK", "1")
os.environ.pop("SIM_LANG", None)
os.environ.pop("SIM_SCHEDULER", None)
os.environ["COLUMNS"] = "100"  # text is wrapped to the terminal's width

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Tests that need the same large engine go to the same worker, so that it is compiled only once.
_ENGINES = {
    "battle": (
        "games/warzone/battle/",
        "games/warzone/test_balance",
        "reporting/test_battle",
        "verbs/starters/",
        "released/test_interface.py::test_a_verb_keeps_its_json_fields[price",
        "core/store/test_resuming.py::test_a_verb_goes_on_in_another_process[price",
        "core/store/test_resuming.py::test_a_verb_goes_on_in_another_process[errata",
        "core/store/test_resuming.py::test_a_verb_goes_on_in_another_process[rank a battle",
    ),
    "mission": (
        "games/magamance/",
        "core/store/test_resuming.py::test_a_verb_goes_on_in_another_process[card",
        "released/test_interface.py::test_a_verb_keeps_its_json_fields[fit",
        "released/test_stored.py::test_fitted_odds",
    ),
    "squad": ("games/warzone/", "cli/", "core/", "verbs/"),
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        test = item.nodeid.removeprefix("tests/")
        file = test.partition("::")[0]
        group = next((name for name, starts in _ENGINES.items() if test.startswith(starts)), file)
        item.add_marker(pytest.mark.xdist_group(group))
