"""What a report rests on: its runs, their commands, and their stand-ins and rulings."""

import shlex
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from sim.core import language
from sim.core.experiments import catalogue, keys
from sim.core.language import say, translated
from sim.core.version import __version__
from sim.reporting.results.replay import Replay
from sim.reporting.text import terminal
from sim.reporting.text.amount import seeded
from sim.reporting.text.lookup import Lookup


def facts(name: str, seed: int, runs: Sequence[tuple[str, Lookup]]) -> dict[str, Any]:
    total = sum(found.trials for _, found in runs)
    heads = [found.head for _, found in runs]
    seeds = seeded({seed, *(head["seed"] for head in heads if head["seed"] is not None)})
    return {
        "basis": say(
            "{total:,} {total:trial|trials} rolled, {seeds}, sim {version}.",
            total=total,
            seeds=seeds,
            version=__version__,
        ),
        "command": in_language(f"sim report {name}"),
        "runs": [(_with_trials(verb, found), found.trials) for verb, found in runs],
        "stand_ins": _grouped(_keys(heads, "stand_ins")),
        "experiments": list(dict.fromkeys(head["experiment"] for head in heads)),
        "rulings": _keys(heads, "rulings"),
        "warnings": list({translated(said): None for head in heads for said in head["warnings"]}),
    }


def in_language(command: str) -> str:
    return command + " --lang fr" * language.french()


def replayed(replay: Replay) -> str:
    """The command line that plays this trial again."""
    return in_language(f"{command('replay', replay.to_dict())} --trial {replay.trial}")


def watching(replay: Replay) -> str:
    return f"{replayed(replay)} --out game.html"


def command(verb: str, head: Mapping[str, Any]) -> str:
    """The command line that gives this document again."""
    verb, *options = map(terminal.quoted, shlex.split(verb))
    defaults = {key: row["value"] for key, row in _defaults(head["experiment"]).items()}
    given = {key: [value] for key, value in head["settings"].items() if value != defaults.get(key)}
    words = [_word(key, values) for key, values in (given | head["sweep"]).items()]
    seed = "" if head["seed"] is None else f"--seed {head['seed']}"
    return " ".join(filter(None, ["sim", verb, head["experiment"], *words, *options, seed]))


def _word(key: str, values: Sequence[Any]) -> str:
    """A drawing keeps its line breaks."""
    texts = (v if isinstance(v, str) and "\n" in v else terminal.spelled(v) for v in values)
    return terminal.quoted(f"{key}={','.join(texts)}")


def _with_trials(verb: str, found: Lookup) -> str:
    if "--trials" in verb:
        return command(verb, found.head)
    trials = max(amount.trials or 0 for amount in found.rows["amount"])
    return command(verb, found.head) + f" --trials {trials}" * bool(trials)


@cache
def _defaults(experiment: str) -> dict[str, dict[str, Any]]:
    return {row["key"]: row for row in keys.rows(catalogue.load(experiment)())}


def _keys(heads: Sequence[Mapping[str, Any]], origin: str) -> list[tuple[str, str, str]]:
    """Each key of this origin: its name, every value that it took, and its meaning."""
    values: dict[str, dict[str, None]] = {}
    meanings: dict[str, str] = {}
    for head in heads:
        meanings |= {key: row["meaning"] for key, row in _defaults(head["experiment"]).items()}
        for key in head[origin]:
            taken = head["sweep"].get(key) or [head["settings"][key]]
            values.setdefault(key, {}).update(
                dict.fromkeys("–" if v is None else terminal.spelled(v) for v in taken)
            )
    return [
        (key, ", ".join(taken), translated(meanings.get(key, ""))) for key, taken in values.items()
    ]


def _grouped(listed: Sequence[tuple[str, str, str]]) -> dict[str, list[str]]:
    """Keys and their values by group, as profiles and weapons have too many for a line each."""
    groups: dict[str, list[str]] = {}
    for key, values, _ in listed:
        group, _, name = key.rpartition(".")
        groups.setdefault(group, []).append(f"{name} {values}")
    return groups
