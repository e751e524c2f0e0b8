"""The words of an army's spreadsheet, in English and French: its titles and its special rules."""

import re
from collections import Counter
from collections.abc import Collection, Hashable
from functools import partial

from sim.core.files.sheets import Row, Table, is_nothing, read_number, read_switch, titles
from sim.core.language import later, names
from sim.games.warzone.keys.base import BANDS, STAND_INS
from sim.tabletop.armies.spelling import marked

CHARACTERISTICS = {
    "combat": "COM, CC, Close combat, Melee",
    "shooting": "TIR, MW, RC, Ranged combat",
    "leadership": "AUT, Autorité, LD",
    "actions": "ACT, AC",
    "wounds": "BLE, Blessures, W, WD",
    "strength": "FOR, Force, ST",
    "move": "DEP, Déplacement, Mouvement, Movement, MV",
    "armour": "ARM, Armure, Armor, A, AR",
    "size": "TAI, Taille, SZ",
}
# Wider than any published profile on the supplement's scale. Other editions print ARM 18 to 30.
USUAL = {
    **dict.fromkeys(("combat", "shooting", "strength"), (1, 16)),
    "leadership": (4, 19),
    "actions": (1, 6),
    "wounds": (1, 12),
    "move": (1, 12),
    "armour": (2, 17),
    "size": (1, 8),
    "damage": (3, 25),
    "shots": (1, 6),
    "count": (1, 30),
    **dict.fromkeys(("points", "each"), (5, 1000)),
}
BAND_COLUMNS = {
    f"{end} pas": f"{end}, {end} ps, {start}-{end}, {start + 1}-{end}, {start}-{end} pas, "
    f"{start + 1}-{end} pas, Portée {end}, Range {end}, {short}"
    for start, end, short in zip((0, *BANDS), BANDS, ("PB", "SR", "MR", "LR", "ER"), strict=False)
}
WEAPON_COLUMNS = {
    "ranges": "Range, Portée, Portées, Modificateurs, Modifiers, 6/12/24/36/48",
    **BAND_COLUMNS,
    "damage": "DOM, Dommages, Dommage, Dégâts, DAM, DMG",
    "shots": "Tirs, Cadence, Cadence de tir, Tirs par action, Rate of fire, ROF",
}
COLUMNS = {
    "unit": "Groupe",
    "model": "Fighter, Combattant",
    "models": "Fighters, Combattants",
    "points": "PC",
    **CHARACTERISTICS,
    "power": "POU, Pouvoir, PW",
    "weapon": "Weapons, Main weapon, Weapon 1, Arme, Armes, Armement, Arme principale, "
    "Arme 1, Arme de tir",
    "second_weapon": "Weapon 2, Secondary weapon, Sidearm, Arme secondaire, Arme 2, Seconde arme, "
    "Deuxième arme",
    "melee_weapon": "Arme de mêlée, Arme de corps à corps, Arme de contact",
    **WEAPON_COLUMNS,
    "abilities": "Special abilities, Special, Facultés, Facultés spéciales, Capacités, "
    "Compétences, Spécial",
    "rules": "Special rules, Règles, Règles spéciales",
    "type": "Structure",
    "role": "Class, Classe, Catégorie, Category",
    "equipment": "Wargear, Équipement, Équipements",
}
SECOND_WEAPON = {
    "second ranges": "Range 2, Ranges 2, Portée 2, Portées 2",
    "second damage": "DOM 2, Damage 2, Dommages 2",
    "second shots": "Shots 2, Tirs 2",
}
RULE_COLUMNS = ("abilities", "rules", "type", "role", "equipment")

