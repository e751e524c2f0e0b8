"""Settings, keys and metrics in words: "at night", not `night=true`.

Titles, legends and sentences use these. A table keeps what can be typed, which `terms` gives. The
words are in each game's `english.toml`, and under the same sections of its French.
"""

import re
import textwrap
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby
from pathlib import PurePath
from typing import Any

from sim.core import language
from sim.core.experiments import catalogue, keys
from sim.core.experiments.experiment import Experiment
from sim.core.experiments.provenance import changed_keys, headline
from sim.core.language import capital, catalogues, french, grammar, metric_names, say, translated
from sim.reporting.text.number_formats import spelled

_MOST_PHRASES, _MOST_RULES = 8, 2  # in a title; the others are counted
_LONGEST_VALUE, _LONGEST_MEANING = 40, 60  # letters


def setting(key: str, given: Any) -> str:
    """One setting, as it reads after "The game is even": "at night", "with 6 fighters"."""
    if said := _phrase(key, given):
        return said
    facts = {"key": key_name(key), "value": value(given, key)}
    if isinstance(given, int | float) and not isinstance(given, bool):
        return say("with {key} at {value}", **facts)
    return say("with {key} set to “{value}”", **facts)


def settings(values: Mapping[str, Any], most: int | None = None) -> str:
    """Several: "in the jungle, at night, with 6 fighters and a medic". Past `most`, a count."""
    said = [setting(key, own) for key, own in [*values.items()][:most]]
    return _joined(said, len(values) - len(said))


def label(values: Mapping[str, Any]) -> str:
    """The same, shorter, for a legend or a row: "jungle, at night, attacker's army: elite"."""
    return ", ".join(_label(key, own) for key, own in values.items())


def title(experiment: Experiment, swept: Iterable[str] = ()) -> str:
    """What is played: the game, its scenario, and what was changed, less the keys in `swept`."""
    values = {key: own for key, own in headline(experiment).items() if key not in swept}
    game = catalogue.game_of(experiment.name)
    groups = [entry.split() for entry in game.main_keys] if game else []
    main = [key for group in groups if values.get(group[0]) != "none" for key in group]
    named = [key for key in dict.fromkeys([*main, *changed_keys(experiment)]) if key in values]
    subjects = [key for key in catalogue.focus(experiment.name).title_keys if key in named][:1]
    others = [key for key in named if key not in subjects]
    # A designer's own scenario or army is dozens of keys, which say nothing one by one.
    rules = [key for key in others if key.count(".") > 1]
    brief = len(rules) <= _MOST_RULES and not any(isinstance(values[key], list) for key in rules)
    shown = [key for key in others if key not in rules or brief][:_MOST_PHRASES]
    parts = [capital(value(values[key], key)) for key in subjects]
    parts.append(_joined([setting(key, values[key]) for key in shown], len(others) - len(shown)))
    said, name = ", ".join(filter(None, parts)), experiment_name(experiment.name)
    return say("{label}: {said}", label=name, said=said) if said else name


def experiment_name(id_: str) -> str:
    return _entry("experiments", id_) or spelled(id_)


def key_name(key: str) -> str:
    """For an axis: "attacker's points"."""
    if said := _entry("keys", key):
        return said
    path = spelled(key).removeprefix("rules.").split(".")
    if not french():
        return " ".join(path[1:] if len(path) > 2 else path).replace("_", " ")
    meaning = translated(_meaning(key))
    if not 0 < len(meaning) <= _LONGEST_MEANING:
        return spelled(key)
    owners = ", ".join(map(language.name, path[1:-1]))
    return say("“{words}”", words=meaning) + f" ({owners})" * bool(owners)


def metric(id_: str) -> str:
    """The metric "losses.attacker" is "attacker's losses"."""
    if french():
        return metric_names.french_name(id_)
    family, _, member = id_.replace("_", " ").partition(".")
    return _entry("metrics", id_) or family + f" ({member})" * bool(member)


def quoted(id_: str) -> str:
    """A metric inside a sentence."""
    return id_ if metric(id_) == id_ and not french() else say("“{words}”", words=metric(id_))


def family(prefix: str) -> str:
    """The heading of all the metrics that start alike, such as `win.*`."""
    return _entry("families", prefix) or prefix.replace("_", " ")


def value(given: Any, key: str = "") -> str:
    """A value by itself. A file goes by its name: a page's readers have no use for its folder."""
    if given is None:
        return say("value::usual")
    if isinstance(given, bool):
        return say("yes") if given else say("no")
    if isinstance(given, int | float):
        return language.number(given, ",.10g")
    said = spelled(given)
    if re.fullmatch(r"\w+", said):
        return language.name(said, key.rpartition(".")[2])
    if french() and key.endswith(".unit"):
        said = re.sub(r"(\d+) (\w+)", lambda n: f"{n[1]} × {language.name(n[2], 'profile')}", said)
    if re.search(r"\.[A-Za-z]{3,4}$", said):
        said = PurePath(said).name
    return textwrap.shorten(said, _LONGEST_VALUE, placeholder=" …")


def _phrase(key: str, given: Any) -> str:
    if given is None:
        return ""
    number = isinstance(given, int | float) and not isinstance(given, bool)
    if own := _entry("settings", f"{key}={spelled(given)}"):
        return own
    shown = (int(given) if given == int(given) else given) if number else value(given, key)
    try:
        return _entry("settings", key, value=shown)
    except ValueError:  # a designer's procedure may give this key's name to something else
        return ""


def _label(key: str, given: Any) -> str:
    if isinstance(given, str) and "." not in key and given != "none":
        return value(given, key)
    said = _phrase(key, given)
    if said and not (isinstance(given, str) and _entry("keys", key)):
        return said if isinstance(given, bool) else said.removeprefix(_with())
    return say("{label}: {said}", label=key_name(key), said=value(given, key))


def _with() -> str:
    return say("with {things}", things="")


def _joined(phrases: list[str], others: int) -> str:
    """Neighbours share their "with"."""
    if others:
        phrases = [*phrases, say("with {n:,} other {n:setting|settings}", n=others)]
    parts: list[str] = []
    for shared, run in groupby(phrases, lambda phrase: phrase.startswith(_with())):
        things = [phrase.removeprefix(_with()) for phrase in run]
        parts += [say("with {things}", things=things)] if shared else things
    return ", ".join(parts)


def _entry(section: str, id_: str, **values: Any) -> str:
    entries = language.catalogue(section) if french() else catalogues.english(section)
    template, parts = catalogues.matching(entries, id_)
    named = dict(zip("ab", map(language.name, parts), strict=False))
    return language.fill(grammar.typeset(template) if french() else template, named | values)


@cache
def _meaning(key: str) -> str:
    for name in catalogue.entries():
        for own, _ in keys.walk(catalogue.load(name)()):
            if own.name == key:
                return own.meaning
    return ""
