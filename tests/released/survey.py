"""What a release offers, seen from outside.

Each survey gives a list of facts for each subject. `0.1.json` holds those of release 0.1, and is
never written again. To pin a later release, run this file with that release installed:

    python tests/released/survey.py tests/released/0.2.json
"""

import contextlib
import enum
import importlib
import inspect
import io
import json
import pkgutil
import re
import runpy
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pandas as pd
import pydantic

import sim

KEPT = Path(__file__).parent
FEW = "--trials 200 --seed 1 --threads 1"
ADVISED = "start.turn=4 start.opponent=blue start.order=yellow yellow.duels_won=2"
SMALL_BATTLE = "scenario=annihilation attacker.points=300 defender.points=300"

# Played in an empty folder. `lab` prints its document only once JupyterLab is closed.
COMMANDS = {
    "run": f"run conquest attempt=1,2 {FEW}",
    "exact": "exact conquest",
    "replay": "replay conquest --seed 1",
    "compare": f"compare conquest attempt=1,2 {FEW}",
    "compare stored": "compare KEPT/stored/format-1-run-city KEPT/stored/format-1-run-bunker",
    "tune": f"tune conquest --vary attempt=1..4 --target success=0.4 {FEW}",
    "curve": f"curve survival --metric failed {FEW}",
    "sensitivity": f"sensitivity conquest attempt=2,3 {FEW}",
    "price": f"price warzone {SMALL_BATTLE} --items armour --trials 200 --seed 1 --threads 1",
    "check": f"check conquest KEPT/games.csv {FEW}",
    "rank": "rank ombre --strategies greedy,raider --trials 20 --seed 1 --threads 1",
    "advise": f"advise ombre {ADVISED} --trials 20 --seed 1 --threads 1",
    "fit": "fit magamance --trials 1 --seed 1 --threads 1",
    "army warzone": "army KEPT/warzone_army.csv",
    "army 40k": "army KEPT/40k_army.csv",
    "new": "new games",
    "new alone": "new",
    "report": "report KEPT/study.toml",
    "show": "show KEPT/stored/format-1-run-city",
    "list": "list",
    "rules": "rules conquest",
}

_few = {"trials": 200, "seed": 1, "threads": 1}
_advised = dict(word.split("=") for word in ADVISED.split())
CALLS = {
    "run": lambda: sim.run("conquest", **_few),
    "replay": lambda: sim.replay("conquest", seed=1),
    "compare": lambda: sim.compare("conquest", sweep={"attempt": [1, 2]}, **_few),
    "tune": lambda: sim.tune("conquest", vary="attempt=1..4", target="success=0.4", **_few),
    "curve": lambda: sim.curve("survival", metric="failed", **_few),
    "sensitivity": lambda: sim.sensitivity("conquest", **_few),
    "check": lambda: sim.check("conquest", KEPT / "games.csv", **_few),
    "rank": lambda: sim.rank("ombre", strategies="greedy,raider", **_few | {"trials": 20}),
    "advise": lambda: sim.advise(sim.Ombre(**_advised), **_few | {"trials": 20}),
    "army": lambda: sim.army(KEPT / "warzone_army.csv"),
    "load": lambda: sim.load(KEPT / "stored/format-1-check"),
    "list": lambda: sim.list(),
    "rules": lambda: sim.rules("conquest"),
}

# The entries of these are keys or metrics, which have surveys of their own.
_NOT_FIELDS = ("settings", "sweep", "files", "metrics", "edits")


def typed(*words):
    """What the command line prints."""
    printed = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["sim", *words]),
        contextlib.redirect_stdout(printed),
        contextlib.suppress(SystemExit),
    ):
        runpy.run_module("sim", run_name="__main__")
    return printed.getvalue()


