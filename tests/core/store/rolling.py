"""Counting the trials that a command really rolls. It also runs as a program."""

import json
import sys
from contextlib import contextmanager
from unittest import mock

from sim.cli.main import answer
from sim.core.running import runner
from sim.core.running.trials import TrialRunner
from sim.core.running.work import Paced


class PowerCut(Exception):
    pass


@contextmanager
def counted(most=None):
    """Gives the size of each range that is rolled. The one that would pass `most` trials fails."""
    sizes, tally, exact_tally = [], Paced.tally, TrialRunner.exact_tally

    def sampled(self, first, count):
        if not isinstance(self._source, runner._Errand):
            if most and sizes and sum(sizes) + count > most:
                raise PowerCut
            sizes.append(count)
        return tally(self, first, count)

    def enumerated(self):
        sizes.append(1)
        return exact_tally(self)

    with (
        mock.patch.object(Paced, "tally", sampled),
        mock.patch.object(TrialRunner, "exact_tally", enumerated),
    ):
        yield sizes


def rolled(words):
    with counted() as sizes:
        return json.loads(answer([*words, "--json"])), sum(sizes)


if __name__ == "__main__":
    print(json.dumps(rolled(sys.argv[1:])))
