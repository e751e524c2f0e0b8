"""The rulebook's tables, read from its own words by code that shares nothing with the product."""

import re
from pathlib import Path
from typing import NamedTuple

PENALTIES = {
    "Moral entamé": "low_morale",
    "Mouvement réduit": "slowed",
    "Combat difficile": "hard_fighting",
    "Fatigue": "fatigue",
    "Fébrilité": "fever",
    "Épuisement": "exhaustion",
    "Évanouissement": "fainting",
    "Visibilité réduite": "low_visibility",
    "Arme enrayée": "jamming",
    "Rupture des communications": "no_comms",
}
HAZARDS = {
    "Nuée d'insectes": "insect_swarm",
    "Vigne étrangleuse": "strangling_vine",
    "Sables mouvants": "quicksand",
    "Plante carnivore": "carnivorous_plant",
    "Diable vénusien": "venusian_devil",
    "Python": "python",
    "Tornade de sable": "dust_devil",
    "Trou de sable": "sand_pit",
    "Torrent de boue": "mud_torrent",
    "Vignes barbelées": "barbed_vines",
    "Vipères des sables": "sand_vipers",
    "Tempête de sable": "sandstorm",
    "Éblouissement": "glare",
    "Crevasse dissimulée": "crevasse",
    "Blizzard": "blizzard",
    "Mirage polaire": "polar_mirage",
    "Avalanche": "avalanche",
    "Ver polaire": "polar_worm",
    "Éboulement": "rockfall",
    "Secousse sismique": "tremor",
    "Vapeurs empoisonnées": "poison_fumes",
    "Éruption": "eruption",
    "Sangsues des roches": "rock_leeches",
    "Dragon Komodo": "komodo_dragon",
}
_IDS = PENALTIES | HAZARDS | {"Danger environnemental": "hazard"}


class Table(NamedTuple):
    """Entries are (id, amount), and the d20 tables hold one entry a face."""

    band: str
    automatic: list
    failure: list
    hazard: list


def _entry(text):
    name, _, amount = text.partition("(")
    return _IDS[name.strip()], int(re.sub(r"\D", "", amount) or 1)


def _d20(text):
    faces = []
    for low, high, entry in re.findall(r"(\d+)(?:-(\d+))? ([^\d(]+(?:\(.*?\))?)", text):
        assert int(low) == len(faces) + 1
        faces += [_entry(entry)] * (int(high or low) - len(faces))
    assert len(faces) == 20
    return faces


def _read():
    text = Path(__file__).with_name("printed_tables.txt").read_text(encoding="utf-8")
    for line in text.splitlines()[1:]:
        environment, band, automatic, failure, hazard = line.split(" | ")
        limits = [_entry(entry) for entry in automatic.split("•")[1:]]
        for level in dict.fromkeys(band.split("-")):
            yield (environment, int(level)), Table(band, limits, _d20(failure), _d20(hazard))


TABLES = dict(_read())
assert len(TABLES) == 36
