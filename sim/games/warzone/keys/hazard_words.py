"""The words of a hazard's steps, in English and French: reading one, and saying it."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from sim.core import language
from sim.core.errors import shown
from sim.core.language import grammar, later, names, relayed
from sim.games.warzone.ids import Penalty
from sim.games.warzone.keys.environments import Entry, in_print, read_entry


class Limits(NamedTuple):
    low: float
    high: float
    whole: bool = True
    rolled: bool = False  # a die may take its place
    signed: bool = False


class Die(NamedTuple):
    sides: int
    per: int = 1  # the roll is divided by this, and rounded up

    def __str__(self) -> str:
        return f"d{self.sides}" + f"/{self.per}" * (self.per > 1)


class Word(NamedTuple):
    id_: str
    numbers: tuple[float | Die, ...] = ()

    @property
    def amount(self) -> int:
        return int(self.pas)

    @property
    def pas(self) -> float:
        first = self.numbers[0]
        return first.sides if isinstance(first, Die) else first


class Form(NamedTuple):
    """Each N is a number, within the next of its `limits`. "(s)" agrees with it."""

    english: str
    french: str
    limits: tuple[Limits, ...] = ()
    others: str = ""  # more spellings, between commas


PENALTY = "penalty"  # its numbers are those of an `Entry`

_PAS = (Limits(0, 48, whole=False),)
_FAR = (Limits(0, 150, whole=False),)
_SCORE = (Limits(0, 40),)
_COUNT = (Limits(1, 20),)
_SIZE = (Limits(0, 20),)
_MODIFIER = (Limits(-20, 20, signed=True),)
_ROLLED = (Limits(1, 100, rolled=True),)

CHOICES = {
    "all": Form("all", "tous", (), "everyone, squad, unit, escouade, unité, toute l'escouade"),
    "leader": Form("leader", "le chef", (), "squad leader"),
    "farthest": Form("farthest", "le plus éloigné"),
    "some_farthest": Form("N farthest", "N plus éloigné(s)", _ROLLED),
    "random": Form("N at random", "N au hasard", _ROLLED, "N random"),
    "prey": Form("prey", "une proie"),
    "around_leader": Form("within N of leader", "à N pas du chef", _PAS),
    "around_farthest": Form("within N of farthest", "à N pas du plus éloigné", _PAS),
    "around_marker": Form("within N of marker", "à N pas du marqueur", _PAS),
    "around_far_marker": Form(
        "within N of marker N farther", "à N pas du marqueur N pas plus loin", _PAS * 2
    ),
    "failed": Form(
        "failed", "ont échoué", (), "échec, échoué, raté, ont raté, ceux qui ont échoué"
    ),
    "passed": Form("passed", "ont réussi", (), "réussite, réussi, succès, ceux qui ont réussi"),
    "same": Form("same", "les mêmes"),
}
CONDITIONS = {
    "wounded": Form("wounded", "blessés"),
    "prone": Form("prone", "à terre", (), "à plat ventre, couchés"),
    "flying": Form("flying", "en vol"),
    "conscious": Form("conscious", "conscients"),
    "stuck": Form("stuck", "empêtrés", (), "immobilisés"),
    "in_zone": Form("in zone", "dans la zone"),
    "size": Form("size N or less", "Taille N ou moins", _SIZE),
    "weak": Form("strength under N", "Force inférieure à N", _SCORE),
}
TESTS = {
    "survival": Form("survival N", "survie N", _SCORE),
    "leadership": Form("leadership", "Autorité", (), "AUT"),
    "leadership_at": Form("leadership N", "Autorité N", _MODIFIER, "AUT N"),
    "strength": Form("strength", "Force", (), "FOR"),
    "strength_at": Form("strength N", "Force N", _MODIFIER, "FOR N"),
    "armour": Form("armour N", "Armure contre N", _SCORE, "armor N, ARM N"),
    "morale": Form("morale", "moral"),
    "morale_at": Form("morale N", "moral N", _MODIFIER),
}
_EFFECTS = {
    "wound": Form("wound", "blessure", (), "wounded, blessé"),
    "wounds": Form("N wound(s)", "N blessure(s)", _COUNT),
    "grave_wound": Form("wound beyond aid", "blessure sans secours"),
    "killed": Form("killed", "tué", (), "dead, mort, éliminé"),
    "damage": Form("damage N", "dommages N", _SCORE),
    "fire": Form("fire N", "feu N", _SCORE),
    "knocked_down": Form("knocked_down", "jeté à terre", (), "à terre, mis à terre, renversé"),
    "stuck": Form("stuck", "empêtré", (), "immobilisé, bloqué, coincé"),
    "unconscious": Form("unconscious", "inconscient", (), "inconscience"),
    "buried": Form("buried", "enseveli"),
    "lose": Form(
        "lose N action(s)", "perd N action(s)", _SIZE, "perdre N actions, perte de N actions"
    ),
    "sight": Form("sight N", "voit à N pas", _ROLLED),
    "swept": Form("swept N", "emporté sur N pas", _ROLLED),
    "carried": Form("carried N", "éloigné de N pas", _FAR),
    "leeches": Form("leeches N", "N sangsue(s)", (Limits(1, 4),), "N leech, N leeches"),
}
LASTING = {
    "turn": Form("turn", "ce tour", (), "tour"),
    "turns": Form("N turn(s)", "N tour(s)", _COUNT),
    "activation": Form("activation", "cette activation"),
    "until_empty": Form("until empty", "tant qu'elle est occupée"),
    "game": Form("game", "toute la partie", (), "partie"),
}

# By field of a step.
WORDS: Mapping[str, Mapping[str, Form]] = {
    "who": CHOICES
    | CONDITIONS
    | {"anyone": Form("both sides", "les deux camps", (), "anyone, amis et ennemis")},
    "effect": _EFFECTS,
    "test": TESTS
    | {
        "fear": Form("N after a kill", "N après un mort", _MODIFIER),
        "helpless": Form("size N fails", "la Taille N échoue", _SIZE),
    },
    "fail": _EFFECTS,
    "pass": _EFFECTS,
    "when": {
        "now": Form("now", "aussitôt", (), "maintenant, immédiatement"),
        "turn_end": Form("turn_end", "fin du tour", (), "end of turn, fin de tour"),
        "each_turn_end": Form(
            "each_turn_end", "chaque fin de tour", (), "each turn, every turn, chaque tour"
        ),
        "next_turn": Form("next_turn", "tour suivant", (), "au tour suivant, prochain tour"),
        "each_action": Form("each_action", "chaque action", (), "every action"),
    },
    "times": {"times": Form("N", "N", _SIZE, "N times, N fois")},
    "until": {
        "passed": Form("passed", "une réussite", (), "pass, réussi, succès"),
        "kill": Form("a kill", "un mort", (), "killed"),
    },
    "zone": LASTING
    | {
        "blocks": Form("blocks sight", "bloque la vue"),
        "sight": Form("sight N", "visibilité N pas", _PAS),
        "drifts": Form("drifts N", "dérive de N pas", _PAS),
        "gas": Form("gas", "gaz"),
        "clears_gas": Form("clears gas", "dissipe les gaz"),
    },
    "rescue": {
        "actions": Form("N action(s)", "N action(s)", _COUNT),
        "reach": Form("within N", "à N pas", _PAS),
        "climb": Form("climbers N action(s)", "escalade N action(s)", _COUNT),
        "risky": Form("same risk", "même risque"),
        "spends_turn": Form("acts next turn", "agit au tour suivant"),
        "search": Form("found on N", "retrouvé sur N", _SIZE),
        "drag": Form("dragged at N DEP", "traîné à N DEP", (Limits(0.1, 1, whole=False),)),
    },
}

_LONGEST = 100
_NUMBER = re.compile(r"(?<![^\W_])(?:1?d\d{1,4}(?:/\d{1,4})?|[-+]?\d{1,9}(?:[.,]\d+)?(?:e-\d+)?)")
# Words that a designer may put in or leave out.
_SMALL = re.compile(
    r"(?<=0_)(?:pas|ps)_|(?<=chef_)d_escouade_|(?<=_)moins_de_"
    r"|(?<=_)(?:the|of|a|at|against|test|dom|le|la|les|l|un|une|de|d|contre)_"
)


def _outline(text: str) -> str:
    """What is compared: no case, accents, plurals or small words, and 0 for any number."""
    bare = _SMALL.sub("", f"_{names.fold(_NUMBER.sub(' 0 ', text))}_")
    return re.sub(r"(?<=[a-z]{3})s(?=_)", "", bare).strip("_")


@cache
def _outlines(field: str) -> dict[str, tuple[str, str]]:
    """For each spelling, its word's id and the form in that language."""
    return {
        _outline(re.sub(r"\bN\b", "0", spelling.replace("(s)", ""))): (id_, spelling)
        for id_, form in WORDS[field].items()
        for spelling in (*filter(None, form.others.split(", ")), form.french, form.english)
    }


