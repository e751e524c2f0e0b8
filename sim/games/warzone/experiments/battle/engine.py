"""The kernels of `warzone`. There are three, so that no player is compiled unless it plays."""

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, kernel
from sim.games.warzone.bots import expert
from sim.games.warzone.bots.game import Game, Match, begin, play_by_plans
from sim.games.warzone.bots.play import begin_turn, play_to_next_turn
from sim.games.warzone.experiments.battle import results
from sim.games.warzone.rules.battle import turns


@kernel
def play_objective(match: Match, game: Game, batch: Batch, rows: Rows) -> None:
    turns.prepare(match.setup, game.battle)
    for trial in range(len(rows)):
        begin(match, game, batch, trial)
        play_by_plans(game)
        results.write(match.setup, game.battle, rows[trial])


@kernel
def play_with_basic(match: Match, game: Game, batch: Batch, rows: Rows) -> None:
    turns.prepare(match.setup, game.battle)
    for trial in range(len(rows)):
        begin(match, game, batch, trial)
        while play_to_next_turn(game):
            begin_turn(game)
        results.write(match.setup, game.battle, rows[trial])


@kernel
def play_with_expert(match: Match, study: expert.Study, batch: Batch, rows: Rows) -> None:
    game = study.game
    turns.prepare(match.setup, game.battle)
    for trial in range(len(rows)):
        begin(match, game, batch, trial)
        expert.sit_down(study, match)
        while play_to_next_turn(game):
            expert.deliberate(study)
            begin_turn(game)
        results.write(match.setup, game.battle, rows[trial])
