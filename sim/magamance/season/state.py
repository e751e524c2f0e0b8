"""Everything that a season reads and writes."""

from typing import Annotated

from sim.core.dice import Dice
from sim.core.records import Index, Long, Record, Short, Slots
from sim.magamance.ids import MAX_UNITS
from sim.magamance.keys.league import MAX_PLAYERS, LeagueRulings
from sim.magamance.rosters import Company, Roster

MAX_FIELDED = 32  # armies


class TierTable(Record):
    points: Annotated[list[int], Slots(3)]  # by outcome
    veterans: Annotated[list[int], Slots(3)]
    missions: Annotated[list[int], Slots(6)]


class Entrant(Record):
    skill: float
    attendance: float  # below 0: drawn for each season
    army: int  # NOBODY: likewise


class League(Record):
    players: int
    evenings: int
    points: int
    alone: int
    allied: int
    least_attendance: float
    army_count: int
    rulings: LeagueRulings
    skills_lost: Annotated[list[int], Slots(3)]  # by fate
    skills: Annotated[list[int], Slots(4 * 6)]  # by table, then face
    skill_worth: Annotated[list[int], Slots(64)]
    tiers: Annotated[list[TierTable], Slots(4)]
    entrants: Annotated[list[Entrant], Slots(MAX_PLAYERS)]
    rosters: Annotated[list[Roster], Slots(MAX_FIELDED)]


class Player(Record):
    number: int
    army: int
    attendance: float
    last_opponents: Long  # bits
    sectors: Long  # bits: those in which it has ever held land
    points: int
    games: int
    half_wins: int
    territories: int
    hqs: int
    budget: float  # that `company` was bought with
    veteran_points: float  # each unit's points, once for each of its skills
    held: Annotated[list[Index], Slots(MAX_PLAYERS)]  # by sector
    learnt: Annotated[list[Long], Slots(MAX_UNITS)]  # a byte for each skill, the newest lowest
    tables: Annotated[list[Short], Slots(MAX_UNITS)]
    company: Company


class Claim(Record):
    """The territory that one player attacks."""

    by: int
    against: int
    tier: int  # NOBODY, with no target
    sector: int
    territory: int


class Choices(Record):
    """The territories of one sector that a player could attack."""

    sector: int
    land: int
    before: int  # how many the earlier sectors offer


class Seat(Record):
    player: Index
    side: int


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
    evening: int
    present: int
    seated: int
    games: Annotated[list[int], Slots(4)]  # by tier
    halfway_leader: int
    game: Game
    choices: Annotated[list[Choices], Slots(MAX_PLAYERS + 1)]
    nominees: Annotated[list[Index], Slots(MAX_UNITS)]
    order: Annotated[list[Index], Slots(MAX_PLAYERS)]  # those present, opponents side by side
    trial_order: Annotated[list[Index], Slots(MAX_PLAYERS)]
    players: Annotated[list[Player], Slots(MAX_PLAYERS)]
