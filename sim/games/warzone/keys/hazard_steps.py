"""A hazard's steps as a designer writes them: who is hit, which test, what happens, and when."""

import re
import tomllib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sim.core import language
from sim.core.errors import shown
from sim.core.experiments import dice_tables
from sim.core.language import later, names, placed, relayed
from sim.games.warzone.keys import hazard_words
from sim.games.warzone.keys.hazard_words import CHOICES, LASTING, TESTS, Die, Word, read_words

MAX_STEPS = 12  # of one hazard
MAX_WORDS = 8  # of one field

# Each field with its French, in the order in which they are played.
FIELDS = {
    "when": "quand",
    "who": "qui",
    "zone": "zone",
    "effect": "effet",
    "table": "table",
    "test": "test",
    "fail": "échec",
    "pass": "réussite",
    "rescue": "secours",
    "times": "fois",
    "until": "jusqu’à",
}
SOURCES = ("failed", "passed", "same")
HOLDS = ("stuck", "unconscious", "buried")

Written = dict[str, Any]  # a step's fields, each a text or a list of texts
Words = tuple[Word, ...]

_LISTS = ("zone", "effect", "table", "fail", "pass", "rescue")
_NAMED = re.compile(r"\{\s*(\w+)\s*(?:([-+*/])\s*([1-9]\d?)\s*)?\}")


class StepError(ValueError):
    """Says which step and field are at fault, so that a spreadsheet can name the cell instead."""

    def __init__(self, number: int, field: str, cause: object) -> None:
        place = later("step {number}", number=number + 1)
        if field:
            place = later("{step}, {field}", step=place, field=relayed(field, FIELDS[field]))
        super().__init__(placed(place, cause))
        self.number, self.field, self.cause = number, field, cause


class Step(NamedTuple):
    fields: tuple[tuple[str, Words], ...]
    table: tuple[tuple[int, Words], ...]  # each row's highest face

    def words(self, field: str) -> Words:
        return next((own for name, own in self.fields if name == field), ())

    def find(self, field: str, *ids: str) -> Word | None:
        return next((word for word in self.words(field) if word.id_ in ids), None)

    def among(self, field: str, ids: Collection[str]) -> list[Word]:
        return [word for word in self.words(field) if word.id_ in ids]

    def effects(self, *ids: str) -> list[Word]:
        lists = [*map(self.words, ("effect", "fail", "pass")), *(own for _, own in self.table)]
        return [word for own in lists for word in own if word.id_ in ids]

    @property
    def choice(self) -> Word:
        return self.find("who", *CHOICES) or Word("all")

    @property
    def when(self) -> str:
        return next((word.id_ for word in self.words("when")), "now")

    @property
    def tests_morale(self) -> bool:
        return bool(self.find("test", "morale", "morale_at"))

    @property
    def of_the_zone(self) -> bool:
        """Whether the zone plays it, for as long as it lasts."""
        return self.when.startswith("each") and bool(self.find("who", "in_zone"))


def tidy(value: Any) -> tuple[Written, ...]:
    """Steps under their fields' English names. Their words are read later, with their numbers."""
    if isinstance(value, str):  # from the command line, as `sim rules` prints them
        listed = re.sub(r"}\s*;\s*{", "}, {", value.strip().removeprefix("[").removesuffix("]"))
        try:
            value = tomllib.loads(f"steps = [{listed}]")["steps"]
        except (ValueError, RecursionError):
            value = None
    steps = value if isinstance(value, list | tuple) else [value]
    if not steps or not all(isinstance(step, Mapping) for step in steps):
        example = '[{ who = "all", test = "survival 15", fail = ["wound"] }]'
        raise ValueError(later("expected a list of steps, as in {example}.", example=example))
    if len(steps) > MAX_STEPS:
        cause = later("a hazard has {most} steps at most; split it in two.", most=MAX_STEPS)
        raise StepError(MAX_STEPS, "", cause)
    return tuple(_tidy(number, step) for number, step in enumerate(steps))


