"""Everything that a season reads and writes."""

from typing import Annotated

from sim.core.kernels.dice import Dice
from sim.core.kernels.records import Byte, Index, Long, Record, Short, Slots
from sim.games.magamance.ids import MAX_UNITS
from sim.games.magamance.keys.league import MAX_PLAYERS, MAX_RECORDED, LeagueRulings
from sim.games.magamance.rules.rosters import Roster
from sim.games.magamance.season.form import SPREADS, STEPS

MAX_FIELDED = 40  # armies
CERTAIN = 1 << 15  # as the chance of a unit's fate
MAP_WORDS = MAX_PLAYERS // 4  # a set of territories has 16 bits for each sector


class TierTable(Record):
    points: Annotated[list[int], Slots(3)]  # by outcome
    veterans: Annotated[list[int], Slots(3)]
    missions: Annotated[list[int], Slots(6)]


class Entrant(Record):
    # A season draws one of the spreads, then each player's skill from its normal law.
    skills: Annotated[list[float], Slots(len(SPREADS))]
    doubts: Annotated[list[float], Slots(len(SPREADS))]
    attendances: Annotated[list[float], Slots(STEPS + 1)]  # quantiles
    army: int  # NOBODY: drawn for each season
    veterans: int  # skills held after the recorded games, or NOBODY


class Recorded(Record):
    """A game that the club has played. Whatever its sheet does not say is NOBODY."""

    evening: Short
    seat_count: Byte
    players: Annotated[list[Byte], Slots(4)]  # by seat
    winner: Byte  # as in `Game`; the first seat is of side 0
    tier: Byte
    mission: Byte
    taken: Byte  # the tier of the territory that the winner took
    territory: Byte
    sector: Byte


class Trainee(Record):
    """A unit of a roster."""

    table: Byte  # of skills, the one that suits it
    innate: Annotated[list[Byte], Slots(4)]  # by table, the faces that its profile already has


class League(Record):
    players: int
    evenings: int
    points: int
    alone: int
    allied: int
    skills_differ: bool
    under_way: bool
    spreads: Annotated[list[float], Slots(len(SPREADS))]  # each one's chance, summed
    ratings: Annotated[list[float], Slots(MAX_FIELDED)]  # what an estimated skill owes to its army
    army_count: int
    most_units: int  # in a roster
    rulings: LeagueRulings
    skills_lost: Annotated[list[int], Slots(3)]  # by fate
    skills: Annotated[list[int], Slots(4 * 6)]  # by table, then face
    faces: Annotated[list[int], Slots(4 * 6)]  # likewise: the bits of all that give the same skill
    preferred: Annotated[list[Byte], Slots(4 * 64)]  # by table, then the faces held: another face
    tiers: Annotated[list[TierTable], Slots(4)]
    entrants: Annotated[list[Entrant], Slots(MAX_PLAYERS)]
    rosters: Annotated[list[Roster], Slots(MAX_FIELDED)]
    trainees: Annotated[list[Trainee], Slots(MAX_FIELDED * MAX_UNITS)]  # by army, then rank
    recorded_count: int
    recorded: Annotated[list[Recorded], Slots(MAX_RECORDED)]


class Player(Record):
    number: int
    army: int
    skill: float
    attendance: float
    last_opponents: Long  # bits
    points: int
    points_today: int  # after the recorded games
    territories_today: int
    games: int
    half_wins: int
    territories: int
    hqs: int
    held: Annotated[list[Long], Slots(MAP_WORDS)]
    reach: Annotated[list[Long], Slots(MAP_WORDS)]  # what it borders, and every tertiary
    # Its units go by rank, the costliest first.
    veterans: Long  # bits
    skills: Annotated[list[int], Slots(MAX_UNITS)]  # how many
    learnt: Annotated[
        list[Long], Slots(MAX_UNITS)
    ]  # faces held after each skill, the newest byte lowest
    tables: Annotated[list[Byte], Slots(MAX_UNITS)]  # plus 1, or 0 before its first skill


class Claim(Record):
    """The territory that one player attacks."""

    by: int
    against: int
    tier: int  # NOBODY, with no target
    sector: int
    territory: int


class Seat(Record):
    player: Index
    side: int
    # Bits of its units, by rank.
    fielded: Long
    hurt: Long  # mauled or worse
    wiped_out: Long


class Game(Record):
    tier: int
    mission: int
    winner: int  # a side, or 2 for a draw
    seat_count: int
    claim_count: int
    seats: Annotated[list[Seat], Slots(4)]
    claims: Annotated[list[Claim], Slots(4)]


class Season(Record):
    turnout: Dice
    lots: Dice
    battles: Dice
    medals: Dice
    talents: Dice
    evening: int
    present: int
    seated: int
    games: Annotated[list[int], Slots(4)]  # by tier
    halfway_leader: int
    game: Game
    choices: Annotated[list[Long], Slots(MAP_WORDS)]  # the territories that could be attacked
    order: Annotated[list[Index], Slots(MAX_PLAYERS)]  # those present, opponents side by side
    trial_order: Annotated[list[Index], Slots(MAX_PLAYERS)]
    players: Annotated[list[Player], Slots(MAX_PLAYERS)]
