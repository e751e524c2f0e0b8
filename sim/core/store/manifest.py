"""What a stored result answers: enough to show it in any release, and to know it from another."""

import base64
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sim.core import language
from sim.core.errors import shown
from sim.core.experiments import keys
from sim.core.experiments.file_keys import Loaded
from sim.core.experiments.provenance import changed_keys, headline, provenance
from sim.core.experiments.sweep import Cell
from sim.core.language import later
from sim.core.store.digests import as_json, digest, of_a_function
from sim.core.version import engine_version

# Two manifests that agree on these, and on the seed, hold trials that can be added up.
_QUESTION = ("verb", "experiment", "settings", "sweep", "cells", "arguments", "inputs", "code")


def describe(verb: str, cells: Sequence[Cell], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """`arguments` are the verb's own, such as what `tune` varies."""
    head, first = provenance(cells, None), cells[0].experiment
    places = {
        name: {repr(value): place for place, value in enumerate(values)}
        for name, values in head["sweep"].items()
    }
    layouts: dict[Any, int] = {}
    numbers = [layouts.setdefault(tuple(c.experiment.metrics()), len(layouts)) for c in cells]
    with language.speaking("fr"):
        said = [{"en": text, "fr": language.translated(text)} for text in head["warnings"]]
    naming = {key.name for key, _ in keys.walk(first) if key.names_a_file}
    given = {**head["settings"], **head["sweep"]}
    functions = [*_leaves([given, arguments]), *[getattr(type(first), "function", None)]]
    contents = dict(_contents([[given.get(name) for name in sorted(naming)], arguments]))
    document = {
        "verb": verb,
        **head,
        "engine": engine_version(),
        "arguments": arguments,
        "headline": headline(first),
        "changed": changed_keys(first),
        "warnings": said,
        "metrics": [[asdict(metric) for metric in metrics] for metrics in layouts],
        "cells": [
            [number, *(places[name][repr(value)] for name, value in cell.swept.items())]
            for number, cell in zip(numbers, cells, strict=True)
        ],
        "code": sorted({*filter(None, map(of_a_function, functions))}),
        # By what was read, where that is known: a spreadsheet saved again is the same army.
        "inputs": {name: digest(content) for name, content in contents.items()}
        | {str(own): own.digest for own in _leaves(arguments) if isinstance(own, Loaded)}
        | head.get("files", {}),
        "contents": contents,
    }
    plain: dict[str, Any] = json.loads(json.dumps(document, default=as_json))
    return plain


def difference(stored: Mapping[str, Any], asked: Mapping[str, Any]) -> str | None:
    """The first way in which a stored result answers another question, to follow "it holds"."""
    if (stored["verb"], stored["experiment"]) != (asked["verb"], asked["experiment"]):
        return later(
            "the result of `sim {verb} {experiment}`",
            verb=stored["verb"],
            experiment=stored["experiment"],
        )
    if any(stored[name] != asked[name] for name in ("version", "engine")):
        return later(
            "trials of another engine (sim {engine}; this is {other}), which `sim show` "
            "still opens",
            engine=stored["engine"],
            other=asked["engine"],
        )
    there, here = ({**m["settings"], **m["sweep"], **m["arguments"]} for m in (stored, asked))
    for name in {**there, **here}:
        if there.get(name) != here.get(name):
            if (drawn := _drawn_in(here.get(name))) and drawn == _drawn_in(there.get(name)):
                return later("trials played before {drawn} was edited", drawn=drawn)
            return later(
                "other settings ({name} is {stored}, not {asked})",
                name=name,
                stored=shown(there.get(name)),
                asked=shown(here.get(name)),
            )
    for name in asked["inputs"]:
        if stored["inputs"].get(name) != asked["inputs"][name]:
            return later("trials played before {name} was edited", name=name)
    if stored["code"] != asked["code"]:
        return later("trials played before your Python function was edited")
    same = list(stored["sweep"]) == list(asked["sweep"])
    return (
        None if same and all(stored[n] == asked[n] for n in _QUESTION) else later("another sweep")
    )


def _drawn_in(value: Any) -> str | None:
    """A map is kept as its drawing, under its file's name."""
    named = re.match(r"# (.+)\n", value) if isinstance(value, str) else None
    return named[1] if named else None


def identity(manifest: Mapping[str, Any]) -> str:
    """What the files of one result bear, so that no other's are mixed in."""
    return digest([manifest[name] for name in (*_QUESTION, "engine", "seed")])


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(item)
    else:
        yield value


def _contents(values: Any) -> Iterator[tuple[str, dict[str, str]]]:
    for value in _leaves(values):
        if not isinstance(value, str | os.PathLike):
            continue
        if os.path.isfile(path := os.path.expanduser(value)):  # noqa: PTH111, PTH113 (never raise)
            content = Path(path).read_bytes()
            try:
                yield str(value), {"text": content.decode()}
            except UnicodeError:
                yield str(value), {"base64": base64.b64encode(content).decode()}
