"""From a campaign's settings to the record that its kernels read."""

import math
import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache, partial
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sim.core.experiments.experiment import Engine
from sim.core.kernels import records
from sim.core.kernels.batch import Batch
from sim.games.ombre.bots import python_strategy
from sim.games.ombre.experiments import engine as kernels
from sim.games.ombre.experiments import metrics, refusals
from sim.games.ombre.experiments.minds import mind
from sim.games.ombre.files import maps
from sim.games.ombre.keys import position, steps
from sim.games.ombre.keys.rules import Building, BuildOnRuins, Colour, OmbreMove, TieBreak
from sim.games.ombre.keys.steps import Action
from sim.games.ombre.keys.strategies import RANDOM, STOCK_RIVAL, Coded, shipped
from sim.games.ombre.rules.state import (
    POWER,
    SEAT,
    SKILL_LEVELS,
    UNKNOWN,
    Grid,
    Setup,
)

if TYPE_CHECKING:
    from sim.games.ombre.experiments.campaign import Ombre


def _bits(numbers: Iterable[int]) -> int:
    """As a signed word, in which hex 63 is the sign."""
    word = sum(1 << number for number in set(numbers))
    return word - (word >> 63 << 64)


@lru_cache(maxsize=16)
def _grid(drawn: maps.Map, ruins: BuildOnRuins) -> Grid:
    neighbours = [_bits(numbers) for numbers in drawn.neighbours()]
    borders = np.zeros((8, 256), np.int64)
    for number, touched in enumerate(neighbours):
        borders[number // 8, (np.arange(256) >> number % 8) & 1 == 1] |= touched
    everything = _bits(range(len(drawn.hexes)))
    ruined = _bits(number for number, hex_ in enumerate(drawn.hexes) if hex_.ruins)
    minable = _bits(number for number, hex_ in enumerate(drawn.hexes) if hex_.minable)
    buildable = everything & ~ruined if ruins == BuildOnRuins.FORBIDDEN else everything
    sites = {Building.CITY: everything, Building.MINE: buildable & minable}
    return records.pack(
        Grid,
        size=len(drawn.hexes),
        everything=everything,
        ruins=ruined,
        minable=minable,
        sites=[sites.get(building, buildable) for building in Building],
        neighbours=neighbours,
        borders=borders.ravel(),
    )


@lru_cache(maxsize=16)
def _strengths(spread: float) -> Any:
    """The normal law in equally likely slices: a general then costs one look-up."""
    skills = (NormalDist().inv_cdf((level + 0.5) / SKILL_LEVELS) for level in range(SKILL_LEVELS))
    return np.array([math.exp(spread * skill) for skill in skills])


def _start(ombre: "Ombre") -> dict[str, Any]:
    hexes = list(enumerate(ombre._map().hexes))
    rounds = ombre.coalitions + ombre.coalitions % 2  # with the one by power
    this_round_robin = ombre.start.met[::-1][: (ombre.start.turn - 1) % rounds]
    return {
        "turn": ombre.start.turn,
        "rounds_played": _bits(this_round_robin),
        "empires": [{"built": [0, *vars(side.built).values()]} for side in ombre._coalitions()],
        "held": [_bits(n for n, hex_ in hexes if hex_.owner == colour) for colour in Colour],
        "holding": [_bits(n for n, hex_ in hexes if hex_.building == kind) for kind in Building],
        "owner": [hex_.owner for _, hex_ in hexes],
        "building": [hex_.building for _, hex_ in hexes],
    }


def _listed(colours: Iterable[int]) -> int:
    return sum(colour << SEAT * place for place, colour in enumerate(colours))


def _plan(text: str) -> dict[str, Any]:
    entries = steps.read(text)
    return {
        "count": len(entries),
        "moves": [entry.action.move for entry in entries],
        "hexes": [entry.action.hex for entry in entries],
        "retries": [bool(entry.mark) for entry in entries],
    }


def _worth(ombre: "Ombre") -> dict[str, int]:
    tie_break = ombre.rulings.tie_break
    return {
        "hex": POWER + (tie_break == TieBreak.HEXES),
        "city": POWER * (ombre.rules.buildings.city_power - 1),
        "duel": tie_break == TieBreak.DUELS,
    }


def _opening(ombre: "Ombre") -> dict[str, Any]:
    start = ombre.start
    wins = position.duels_won(start, ombre._coalitions(), ombre.rules)
    move, hex_ = Action.parse(start.action) if start.action else (UNKNOWN, 0)
    met, plans = position.opponents(start, ombre.coalitions), [c.plan for c in ombre._coalitions()]
    return {
        "pairs": UNKNOWN if met is None else _listed(met),
        "done": _plan(start.done),
        "planned": _bits(colour for colour, plan in enumerate(plans) if plan),
        "plans": [_plan(plan) for plan in plans],
        "wins": [UNKNOWN if won is None else won for won in wins],
        "acting": len(start.order),
        "order": start.order,
        "attempts": start.attempts,
        "taken": start.taken,
        "builds": start.builds,
        "move": move,
        "hex": hex_,
    }


def _unseated(ombre: "Ombre") -> Setup:
    rules = ombre.rules
    return records.pack(
        Setup,
        coalitions=ombre.coalitions,
        directed=bool(ombre.start.done or any(own.plan for own in ombre._coalitions())),
        equal_skills=len({own.skill for own in ombre._coalitions()}) == 1,
        turns=ombre.turns,
        draws=ombre.draws,
        generals=rules.generals.armageddon + rules.generals.netepic,
        rules=rules,
        rulings=ombre.rulings,
        duels=ombre.duels,
        roll={
            "numbers": rules.conquest,
            "extra_attempt_penalty": ombre.rulings.extra_attempt_penalty,
            "shield_stacking": ombre.rulings.shield_stacking,
        },
        skill=[coalition.skill for coalition in ombre._coalitions()],
        card_odds=[math.exp(ombre.duels.card * cards) for cards in (-1, 0, 1)],
        rounds=[_listed(position.round_of(ombre.coalitions, n)) for n in range(ombre.coalitions)],
        earlier_duels=[coalition.earlier_duels for coalition in ombre._coalitions()],
        worth=_worth(ombre),
        columns=metrics.columns(ombre._families()),
        opening=_opening(ombre),
        start=_start(ombre),
        grid=_grid(ombre._map(), ombre.rulings.build_on_ruins),
        strengths=_strengths(ombre.duels.spread),
    )


# A ranking packs thousands of campaigns that differ only in their strategies.
_latest: list[tuple[Any, Any]] = [(None, None)]


def _setup(ombre: "Ombre") -> Setup:
    shared = vars(ombre) | {"strategies": None}
    for seat, coalition in zip(ombre._colours(), ombre._coalitions(), strict=True):
        shared[seat] = vars(coalition) | {"strategy": None}
    known, unseated = _latest[0]
    if shared != known:
        unseated = _unseated(ombre)
        _latest[0] = shared, unseated
    setup: Setup = np.frombuffer(bytearray(unseated.tobytes()), unseated.dtype)[0]
    city_power, planning = ombre.rules.buildings.city_power, ombre.rulings.planning
    for colour, coalition in enumerate(ombre._coalitions()):
        expected = shipped()[STOCK_RIVAL]
        if isinstance(coalition.strategy, Coded):
            setup.minds[colour].coded = setup.directed = True
        elif coalition.strategy == RANDOM:
            setup.minds[colour].random = True
        else:
            weights = ombre.strategies[coalition.strategy]
            setup.minds[colour] = mind(weights, city_power, planning)
            if weights.expects != STOCK_RIVAL:
                expected = ombre.strategies[weights.expects]
        setup.rivals[colour] = mind(expected, city_power, planning)
    kernels.prepare(setup)
    return setup


def engine(ombre: "Ombre") -> Engine:
    strategies = [coalition.strategy for coalition in ombre._coalitions()]
    hook = python_strategy.hook([s.function if isinstance(s, Coded) else None for s in strategies])
    return Engine(kernels.play, _setup(ombre), hooks=(hook,), blame=partial(refusals.blame, ombre))


class Solution(NamedTuple):
    chance: float
    action: str


class Seen(NamedTuple):
    board: maps.Map
    odds: dict[str, float]  # of each legal action
    solved: Solution | None  # if it has the last word


@cache
def _table() -> kernels.Table:
    return records.new(kernels.Table)


_looking = threading.Lock()


def seen_by(ombre: "Ombre", colour: Colour, spare: int = 0) -> Seen:
    """If a coalition acts now, with so many `spare` actions more, and all its plan succeeds."""
    with _looking:
        table, drawn = _table(), ombre._map()
        try:
            chance = kernels.first_view(
                _setup(ombre), table, records.new(Batch), int(colour), spare
            )
        except kernels.IllegalActionError as error:
            raise refusals.blame(ombre, error, table) or error from None
        view = table.shown
        odds = {str(Action(OmbreMove.PASS, 0)): 1.0} | {
            str(Action(move, hex_)): float(view.chance[hex_]) if move == OmbreMove.CONQUER else 1.0
            for move in OmbreMove
            if move
            for hex_ in np.flatnonzero(view.legal[move]).tolist()
        }
        hexes = tuple(
            hex_._replace(owner=Colour(view.owner[n]), building=Building(view.building[n]))
            for n, hex_ in enumerate(drawn.hexes)
        )
        solved = None
        if chance != UNKNOWN:
            solved = Solution(chance, str(Action(OmbreMove(table.move), int(table.hex))))
    return Seen(replace(drawn, hexes=hexes), odds, solved)
