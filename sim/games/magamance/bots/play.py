"""A game played to its end: each question of the rules goes to the side's player."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.records import Record
from sim.games.magamance.bots.basic import memory, player
from sim.games.magamance.bots.basic.memory import Memory
from sim.games.magamance.keys.armies import Doctrine
from sim.games.magamance.rules import turns
from sim.games.magamance.rules.state import Ask, Battle


class Game(Record):
    """A battle, and what its players keep in mind."""

    basic: Memory
    battle: Battle


@kernel
def seat(game: Game, side: int, doctrine: Doctrine) -> None:
    copy(game.basic.doctrines[side], doctrine)


@kernel
def begin(game: Game) -> None:
    """Once its dice are dealt, its armies mustered and its players seated."""
    memory.begin_game(game.basic, game.battle)
    turns.begin(game.battle)


@kernel
def play_on(game: Game) -> None:
    """From a battle that has begun, or whose last question has been answered."""
    while turns.advance(game.battle) != Ask.NOTHING:
        player.answer(game.battle, game.basic)


@kernel
def fight(game: Game) -> None:
    begin(game)
    play_on(game)
