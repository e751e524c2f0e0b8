"""The French is complete, and holds nothing else. Each failure says what to add or remove."""

import json
import re
import string
import tomllib

from sim.core import language
from sim.core.experiments import keys
from sim.core.language import metric_names, names
from sim.reporting.text import narration, terms
from tests.french import sources

FILES = {
    f"sim/french/{path.name}": tomllib.loads(path.read_text("utf-8"))
    for path in sorted(language.CATALOGUES.glob("*.toml"))
}
ENTRIES = [
    (file, english, french)
    for file, content in FILES.items()
    for english, french in content.items()
    if isinstance(french, str)
]


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def placeholders(text):
    found = set()
    for _, field, spec, _ in string.Formatter().parse(text):
        if field is not None:
            found |= {field} | placeholders(spec)
    return found


def nothing(problems, advice):
    assert not problems, "\n".join([advice, *problems])


def test_every_message_has_its_french():
    nothing(
        [
            f'{quoted(english)} = ""  # {place}'
            for english, place in sources.messages().items()
            if not language.catalogue().get(english)
        ],
        "Translate these in a file of sim/french/, above its first [section]:",
    )


def test_no_entry_is_unused():
    nothing(
        [f"{file}: {quoted(en)}" for file, en, _ in ENTRIES if en not in sources.messages()],
        "Nothing says these any more. Remove them, or correct their English:",
    )


def test_french_has_the_placeholders_of_its_english():
    nothing(
        [
            f"{file}: {quoted(en)} differs by {sorted(placeholders(en) ^ placeholders(fr))}"
            for file, en, fr in ENTRIES
            if placeholders(en) != placeholders(fr)
        ],
        "Use the same placeholders in both languages:",
    )


def test_two_files_never_disagree():
    nothing(
        [
            f"{file}: {quoted(en)} is {quoted(fr)}, and elsewhere {quoted(other)}"
            for file, en, fr in ENTRIES
            if (other := language.catalogue()[en]) != fr
        ],
        'Keep one, or tell the two meanings apart, as in say("duel::draw"):',
    )


def test_each_french_error_is_one_that_the_source_raises():
    written, problems = set(sources.strings()), []
    for english, french in language.catalogue("errors").items():
        if english not in written:
            problems.append(f"{quoted(english)} is no longer in the source")
        if placeholders(french) != set(map(str, range(english.count("{}")))):
            problems.append(f"{quoted(english)} has other values in French")
    nothing(problems, "Correct or remove these under [errors] in sim/french/errors.toml:")


def variants():
    """Each experiment, and the settings that give it other metrics or labels."""
    for experiment in sources.experiments():
        yield experiment
        if experiment.name == "warzone":
            yield from (experiment.changed({"scenario": s}) for s in experiment.rules.scenarios)
        if experiment.name == "mission":
            yield from (experiment.changed({"attacker.army": army}) for army in experiment.armies)


def test_every_metric_has_a_french_name_of_its_own():
    patterns = [re.sub(r"[*#]", "[^.]+", own) for own in language.catalogue("metrics")]
    problems = set()
    for experiment in variants():
        taken = {}
        for metric in (own.name for own in experiment.metrics()):
            if not re.fullmatch("|".join(patterns), metric):
                problems.add(f'{quoted(metric)} = ""')
            other = taken.setdefault(names.fold(metric_names.french_name(metric)), metric)
            if other != metric:
                problems.add(f"{metric} reads like {other}: rename one")
    nothing(sorted(problems), "Name these under [metrics] in sim/french/metrics.toml:")


def test_every_experiment_has_a_french_title():
    titled = language.catalogue("experiments")
    nothing(
        [f'{own.name} = ""' for own in sources.experiments() if own.name not in titled],
        "Name these under [experiments] in sim/french/metrics.toml:",
    )


def test_every_id_that_an_event_says_has_a_french_name():
    said = {
        reader
        for kind in sources.event_kinds()
        for field, reader in kind.readers.items()
        if field in placeholders(kind.text)
    }
    ids = {(r.__name__, id_) for r in said if isinstance(r, names.ChoiceType) for id_ in r.ids()}
    for experiment in variants():
        labels = experiment.labels()
        ids |= {(kind, own) for kind in labels if kind != "territory" for own in labels[kind]}
    with language.speaking("fr"):
        bare = [re.sub(r" [A-Z]\d+$", "", id_) * (kind == "unit") for kind, id_ in ids]
        words = [narration.label(id_, kind) for kind, id_ in ids if id_]
        words += [language.name(unit, "unit") for unit in bare if unit]
    nothing(
        sorted({f'{own.id_} = ""' for own in words if getattr(own, "noun", True) is None}),
        "Name these, with their article, under [names] in sim/french/names.toml:",
    )


# The keys whose values a designer sweeps, each with the group that defines its ids, if any.
SWEPT = {
    "survival": {"environment": "rules.environments"},
    "hazard": {"hazard": None, "squad.weapon": "weapons"},
    "mine": {"mine": "rules.mines"},
    "breach": {"obstacle": "rules.obstacles", "fortification": "rules.fortifications"},
    "warzone": {"scenario": None, "difficulty": None, "doctrine": "doctrines", "item": "profiles"},
    "conquest": {"building": None},
    "ombre": {"strategy": "strategies"},
    "mission": {"mission": None, "army": "armies", "doctrine": "doctrines"},
}


def test_every_swept_id_is_shown_by_a_french_name_that_can_be_typed():
    problems = []
    for experiment in sources.experiments():
        for key, group in SWEPT.get(experiment.name, {}).items():
            if group:
                ids = list(dict(keys.value_of(experiment, group)))
            else:
                ids = keys.find_key(experiment, key).legal.split(", ")
            with language.speaking("fr"):
                for id_ in ids:
                    name = language.name(id_, key)
                    if (
                        not name.noun
                        or terms.value(id_, key) != name
                        or names.find(name, ids) != id_
                    ):
                        problems.append(f"{experiment.name}: {id_} = {quoted(name)}")
    nothing(
        problems,
        "Give these the same name under [names] in sim/french/names.toml, which shows it, "
        "and in their game's data/french.toml, which reads it:",
    )
