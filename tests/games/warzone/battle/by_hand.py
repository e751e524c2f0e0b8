"""Playing a battle from Python, one question and one action at a time, with no bot.

Every call goes through one kernel, so that all of this is linked once.
"""

import string
from unittest import mock

import numpy as np

from sim.core.kernels import records
from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Row, kernel
from sim.core.language.names import Choice
from sim.core.running.trials import Trace, TrialRunner
from sim.games.warzone.experiments.battle import results
from sim.games.warzone.rules.battle import (
    copying,
    deployment,
    doors,
    flares,
    markers,
    melee,
    moves,
    pieces,
    reactions,
    shooting,
    support,
    turns,
    works,
)
from sim.games.warzone.rules.battle.state import Ask, Battle, Setup
from sim.games.warzone.rules.battle.victory import airlift, barricades, demolition, horde, objects
from sim.games.warzone.rules.field import Figure
from tests.games.warzone.battle import games

TOUGH = {"wounds": 50}


class Do(Choice):
    BEGIN, ADVANCE, FINISH, COPY, REROLL = range(5)
    FORTIFY, DEPLOY, PLACE_DECOY, ACTIVATE, PLAY_DECOY, CALL_UP, REST = range(5, 12)
    MOVE, GO_PRONE, STAND, SHOOT, AIM, CHARGE, STRIKE, BREAK_OFF, WAIT = range(12, 21)
    ATTACK_PIECE, OPEN_DOOR, SHUT_DOOR, FIRE_FLARE, SPOT, ORDER, AID, CARRY = range(21, 29)
    LAY_MINE, TAKE, PASS_ON, PLANT, DEFUSE, PULL, PUSH, BOARD, UNJAM, RELOAD = range(29, 39)


@kernel
def _organise(b: Battle, do: int, f: Figure, n: int, x: float, y: float) -> tuple[bool, bool]:
    """Each gives what its test of legality says, and then what the action says."""
    if do == Do.FORTIFY:
        return works.may_fortify(b, x, y, n == 0), works.fortify(b, x, y, n == 0)
    if do == Do.DEPLOY:
        return deployment.may_deploy(b, f, x, y), deployment.deploy(b, f, x, y)
    if do == Do.PLACE_DECOY:
        return markers.may_place_decoy(b, x, y), markers.place_decoy(b, x, y)
    if do == Do.ACTIVATE:
        return turns.may_activate(b, n), turns.activate(b, n)
    if do == Do.PLAY_DECOY:
        return markers.may_play_decoy(b, n), markers.play_decoy(b, n)
    if do == Do.CALL_UP:
        return turns.may_call_up(b, f), turns.call_up(b, f)
    return turns.may_rest(b), turns.rest(b)


@kernel
def _fight(
    b: Battle, do: int, f: Figure, other: Figure, n: int, x: float, y: float
) -> tuple[bool, bool]:
    if do == Do.MOVE:
        legal = moves.may_move(b, f) and moves.destination(b, f, x, y, n)[2]
        return legal, moves.move(b, f, x, y, n)
    if do == Do.GO_PRONE:
        return moves.may_go_prone(b, f), moves.go_prone(b, f)
    if do == Do.STAND:
        return moves.may_stand(b, f), moves.stand(b, f)
    if do == Do.SHOOT:
        return shooting.may_shoot(b, f, other, n), shooting.shoot(b, f, other, n)
    if do == Do.AIM:
        return shooting.may_aim(b, f, other), shooting.aim(b, f, other)
    if do == Do.CHARGE:
        return melee.may_charge(b, f, other), melee.charge(b, f, other)
    if do == Do.STRIKE:
        return melee.may_strike(b, f, other), melee.strike(b, f, other)
    if do == Do.BREAK_OFF:
        return melee.may_break_off(b, f, x, y), melee.break_off(b, f, x, y)
    return reactions.may_wait(b, f), reactions.wait(b, f)


