"""Duels and bonus cards ("Duels et distribution des cartes bonus").

The rulebook has no model of a battle, so a duel is a stand-in: the first general wins with chance
1 / (1 + exp(-x)), where x adds up his edges in skill, rerolls, cards and bunkers.
"""

import math

from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.core.kernels.dice import Dice, below, draw, note, uniform, word
from sim.core.kernels.events import event
from sim.core.kernels.records import Word
from sim.core.language.names import Choice
from sim.games.ombre.keys.rules import (
    MAX_COALITIONS,
    MAX_GENERALS,
    USUAL_COALITIONS,
    Building,
    Colour,
)
from sim.games.ombre.rules.board import owned
from sim.games.ombre.rules.state import SKILL_LEVELS, Game, Setup, Staff


class Outcome(Choice):
    LOSES_TO = 0
    DRAWS_WITH = 1
    BEATS = 2


def _hundredths(value: float) -> float:
    return round(value, 2) + 0.0


MEETING = event("meeting", "{colour} meets {opponent}", depth=1, colour=Colour, opponent=Colour)
ASSETS = event(
    "assets",
    "{colour} brings rerolls: {rerolls}, bonus cards: {cards}, bunkers: {bunkers}",
    colour=Colour,
    rerolls=int,
    cards=int,
    bunkers=int,
)
DUEL = event(
    "duel",
    "{general} {outcome} {opponent} (skill {skill:+.2f}, cards {cards:+d}: chance {chance:.0%})",
    general="generals",
    outcome=Outcome,
    opponent="generals",
    skill=_hundredths,
    cards=int,
    chance=float,
)

_NEXT_LOT = word(0xD1342543DE82EF95)  # a Lehmer step, so that one draw serves a whole staff
_SURE = 300.0  # log-odds beyond which a duel is settled, and exp would soon overflow


@inline_kernel
def _appoint(setup: Setup, game: Game, dice: Dice, coalitions: int, generals: int) -> None:
    for colour in range(coalitions):
        for general in range(generals):
            level = below(draw(dice), SKILL_LEVELS)
            game.staffs[colour].strength[general] = setup.strengths[level]


@kernel
def appoint_generals(setup: Setup, game: Game, dice: Dice) -> None:
    if setup.coalitions == USUAL_COALITIONS and setup.generals == 5:
        _appoint(setup, game, dice, USUAL_COALITIONS, 5)  # as constants, they let loops unroll
    else:
        _appoint(setup, game, dice, setup.coalitions, setup.generals)


@inline_kernel
def _rank(game: Game, staff: Staff, seniors: int, generals: int) -> None:
    """The internal ranking: by results, ties by lot. NetEpic generals come after all the others."""
    lots = draw(game.referee) | word(1)
    for general in range(generals):
        lots *= _NEXT_LOT
        standing = staff.points[general] << 22 | below(lots, 1 << 18) << 4 | general
        for rank in range(0 if general < seniors else seniors, general):
            other = staff.ranking[rank]
            staff.ranking[rank], standing = max(other, standing), min(other, standing)
        staff.ranking[general] = standing


@inline_kernel
def _rerolls(setup: Setup, game: Game, colour: int) -> int:
    return owned(game, colour, Building.FACTORY) * setup.rules.buildings.rerolls_per_factory


@inline_kernel
def _cards(setup: Setup, game: Game, colour: int) -> int:
    """They go down the internal ranking, one to a general."""
    cards = owned(game, colour, Building.MINE) * setup.rules.buildings.cards_per_mine
    return min(cards, setup.generals)


@inline_kernel
def _card_edge(rank: int, our_cards: int, their_cards: int) -> int:
    return int(rank < our_cards) - int(rank < their_cards)


@kernel
def _odds(setup: Setup, one: int, other: int, rerolls: int, bunkers: int) -> float:
    """e to the part of x that all the duels of two coalitions share."""
    skill = setup.skill[one] - setup.skill[other]
    edge = skill + setup.duels.reroll * rerolls + setup.duels.bunker * bunkers
    return math.exp(min(max(edge, -_SURE), _SURE))


