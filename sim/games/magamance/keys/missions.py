"""What a mission is made of, and the rules that all missions share."""

import re
from typing import Annotated

from pydantic import AfterValidator

from sim.core.errors import shown
from sim.core.experiments.settings import (
    Legal,
    Settings,
    group,
    printed,
    read_data,
    ruling,
    stand_in,
)
from sim.core.language import later, names
from sim.core.language.names import Choice
from sim.games.magamance.ids import MAX_MARKERS, First, Objective, Role, Skill, Special, Start
from sim.games.magamance.keys.lists import ids_of, listed, special_rules
from sim.tabletop import areas

TABLE = (72.0, 48.0)

_DATA = read_data(__file__, "missions.toml")
SHIPPED = _DATA["missions"]

_POINT = re.compile(r"(-?\d{1,2}(?:\.\d{1,3})?) +(-?\d{1,2}(?:\.\d{1,3})?)")


def boxes(area: str) -> list[areas.Box]:
    return [] if area == "none" else areas.boxes(_DATA["areas"].get(area, area), TABLE)


def _read_area(text: str) -> str:
    area = names.find(text, ["none", *_DATA["areas"]]) or areas.read_area(text)
    if area != "none" and not boxes(area):
        raise ValueError(later("{text} lies off the table, which is 72 x 48.", text=shown(text)))
    return area


def _needed(area: str) -> str:
    if area == "none":
        raise ValueError(later('it needs an area, such as "south 12".'))
    return area


def _read_marker(text: str) -> str:
    match = _POINT.fullmatch(text)
    if not match or any(abs(float(match[n + 1])) > TABLE[n] / 2 for n in (0, 1)):
        raise ValueError(
            later(
                '{text} must be a point of the 72 x 48 table, such as "-18 12".', text=shown(text)
            )
        )
    return f"{float(match[1]):g} {float(match[2]):g}"


def _few_markers(markers: tuple[str, ...]) -> tuple[str, ...]:
    if len(markers) > MAX_MARKERS:
        raise ValueError(later("the limit is {most} markers.", most=MAX_MARKERS))
    return markers


_AREA = Legal(f'an area such as "south 12", or {", ".join(_DATA["areas"])}')
Area = Annotated[str, AfterValidator(_read_area), _AREA]
NeededArea = Annotated[str, AfterValidator(_read_area), AfterValidator(_needed), _AREA]
Roles = Annotated[tuple[str, ...], ids_of(Role), Legal(", ".join(Role.ids()))]
Skills = Annotated[tuple[str, ...], special_rules(Skill), Legal(", ".join(Skill.ids()))]


class Orders(Settings):
    """What a mission asks of one side."""

    start: Start = printed("How the army comes to the table", Start.DEPLOY)
    zone: NeededArea = printed("Where it deploys", "south 12")
    clearance: float = printed("Inches that it keeps from the table's centre", 0, ge=0, le=24)
    home: NeededArea = printed("Its table edges, which it falls back to", "south 1")
    entry: Area = printed("Where its reserves enter, if not at home", "none")
    deploys: Roles = printed("Who may start on the table", tuple(Role.ids()))
    must_deploy: Roles = printed("Who may not be kept in reserve", ())
    early_reserves: Roles = printed("Who rolls for reserves from turn 1", ())
    infiltrates: bool = printed("Infiltrators and scouts may leave its zone", True)
    skills: Skills = printed("Special rules of all its units", ())
    deployed_skills: Skills = printed("Special rules of the units that start on the table", ())
    exit: Area = printed("Where its units may leave the table unharmed", "none")
    exit_turn: int = printed("The first turn on which they may", 1, ge=1, le=20)


