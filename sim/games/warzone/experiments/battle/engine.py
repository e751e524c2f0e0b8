"""The kernel of `warzone`."""

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, kernel
from sim.games.warzone.bots.play import Game, deal_dice, play_on
from sim.games.warzone.experiments.battle import results
from sim.games.warzone.rules.battle import turns
from sim.games.warzone.rules.battle.state import Setup


@kernel
def play(setup: Setup, game: Game, batch: Batch, rows: Rows) -> None:
    turns.prepare(setup, game.battle)
    for trial in range(len(rows)):
        deal_dice(game, batch, trial)
        turns.begin(setup, game.battle)
        play_on(game)
        results.write(setup, game.battle, rows[trial])