FIGURE_RULES = {
    "leader": "Squad leader, Chef, Chef d'escouade",
    "officer": "Officier, Gives orders, Donne des ordres",
    "medic": "Toubib, Médecin, Infirmier",
    "flyer": "Flies, Flying, Flight, Vol, Volant, Volante",
    "climber": "Climbs, Climb, Climbing, Escalade, Grimpeur",
    "vehicle": "Walker, Véhicule, Marcheur",
    "undead": "Zombie, Mort-vivant",
    "elite": "Élite",
    "charges": "Explosive charges, Charges explosives",
    "flares": "Flare, Fusée éclairante, Fusées éclairantes",
    "survival": "Survival training, Survie",
    "blade": "Lame",
}
WEAPON_RULES = {
    "once_a_turn": "Once per turn, Une fois par tour, Un tir par tour",
    "flame": "Flames, Incendiary, Flamme, Flammes, Incendiaire",
    "blast": "Explosion, Explosive, Explosif, Souffle",
    "small_template": "Small blast, Small explosion, Petite explosion",
    "large_template": "Large blast, Large explosion, Grande explosion",
    "anti_tank": "Antitank, Anti-char, Antichar",
}
# What every figure is anyway.
_PLAIN = "Squad, Escouade, Individual, Individu, Indépendant, Infantry, Infanterie, Troupe, Troupes"
_RULES = titles(FIGURE_RULES | WEAPON_RULES | {"plain": _PLAIN})
_AMOUNT = re.compile(r"(.*?)[\s(:]*([-+−–]? ?\d+(?:[.,]\d+)?)? ?(?:pas|ps|\")?\)?", re.IGNORECASE)
_COUNTED = {
    "survival": "Survival +3",
    "blade": "Blade +3",
    "anti_tank": "Anti-tank 3",
    "flares": "Flares 1",
}
_OF_40K = {"ws", "bs", "t", "sv", "ct", "e", "pv", "cd", "svg"}
_PLAIN_BLAST = 3  # a stand-in: between the small and the large template


def titles_of_40k(table: Table) -> set[str]:
    return {names.fold(title) for title in table.header.cells} & _OF_40K


def is_for_40k(table: Table) -> bool:
    return len(titles_of_40k(table)) > 1


def rule_of(title: str) -> str | None:
    """The special rule to which a whole column is given, if any."""
    return _RULES(title) if _RULES(title) != "plain" else None


def special_rules(row: Row) -> tuple[dict[str, float], list[str]]:
    """The rules that a row gives and that are played, by their keys, and the others."""
    played: dict[str, float] = {}
    others = []
    for column in RULE_COLUMNS:
        for item in row.items(column):
            match = _AMOUNT.fullmatch(item) if len(item) < 100 else None
            if match and (rule := _RULES(match[1])):
                try:
                    played |= _valued(rule, match[2] or "")
                except ValueError as error:
                    raise row.error(error, column) from None
            else:
                others.append(item)
    for rule in FIGURE_RULES | WEAPON_RULES:
        if not is_nothing(row.text(rule)):
            played |= row.read(rule, partial(_in_column, rule))
    return played, others


def _in_column(rule: str, text: str) -> dict[str, float]:
    if rule in (*_COUNTED, "blast") and re.search(r"\d", text):
        return _valued(rule, text)
    return _valued(rule, "") if read_switch(text) else {}


def _valued(rule: str, amount: str) -> dict[str, float]:
    if rule in _COUNTED:
        if not amount:
            raise ValueError(
                later(
                    '{rule} needs a number, as in "{example}".', rule=rule, example=_COUNTED[rule]
                )
            )
        number = read_number(amount, whole=True)
        return {rule: abs(number) if rule == "anti_tank" else number}  # printed as (-3)
    if rule.endswith("_template"):
        return {"blast": STAND_INS["base"][rule]}
    if rule == "blast":
        return {rule: read_number(amount) if amount else _PLAIN_BLAST}
    return {} if rule == "plain" else {rule: True}


class Ids:
    """Names as keys can hold them. A stock id stays that of the stand-in."""

    def __init__(self, stock: Collection[str]) -> None:
        self.names: dict[str, str] = {}  # as they are written, by id
        self._reserved, self._uses = [*stock, "none"], Counter[str]()
        self._known: dict[tuple[str, Hashable], str] = {}

    def of(self, name: str, figures: Hashable = None) -> str:
        """One name has another id for each set of `figures`."""
        key = marked(name), figures
        if key not in self._known:
            stem = names.fold(name)[:40].strip("_") or "figure"
            id_ = stem = "own_" * bool(stem[0].isdigit() or names.find(stem, self._reserved)) + stem
            while id_ in self.names:
                self._uses[stem] += 1
                id_ = f"{stem}_{self._uses[stem] + 1}"
            self._known[key], self.names[id_] = id_, name
        return self._known[key]
