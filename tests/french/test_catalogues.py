"""The French is complete, and holds nothing else. Each failure says what to add or remove."""

import json
import re
import string
import tomllib
from functools import cache

from sim.core import language
from sim.core.experiments import keys
from sim.core.language import catalogues, metric_names, names
from sim.reporting.text import narration, terms
from tests.french import sources
from tests.french.sources import SHARED

FILES = {path: tomllib.loads(path.read_text("utf-8")) for path in catalogues.paths()}
ENTRIES = [
    (path.relative_to(sources.ROOT), english, french)
    for path, content in FILES.items()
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


def missing(uses, held):
    """The entries to add, under the file where each goes. `held` is each owner's messages."""
    lines = {}
    for english, by_owner in uses.items():
        for use in [by_owner[SHARED]] if SHARED in by_owner else by_owner.values():
            if english not in held.get(SHARED, ()) and english not in held.get(use.owner, ()):
                file = f"{sources.folder(use.owner)}/{use.stem}.toml"
                lines.setdefault(file, []).append(f'{quoted(english)} = ""  # {use.place}')
    return [line for file in sorted(lines) for line in (f"\n# In {file}", *lines[file])]


def misplaced(owner, users):
    """Why an entry that these owners use does not belong in this owner's folder, if so."""
    if not users:
        return "nothing says it any more"
    if owner == SHARED and len(users) == 1 and SHARED not in users:
        return f"move it to {sources.folder(*users)}/"
    if owner != SHARED and (SHARED in users or owner not in users):
        return f"move it to {sources.folder(min(users))}/"
    return None


def test_every_message_has_its_french():
    held = {}
    for file, english, french in ENTRIES:
        if french:
            held.setdefault(sources.owner(sources.ROOT / file), set()).add(english)
    nothing(missing(sources.messages(), held), "Translate these, above any [section]:")


def test_each_entry_is_used_by_the_owner_of_its_folder():
    nothing(
        [
            f"{file}: {quoted(en)}: {why}"
            for file, en, _ in ENTRIES
            if (why := misplaced(sources.owner(sources.ROOT / file), sources.messages().get(en)))
        ],
        "A game holds its own French, and sim/french/ what shared code or several games say:",
    )


def test_a_game_cannot_lean_on_another_games_french_or_leave_its_own_among_the_shared():
    uses = {"a miss": {"chess": sources.Use("chess", "events", "rules.py")}}
    assert missing(uses, {"go": {"a miss"}}) == [
        "\n# In sim/games/chess/french/events.toml",
        '"a miss" = ""  # rules.py',
    ]
    assert misplaced(SHARED, {"chess"}) == "move it to sim/games/chess/french/"
    assert misplaced("chess", {"chess", SHARED}) == "move it to sim/french/"
    assert not misplaced(SHARED, {"chess", "go"})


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


def test_two_games_never_name_an_id_differently():
    first, problems = {}, []
    for path, content in FILES.items():
        for section, entries in content.items():
            for id_, french in entries.items() if isinstance(entries, dict) else ():
                shown = french if isinstance(french, str) else french[0]
                if first.setdefault((section, id_), shown) != shown:
                    problems.append(f"{path}: [{section}] {id_} is {first[section, id_]} elsewhere")
        if path.stem != "names" and content.keys() & {"names", "labels"}:
            problems.append(f"{path}: [names] and [labels] are only read from names.toml")
    nothing(problems, 'Keep one name, or give an id its kind, as in "army.fast":')


def home(experiment, stem):
    return f"in {sources.folder(sources.game_of(experiment))}/{stem}.toml"


def variants():
    """Each experiment, and the settings that give it other metrics or labels."""
    for experiment in sources.experiments():
        yield experiment
        if experiment.name == "warzone":
            yield from (experiment.changed({"scenario": s}) for s in experiment.rules.scenarios)
        if experiment.name == "mission":
            yield from (experiment.changed({"attacker.army": army}) for army in experiment.armies)


def _shape(pattern):
    return re.escape(pattern).replace(r"\*", "[^.]+").replace(r"\#", r"\d+")


@cache
def section_users():
    """For each entry of a section about metrics, keys or experiments, the games that it serves."""
    shown = {}
    for experiment in variants():
        own = shown.setdefault(sources.game_of(experiment), {})
        metrics = {metric.name for metric in experiment.metrics()}
        own.setdefault("metrics", set()).update(metrics)
        own.setdefault("families", set()).update(metric.split(".")[0] for metric in metrics)
    for experiment in sources.experiments():
        own = shown[sources.game_of(experiment)]
        own.setdefault("keys", set()).update(key.name for key, _ in keys.walk(experiment))
        own.setdefault("experiments", set()).add(experiment.name)
    return {
        (section, id_): {
            game
            for game in shown
            if any(map(re.compile(_shape(id_)).fullmatch, shown[game][section]))
        }
        for section in ("metrics", "families", "keys", "experiments")
        for id_ in language.catalogue(section)
    }


def test_a_name_that_serves_one_game_is_in_its_folder():
    """An id counts as used wherever it is a word, so this finds only the plain cases."""
    words = {}
    for path in [*sources.modules(), *sources.ROOT.glob("sim/games/*/data/**/*.toml")]:
        text = path.read_text("utf-8").lower()
        words.setdefault(sources.owner(path), set()).update(re.findall(r"\w+", text))
    problems = []
    for path in (own for own in FILES if sources.owner(own) == SHARED):
        users = {
            id_: section_users().get((section, id_))
            for section in ("metrics", "families", "keys", "experiments")
            for id_ in FILES[path].get(section, ())
        }
        for id_ in FILES[path].get("names", ()):
            users[id_] = {own for own in words if id_.rpartition(".")[2].lower() in words[own]}
        problems += [
            f"{path.name}: {id_}: {why}"
            for id_, games in users.items()
            if games and (why := misplaced(SHARED, games))
        ]
    nothing(problems, "These are in sim/french/, and only one game uses them:")


def test_every_metric_has_a_french_name_of_its_own():
    patterns = [re.sub(r"[*#]", "[^.]+", own) for own in language.catalogue("metrics")]
    problems = set()
    for experiment in variants():
        taken = {}
        for metric in (own.name for own in experiment.metrics()):
            if not re.fullmatch("|".join(patterns), metric):
                problems.add(f'{quoted(metric)} = ""  # {home(experiment, "metrics")}')
            other = taken.setdefault(names.fold(metric_names.french_name(metric)), metric)
            if other != metric:
                problems.add(f"{metric} reads like {other}: rename one")
    nothing(sorted(problems), "Name these under [metrics]:")


def test_every_experiment_has_a_french_title():
    titled = language.catalogue("experiments")
    nothing(
        [
            f'{own.name} = ""  # {home(own, "metrics")}'
            for own in sources.experiments()
            if own.name not in titled
        ],
        "Name these under [experiments]:",
    )


def names_in(phrase):
    for value in getattr(phrase, "values", {}).values():
        yield from [value] if isinstance(value, language.Name) else names_in(value)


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
        words = [narration.label(id_, kind) for kind, id_ in ids if id_]
        words += [language.name(own) for _, id_ in ids for own in names_in(id_)]
    nothing(
        sorted({f'{own.id_} = ""' for own in words if getattr(own, "noun", True) is None}),
        "Name these, with their article, under [names] in their game's french/names.toml:",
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
        problems, "Name these under [names] in their game's french/names.toml, each in its own way:"
    )
