"""From a campaign's settings to the record that its kernels read."""

import math
from collections.abc import Iterable
from functools import lru_cache, partial
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.core.experiments.experiment import Engine
from sim.core.kernels import records
from sim.core.kernels.batch import Batch
from sim.games.ombre.bots import python_strategy
from sim.games.ombre.experiments import engine as kernels
from sim.games.ombre.experiments import refusals
from sim.games.ombre.files import maps
from sim.games.ombre.keys import position
from sim.games.ombre.keys.position import Action
from sim.games.ombre.keys.rules import COALITIONS, Building, BuildOnRuins, Colour, OmbreMove
from sim.games.ombre.keys.strategies import RANDOM, Coded, Weights, shipped
from sim.games.ombre.rules.state import POINT, SKILL_LEVELS, UNKNOWN, Grid, Mind, Setup

if TYPE_CHECKING:
    from sim.games.ombre.experiments.campaign import Ombre


def _bits(numbers: Iterable[int]) -> int:
    """As a signed word, in which hex 63 is the sign."""
    word = sum(1 << number for number in set(numbers))
    return word - (word >> 63 << 64)


@lru_cache(maxsize=16)
def _grid(kept: str, ruins: BuildOnRuins) -> Grid:
    drawn = maps.load(kept)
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


@lru_cache(maxsize=256)
def _mind(weights: Weights, city_power: int) -> Mind:
    def points(value: float) -> int:
        return round(POINT * value)

    def wishes(last_turn: bool) -> list[dict[str, int]]:
        scores = {
            Building.BUNKER: weights.bunker,
            Building.CITY: weights.city * (city_power - 1) - weights.patience * (not last_turn),
            Building.FACTORY: weights.factory * (not last_turn),
            Building.MINE: weights.mine * (not last_turn),
            Building.GENERATOR: weights.generator,
        }
        best_first = sorted(scores, key=lambda building: -scores[building])
        return [{"building": kind, "score": 36 * points(scores[kind])} for kind in best_first]

    powers = [city_power if building == Building.CITY else 1 for building in Building]
    return records.pack(
        Mind,
        budget=weights.budget,
        attack=points(weights.attack),
        leader=points(weights.leader),
        shelter=points(weights.shelter),
        worth=[points(powers[building] + weights.loot * bool(building)) for building in Building],
        wishes=wishes(last_turn=False),
        last_wishes=wishes(last_turn=True),
    )


def _start(ombre: "Ombre") -> dict[str, Any]:
    hexes = list(enumerate(maps.load(ombre.map).hexes))
    this_round_robin = ombre.start.met[::-1][: (ombre.start.turn - 1) % COALITIONS]
    return {
        "turn": ombre.start.turn,
        "rounds_played": _bits(this_round_robin),
        "empires": [{"built": [0, *vars(side.built).values()]} for side in ombre._coalitions()],
        "held": [_bits(n for n, hex_ in hexes if hex_.owner == colour) for colour in Colour],
        "holding": [_bits(n for n, hex_ in hexes if hex_.building == kind) for kind in Building],
        "owner": [hex_.owner for _, hex_ in hexes],
        "building": [hex_.building for _, hex_ in hexes],
    }


def _opening(ombre: "Ombre") -> dict[str, Any]:
    start = ombre.start
    wins = position.duels_won(start, ombre._coalitions(), ombre.rules)
    move, hex_ = Action.parse(start.action) if start.action else (UNKNOWN, 0)
    return {
        "opponent": UNKNOWN if start.opponent is None else start.opponent,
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
        rival=_mind(shipped()["greedy"], rules.buildings.city_power),
        opening=_opening(ombre),
        start=_start(ombre),
        grid=_grid(ombre.map, ombre.rulings.build_on_ruins),
        strengths=_strengths(ombre.duels.spread),
    )


# A ranking packs thousands of campaigns that differ only in their strategies.
_latest: list[tuple[Any, Any]] = [(None, None)]


def _setup(ombre: "Ombre") -> Setup:
    shared = vars(ombre) | {"strategies": None}
    for seat, coalition in zip(Colour.ids(), ombre._coalitions(), strict=True):
        shared[seat] = vars(coalition) | {"strategy": None}
    known, unseated = _latest[0]
    if shared != known:
        unseated = _unseated(ombre)
        _latest[0] = shared, unseated
    setup: Setup = np.frombuffer(bytearray(unseated.tobytes()), unseated.dtype)[0]
    for colour, coalition in enumerate(ombre._coalitions()):
        if isinstance(coalition.strategy, Coded):
            setup.minds[colour].coded = True
        elif coalition.strategy == RANDOM:
            setup.minds[colour].random = True
        else:
            weights = ombre.strategies[coalition.strategy]
            setup.minds[colour] = _mind(weights, ombre.rules.buildings.city_power)
    kernels.prepare(setup)
    return setup


def engine(ombre: "Ombre") -> Engine:
    strategies = [coalition.strategy for coalition in ombre._coalitions()]
    hooks = tuple(
        python_strategy.hook(strategy.function)
        if isinstance(strategy, Coded)
        else python_strategy.nobody.dispatcher()
        for strategy in strategies
    )
    return Engine(kernels.play, _setup(ombre), hooks=hooks, blame=partial(refusals.blame, ombre))


def legal_actions(ombre: "Ombre") -> list[Action]:
    """What the coalition that is acting at the start may do."""
    table = records.new(kernels.Table)
    kernels.first_view(_setup(ombre), table, records.new(Batch))
    return [Action(OmbreMove.PASS, 0)] + [
        Action(move, int(hex_))
        for move in OmbreMove
        if move
        for hex_ in np.flatnonzero(table.shown.legal[move])
    ]
