"""Positions that are set up by hand, and played one action at a time. The referee sees each."""

import sim
from sim.core.kernels.batch import Batch
from sim.core.kernels.records import new, pack
from sim.core.running.trials import Trace, TrialRunner
from sim.games.magamance.bots import play
from sim.games.magamance.experiments import engine
from sim.games.magamance.rules import (
    deployment,
    moves,
    shooting,
    turns,
)
from sim.games.magamance.rules.state import Ask
from tests.games.magamance.referee import judge


class Bench:
    """A game whose questions the test answers. Those that it skips take their default."""

    def __init__(self, experiment, trial=0):
        self.experiment, self.game = experiment, new(play.Game)
        self.battle, self.batch = self.game.battle, pack(Batch, tracing=True)
        setup = experiment.engine().setup
        self.battle.laws = setup.laws
        engine.prepare(setup, self.game, self.batch, trial)
        play.begin(self.game)

    def until(self, ask, side=0):
        while (turns.advance(self.battle), self.battle.moment.side) != (ask, side):
            assert self.battle.moment.ask != Ask.NOTHING
        return self.battle

    def events(self, name):
        runner = TrialRunner(self.experiment, key=0)
        events = Trace(runner, self.batch, [0] * len(runner.metrics)).events
        judge(self.experiment, [*events, {"event": "", "text": ""}])
        return [event for event in events if event["event"] == name]


def position(ours, theirs, terrain="none", trial=0, **keys):
    """Each unit is its models and its place, or the keys of its entry and no place."""
    armies = {
        name: {
            "units": {
                f"u{n}": u if isinstance(u, dict) else {"models": [u[0]]}
                for n, u in enumerate(units)
            }
        }
        for name, units in (("ours", ours), ("theirs", theirs))
    }
    anywhere = {"attacker": {"zone": "table"}, "defender": {"zone": "table"}}
    experiment = sim.Mission(
        mission="bench",
        rules={"missions": {"bench": anywhere}},
        terrain={"pieces": terrain},
        armies=armies,
        attacker={"army": "ours"},
        defender={"army": "theirs"},
    ).changed(keys)
    bench, number = Bench(experiment, trial), 0
    for side, units in enumerate((ours, theirs)):
        state = bench.until(Ask.DEPLOYMENT, side)
        for unit in units:
            if not isinstance(unit, dict):
                assert deployment.deploy(state, state.units[number], *map(float, unit[1:]))
            number += 1
    return bench, bench.until(Ask.MOVEMENT), list(bench.battle.units[:number])


def move(state, unit, x, y, inches=99):
    return moves.move(state, unit, float(x), float(y), float(inches), 0)


def shot_at(bench, firer, target):
    """The saves that it is offered."""
    known = len(bench.events("roll"))
    assert shooting.shoot(bench.until(Ask.SHOOTING, firer.side), firer, target, 0)
    bench.until(Ask.ASSAULT, firer.side)
    return {e["needed"] for e in bench.events("roll")[known:] if e["check"] == "to_save"}
