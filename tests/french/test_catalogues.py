"""The French is complete, and holds nothing else. Each failure says what to add or remove."""

import json
import string
import tomllib

from sim.core import language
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
            for english, place in sources.marked().items()
            if not language.catalogue().get(english)
        ],
        "Translate these in a file of sim/french/, above its first [section]:",
    )


def test_no_entry_is_unused():
    nothing(
        [f"{file}: {quoted(en)}" for file, en, _ in ENTRIES if en not in sources.marked()],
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
