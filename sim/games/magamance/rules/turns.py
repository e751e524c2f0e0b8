"""The sequence of a game. It runs up to each decision, and waits for a player to make it."""

from sim.core.kernels.decorator import inline_kernel, kernel, part_kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.core.kernels.intrinsics import clear
from sim.core.kernels.spans import span
from sim.core.language.names import Choice
from sim.games.magamance.ids import NOBODY, First, Objective, Party, Special
from sim.games.magamance.rules import (
    battlefield,
    combats,
    deployment,
    morale,
    moves,
    objectives,
    reanimation,
    reserves,
    scoreboard,
    shooting,
    volleys,
    zones,
)
from sim.games.magamance.rules.rolls import Nerve, holds
from sim.games.magamance.rules.state import Ask, Battle, Place
from sim.games.magamance.rules.units import (
    armoured,
    army,
    dice_of,
    everyone,
    on_table,
    ready,
    special,
)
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

# The steps before the game, then those of a player's turn.
_MARKERS, _FIRST_TURN, _ZONES, _EDGES, _DEPLOYMENT = range(5)
_NEW_TURN, _RESERVES, _SHOOTING, _VOLLEY, _ASSAULT, _BLOWS = range(5, 11)
_HIT_AND_RUN, _CONSOLIDATION, _OVER = range(11, 14)


@inline_kernel
def _ask(battle: Battle, ask: int, side: int, unit: int) -> None:
    now = battle.moment
    now.ask, now.side, now.unit, now.answered = ask, side, unit, False


@inline_kernel
def _go_to(battle: Battle, step: int) -> None:
    battle.moment.step, battle.moment.index = step, 0


@kernel
def roll_last_turn(battle: Battle) -> None:
    """Beforehand, so that variants of a game last as long. Turns that have begun are certain."""
    base, certain = battle.laws.base, battle.laws.rules.turns
    sixth = (roll(battle.fate, 6) >= base.sixth_turn) | (battle.turn > certain)
    seventh = (roll(battle.fate, 6) >= base.seventh_turn) | (battle.turn > certain + 1)
    battle.last_turn = certain + sixth + (sixth and seventh)


@kernel
def begin(battle: Battle) -> None:
    """For a battle whose dice are dealt and whose armies are mustered."""
    terms, markers = battle.terms, battle.laws.rules.markers
    clear(battle.moment)
    battle.turn = battle.combats = battle.active = battle.secret_edge = battle.markers_wanted = 0
    roll_last_turn(battle)
    battle.sky, battle.seizing = roll(battle.fate, 6), roll(battle.fate, 6)
    battle.lucky, battle.volley.unit = roll(battle.fate, 2) - 1, NOBODY
    battle.placer = roll(battle.fate, 2) - 1
    battle.opener = Party.ATTACKER if terms.first == First.ROLL_OFF else terms.first  # until then
    battle.annihilation = battle.seized = battle.reanimating = False
    battle.night = special(battle, Special.RISING_SUN)
    for side in span(battle.sides, 0, 2):
        side.score, side.losses, side.points_lost, side.waaagh = 0.0, 0, 0.0, 0
    battlefield.lay_terrain(battle)
    if terms.objective >= Objective.CAPTURE and not terms.marker_count:
        battle.markers_wanted = roll(battle.scenery, markers.die) + markers.extra
    deployment.form_up(battle)


@kernel
def go_second(battle: Battle) -> bool:
    """The winner of the roll-off gives away the first turn, and the choice of zones with it."""
    if battle.moment.ask != Ask.FIRST_TURN or battle.moment.answered:
        return False
    battle.opener, battle.moment.answered = 1 - battle.lucky, True
    return True