@inline_kernel
def _slot(one: int, other: int, bunkers: int) -> Word:
    slot: Word = word((one * MAX_COALITIONS + other) * 3 + 1 + bunkers)
    return slot


@kernel
def list_usual_odds(setup: Setup) -> None:
    for one in range(setup.coalitions):
        for other in range(one + 1, setup.coalitions):
            for bunkers in (-1, 0, 1):
                setup.usual_odds[_slot(one, other, bunkers)] = _odds(setup, one, other, 0, bunkers)


@inline_kernel
def _shared_odds(setup: Setup, game: Game, one: int, other: int) -> float:
    rerolls = _rerolls(setup, game, one) - _rerolls(setup, game, other)
    bunkers = owned(game, one, Building.BUNKER) - owned(game, other, Building.BUNKER)
    bunkers = min(max(bunkers, -1), 1)
    if rerolls:
        return _odds(setup, one, other, rerolls, bunkers)
    return setup.usual_odds[_slot(one, other, bunkers)]


@rare_kernel
def _note_meeting(setup: Setup, game: Game, one: int, other: int) -> None:
    note(game.fate, MEETING, one, other)
    for colour in (one, other):
        rerolls, cards = _rerolls(setup, game, colour), _cards(setup, game, colour)
        bunkers = owned(game, colour, Building.BUNKER)
        if rerolls or cards or bunkers:
            note(game.fate, ASSETS, colour, rerolls, cards, bunkers)


@rare_kernel
def _note_duel(setup: Setup, game: Game, one: int, rank: int, outcome: int, chance: float) -> None:
    other = game.empires[one].opponent
    ours, theirs = game.staffs[one], game.staffs[other]
    general, opponent = ours.ranking[rank] & 15, theirs.ranking[rank] & 15
    skill = math.log(ours.strength[general] / theirs.strength[opponent])
    skill += setup.skill[one] - setup.skill[other]
    cards = _card_edge(rank, _cards(setup, game, one), _cards(setup, game, other))
    who, whom = one * MAX_GENERALS + general, other * MAX_GENERALS + opponent
    note(game.fate, DUEL, who, outcome, whom, skill, cards, chance)


@inline_kernel
def _fight(
    setup: Setup, game: Game, one: int, other: int, seniors: int, generals: int, tracing: bool
) -> None:
    ours, theirs = game.staffs[one], game.staffs[other]
    odds = _shared_odds(setup, game, one, other)
    _rank(game, ours, seniors, generals)
    _rank(game, theirs, seniors, generals)
    our_cards, their_cards = _cards(setup, game, one), _cards(setup, game, other)
    wins, losses, draws = 0, 0, setup.draws
    for rank in range(generals):
        general, opponent = ours.ranking[rank] & 15, theirs.ranking[rank] & 15
        strength = ours.strength[general] * odds
        if our_cards != their_cards:
            strength *= setup.card_odds[1 + _card_edge(rank, our_cards, their_cards)]
        chance = (1 - draws) * strength / (strength + theirs.strength[opponent])
        luck = uniform(game.referee)
        won, lost = int(luck < chance), int(luck >= chance + draws)
        ours.points[general] += won - lost
        theirs.points[opponent] -= won - lost
        wins, losses = wins + won, losses + lost
        if tracing:
            _note_duel(setup, game, one, rank, 1 + won - lost, chance)
    game.empires[one].wins, game.empires[other].wins = wins, losses


@kernel
def _any_fight(setup: Setup, game: Game, one: int, other: int) -> None:
    if game.fate.tracing:
        _note_meeting(setup, game, one, other)
    seniors = setup.rules.generals.armageddon
    _fight(setup, game, one, other, seniors, setup.generals, game.fate.tracing)


@kernel
def fight(setup: Setup, game: Game, one: int, other: int) -> None:
    """The duels of two coalitions, general against general of the same rank."""
    if setup.rules.generals.armageddon == 4 and setup.generals == 5 and not game.fate.tracing:
        _fight(setup, game, one & 7, other & 7, 4, 5, False)  # as constants, they let loops unroll
    else:
        _any_fight(setup, game, one, other)
