"""Reading the words after a verb: an experiment or a study, its keys, and other files."""

import os
from collections.abc import Sequence

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import catalogue, keys
from sim.core.experiments.study import Study, open_study
from sim.core.experiments.sweep import is_sweep
from sim.core.language import later


def read_study(words: Sequence[str]) -> Study:
    if not words or ("=" in words[0] and not words[0].endswith(".toml")):
        raise InputError(
            later(
                "name an experiment ({choices}) or a study file.",
                choices=", ".join(catalogue.entries()),
            )
        )
    study = open_study(words[0])
    language.prefer(study.options.lang)
    values: dict[str, str] = {}
    sweep: dict[str, str] = {}
    for word in words[1:]:
        typed, equals, value = word.partition("=")
        if not equals:
            raise InputError(
                later("expected key=value with no spaces, not {word}.", word=shown(word))
            )
        key = keys.find_key(study.base, typed)
        if key.name in values | sweep:
            raise InputError(
                later("{key} is given twice; keep one, or sweep it as {key}=a,b.", key=key.name)
            )
        (sweep if is_sweep(key, value) else values)[key.name] = value
    return study.override(values, sweep)


def files_and_keys(words: Sequence[str]) -> tuple[list[str], list[str]]:
    """The words after the first: those that name a file, and those that set a key."""
    files = [w for w in words[1:] if "=" not in w or os.path.isfile(w)]  # noqa: PTH113
    return files, [word for word in words[1:] if word not in files]
