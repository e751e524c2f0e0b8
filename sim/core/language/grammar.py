"""French articles, agreement and typography."""

import re
from functools import cache
from typing import NamedTuple

THIN = "\u202f"  # the narrow no-break space
FIXED = "\u00a0"

_DIGITS = str.maketrans({",": THIN, ".": ",", "%": f"{THIN}%"})
_CONTRACTED = {"de le ": "du ", "de les ": "des ", "à le ": "au ", "à les ": "aux "}


class Noun(NamedTuple):
    bare: str
    article: str = ""  # none for a proper name
    feminine: bool = False


@cache
def noun(entry: str) -> Noun:
    """Read "le ver polaire", "l'avalanche (f)", "les sables mouvants" or "Jaune"."""
    return with_article(typeset(entry))


def with_article(entry: str) -> Noun:
    """As `noun`, for text that is already typeset."""
    text = entry.removesuffix(" (f)")
    article = next((a for a in ("le ", "la ", "les ", "l’") if text.startswith(a)), "")
    return Noun(text.removeprefix(article), article, article == "la " or entry.endswith(" (f)"))


def inflected(word: Noun, form: str) -> str:
    """The noun after `le`, `un`, `du`, `au` or a bare `de`; or, of `né|née|nés|nées`, what agrees.

    A form that starts with a capital, such as `Le`, gives one.
    """
    plural = word.article == "les "
    if "|" in form:
        choices = form.split("|")
        return choices[(word.feminine + 2 * plural) % len(choices)]
    of = "d’" if re.match(r"[aeiouàâéèêîôœ]", word.bare.lower()) else "de "
    some = "des " if plural else "une " if word.feminine else "un "
    before = {
        "le": word.article,
        "un": some if word.article else "",
        "de": of,
        "du": f"de {word.article}" if word.article else of,
        "au": f"à {word.article}",
    }.get(form.lower())
    if before is None:
        return format(word.bare, form)
    said = _CONTRACTED.get(before, before) + word.bare
    return said[:1].upper() + said[1:] if form[0].isupper() else said


def quoted(written: str) -> str:
    """Text that Python wrote between quotes, perhaps cut short, between guillemets instead."""
    if written[:1] not in ("'", '"'):
        return written
    return f"«{FIXED}{written[1:].removesuffix(written[0])}{FIXED}»"


def digits(english: str) -> str:
    return english.translate(_DIGITS)


@cache
def typeset(text: str) -> str:
    """Catalogues are typed with plain spaces and apostrophes. What is `code` stays as typed."""
    parts = re.split(r"(`[^`]*`)", text)
    for place in range(0, len(parts), 2):
        part = re.sub(r" (?=[;?!%])|(?<=\d) (?=\d{3}\b)", THIN, parts[place].replace("'", "’"))
        parts[place] = re.sub(r" (?=[:»])|(?<=«) ", FIXED, part)
    return "".join(parts)
