"""The records that a campaign's kernels share."""

from typing import Annotated

import numpy as np

from sim.core.kernels.dice import Dice
from sim.core.kernels.records import Long, Record, Short, Slots, Word
from sim.games.ombre.keys.rules import (
    BUILDINGS,
    MAX_ACTIONS_PER_WIN,
    MAX_COALITIONS,
    MAX_GENERALS,
    MAX_HEXES,
    MAX_STEPS,
    CampaignRules,
    CampaignRulings,
    Duels,
)
from sim.games.ombre.rules.conquest_roll import Attack, Roll
from sim.games.ombre.rules.hexes import Hexes

Index = Annotated[int, np.uint8]  # unsigned, which spares numba a test for negative indices

UNKNOWN = -1
NEIGHBOURS = 6
SKILL_LEVELS = 4096
NEEDS = 8192  # more than twice any roll that the keys' limits allow, so none needs clamping
SEAT = 3  # bits for each coalition, where a word lists several
POWER = 1024  # in a standing, so that one point of it outweighs any tie-break
POINT = 1000  # scores are whole numbers, so that equal options tie exactly
CHANCE_A_POINT = 0.05  # about what a point of power adds to the chance of winning


class Empire(Record):
    built: Annotated[list[Index], Slots(BUILDINGS)]  # over the campaign, for the cap
    opponent: Index  # itself, in a bye
    wins: int  # duels, this turn
    lot: int  # breaks ties in this turn's order of play
    precedence: Long  # scratch, to sort coalitions by
    # The rest is only counted.
    conquests: int
    attempts: int
    duels: int
    place: int  # in this turn's order of play, from 0


class Staff(Record):
    """A coalition's generals, Epic Armageddon first."""

    strength: Annotated[list[float], Slots(MAX_GENERALS)]  # e to the power of skill
    points: Annotated[list[int], Slots(MAX_GENERALS)]  # duels won, less duels lost
    ranking: Annotated[list[int], Slots(MAX_GENERALS)]  # best first; the low bits say who


class Phase(Record):
    """One coalition's conquests and builds in one turn."""

    me: Index
    actions: int
    free_builds: int
    attempts: int
    taken: int
    earlier: Index  # attempts that count against the next
    strain: int  # what they add to the roll needed
    foreign: Hexes  # the hexes that it does not hold
    settled: Hexes  # its hexes that can take buildings
    reach: Hexes  # those that count as adjacent
    beaten: Hexes  # those that give the bonus
    new_bunkers: Hexes  # that must wait to become cities


class Game(Record):
    """A campaign in progress. A rollout copies it whole."""

    turn: int
    rounds_played: int  # a bit for each opponent that yellow has met in this round robin
    waiting: int  # a bit for each coalition that has yet to act
    queue: int  # those coalitions, SEAT bits each, the next to act lowest
    wiped_out: bool
    phase: Phase
    empires: Annotated[list[Empire], Slots(MAX_COALITIONS)]
    held: Annotated[list[Hexes], Slots(MAX_COALITIONS)]  # each coalition's hexes
    holding: Annotated[list[Hexes], Slots(BUILDINGS)]  # the hexes with each building, or none
    owner: Annotated[list[Index], Slots(MAX_HEXES)]
    building: Annotated[list[Index], Slots(MAX_HEXES)]
    defence: Annotated[list[Short], Slots(MAX_HEXES)]  # kept up to date by `board`
    undefended: Hexes  # with a defence of 0
    taken: Hexes  # at least once
    staffs: Annotated[list[Staff], Slots(MAX_COALITIONS)]
    attack: Attack  # scratch
    # `fate` is never rolled. Each turn and phase takes new streams from it, so that one more roll
    # in a variant shifts nothing that comes later.
    fate: Dice
    referee: Dice  # pairings, lots and duels
    seeds: Annotated[list[Word], Slots(2 * MAX_COALITIONS)]  # of their rolls, then of their whims
    rolls: Dice  # conquests
    whims: Dice  # the acting strategy's own


class Plan(Record):
    """Targets and builds, in order."""

    count: int
    moves: Annotated[list[Index], Slots(MAX_STEPS)]
    hexes: Annotated[list[Index], Slots(MAX_STEPS)]
    retries: Annotated[list[Index], Slots(MAX_STEPS)]  # 1 to roll again after a failure


class Wish(Record):
    score: int  # in 36ths
    building: Index


class Outlook(Record):
    """Scores of conquests, in 36ths, after so many earlier attempts."""

    open_ground: Annotated[list[int], Slots(2)]  # in reach; the second is the beaten coalition's
    ceiling: int  # the highest that a hex can have which is not scored at once
    remote_ceiling: int  # the same, for one out of reach that is no city


