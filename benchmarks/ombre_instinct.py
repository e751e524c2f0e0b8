"""Fit `expert`'s instinct by self-play.

    python -m benchmarks.ombre_instinct live|binding [STEPS]

It starts from the weights in `instinct.toml`, and writes that file again. Players choose by lot,
the more often the higher an action's score. Each step then moves the weights towards what each
trait added to the chance of winning (a natural policy gradient: Kakade, 2001).
"""

import math
import sys
from pathlib import Path
from typing import Annotated

import numpy as np

import sim
from sim.core.kernels import records
from sim.core.kernels.batch import Batch
from sim.core.kernels.decorator import Rows, kernel
from sim.core.kernels.dice import Dice, deal, uniform
from sim.core.kernels.intrinsics import copy
from sim.core.kernels.records import Record, Slots
from sim.games.ombre.bots import instinct, traits
from sim.games.ombre.bots.planner import Planner, forecast, sit_down, write_on
from sim.games.ombre.bots.quick import play_phase
from sim.games.ombre.bots.traits import Build, Reading, Site, Target
from sim.games.ombre.experiments import minds
from sim.games.ombre.keys.rules import (
    BUILDINGS,
    MAX_COALITIONS,
    MAX_HEXES,
    Building,
    Colour,
    OmbreMove,
    Planning,
)
from sim.games.ombre.rules.actions import act, can_act, legal, suppose
from sim.games.ombre.rules.board import best_rival, standing
from sim.games.ombre.rules.duels import appoint_generals
from sim.games.ombre.rules.hexes import count, first, rest
from sim.games.ombre.rules.plans import add, follow
from sim.games.ombre.rules.state import POWER, Game, Instinct, Plan, Setup
from sim.games.ombre.rules.turn import open_turn, resume, someone_acts

FILE = Path(minds.__file__).parents[1] / "data" / "instinct.toml"
TARGET, BUILD, SITE = len(Target._fields), len(Build._fields), len(Site._fields)
ACTIONS = TARGET + (BUILDINGS - 1) * BUILD  # the weights that choose an action; sites follow
HEAD = 3  # a row starts with its part of the weights, its situation, and whether its player won
UNIT = 1024  # rows hold whole numbers

# Half the games are the book's. The others keep the instinct from leaning on one table.
TABLES = [
    (1800, {}),
    (300, {"map": "pinwheel"}),
    (500, {"blue.strategy": "lookahead", "red.strategy": "lookahead"}),  # its weights alone
    (200, {"yellow.strategy": "regicide", "green.strategy": "turtle"}),
    (200, {"red.strategy": "greedy", "green.strategy": "greedy"}),
    (200, {"rules.conquest.target": 5}),
    (200, {"rules.turn.order": "random"}),
    (200, {"coalitions": 2}),
    (200, {"coalitions": 3}),
    (150, {"coalitions": 6}),
]


class Option(Record):
    move: int
    hex: int
    score: float
    first: int  # the weight of its first trait
    count: int
    traits: Annotated[list[float], Slots(TARGET)]


class Lesson(Record):
    game: Game
    planner: Planner
    plans: Annotated[list[Plan], Slots(MAX_COALITIONS)]
    dice: Dice
    warmth: float  # an action that scores this much less is chosen e times less often
    written: int
    count: int
    options: Annotated[list[Option], Slots(MAX_HEXES + BUILDINGS)]


@kernel
def _option(lesson: Lesson, move: int, hex_: int, score: float, start: int, size: int) -> Option:
    option = lesson.options[lesson.count]
    option.move, option.hex, option.score = move, hex_, score
    option.first, option.count = start, size
    lesson.count += 1
    return option


@kernel
def _choose(lesson: Lesson, rows: Rows, part: int, situation: int, me: int) -> Option:
    """Draw an option, and write how its traits differ from the average option's."""
    best, total, chosen = instinct.NEVER, 0.0, 0
    for slot in range(lesson.count):
        best = max(best, lesson.options[slot].score)
    for slot in range(lesson.count):
        option = lesson.options[slot]
        option.score = math.exp((option.score - best) / lesson.warmth)
        total += option.score
        chosen = slot if uniform(lesson.dice) * total < option.score else chosen
    row = rows[lesson.written]
    row[0], row[1], row[2] = part, situation, me
    for slot in range(lesson.count):
        option = lesson.options[slot]
        share = UNIT * ((slot == chosen) - option.score / total)
        for trait in range(option.count):
            row[HEAD + option.first + trait] += round(share * option.traits[trait])
    lesson.written += 1
    lesson.count = 0
    return lesson.options[chosen]


