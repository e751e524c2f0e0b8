"""The kernel of `mission`."""

from collections.abc import Callable
from typing import Annotated

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, kernel
from sim.core.kernels.dice import deal
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.records import Record, Slots
from sim.games.magamance.bots.play import Game, seat
from sim.games.magamance.keys.playbooks import Playbook
from sim.games.magamance.rules import muster
from sim.games.magamance.rules.rosters import Company, Roster
from sim.games.magamance.rules.state import DRAW, Laws
from sim.games.magamance.rules.terms import Terms
from sim.games.magamance.rules.units import everyone


class Setup(Record):
    laws: Laws
    terms: Terms
    doctrines: Annotated[list[Playbook], Slots(2)]
    rosters: Annotated[list[Roster], Slots(4)]  # the attacker, the defender, then any ally of each
    companies: Annotated[list[Company], Slots(4)]
    fate_columns: bool  # a column for each unit of each roster, which the fast model is fitted to


@kernel
def prepare(setup: Setup, game: Game, batch: Batch, trial: int) -> None:
    """Deal the dice, muster the armies and seat the players of a game that has its `laws`."""
    battle = game.battle
    deal(battle.fate, batch, trial, 0)
    deal(battle.scenery, batch, trial, 1)
    copy(battle.terms, setup.terms)
    muster.begin(battle)
    for side in range(2):
        deal(battle.sides[side].dice, batch, trial, 2 + side)
        seat(game, side, setup.doctrines[side])
        for army in range(side, 4, 2):
            muster.muster(battle, side, setup.rosters[army], setup.companies[army])


@kernel
def play(setup: Setup, game: Game, batch: Batch, rows: Rows, fight: Callable[[Game], None]) -> None:
    """`fight` comes in as a hook, so that it is compiled once for missions and seasons."""
    battle = game.battle
    copy(battle.laws, setup.laws)
    for trial in range(len(rows)):
        prepare(setup, game, batch, trial)
        fight(game)
        row = rows[trial]  # in the order of `Mission.metrics`
        row[battle.winner], row[3] = 1, battle.turn
        for side in range(2):
            row[4 + side], row[6 + side] = (
                battle.sides[side].losses,
                round(battle.sides[side].points_lost),
            )
            row[8 + side] = round(battle.sides[side].score)
        if battle.winner != DRAW:
            row[10 + (battle.winner != battle.opener)] = 1
        row[12], row[13] = battle.annihilation, battle.seized
        for unit in everyone(battle):
            if setup.fate_columns:
                row[14 + unit.side * setup.rosters[0].count + unit.entry] = unit.fate
