"""Skills lost and gained after a battle."""

from numba.cpython.unsafe.numbers import trailing_zeros

from sim.core.dice import note, roll
from sim.core.events import event
from sim.core.kernel import kernel
from sim.magamance.ids import MAX_UNITS, NOBODY, Fate, Skill
from sim.magamance.keys.league import VeteranChoices
from sim.magamance.lists import CREW
from sim.magamance.season.state import League, Player, Season

LEARNS = event(
    "learns",
    "{unit} of {who} rolls {roll} and learns {skill}",
    who="player",
    unit="unit",
    roll=int,
    skill=Skill,
)
FORGETS = event(
    "forgets",
    "{unit} of {who} is {fate} and loses {skill}",
    who="player",
    unit="unit",
    fate=Fate,
    skill=Skill,
)


@kernel
def skill_count(player: Player, unit: int) -> int:
    count, learnt = 0, player.learnt[unit]
    while learnt:
        count, learnt = count + 1, learnt >> 8
    return count


@kernel
def _forget(season: Season, player: Player, unit: int) -> None:
    """The newest skill goes first."""
    skill = (player.learnt[unit] & 255) - 1
    player.learnt[unit] >>= 8
    player.company.skills[unit] &= ~(1 << skill)
    player.veteran_points -= player.company.points[unit]
    note(
        season.medals,
        FORGETS,
        player.number,
        player.army * MAX_UNITS + unit,
        player.company.fates[unit],
        skill,
    )


@kernel
def _learn(league: League, season: Season, player: Player, unit: int) -> bool:
    """False if the unit's table has nothing left to teach it."""
    entry, dice = league.rosters[player.army].entries[unit], season.medals
    by_lot = league.rulings.veteran_choices == VeteranChoices.RANDOM
    table, held = int(player.tables[unit]), player.company.skills[unit] | entry.innate
    if table == NOBODY:
        table = roll(dice, CREW) - 1 if by_lot and entry.table != CREW else entry.table
    face = roll(dice, 6)
    skill = int(league.skills[6 * table + face - 1])
    if held >> skill & 1:
        skill, most = NOBODY, -1
        for row in range(6 * table, 6 * table + 6):
            other = league.skills[row]
            if not held >> other & 1:
                held |= 1 << other  # a skill on two faces is one choice
                worth = roll(dice, 1 << 20) if by_lot else league.skill_worth[other]
                if worth > most:
                    skill, most = other, worth
    if skill == NOBODY:
        return False
    player.tables[unit], player.learnt[unit] = table, player.learnt[unit] << 8 | skill + 1
    player.company.skills[unit] |= 1 << skill
    player.veteran_points += player.company.points[unit]
    note(dice, LEARNS, player.number, player.army * MAX_UNITS + unit, face, skill)
    return True


@kernel
def review(league: League, season: Season, player: Player, nominations: int) -> None:
    """Losses come before gains. Each unit is named once, and none that was wiped out."""
    company, roster, eligible, hurt = player.company, league.rosters[player.army], 0, 0
    for rank in range(roster.count):  # with no branch, since dice decide each fate
        unit = roster.by_cost[rank]
        fought, fate = company.models[unit] > 0, company.fates[unit]
        hurt |= int(fought & (fate != Fate.FIT) & (player.learnt[unit] != 0)) << unit
        season.nominees[eligible] = unit
        eligible += fought & (fate != Fate.WIPED_OUT)
    while hurt:
        veteran = trailing_zeros(hurt)
        hurt &= hurt - 1
        for _ in range(league.skills_lost[company.fates[veteran]]):
            if player.learnt[veteran]:
                _forget(season, player, veteran)
    for rank in range(eligible):
        if not nominations:
            break
        if league.rulings.veteran_choices == VeteranChoices.RANDOM:
            other = rank + roll(season.medals, eligible - rank) - 1
            season.nominees[rank], season.nominees[other] = (
                season.nominees[other],
                season.nominees[rank],
            )
        nominations -= _learn(league, season, player, season.nominees[rank])
