import pytest

import sim
from tests.games.magamance.files import rosters


@pytest.fixture
def saved(tmp_path):
    def save(content, name="army.ros"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def roster(saved):
    """What `sim army --json` gives for these selections."""
    return lambda *picks, **keys: sim.army(saved(rosters.text(*picks, **keys))).to_dict()
