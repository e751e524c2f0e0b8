"""Error messages in French.

Errors are raised in English, many by modules that kernels import. So a finished message is matched
against `[errors]`, whose keys are the source's own strings with `{}` for each value.
"""

import re
from functools import cache

from sim.core import language
from sim.core.language import grammar
from sim.reporting.text import terms

_LONGEST = 2000  # beyond, a message is left alone: matching it could take long
_QUOTED = re.compile(r"(?<![\w\"])'[^']*'(?!\w)")
_MASK = "\0"
_LABEL = re.compile(rf"(?:^|(?<=[,:] ))[a-z]+(?= (?:\d+|[A-Z]+|{_MASK}\d+{_MASK})(?:[,:]|$))")


def error(message: str) -> str:
    """The message in French, or as it is if its main sentence has none."""
    if len(message) > _LONGEST or _MASK in message:
        return message
    quotes = _QUOTED.findall(message)  # a user's own text, which must not be translated
    numbers = iter(range(len(quotes)))
    masked = _QUOTED.sub(lambda _: f"{_MASK}{next(numbers)}{_MASK}", message)
    if not any(shape.search(masked) for shape, _, whole in _patterns() if whole):
        return message
    return re.sub(rf"{_MASK}(\d+){_MASK}", lambda mask: quotes[int(mask[1])], _french(masked))


@cache
def _patterns() -> list[tuple[re.Pattern[str], str, bool]]:
    """Each with its French, and whether it is a statement. The wordiest statements come first."""
    entries = language.catalogue("errors") | language.catalogue("foreign_errors")
    patterns = []
    for english in sorted(entries, key=lambda own: (not re.search(r"[.?]( |$)", own), -len(own))):
        shape, french = "(.*?)".join(map(re.escape, english.split("{}"))), entries[english]
        if not english.startswith("{}"):
            shape = r"(?<![\w./\\-])" * english[0].isalpha() + shape
        elif french.startswith("{0}"):
            shape = f"^{shape}"
        else:  # the value moves, and must not take the error's place in a file along
            shape = "(?:^|(?<=: ))" + shape.replace("(.*?)", "([^:]*?)", 1)
        end = "$" if english.endswith("{}") else r"(?!\S)" if english[-1] in ".?" else r"(?!\w)"
        whole = english[-1] in ".?" or len(english) > 25
        patterns.append((re.compile(shape + end), grammar.typeset(french), whole))
    return patterns


def _french(text: str) -> str:
    if re.fullmatch(r"\d{1,3}(,\d{3})+|\d+%", text):
        return grammar.digits(text)
    if " " in text and (legal := terms.legal(text)) != text:
        return legal
    for shape, french, _ in _patterns():
        if found := shape.search(text):
            said = french.format(*map(_french, found.groups()))
            return _french(text[: found.start()]) + said + _french(text[found.end() :])
    labels = language.catalogue("error_labels")
    text = _LABEL.sub(lambda word: grammar.typeset(labels.get(word[0], word[0])), text)
    return re.sub(r"(?<=\S): ", f"{grammar.FIXED}: ", text)