def read_words(field: str, text: str) -> tuple[Word, ...]:
    """What a field lists, between commas or "and"."""
    words: list[Word] = []
    for part in re.split(r"[;\n•]|,(?!\d)|(?<!\d),", text):
        pieces = [part] if _outline(part[:_LONGEST]) in _outlines(field) else _joined(part)
        words += [_read(field, piece.strip(" .")) for piece in pieces if piece.strip(" .")]
    return tuple(words)


def _joined(text: str) -> list[str]:
    return re.split(r" (?:and|then|et|puis) ", text)


def _read(field: str, typed: str) -> Word:
    text = re.sub("[−–]", "-", typed[:_LONGEST].lower())
    if found := len(typed) <= _LONGEST and _outlines(field).get(_outline(text)):
        pairs = zip(_NUMBER.findall(text), WORDS[field][found[0]].limits, strict=True)
        return Word(found[0], tuple(_number(typed, own, limits) for own, limits in pairs))
    name = re.sub(r"[-+(:\d].*", "", text)
    if WORDS[field] is _EFFECTS and names.find(name, Penalty.ids()):
        return Word(PENALTY, tuple(read_entry(typed)))
    raise _unknown(field, typed)


def _number(word: str, text: str, limits: Limits) -> float | Die:
    low, high = f"{limits.low:g}", f"{limits.high:g}"
    if "d" in text:
        die = Die(*map(int, text.partition("d")[2].split("/")))
        if limits.rolled and 1 <= die.per <= die.sides <= limits.high:
            return die
    else:
        value = float(text.replace(",", "."))
        if limits.signed and value and text[0] not in "+-":
            raise ValueError(
                later("{word} takes a modifier with its sign, such as -2.", word=shown(word))
            )
        if limits.low <= value <= limits.high and not (limits.whole and value % 1):
            return value
    raise ValueError(
        later(
            "{word} needs a {whole:whole |}number from {low} to {high}{rolled:, or a die such as "
            "d6|}.",
            word=shown(word),
            whole=limits.whole,
            low=low,
            high=high,
            rolled=limits.rolled,
        )
    )