@kernel
def _list_actions(
    setup: Setup, game: Game, lesson: Lesson, own: Instinct, reading: Reading
) -> None:
    hexes = traits.worth_a_look(game, reading) if game.phase.actions else 0
    while hexes:
        score = instinct.target_score(setup, game, own, reading, first(hexes))
        option = _option(lesson, OmbreMove.CONQUER, first(hexes), score, 0, TARGET)
        for trait, value in enumerate(traits.of_target(setup, game, reading, first(hexes))):
            option.traits[trait] = value
        hexes = rest(hexes)
    for kind in range(1, 1 if instinct.has_the_last_word(setup, game) else BUILDINGS):
        if instinct.useful_sites(setup, game, kind):
            score = instinct.build_score(setup, game, own, reading, kind)
            option = _option(lesson, kind, 0, score, TARGET + (kind - 1) * BUILD, BUILD)
            for trait, value in enumerate(traits.of_build(setup, game, reading, kind)):
                option.traits[trait] = value


@kernel
def _list_sites(
    setup: Setup, game: Game, lesson: Lesson, own: Instinct, reading: Reading, kind: int
) -> None:
    hexes = legal(setup, game, kind)
    while hexes:
        score = instinct.site_score(setup, game, own, reading, kind, first(hexes))
        option = _option(lesson, kind, first(hexes), score, (kind - 1) * SITE, SITE)
        for trait, value in enumerate(traits.of_site(setup, game, reading, first(hexes))):
            option.traits[trait] = value
        hexes = rest(hexes)