def signature(function):
    """Each fact says how a call may be written."""
    parameters = inspect.signature(function).parameters.values()
    needed = [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
    facts = [f"needs ({', '.join(needed)})"]
    for place, p in enumerate(parameters):
        if "VAR" in p.kind.name:
            facts.append("takes *" if p.kind is p.VAR_POSITIONAL else "takes **")
            continue
        facts += [f"{p.name} at place {place}"] * (p.kind is not p.KEYWORD_ONLY)
        facts += [f"{p.name} by name"] * (p.kind is not p.POSITIONAL_ONLY)
        facts += [f"{p.name}={p.default!r}"] * (p.default is not p.empty)
    return facts


def _members(thing):
    inherited = {*dir(pydantic.BaseModel), *dir(int), *dir(ValueError)}
    return [name for name in dir(thing) if not name.startswith("_") and name not in inherited]


def names():
    found = {"dir(sim)": dir(sim), "from sim import *": list(sim.__all__)}
    for name in dir(sim):
        thing = getattr(sim, name)
        if isinstance(thing, enum.EnumType):
            found[name] = [f"{member.name}={member.value}" for member in thing]
        elif inspect.isclass(thing):
            found[f"{name} members"] = _members(thing)
            for member in ("__init__", *_members(thing)):
                if inspect.isfunction(method := getattr(thing, member)):
                    found[f"{name}.{member}"] = signature(method)
        elif callable(thing):
            found[name] = signature(thing)
    found["InputError is a"] = [base.__name__ for base in sim.InputError.__mro__]
    return found


def _experiments():
    return {name: getattr(sim, name.title()) for name in sim.list()["experiment"]}


def keys():
    return {name: sim.rules(name)["key"].tolist() for name in _experiments()}


def listed_values(legal):
    """The ids, or the two ends of the range, in a key's legal values."""
    if ends := re.fullmatch(r"a (?:whole )?number from (\S+) to (\S+)", legal):
        return [f"{float(end):.12g}" for end in ends.groups()]
    words = [] if " with " in legal else re.split(r",? or |, ", legal.removeprefix("any of "))
    return [word for word in words if re.fullmatch(r"\w+", word) and len(words) > 1]


def values():
    """Keys that differ only by their entry, such as each weapon's `shots`, are taken once."""
    found = {}
    for name in _experiments():
        rows = sim.rules(name)
        rows = rows.assign(last=rows["key"].str.rpartition(".")[2])
        for row in rows.drop_duplicates(["last", "legal"]).itertuples():
            if legal := listed_values(row.legal):
                found[f"{name} {row.key}"] = legal
    return found


def metrics():
    cases = {name: kind() for name, kind in _experiments().items()}
    scenarios = sim.rules("warzone").set_index("key")["legal"]["scenario"]
    cases |= {f"warzone {own}": sim.Warzone(scenario=own) for own in listed_values(scenarios)}
    return {name: [metric.name for metric in case.metrics()] for name, case in cases.items()}


def flags():
    verbs = re.findall(r"^  ([a-z]+)  ", typed("--help"), re.MULTILINE)
    options = r"^ +(?:-\w, )?(--[\w-]+)"
    return {verb: re.findall(options, typed(verb, "--help"), re.MULTILINE) for verb in verbs}


def events():
    """The fields of each declaration. No replay holds every event, so this one looks inside."""
    modules = [found.name for found in pkgutil.walk_packages(sim.__path__, "sim.")]
    loaded = [importlib.import_module(name) for name in modules if name != "sim.__main__"]
    [declared] = [vars(m)["_KINDS"] for m in loaded if "decode" in vars(m) and "_KINDS" in vars(m)]
    found = {}
    for kind in declared.values():
        found.setdefault(kind.name, set()).add(" ".join(sorted(kind.readers)))
    return {name: sorted(found[name]) for name in sorted(found)}


def fields(value, path=""):
    """The dotted name of every field of a JSON document."""
    if isinstance(value, list):
        return {field for item in value for field in fields(item, path)}
    if not isinstance(value, dict):
        return set()
    inner = (
        fields(own, f"{path}{name}.") for name, own in value.items() if name not in _NOT_FIELDS
    )
    return {path + name for name in value}.union(*inner)


def document(command):
    words = [word.replace("KEPT", str(KEPT)) for word in COMMANDS[command].split()]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return sorted(fields(json.loads(typed(*words, "--json"))))


def result(verb):
    """What a function gives back: its class, attributes and tables' columns."""
    found = CALLS[verb]()
    if isinstance(found, pd.DataFrame):
        return [f"column {column}" for column in found.columns]
    facts = _members(found)
    if hasattr(found, "summary"):
        facts += [f"column {column}" for column in found.summary().columns]
    kinds = [name for name in dir(sim) if inspect.isclass(getattr(sim, name))]
    return facts + [f"is a {name}" for name in kinds if isinstance(found, getattr(sim, name))]


def lost(released, today):
    """The facts of a release that no longer hold."""
    gone = [subject for subject in released if subject not in today]
    return gone + [
        f"{subject}: {fact}"
        for subject in today
        for fact in released.get(subject, ())
        if fact not in today[subject]
    ]


def _write(file):
    surveys = {one.__name__: one() for one in (names, keys, values, metrics, flags, events)}
    surveys["documents"] = {command: document(command) for command in COMMANDS}
    surveys["results"] = {verb: result(verb) for verb in CALLS}
    parts = [
        f'"{name}": {{\n'
        + ",\n".join(f" {json.dumps(s)}: {json.dumps(facts)}" for s, facts in survey.items())
        + "\n}"
        for name, survey in surveys.items()
    ]
    Path(file).write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    _write(sys.argv[1])