def _tidy(number: int, step: Mapping[Any, Any]) -> Written:
    spellings = {french: field for field, french in FIELDS.items()} | {own: own for own in FIELDS}
    written: Written = {}
    for typed, value in step.items():
        field = spellings.get(names.find(str(typed), spellings) or "")
        if not field:
            choices = relayed(", ".join(FIELDS), ", ".join(FIELDS.values()))
            near = names.nearest(str(typed), spellings)
            raise StepError(number, "", names.refusal(typed, near, choices))
        if field in written:
            raise StepError(number, "", later("{key} is given twice; keep one.", key=field))
        if field == "table" and isinstance(value, Mapping):
            value = [f"{faces} {_text(own)}" for faces, own in value.items()]
        listed = value if isinstance(value, list | tuple) else [value]
        if not all(type(own) in (int, float) or isinstance(own, str) for own in listed):
            cause = later("expected words in quotes, not {value}.", value=shown(value))
            raise StepError(number, field, cause)
        written[field] = list(listed) if listed is value else value
    return written


def _text(value: Any, between: str = ", ") -> str:
    return between.join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def numbers_named(steps: Sequence[Written]) -> set[str]:
    return {
        found[1] for step in steps for own in step.values() for found in _NAMED.finditer(_text(own))
    }


def _filled(text: str, numbers: Mapping[str, Any]) -> str:
    """With the hazard's own keys in place of `{radius}` or `{carry*2}`."""

    def value(found: re.Match[str]) -> str:
        name, sign, other = found[1], found[2], int(found[3] or 1)
        own = numbers.get(name)
        if own is None:
            raise ValueError(
                later(
                    "{name} has no value; write a number in its place, or give it one beside the "
                    "steps, as one of {known}.",
                    name=found[0],
                    known=", ".join(numbers),
                )
            )
        if isinstance(own, str):
            return own
        own = {"+": own + other, "-": own - other, "*": own * other, "/": own / other}[sign or "*"]
        return repr(own).removesuffix(".0")

    return _NAMED.sub(value, text)


def read_steps(steps: Sequence[Written], numbers: Mapping[str, Any]) -> tuple[Step, ...]:
    read: list[Step] = []
    for number, written in enumerate(steps):
        fields, table = [], ()
        for field in (own for own in FIELDS if own in written):
            try:
                text = _filled(_text(written[field], "\n"), numbers)
                if field == "table":
                    table = _table(text)
                elif words := _words(field, text):
                    fields.append((field, words))
            except ValueError as error:
                raise StepError(number, field, error) from None
        step = Step(tuple(fields), table)
        for field, cause in _faults(step, read):
            raise StepError(number, field, cause)
        read.append(step)
    return tuple(read)


def _words(field: str, text: str) -> Words:
    nothing = names.fold(text[:20]) in ("none", "nothing", "rien", "aucun", "aucun_effet")
    words = () if nothing else read_words(field, text)
    if len(words) > MAX_WORDS:
        raise ValueError(later("give {most} words at most.", most=MAX_WORDS))
    return words


def _table(text: str) -> Any:
    if not text.strip():
        return ()
    spans = re.sub(r"(?m)(^|;)\s*(\d+) (?:to|à) (?=\d)", r"\1\2-", text)
    rows = dice_tables.read_table(spans, lambda own: (_words("effect", own), own)[1])
    parts = (row.partition(" ") for row in rows)
    return tuple((int(faces.split("-")[-1]), _words("effect", own)) for faces, _, own in parts)


