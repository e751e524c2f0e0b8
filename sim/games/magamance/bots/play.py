"""A game played to its end: each question of the rules goes to the side's player."""

from collections.abc import Iterable
from typing import Any

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.intrinsics import address, copy, record_at
from sim.core.kernels.records import Record
from sim.games.magamance.bots import expert
from sim.games.magamance.bots.basic import memory
from sim.games.magamance.bots.basic import player as basic
from sim.games.magamance.bots.basic.memory import Memory
from sim.games.magamance.bots.objective import player as objective
from sim.games.magamance.bots.objective.mind import Mind
from sim.games.magamance.keys.armies import Doctrine
from sim.games.magamance.keys.playbooks import Playbook, Player
from sim.games.magamance.rules import turns
from sim.games.magamance.rules.state import Ask, Battle

_as_doctrine = record_at(Doctrine)  # a playbook begins with the fields of one


class Game(Record):
    """A battle, and what its players keep in mind."""

    basic: Memory
    mind: Mind
    battle: Battle
    study: expert.Study


@kernel
def seat(game: Game, side: int, playbook: Playbook) -> None:
    copy(game.basic.doctrines[side], _as_doctrine(address(playbook)))
    copy(game.mind.stances[side].book, playbook)
    thinks = playbook.player == Player.EXPERT and not playbook.idle
    game.study.budgets[side] = playbook.rollouts * thinks


@kernel
def begin(game: Game) -> None:
    """Once its dice are dealt, its armies mustered and its players seated."""
    memory.begin_game(game.basic, game.battle)
    objective.begin_game(game.battle, game.mind)
    turns.begin(game.battle)


@inline_kernel
def _answer(game: Game) -> None:
    playbook = game.mind.stances[game.battle.moment.side].book
    if playbook.player == Player.BASIC or playbook.idle:
        basic.answer(game.battle, game.basic)
    else:
        objective.answer(game.battle, game.mind)


@kernel
def play_on(game: Game) -> None:
    """From a battle that has begun, or whose last question has been answered."""
    while turns.advance(game.battle) != Ask.NOTHING:
        _answer(game)


@kernel
def fight(game: Game) -> None:
    begin(game)
    play_on(game)


@kernel
def fight_with_experts(game: Game) -> None:
    begin(game)
    while turns.advance(game.battle) != Ask.NOTHING:
        if game.study.budgets[game.battle.moment.side]:
            expert.deliberate(game.study, game.battle, game.mind)
        _answer(game)


def fight_for(playbooks: Iterable[Playbook]) -> Any:
    """The hook that plays a game. The expert is compiled only for those who ask for it."""
    expertly = any(playbook.player == Player.EXPERT for playbook in playbooks)
    return (fight_with_experts if expertly else fight).dispatcher()