def _both(form: Form) -> str:
    return relayed(form.english.replace("(s)", "s"), form.french.replace("(s)", "s"))


def _unknown(field: str, typed: str) -> ValueError:
    forms, outlines = [*map(_both, WORDS[field].values())], _outlines(field)
    penalties = Penalty.ids() if WORDS[field] is _EFFECTS else []
    choices = relayed(", ".join(forms), ", ".join(own.values["said"] for own in forms))  # type: ignore[attr-defined]
    if penalties:
        choices = later("{words}, or a penalty", words=choices)
    near = names.nearest(_outline(typed[:_LONGEST]), [*outlines, *penalties])
    if near in outlines:
        form = WORDS[field][outlines[near][0]]
        # Someone who writes French is offered French, whatever the language of the messages.
        french = outlines[near][1] == form.french
        near = form.french.replace("(s)", "s") if french else _both(form)
    elif near:
        near = names.offered(near)
    return names.refusal(typed, near, choices)


def said(field: str, word: Word) -> str:
    """A word as it is typed, in the current language."""
    if word.id_ == PENALTY:
        entry = Entry(*map(int, word.numbers))  # type: ignore[arg-type]
        return in_print(entry).lower() if language.french() else str(entry)
    form = WORDS[field][word.id_]
    text = grammar.typeset(form.french) if language.french() else form.english
    for number, limits in zip(word.numbers, form.limits, strict=True):
        written = str(number) if isinstance(number, Die) else f"{number:{'+' * limits.signed}.12g}"
        text = re.sub(
            r"\bN\b", written.replace(".", ",") if language.french() else written, text, count=1
        )
    return text.replace("(s)", "" if word.numbers[:1] == (1,) else "s")