@kernel
def _work(
    b: Battle, do: int, f: Figure, other: Figure, n: int, hand: int, x: float, y: float
) -> tuple[bool, bool]:
    if do == Do.ATTACK_PIECE:
        piece = b.field.table.pieces[n]
        return pieces.may_attack_piece(b, f, piece, hand), pieces.attack_piece(b, f, piece, hand)
    if do == Do.OPEN_DOOR:
        piece = b.field.table.pieces[n]
        return doors.may_open_door(b, f, piece), doors.open_door(b, f, piece)
    if do == Do.SHUT_DOOR:
        piece = b.field.table.pieces[n]
        return doors.may_shut_door(b, f, piece), doors.shut_door(b, f, piece)
    if do == Do.FIRE_FLARE:
        return flares.may_fire_flare(b, f, x, y), flares.fire_flare(b, f, x, y)
    if do == Do.SPOT:
        return markers.may_spot(b, f, n), markers.spot(b, f, n)
    if do == Do.ORDER:
        return support.may_order(b, f, n), support.order(b, f, n)
    if do == Do.AID:
        return support.may_aid(b, f, other), support.aid(b, f, other)
    if do == Do.CARRY:
        mate = b.field.figures[n]
        return support.may_carry(b, f, mate, other), support.carry(b, f, mate, other, x, y)
    return support.may_lay_mine(b, f, x, y), support.lay_mine(b, f, x, y)


@kernel
def _play_part(b: Battle, do: int, f: Figure, other: Figure, n: int) -> tuple[bool, bool]:
    if do == Do.TAKE:
        return objects.may_take(b, f, b.tokens[n]), objects.take(b, f, b.tokens[n])
    if do == Do.PASS_ON:
        token = b.tokens[n]
        return objects.may_pass_on(b, f, token, other), objects.pass_on(b, f, token, other)
    if do == Do.PLANT:
        return demolition.may_plant(b, f), demolition.plant(b, f)
    if do == Do.DEFUSE:
        return demolition.may_defuse(b, f, b.tokens[n]), demolition.defuse(b, f, b.tokens[n])
    if do == Do.PULL:
        return barricades.may_pull(b, f, b.gates[n]), barricades.pull(b, f, b.gates[n])
    if do == Do.PUSH:
        return barricades.may_push(b, f, b.gates[n]), barricades.push(b, f, b.gates[n])
    if do == Do.BOARD:
        return airlift.may_board(b, f), airlift.board(b, f)
    if do == Do.UNJAM:
        return horde.may_unjam(b, f), horde.unjam(b, f)
    return horde.may_reload(b, f), horde.reload(b, f)


@kernel
def _do(
    setup: Setup,
    battle: Battle,
    source: Battle,
    batch: Batch,
    row: Row,
    do: int,
    who: int,
    whom: int,
    number: int,
    hand: int,
    x: float,
    y: float,
) -> tuple[bool, bool]:
    figure, other = battle.field.figures[who], battle.field.figures[whom]
    if do >= Do.TAKE:
        return _play_part(battle, do, figure, other, number)
    if do >= Do.ATTACK_PIECE:
        return _work(battle, do, figure, other, number, hand, x, y)
    if do >= Do.MOVE:
        return _fight(battle, do, figure, other, max(number, hand), x, y)
    if do >= Do.FORTIFY:
        return _organise(battle, do, figure, number, x, y)
    if do == Do.BEGIN:
        turns.prepare(setup, battle)
        turns.deal_dice(battle, batch, number)
        turns.begin(setup, battle)
    elif do == Do.ADVANCE:
        turns.advance(battle)
    elif do == Do.FINISH:
        results.write(setup, battle, row)
    elif do == Do.COPY:
        copying.copy_battle(battle, source)
    else:
        copying.reroll(battle, who, number)
    return True, True