@kernel
def _explore(setup: Setup, game: Game, lesson: Lesson, rows: Rows) -> tuple[int, int]:
    if instinct.has_the_last_word(setup, game) and instinct.is_settled(setup, game):
        return instinct.consolidation(setup, game)
    stage, reading = instinct.stage(setup, game), traits.read(setup, game)
    own = setup.minds[game.phase.me].instincts[stage]
    lead = min(max(2 * (reading.own - reading.best) // POWER + 16, 0), 31)
    situation = lead * 8 + count(game.waiting)
    _list_actions(setup, game, lesson, own, reading)
    if not lesson.count:
        return OmbreMove.PASS, 0
    option = _choose(lesson, rows, 2 * stage, situation, game.phase.me)
    if option.move != OmbreMove.CONQUER:
        _list_sites(setup, game, lesson, own, reading, option.move)
        option = _choose(lesson, rows, 2 * stage + 1, situation, game.phase.me)
    return option.move, option.hex


@kernel
def _plan(setup: Setup, lesson: Lesson, colour: int, rows: Rows) -> None:
    """On one forecast of what those who act earlier will do."""
    plan, board, mind = lesson.plans[colour], lesson.planner.forecasts[0], setup.minds[colour]
    plan.count = 0
    sit_down(setup, lesson.game, colour, lesson.planner)
    forecast(setup, lesson.planner, 0, board)
    while mind.expert and can_act(board):
        move, hex_ = _explore(setup, board, lesson, rows)
        if move != OmbreMove.PASS:
            add(plan, move, hex_, True)
        suppose(setup, board, move, hex_, True)
    write_on(setup, board, mind, plan)


@kernel
def _play(setup: Setup, lesson: Lesson, batch: Batch, games: int, rows: Rows) -> None:
    game, binding = lesson.game, setup.rulings.planning == Planning.BINDING
    for trial in range(games):
        start = lesson.written
        copy(game, setup.start)
        deal(game.fate, batch, trial, 0)
        deal(lesson.dice, batch, trial, 1)
        appoint_generals(setup, game, lesson.dice)
        resume(setup, game)
        while True:
            for colour in range(setup.coalitions * binding):
                _plan(setup, lesson, colour, rows)
            while someone_acts(setup, game):
                if binding:
                    follow(setup, game, lesson.plans[game.phase.me])
                elif setup.minds[game.phase.me].expert:
                    move, hex_ = _explore(setup, game, lesson, rows)
                    act(setup, game, move, hex_)
                else:
                    play_phase(setup, game, setup.minds[game.phase.me])
            if game.turn == setup.turns:
                break
            game.turn += 1
            open_turn(setup, game, False)
        for row in range(start, lesson.written):
            me = rows[row, 2]
            rows[row, 2] = standing(setup, game, me) > best_rival(setup, game, 1 << me)[0]


def _groups():
    """The names of a stage's weights, in the order of a row."""
    kinds = [str(kind) for kind in Building if kind]
    named = [("target", Target), *((kind, Build) for kind in kinds)]
    named += [(f"{kind}_site", Site) for kind in kinds]
    return [(group, trait) for group, kind in named for trait in kind._fields]


def _seat(setup, weights):
    for mind in (*setup.minds[: setup.coalitions], *setup.rivals[: setup.coalitions]):
        for own, flat in zip(mind.instincts, weights, strict=True):
            own["target"] = flat[:TARGET]
            own["buildings"]["build"][1:] = flat[TARGET:ACTIONS].reshape(-1, BUILD)
            own["buildings"]["site"][1:] = flat[ACTIONS:].reshape(-1, SITE)


def _step(rows):
    """What each trait adds to the chance of winning, beyond what its weight already says."""
    won, situations = rows[:, 2].astype(np.float32), rows[:, 1]
    usual = np.bincount(situations, won) / np.maximum(np.bincount(situations), 1)
    seen = rows[:, HEAD:].astype(np.float32) / UNIT
    return (seen.T @ seen).astype(float), seen.T @ (won - usual[situations]).astype(np.float32)


def _fitted(planning):
    stages = [minds.fitted_instinct()[planning][stage] for stage in instinct.STAGES]
    return np.array(
        [[s.get(group, {}).get(trait, 0.0) for group, trait in _groups()] for s in stages]
    )


def fit(planning, steps):
    weights = _fitted(planning)
    tables = []
    for games, keys in TABLES:
        seats = Colour.ids()[: keys.get("coalitions", 4)]
        experts = {f"{seat}.strategy": "expert" for seat in seats}
        campaign = sim.Ombre(**experts | keys, rulings={"planning": planning})
        tables.append((games, campaign.engine().setup))
    lesson, batch = records.new(Lesson), records.new(Batch)
    rows = np.zeros((120 * sum(games for games, _ in TABLES), HEAD + ACTIONS), np.int32)
    for step in range(steps):
        left = 1 - step / steps
        rows[: lesson.written] = 0
        lesson.written, lesson.warmth = 0, 0.003 + 0.007 * left
        for number, (games, setup) in enumerate(tables):
            _seat(setup, weights)
            batch.key, batch.first = number, step * games
            _play(setup, lesson, batch, games, rows)
        played = rows[: lesson.written]
        for part in range(2 * len(weights)):
            own = weights[part // 2, ACTIONS:] if part % 2 else weights[part // 2, :ACTIONS]
            spread, gain = _step(played[played[:, 0] == part, : HEAD + len(own)])
            caution = 30 * np.eye(len(own))  # for traits that were hardly seen
            own += (0.005 + 0.1 * left**2) * np.linalg.solve(spread + caution, gain - spread @ own)
    return weights


def _lines(planning, weights):
    for stage, flat in zip(instinct.STAGES, weights.round(4), strict=True):
        groups = {}
        for (group, trait), weight in zip(_groups(), flat, strict=True):
            if weight:
                groups.setdefault(group, []).append(f"{trait} = {weight:.4f}")
        yield f"\n[{planning}.{stage}]"
        yield from (f"{group} = {{ {', '.join(own)} }}" for group, own in groups.items())


def main(chosen, steps=200):
    lines = [FILE.read_text().partition("\n\n")[0]]
    for planning in Planning.ids():
        weights = fit(planning, int(steps)) if planning == chosen else _fitted(planning)
        lines += _lines(planning, weights)
    FILE.write_text("\n".join([*lines, ""]))


if __name__ == "__main__":
    main(*sys.argv[1:])