class Leaning(Record):
    build: Annotated[list[float], Slots(16)]
    site: Annotated[list[float], Slots(11)]


class Instinct(Record):
    """The weight of each of `bots.traits`, at one stage of the campaign."""

    target: Annotated[list[float], Slots(32)]
    buildings: Annotated[list[Leaning], Slots(BUILDINGS)]


class Mind(Record):
    """A strategy. Weights are in thousandths of a point."""

    random: bool
    coded: bool
    expert: bool
    budget: int
    attack: Long
    leader: Long
    shelter: Long
    worth: Annotated[list[Long], Slots(BUILDINGS)]  # of a hex to take, by what stands on it
    wishes: Annotated[list[Wish], Slots(BUILDINGS)]  # what to build, best first, then a blank
    last_wishes: Annotated[list[Wish], Slots(BUILDINGS)]  # the same, in the last turn
    outlooks: Annotated[list[Outlook], Slots(MAX_GENERALS * MAX_ACTIONS_PER_WIN + 1)]
    instincts: Annotated[list[Instinct], Slots(4)]  # an expert's, by stage


class Grid(Record):
    size: int
    everything: Hexes
    ruins: Hexes
    minable: Hexes
    sites: Annotated[list[Hexes], Slots(BUILDINGS)]  # where the ground allows each building
    neighbours: Annotated[list[Hexes], Slots(MAX_HEXES)]
    # For each eight hexes, and each set of them, all their neighbours.
    borders: Annotated[list[Hexes], Slots(MAX_HEXES // 8 * 256)]


class Opening(Record):
    """What is known of the starting turn."""

    pairs: int  # each coalition's opponent, SEAT bits each, or UNKNOWN
    wins: Annotated[list[int], Slots(MAX_COALITIONS)]  # or UNKNOWN
    acting: int  # how many coalitions `order` lists
    order: Annotated[list[Index], Slots(MAX_COALITIONS)]
    attempts: int
    taken: int
    builds: int
    move: int  # or UNKNOWN
    hex: int
    done: Plan  # what the first has already done, where `retries` marks the rolls that failed
    planned: int  # a bit for each coalition whose plan is given
    plans: Annotated[list[Plan], Slots(MAX_COALITIONS)]


class Worth(Record):
    """What each thing adds to a standing, which is power and then the tie-break."""

    hex: int
    city: int  # on top of its hex
    duel: int


class Columns(Record):
    """Where each metric, or the first of a family, lies in a row."""

    win: int
    tie: int
    power: int
    hexes: int
    conquests: int
    lead_changes: int
    comeback: int
    wipe_out: int
    early_leader: int  # then whether it wins
    early_trailer: int  # then whether it wins
    best_generals: int
    acts: int
    attempts: int
    duels: int
    builds: int
    fates: int  # for each hex: each owner, then whether it was taken
    course: int  # power after each turn
    kingmaker: int


class Setup(Record):
    coalitions: int
    directed: bool  # the designer gives a plan, what is done, or a function
    equal_skills: bool
    turns: int
    draws: float
    generals: int
    rules: CampaignRules
    rulings: CampaignRulings
    duels: Duels
    roll: Roll
    skill: Annotated[list[float], Slots(MAX_COALITIONS)]
    # What `duels.odds` gives with equal rerolls: by the two coalitions, then by bunkers.
    usual_odds: Annotated[list[float], Slots(MAX_COALITIONS * MAX_COALITIONS * 3)]
    card_odds: Annotated[list[float], Slots(3)]  # for one card fewer, as many, one more
    minds: Annotated[list[Mind], Slots(MAX_COALITIONS)]
    rivals: Annotated[list[Mind], Slots(MAX_COALITIONS)]  # how each expects the others to play
    rounds: Annotated[list[int], Slots(MAX_COALITIONS)]  # by yellow's opponent, as `Opening.pairs`
    earlier_duels: Annotated[list[int], Slots(MAX_COALITIONS)]  # won before the starting turn
    worth: Worth
    columns: Columns
    odds: Annotated[list[Index], Slots(NEEDS)]  # in 36ths, by the roll needed plus NEEDS / 2
    defences: Annotated[list[Short], Slots(BUILDINGS * 2 * 8)]  # see `board.defence_slot`
    opening: Opening
    start: Game
    grid: Grid
    strengths: Annotated[list[float], Slots(SKILL_LEVELS)]  # all equally likely
