"""Looking into what `sim army --json` gives."""

from pathlib import Path

import pytest

import sim

SAMPLES = Path(__file__).parent / "samples"


def counts(army):
    return [(unit["name"], unit["role"], unit["models"], unit["points"]) for unit in army["units"]]


def profiles(army, unit=0):
    return army["units"][unit]["profiles"]


def loadouts(army, unit=0):
    """How many models carry each set of weapons."""
    found = {}
    for profile in profiles(army, unit):
        held = "+".join(sorted(profile["weapons"]))
        found[held] = found.get(held, 0) + profile["count"]
    return found


def said(army, words):
    return any(words in warning for warning in army["warnings"])


def played(army):
    """All but the names of the file."""
    return army["points"], army["units"], army["weapons"]


def refusal(path):
    with pytest.raises(sim.InputError) as error:
        sim.army(path)
    assert path.name in str(error.value)
    return str(error.value)