@kernel
def _deploy(battle: Battle, wave: int) -> None:
    """Each side deploys, then each infiltrates, then each scouts. Then the initiative is seized."""
    terms = battle.terms
    first = battle.opener if terms.deploys_first == First.ROLL_OFF else terms.deploys_first
    side = first ^ (wave & 1)
    if wave < 2:
        if side == Party.ATTACKER:
            zones.reveal_edge(battle)
        deployment.begin(battle, side)
    if wave == 4:
        for unit in everyone(battle):
            unit.has_moved = False
    if wave < 6:
        _ask(battle, Ask.DEPLOYMENT + wave // 2, side, NOBODY)
        return
    battle.seized = 0 < terms.seize <= battle.seizing
    if terms.seize:
        note(battle.fate, SEIZES, 1 - battle.opener, battle.seizing, battle.seized)
    battle.opener ^= battle.seized
    battle.active = 1 - battle.opener
    if battle.fate.tracing:
        scoreboard.announce(battle)
    _go_to(battle, _NEW_TURN)


@kernel
def _set_up(battle: Battle) -> None:
    now, terms = battle.moment, battle.terms
    step, index, rolled = now.step, now.index, terms.first == First.ROLL_OFF
    now.index += 1
    if step == _DEPLOYMENT:
        _deploy(battle, index)
    elif step == _MARKERS and index < battle.markers_wanted:
        first = Party.ATTACKER if special(battle, Special.SECRET_EDGE) else battle.placer
        _ask(battle, Ask.MARKER, first ^ (index & 1), NOBODY)
    else:
        _go_to(battle, step + 1)
        if step == _FIRST_TURN and rolled:
            battle.opener = battle.lucky
            _ask(battle, Ask.FIRST_TURN, battle.lucky, NOBODY)
        elif step == _ZONES and terms.picks_zones:
            _ask(battle, Ask.ZONE, battle.opener if rolled else battle.lucky, NOBODY)
        elif step == _EDGES:
            zones.draw_edge(battle)
            battlefield.show_markers(battle)
            if special(battle, Special.SECRET_EDGE):
                _ask(battle, Ask.EDGE, Party.ATTACKER, NOBODY)


@kernel
def _begin_phase(battle: Battle, phase: int) -> None:
    note(battle.fate, PHASE, battle.active, phase, battle.night)
    combats.free_the_unopposed(battle)
    morale.begin_phase(battle)


@kernel
def _end_phase(battle: Battle) -> None:
    morale.end_phase(battle)
    reanimation.end_phase(battle)


@kernel
def _begin_game_turn(battle: Battle) -> None:
    battle.turn += 1
    note(battle.fate, TURN, battle.turn)
    if not special(battle, Special.RISING_SUN):
        late = battle.sky == 6 and battle.turn >= battle.laws.rules.turns
        dark = (late or battle.sky == battle.turn == 1) and special(battle, Special.DUSK_DAWN)
        battle.night = dark or special(battle, Special.NIGHT)


@kernel
def _begin_turn(battle: Battle) -> None:
    """Or end the game."""
    battle.active = 1 - battle.active
    opens = battle.active == battle.opener
    if battle.annihilation or (opens and battle.turn >= battle.last_turn):
        objectives.judge(battle)
        if battle.fate.tracing:
            scoreboard.close(battle)
        note(battle.fate, ENDS, battle.winner)
        _go_to(battle, _OVER)
        return
    if opens:
        _begin_game_turn(battle)
    for unit in army(battle, battle.active):
        unit.moved, unit.fired_at, unit.may_assault = 0.0, NOBODY, True
        unit.has_moved = unit.has_shot = unit.has_charged = unit.mounted = False
        unit.boosted = unit.smoking = unit.surprised = False
    _begin_phase(battle, Phase.MOVEMENT)
    _go_to(battle, _RESERVES)
    _ask(battle, Ask.TURN, battle.active, NOBODY)


@kernel
def _end_turn(battle: Battle) -> None:
    reanimation.end_phase(battle)
    for unit in army(battle, battle.active):
        unit.pinned = max(unit.pinned - 1, 0)
        for model in span(battle.models, unit.first, unit.end if armoured(unit) else unit.first):
            model.shaken, model.stunned = max(model.shaken - 1, 0), max(model.stunned - 1, 0)
    objectives.end_player_turn(battle)
    if special(battle, Special.RISING_SUN) and battle.night:
        battle.night = roll(battle.fate, 6) < battle.laws.rules.sunrise
    battle.annihilation = not (objectives.survivors(battle, 0) and objectives.survivors(battle, 1))
    _go_to(battle, _NEW_TURN)


@kernel
def _bring_on(battle: Battle) -> None:
    """Ask about the next unit that arrives. After the last one, the others move."""
    now, side = battle.moment, battle.sides[battle.active]
    for unit in span(battle.units, side.first + now.index, side.end):
        now.index += 1
        if reserves.arrives(battle, unit):
            _ask(battle, Ask.ARRIVAL, unit.side, unit.number)
            return
    morale.rally_or_flee(battle)
    _go_to(battle, _SHOOTING)
    _ask(battle, Ask.MOVEMENT, battle.active, NOBODY)


@kernel
def _begin_shooting(battle: Battle) -> None:
    _end_phase(battle)
    _begin_phase(battle, Phase.SHOOTING)
    if battle.turn == 1 and special(battle, Special.SURPRISE):
        for unit in army(battle, battle.active):
            if ready(unit) or (unit.place == Place.EMBARKED and on_table(battle.units[unit.ride])):
                unit.surprised = not holds(battle, unit, Nerve.SURPRISE, 0)
    _go_to(battle, _VOLLEY)
    _ask(battle, Ask.SHOOTING, battle.active, NOBODY)


@kernel
def _volley(battle: Battle) -> None:
    """The target may go to ground first. The phase ends when the player declares no more."""
    now, volley = battle.moment, battle.volley
    if volley.unit == NOBODY:
        _go_to(battle, _ASSAULT)
    elif not now.index and shooting.can_duck(battle.units[volley.target]):
        now.index = 1
        _ask(battle, Ask.UNDER_FIRE, 1 - battle.active, volley.target)
    else:
        volleys.resolve(battle)
        now.index, now.fresh = 0, False
        _ask(battle, Ask.SHOOTING, battle.active, NOBODY)


@kernel
def _after_blows(battle: Battle) -> None:
    """Ask about the next unit that may break off or, once all have piled in, consolidate."""
    now = battle.moment
    for unit in span(battle.units, now.index, battle.unit_count):
        now.index += 1
        if now.step == _HIT_AND_RUN and combats.can_break_off(battle, unit):
            _ask(battle, Ask.HIT_AND_RUN, unit.side, unit.number)
            return
        if now.step == _CONSOLIDATION and combats.can_consolidate(battle, unit):
            now.inches = roll(dice_of(battle, unit), 6)
            _ask(battle, Ask.CONSOLIDATION, unit.side, unit.number)
            return
    if now.step == _HIT_AND_RUN:
        combats.pile_in_all(battle)
        _go_to(battle, _CONSOLIDATION)
    else:
        _end_turn(battle)


@kernel
def _play(battle: Battle) -> None:
    step = battle.moment.step
    if step == _NEW_TURN:
        _begin_turn(battle)
    elif step == _RESERVES:
        _bring_on(battle)
    elif step == _SHOOTING:
        _begin_shooting(battle)
    elif step == _VOLLEY:
        _volley(battle)
    elif step == _ASSAULT:
        _end_phase(battle)
        _begin_phase(battle, Phase.ASSAULT)
        _go_to(battle, _BLOWS)
        _ask(battle, Ask.ASSAULT, battle.active, NOBODY)
    elif step == _BLOWS:
        combats.fight_all(battle)
        _go_to(battle, _HIT_AND_RUN)
    else:
        _after_blows(battle)


@kernel
def _close_question(battle: Battle) -> None:
    """Do what the rules require, and the player has left undone."""
    now = battle.moment
    if now.ask == Ask.MARKER and not now.answered:
        battlefield.place_at_random(battle)
    elif now.ask == Ask.DEPLOYMENT or now.ask == Ask.INFILTRATION:
        deployment.finish(battle, now.side)
    elif now.ask == Ask.ARRIVAL and not now.answered:
        reserves.come_anyway(battle, battle.units[now.unit])
    elif now.ask == Ask.MOVEMENT:
        moves.close_ranks(battle)
    now.ask, now.fresh = Ask.NOTHING, True


@part_kernel
def advance(battle: Battle) -> int:
    """Play up to the next question, and give it. The last one needs no answer: it has a default."""
    now = battle.moment
    _close_question(battle)
    while now.ask == Ask.NOTHING and now.step != _OVER:
        if now.step < _NEW_TURN:
            _set_up(battle)
        else:
            if battle.fate.tracing:
                scoreboard.tell(battle)
            _play(battle)
    return now.ask
