"""A game between any players: each question of the rules goes to the one who must answer it."""

from sim.core.kernels.decorator import kernel
from sim.games.warzone.bots.basic import player as basic
from sim.games.warzone.bots.game import Game, plan_turn
from sim.games.warzone.bots.objective import player as objective
from sim.games.warzone.rules.battle import turns
from sim.games.warzone.rules.battle.state import Ask


@kernel
def begin_turn(game: Game) -> None:
    plan_turn(game)
    for side in range(game.battle.side_count):
        if not game.plans[side]:
            basic.answer(game.battle, game.basic)  # once, for all the sides that it plays
            return


@kernel
def play_to_next_turn(game: Game) -> bool:
    """Up to the next `Ask.TURN`, which it leaves open. False once the game is over."""
    battle = game.battle
    while turns.advance(battle) not in (Ask.NOTHING, Ask.TURN):
        if game.plans[battle.place.side]:
            objective.answer(battle, game.mind)
        else:
            basic.answer(battle, game.basic)
    return battle.place.ask == Ask.TURN