class MissionRules(Settings):
    objective: Objective = printed("How it is won", Objective.KILLS)
    markers: Annotated[
        tuple[str, ...],
        listed(_read_marker),
        AfterValidator(_few_markers),
        Legal('points such as "0 0; -18 12"'),
    ] = printed("Where its markers lie; with none, the players place them", ())
    first: First = printed("Who has the first turn", First.ATTACKER)
    deploys_first: First = printed("Who deploys first; roll_off follows first", First.ATTACKER)
    picks_zones: bool = printed(
        "The winner of a roll-off picks among the zones' mirror images", False
    )
    initiative: int = printed("The roll printed for seizing the initiative; 0: none", 0, ge=0, le=6)
    special: Annotated[tuple[str, ...], special_rules(Special), Legal(", ".join(Special.ids()))] = (
        printed("Special rules", ())
    )
    attacker: Orders = group(Orders)
    defender: Orders = group(Orders, {"zone": "north 12", "home": "north 1"})


class Markers(Settings):
    die: int = printed("Sides of the die rolled for their number", 3, ge=1, le=4)
    extra: int = printed("Added to that roll", 2, ge=0, le=4)
    spacing: float = printed("Inches from each other and from the edges", 12, ge=0, le=16)
    reach: float = printed("Inches within which a unit holds or contests one", 3, ge=0.5, le=24)


class KillPoints(Settings):
    """Where the objective is `weighted_kills`."""

    hq: int = printed("For an HQ unit", 3, ge=0, le=20)
    troops: int = printed("For Troops or a dedicated transport", 1, ge=0, le=20)
    other: int = printed("For any other unit", 2, ge=0, le=20)


class SharedRules(Settings):
    turns: int = printed("Turns that are always played", 5, ge=1, le=18)
    markers: Markers = group(Markers)
    kill_points: KillPoints = group(KillPoints)
    early_reserves: int = printed("Roll for reserves on turn 1, where allowed", 4, ge=1, le=7)
    sunrise: int = printed("Roll on which the sun rises", 6, ge=1, le=7)
    burning: int = printed("Highest roll on which scorched terrain burns", 3, ge=0, le=6)
    teleporter: float = printed("Inches within which it kills defenders", 6, ge=0, le=11)
    crew_armour_limit: int = printed("Highest armour that a crew's skill gives", 14, ge=10, le=16)


class BaseRules(Settings):
    """Numbers of the 5th edition that the campaign assumes, and does not print."""

    sixth_turn: int = stand_in("Roll to play one more turn", 3, ge=1, le=7)
    seventh_turn: int = stand_in("Roll to play a second one", 4, ge=1, le=7)
    reserves: int = stand_in("Roll for reserves on turn 2; 1 less each turn", 4, ge=1, le=7)
    cover: int = stand_in("Save of woods, ruins and intervening units", 4, ge=2, le=7)
    light_cover: int = stand_in("Save of hedges", 5, ge=2, le=7)
    wire_cover: int = stand_in("Save of barbed wire", 6, ge=2, le=7)
    fortified_cover: int = stand_in("Save of sandbags, dragon's teeth and trenches", 3, ge=2, le=7)
    night_sight: float = stand_in("Inches seen at night for each pip of 2d6", 3, ge=1, le=12)
    feel_no_pain: int = stand_in("Roll to ignore a wound", 4, ge=2, le=7)
    reanimation: int = stand_in("Roll for a fallen necron to get up", 5, ge=2, le=7)
    infiltration: float = stand_in("Inches from enemies that see infiltrators", 18, ge=2, le=36)
    scouting: float = stand_in("The same for scouts, or if unseen", 12, ge=2, le=36)


class Seize(Choice):
    KEEP_ROLL = 0
    SIX_EVERYWHERE = 1
    LITERAL = 2


class SurvivorPoints(Choice):
    LITERAL = 0
    KILLS_ONLY = 1


class BattleRulings(Settings):
    seize_initiative: Seize = ruling(
        "The printed roll keeps the first turn, or is always a 6 to seize it, or seizes it",
        Seize.KEEP_ROLL,
    )
    survivor_points: SurvivorPoints = ruling(
        "Whether surviving units score where a mission says so", SurvivorPoints.LITERAL
    )
