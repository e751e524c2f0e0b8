"""Skills lost and gained after a battle."""

from sim.core.kernels import bits, lanes
from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import Dice, note, roll, word
from sim.core.kernels.events import event
from sim.core.kernels.records import Word
from sim.games.magamance.ids import MAX_UNITS, Fate, Skill
from sim.games.magamance.keys.league import VeteranChoices
from sim.games.magamance.lists import CREW
from sim.games.magamance.season.state import League, Player, Season, Seat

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


_FACES = 0b111111


@kernel
def skills_of(league: League, player: Player, rank: int) -> int:
    """As bits of `Skill`."""
    skills = 0
    for face in range(6):
        if player.learnt[rank] >> face & 1:
            skills |= 1 << league.skills[6 * (player.tables[rank] - 1) + face]
    return skills


@inline_kernel
def _label(league: League, player: Player, rank: int) -> int:
    return player.army * MAX_UNITS + league.rosters[player.army].by_cost[rank]


@rare_kernel
def _tell_losses(league: League, season: Season, player: Player, rank: int, fate: int) -> None:
    learnt = player.learnt[rank]
    for _ in range(min(league.skills_lost[fate], player.skills[rank])):
        face = bits.lowest(learnt ^ learnt >> 8)
        skill = league.skills[6 * (player.tables[rank] - 1) + face]
        note(season.medals, FORGETS, player.number, _label(league, player, rank), fate, skill)
        learnt >>= 8


@inline_kernel
def _forget(league: League, season: Season, player: Player, rank: Word, fate: int) -> None:
    """The newest skill goes first."""
    if season.medals.tracing:
        _tell_losses(league, season, player, rank, fate)
    lost = min(league.skills_lost[fate], player.skills[rank])
    player.learnt[rank] >>= 8 * lost
    player.skills[rank] -= lost
    player.veterans ^= int(player.skills[rank] == 0) << int(rank)


@kernel
def _any_missing(league: League, dice: Dice, table: int, held: int) -> int:
    """A skill on two faces is one choice."""
    choices = 0
    for face in range(6):
        choices |= int(not held >> face & 1) << face
        held |= league.faces[6 * table + face]
    return bits.member(choices, roll(dice, lanes.count(choices)) - 1)


@inline_kernel
def _learn(league: League, season: Season, player: Player, rank: Word) -> bool:
    """False if the unit's table has nothing left to teach it."""
    trainee, dice = league.trainees[word(player.army * MAX_UNITS) + rank], season.medals
    by_lot = league.rulings.veteran_choices == VeteranChoices.RANDOM
    table = int(trainee.table)
    if by_lot and table != CREW:
        table = player.tables[rank] - 1 if player.tables[rank] else roll(dice, CREW) - 1
    learnt = player.learnt[rank] & _FACES
    held = learnt | trainee.innate[word(table)]
    if held == _FACES:
        return False
    rolled, other = roll(dice, 6) - 1, int(league.preferred[word(64 * table + held)])
    if by_lot:
        other = _any_missing(league, dice, table, held)
    row = word(6 * table + (other if held >> rolled & 1 else rolled))
    player.learnt[rank] = player.learnt[rank] << 8 | learnt | league.faces[row]
    player.tables[rank] = table + 1
    player.skills[rank] += 1
    player.veterans |= 1 << int(rank)
    note(dice, LEARNS, player.number, _label(league, player, rank), rolled + 1, league.skills[row])
    return True


@inline_kernel
def review(league: League, season: Season, seat: Seat, nominations: int) -> None:
    """Losses come before gains. Each unit is named once, and none that was wiped out."""
    player = season.players[seat.player]
    hurt, eligible = seat.fielded & seat.hurt & player.veterans, seat.fielded & ~seat.wiped_out
    while hurt:
        rank = bits.lowest(hurt)
        hurt &= hurt - 1
        _forget(league, season, player, rank, Fate.MAULED + (seat.wiped_out >> rank & 1))
    while nominations and eligible:
        rank = bits.lowest(eligible)
        if league.rulings.veteran_choices == VeteranChoices.RANDOM:
            rank = bits.member(eligible, roll(season.medals, lanes.count(eligible)) - 1)
        eligible ^= 1 << rank
        nominations -= _learn(league, season, player, rank)


@kernel
def retrain(league: League, season: Season, player: Player, skills: int) -> None:
    """Give a player this many skills in place of its own, spread from its costliest unit down."""
    units, player.veterans = league.rosters[player.army].count, 0
    for rank in range(units):
        player.skills[rank] = player.learnt[rank] = player.tables[rank] = 0
    for turn in range(6 * units):
        if skills:
            skills -= _learn(league, season, player, word(turn % units))