def _faults(step: Step, before: Sequence[Step]) -> Iterator[tuple[str, str]]:
    """Words that are known, and make no sense together. Each comes with the field to mend."""
    yield from _clashes(step)
    test, choice = step.find("test", *TESTS), step.choice.id_
    if not (step.table or any(map(step.words, ("test", "effect", "zone", "fail", "pass")))):
        yield "", later("nothing happens; give it a test or an effect.")
    for field in ("fail", "pass", "test"):
        if step.words(field) and not test:
            yield field, later("there is no test; name one, or list this under effect.")
    if step.find("test", "fear") and not step.tests_morale:
        yield "test", later("only a morale test changes after a kill.")
    if step.find("test", "helpless") and step.tests_morale:
        yield "test", later("a morale test is the whole unit's, so no size fails it.")
    tested = any(own.words("test") for own in before)
    if choice in SOURCES and not (before if choice == "same" else tested):
        yield "who", later("no earlier step says who that is; put a step with a test first.")
    if step.find("who", "anyone") and choice != "all" and not choice.startswith("around"):
        yield "who", later("both sides are only hit everywhere, or within a distance.")
    if step.words("rescue") and not step.effects(*HOLDS):
        yield "rescue", later("this step leaves nobody stuck, unconscious or buried; remove it.")
    if any(step.find(field, "leeches") for field in ("effect", "fail", "pass")):
        yield "", later("leeches are rolled for; put them in a row of the step's table.")
    sweeps = set(step.effects("swept"))
    dice = [word.numbers[0] for word in step.effects("swept", "sight")]
    if len(sweeps) > 1 or any(isinstance(die, Die) and die.per > 1 for die in dice):
        yield "", later("a step sweeps by one distance, and a distance is a number or a plain die.")
    yield from _zone_faults(step, before)
    yield from _repeat_faults(step)


def _clashes(step: Step) -> Iterator[tuple[str, str]]:
    alone: dict[str, Collection[str]] = {"who": CHOICES, "test": TESTS, "zone": LASTING}
    alone |= {field: hazard_words.WORDS[field] for field in ("when", "times")}
    for field, words in step.fields:
        groups = [step.among(field, alone.get(field, ()))]
        if field not in ("effect", "fail", "pass"):
            groups += [step.among(field, [word.id_]) for word in words]
        for one, other, *_ in (own for own in groups if len(own) > 1):
            both = [_in_both(field, word) for word in (one, other)]
            yield field, later("give {one} or {other}, not both.", one=both[0], other=both[1])


def _in_both(field: str, word: Word) -> str:
    said = []
    for lang in ("en", "fr"):
        with language.speaking(lang):
            said.append(hazard_words.said(field, word))
    return relayed(*said)


def _zone_faults(step: Step, before: Sequence[Step]) -> Iterator[tuple[str, str]]:
    earlier = any(own.words("zone") for own in before)
    if step.words("zone") and earlier:
        yield "zone", later("a hazard leaves one zone at most; remove this one.")
    if step.words("zone") and not step.choice.id_.startswith("around"):
        yield "zone", later("a zone needs a radius; say who is hit as in within 6 of leader.")
    if step.find("who", "in_zone") and not earlier:
        yield "who", later("no earlier step leaves a zone; give one a zone.")
    if step.when == "each_action" and not step.of_the_zone:
        yield "when", later("only those in a zone are tested at each action; say who is in zone.")
    if step.of_the_zone and step.choice.id_ != "all":
        yield "who", later("a zone goes on striking all who are in it; keep in zone alone.")


def _repeat_faults(step: Step) -> Iterator[tuple[str, str]]:
    times = step.find("times", "times")
    for field in ("times", "until"):
        if step.words(field) and step.of_the_zone:
            yield field, later("this step goes on for as long as its zone; remove it.")
    if step.find("until", "passed") and not step.words("test"):
        yield "until", later("there is no test to pass; name one, or remove it.")
    if step.when == "each_turn_end":
        if times and not times.amount:
            yield "times", later("give 1 turn or more, or remove the step.")
    elif step.tests_morale and (times or step.words("until")):
        repeated = step.words("effect") or step.table
        if repeated:
            yield "effect", later("a morale test that is repeated has its effects under fail.")


def written_out(step: Step) -> Written:
    """A step as it is typed in the current language, under its fields' English names."""
    written: Written = {}
    for field in FIELDS:
        # The test comes first: a spreadsheet would take "-5 after a kill" for a formula.
        words = sorted(step.words(field), key=lambda word: word.id_ == "fear")
        said = [hazard_words.said(field, word) for word in words]
        if field == "table":
            said = list(_rows(step))
        if said:
            written[field] = said if field in _LISTS else ", ".join(said)
    return written


def _rows(step: Step) -> Iterator[str]:
    low = 1
    for high, words in step.table:
        said = ", ".join(hazard_words.said("effect", word) for word in words)
        nothing = "rien" if language.french() else "nothing"
        yield f"{low}{f'-{high}' * (high > low)} {said or nothing}"
        low = high + 1
