"""Playing many cells as far as a plan says, on threads or on a cluster.

Tallies are exact, so where and in which ranges the trials are played changes nothing in the result.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar, cast

from sim.core.experiments.options import Plan
from sim.core.kernels import compiling
from sim.core.running import threads
from sim.core.running.ledger import Ledger, Margin
from sim.core.running.tally import Tally
from sim.core.running.work import Recipe, Status, Watcher

T = TypeVar("T")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with what each cell had played by then."""

    def __init__(self, tallies: Sequence[Tally | None]) -> None:
        super().__init__()
        self.tallies = tallies


def run(
    recipes: Sequence[Recipe],
    plan: Plan,
    watch: Watcher | None = None,
    margin: Margin | None = None,
    names: Sequence[int] = (),
) -> list[Tally]:
    """Play every cell as far as `plan` says. Each is prepared only when its turn comes.

    A precision needs the `margin` that it bounds. If the plan has a journal, each cell goes on from
    the tally kept there under its name: by default, a digest of its recipe's settings.
    """
    journal = plan.journal
    kept: list[Tally | None] = [None] * len(recipes)
    if journal:
        names = names or [journal.name(recipe, plan.trials) for recipe in recipes]
        kept = [journal.tally(name) for name in names]
    ledger = Ledger(kept, plan, margin)

    def look() -> None:
        if journal:
            journal.note({names[cell]: tally for cell, tally in ledger.changes().items()})

    def tick() -> None:
        if journal:
            journal.write_if_due()
        if watch:
            watch(Status(ledger.done, ledger.total, compiling.now))

    try:
        if plan.cluster:
            plan.cluster.play(recipes, ledger, look, tick)
        else:
            threads.play(recipes, ledger, plan.threads, look, tick)
    except KeyboardInterrupt:
        raise Interrupted(ledger.tallies) from None
    finally:
        look()
    if journal:
        journal.write_if_due()  # a search may never play a batch long enough to tick
    return cast(list[Tally], ledger.tallies)


@dataclass
class _Errand:
    """Any piece of work, dressed as a cell of one trial and as that cell's tally."""

    work: Any
    outcome: Any = None
    least = most = trials = 1

    def tally(self, first: int, count: int) -> Any:
        return _Errand(None, self.work())


def each(works: Sequence[Callable[[], T]], plan: Plan, watch: Watcher | None = None) -> list[T]:
    """Do pieces of work that give no tally, where the plan says. They may first have to compile."""
    once = replace(plan, trials=1, precision=None, journal=None)
    done: Any = run([partial(_Errand, work) for work in works], once, watch)
    return [errand.outcome for errand in done]
