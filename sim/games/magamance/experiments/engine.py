"""The turn sequence."""

from collections.abc import Callable
from typing import Annotated

from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, inline_kernel, kernel
from sim.core.kernels.dice import deal, note, roll
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.records import Record, Slots
from sim.core.kernels.spans import span
from sim.core.language.names import Choice
from sim.games.magamance.bots import goals, tactics
from sim.games.magamance.ids import NOBODY, First, Skill, Special
from sim.games.magamance.keys.armies import Doctrine
from sim.games.magamance.rules import deployment, melee, morale, muster, objectives, reserves
from sim.games.magamance.rules.rolls import Nerve, holds
from sim.games.magamance.rules.rosters import Company, Roster
from sim.games.magamance.rules.state import DRAW, Battle, Laws, Terms, Unit
from sim.games.magamance.rules.units import armoured, army, everyone, has, on_table, special
from sim.tabletop.events import TURN, drawn


class Phase(Choice):
    MOVEMENT = 0
    SHOOTING = 1
    ASSAULT = 2


PHASE = drawn(
    "activation",
    "{side}: {phase} phase{night: at night|}",
    depth=1,
    side="side",
    phase=Phase,
    night=bool,
)
SEIZES = event(
    "initiative",
    "{side} rolls {roll} and {seized:seizes|does not seize} the initiative",
    side="side",
    roll=int,
    seized=bool,
)
ENDS = drawn("result", "result: {outcome}", depth=0, outcome="outcome")


class Setup(Record):
    laws: Laws
    terms: Terms
    doctrines: Annotated[list[Doctrine], Slots(2)]
    rosters: Annotated[list[Roster], Slots(4)]  # the attacker, the defender, then any ally of each
    companies: Annotated[list[Company], Slots(4)]
    fate_columns: bool  # a column for each unit of each roster, which the fast model is fitted to


@inline_kernel
def _ready(unit: Unit) -> bool:
    return on_table(unit) and not (unit.combat or unit.pinned or unit.surprised)


@kernel
def _movement(battle: Battle, idle: bool) -> None:
    side = battle.active
    for unit in army(battle, side):
        unit.moved, unit.fired_at, unit.may_assault = 0.0, NOBODY, True
        unit.boosted = unit.surprised = False
    goals.share_markers(battle, side)
    reserves.bring_on(battle)
    for unit in army(battle, side):
        if on_table(unit) and unit.fleeing:
            if morale.rallies(battle, unit):
                morale.regroup(battle, unit)
            else:
                morale.fall_back(battle, unit)
            if unit.fleeing or not has(unit.own_rules, Skill.KNOW_NO_FEAR):
                unit.moved = 1.0
        if _ready(unit) and not (idle or unit.moved):
            tactics.move(battle, unit)


@kernel
def _player_turn(battle: Battle, side: int) -> None:
    battle.active, idle = side, battle.sides[side].doctrine.idle
    for phase in range(3):
        note(battle.fate, PHASE, side, phase, battle.night)
        morale.begin_phase(battle)
        if phase == Phase.MOVEMENT:
            _movement(battle, idle)
        for unit in army(battle, side):
            if phase == Phase.SHOOTING and _ready(unit) and not idle:
                if battle.turn == 1 and special(battle, Special.SURPRISE):
                    unit.surprised = not holds(battle, unit, Nerve.SURPRISE, 0)
                if not unit.surprised:
                    tactics.shoot(battle, unit)
            elif phase == Phase.ASSAULT and _ready(unit) and not idle:
                tactics.assault(battle, unit)
        if phase == Phase.ASSAULT:
            melee.fight_combats(battle)
        else:
            morale.end_phase(battle)
    for unit in army(battle, side):
        unit.pinned = max(unit.pinned - 1, 0)
        for model in span(battle.models, unit.first, unit.end if armoured(unit) else unit.first):
            model.shaken, model.stunned = max(model.shaken - 1, 0), max(model.stunned - 1, 0)
    objectives.end_player_turn(battle)
    if special(battle, Special.RISING_SUN) and battle.night:
        battle.night = roll(battle.fate, 6) < battle.laws.rules.sunrise
    battle.annihilation = not (objectives.survivors(battle, 0) and objectives.survivors(battle, 1))


@kernel
def _length(battle: Battle) -> int:
    """Rolled beforehand, so that variants of a game last as long. The bots never see it."""
    sixth = roll(battle.fate, 6) >= battle.laws.base.sixth_turn
    seventh = roll(battle.fate, 6) >= battle.laws.base.seventh_turn
    return battle.laws.rules.turns + sixth + (sixth and seventh)


@kernel
def fight(battle: Battle) -> None:
    """Play a battle whose dice are dealt and whose armies are mustered."""
    terms, turns = battle.terms, _length(battle)
    sky, seizing, lucky = roll(battle.fate, 6), roll(battle.fate, 6), roll(battle.fate, 2) - 1
    battle.opener = lucky if terms.first == First.ROLL_OFF else terms.first
    battle.turn = battle.combats = battle.active = 0
    battle.annihilation, battle.night = False, special(battle, Special.RISING_SUN)
    for side in span(battle.sides, 0, 2):
        side.score, side.losses, side.points_lost = 0.0, 0, 0.0
    deployment.set_up(
        battle,
        battle.opener if terms.deploys_first == First.ROLL_OFF else terms.deploys_first,
        lucky,
    )
    battle.seized = 0 < terms.seize <= seizing
    if terms.seize:
        note(battle.fate, SEIZES, 1 - battle.opener, seizing, battle.seized)
    battle.opener ^= battle.seized
    while battle.turn < turns and not battle.annihilation:
        battle.turn += 1
        note(battle.fate, TURN, battle.turn)
        if not special(battle, Special.RISING_SUN):
            dark = (
                battle.turn == 1
                if sky == 1
                else sky == 6 and battle.turn >= battle.laws.rules.turns
            )
            battle.night = special(battle, Special.NIGHT) or (
                dark and special(battle, Special.DUSK_DAWN)
            )
        for second in range(2):
            if not battle.annihilation:
                _player_turn(battle, battle.opener ^ second)
    objectives.judge(battle)
    note(battle.fate, ENDS, battle.winner)


@kernel
def play(
    setup: Setup, battle: Battle, batch: Batch, rows: Rows, fight: Callable[[Battle], None]
) -> None:
    """`fight` comes in as a hook, so that it is compiled once for missions and seasons."""
    copy(battle.laws, setup.laws)
    for trial in range(len(rows)):
        deal(battle.fate, batch, trial, 0)
        deal(battle.scenery, batch, trial, 1)
        copy(battle.terms, setup.terms)
        muster.begin(battle)
        for side in range(2):
            deal(battle.sides[side].dice, batch, trial, 2 + side)
            copy(battle.sides[side].doctrine, setup.doctrines[side])
            for seat in range(side, 4, 2):
                muster.muster(battle, side, setup.rosters[seat], setup.companies[seat])
        fight(battle)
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
