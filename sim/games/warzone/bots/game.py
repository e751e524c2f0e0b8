"""A battle with its players, and a game that `objective` plays on every side."""

from typing import Annotated

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import kernel, part_kernel
from sim.core.kernels.dice import deal
from sim.core.kernels.records import Byte, Record, Slots
from sim.games.warzone.bots.basic.memory import Memory
from sim.games.warzone.bots.objective import planning
from sim.games.warzone.bots.objective import player as objective
from sim.games.warzone.bots.objective.mind import Mind
from sim.games.warzone.ids import MAX_SIDES
from sim.games.warzone.keys.playbooks import Playbook, Player
from sim.games.warzone.rules.battle import turns
from sim.games.warzone.rules.battle.state import Ask, Battle, Setup


class Match(Record):
    """A battle's set-up, and how each side is played."""

    playbooks: Annotated[list[Playbook], Slots(MAX_SIDES)]
    setup: Setup


class Game(Record):
    plans: Annotated[list[Byte], Slots(MAX_SIDES)]  # 1 for each side that `objective` plays
    basic: Memory
    mind: Mind
    battle: Battle


@part_kernel
def begin(match: Match, game: Game, batch: Batch, trial: int) -> None:
    """Deal the dice, lay the table and seat the players."""
    turns.deal_dice(game.battle, batch, trial)
    deal(game.basic.dice, batch, trial, turns.STREAMS)
    deal(game.mind.dice, batch, trial, turns.STREAMS + 1)
    turns.begin(match.setup, game.battle)
    anyone_plans = False
    for side in range(game.battle.side_count):
        playbook = match.playbooks[side]
        game.plans[side] = playbook.player != Player.BASIC and not playbook.idle
        objective.sit_down(game.mind, side, playbook)
        anyone_plans |= game.plans[side] > 0
    if anyone_plans:
        objective.begin_game(game.battle, game.mind)


@kernel
def plan_turn(game: Game) -> None:
    for side in range(game.battle.side_count):
        if game.plans[side]:
            planning.begin_turn(game.battle, game.mind, side)


@kernel
def play_by_plans(game: Game) -> None:
    """To the end, from a battle that has begun or whose last question has been answered."""
    while turns.advance(game.battle) != Ask.NOTHING:
        if game.battle.place.ask == Ask.TURN:
            plan_turn(game)
        else:
            objective.answer(game.battle, game.mind)
