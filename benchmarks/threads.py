"""Two threads against one. It needs two cores that nothing else is using."""

import sim
from benchmarks.harness import Yardstick, run, speed


def rows():
    for experiment in (sim.Survival(), sim.Hazard(), sim.March()):
        alone = Yardstick("× one thread", run(experiment))
        both = speed(run(experiment, threads=2), against=alone)
        yield both.row(f"`{experiment.name}`, two threads", at_least=1.8)
