"""A game played to its end: each question of the rules goes to the side's player."""

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import kernel
from sim.core.kernels.dice import deal
from sim.core.kernels.records import Record
from sim.games.warzone.bots.basic import player as basic
from sim.games.warzone.bots.basic.memory import Memory
from sim.games.warzone.rules.battle import turns
from sim.games.warzone.rules.battle.state import Ask, Battle


class Game(Record):
    """A battle, and what its players keep in mind."""

    basic: Memory
    battle: Battle


@kernel
def deal_dice(game: Game, batch: Batch, trial: int) -> None:
    turns.deal_dice(game.battle, batch, trial)
    deal(game.basic.dice, batch, trial, turns.STREAMS)


@kernel
def play_on(game: Game) -> None:
    """From a battle that has begun, or whose last question has been answered."""
    while turns.advance(game.battle) != Ask.NOTHING:
        basic.answer(game.battle, game.basic, game.battle.place.ask)