class ByHand:
    """Figures are numbered from 0 through the attacker's army, and on through the defender's."""

    def __init__(self, game, trial=0, key=1):
        self.game, self._runner = game, TrialRunner(game, key)
        self._setup, self.battle = game.engine().setup.setup, records.new(Battle)
        self._batch = records.pack(Batch, key=key, tracing=True)
        self._row = np.zeros(len(game.metrics()), np.int32)
        self.field, self.place = self.battle.field, self.battle.place
        self.figures, self._source = self.field.figures, self.battle
        self.do("begin", number=trial)

    def do(self, action, who=None, whom=0, number=0, hand=0, at=(0.0, 0.0)):
        """Whether the rules took it. By default it is for the figure that is asked."""
        who = max(self.place.figure, 0) if who is None else who
        held = self._setup, self.battle, self._source, self._batch, self._row
        noted = self._batch.noted
        legal, done = _do(*held, int(Do[action.upper()]), who, whom, number, hand, *map(float, at))
        assert legal == done, f"{action} disagrees with its own test"
        assert done or self._batch.noted == noted, f"{action} was refused, and still did something"
        return done

    def advance(self):
        self.do("advance")
        return self.place.ask

    def until(self, ask, **subject):
        """Leave every question unanswered, up to this one. `subject` is as in `Place`."""
        while self.advance() != ask or any(self.place[k] != v for k, v in subject.items()):
            assert self.place.ask != Ask.NOTHING, "the game ended first"
        return self

    def deploy(self, *spots):
        """Each figure on its spot, and on to the first turn."""
        while self.advance() != Ask.TURN:
            if self.place.ask == Ask.DEPLOYMENT:
                unit = self.field.units[self.place.unit]
                for who in range(unit.first, min(unit.end, len(spots))):
                    assert self.do("deploy", who, at=spots[who])
        return self

    def go(self, who):
        """On to that figure's next action."""
        return self.until(Ask.ACTION, figure=who)

    def rolling(self, *faces):
        """Fix the next rolls, of whichever dice."""
        self._batch.script[: len(faces)] = faces
        self._batch.script_length, self._batch.script_used = len(faces), 0
        field = self.field
        for dice in (field.weather, field.dice, self.battle.fate, *field.fighting):
            dice.scripted = True
        return self

    def spot(self, who):
        return float(self.figures[who].x), float(self.figures[who].y)

    def copy(self, into=None):
        """Into a battle that has been used for another game, so that what is not copied shows."""
        twin = into or ByHand(self.game, trial=1)
        twin.game, twin._runner, twin._setup, twin._row = (
            self.game,
            self._runner,
            self._setup,
            self._row,
        )
        twin._source, twin._batch = self.battle, self._batch
        twin.do("copy", 0)
        return twin

    def trace(self):
        """Positions are not rounded to a tenth."""
        with mock.patch("sim.core.kernels.events.round", lambda value, digits: value, create=True):
            return Trace(self._runner, self._batch, self._row.tolist())

    def finish(self, answer=lambda table: None):
        while self.advance() != Ask.NOTHING:
            answer(self)
        self.do("finish", 0)
        return self._row.tolist()

    def walk(self, who, goal, moves):
        """Where it stands after each of so many moves toward a spot, over several turns."""
        spots = []
        for _ in range(moves):
            self.go(who).do("move", at=goal)
            spots.append(tuple(round(value, 2) for value in self.spot(who)))
        return spots

    def targets(self, kind):
        """The score that each roll of a kind had to make: an event's name, or a test's."""
        return [e["target"] for e in self.trace().events if e.get("test", e["event"]) == kind]

    def events(self, *kinds):
        return [event for event in self.trace().events if event["event"] in kinds]


def position(attackers, defenders, *parts, terrain="none", victory="annihilation", **scenario):
    """A battle at its first turn. The attacker stands south of y = 0, and the defender north.

    A side is a list of units. A unit is one figure or a list of them, and a figure is (x, y), or
    (x, y, how it differs from a trooper). Nobody rolls for morale at half strength.
    """
    keys, spots = {"base.half_strength_test": False}, []
    for name, units in (("attacker", attackers), ("defender", defenders)):
        listed = []
        for unit in units:
            ids = []
            for x, y, *changes in unit if isinstance(unit, list) else [unit]:
                ids.append(f"{name}_{string.ascii_lowercase[len(spots)]}")
                keys[f"profiles.{ids[-1]}"] = {"cost": 10, **(changes[0] if changes else {})}
                spots.append((x, y))
            listed.append(" + ".join(ids))
        keys |= {f"armies.{name}s.units": listed, f"{name}.army": f"{name}s"}
        keys[f"{name}.points"] = 10 * sum(unit.count("+") + 1 for unit in listed)
    zones = {"attacker_zone": "south 23.8", "defender_zone": "north 23.8"}
    game = games.battle(games.own(victory, terrain=terrain, **zones | scenario), keys, *parts)
    return ByHand(game).deploy(*spots)
