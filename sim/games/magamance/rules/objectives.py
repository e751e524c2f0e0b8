"""Keeping score."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note
from sim.core.kernels.events import event, tenths
from sim.core.kernels.spans import span
from sim.games.magamance.ids import NOBODY, Fate, Kind, Objective
from sim.games.magamance.rules.losses import kill_points, standing
from sim.games.magamance.rules.state import DRAW, Battle, Place, Unit
from sim.games.magamance.rules.terms import Marker
from sim.games.magamance.rules.units import (
    FAR,
    armoured,
    army,
    distance,
    everyone,
    on_table,
    scoring,
)
from sim.tabletop.geometry import within

SECURES = event("secured", "{side} secures objective {token}", side="side", token=int)
DOMINATES = event("dominates", "{unit} scores on objective {token}", unit="unit", token=int)
SCORES = event("score", "{side} has {points} in all", side="side", points=tenths)

MARKER_RADIUS = 0.6  # of the token, which a unit must touch to dominate


@kernel
def nearest(battle: Battle, side: int, marker: Marker, scorers: bool) -> float:
    """Where only its reach matters, whatever is beyond may be given as FAR."""
    exact = battle.terms.objective == Objective.CONTROL
    least, reach = FAR, FAR if exact else battle.laws.rules.markers.reach + 1
    for unit in army(battle, side):
        near = within(unit.x - marker.x, unit.y - marker.y, reach + unit.spread)
        if not (near | (unit.place == Place.EMBARKED)):
            continue
        if scoring(unit) if scorers else on_table(unit) and not unit.fleeing:
            least = min(least, distance(battle, unit, marker.x, marker.y))
    return least


@kernel
def holder(battle: Battle, marker: Marker) -> int:
    """Who would score it if the game ended now."""
    objective, reach = battle.terms.objective, battle.laws.rules.markers.reach
    for side in range(2):
        own = nearest(battle, side, marker, True)
        if objective == Objective.CONTROL:
            if own < nearest(battle, 1 - side, marker, True):
                return side
        else:
            claimed = marker.owner == side if objective == Objective.SECURE else own <= reach
            if claimed and nearest(battle, 1 - side, marker, False) > reach:
                return side
    return NOBODY


@kernel
def _dominate(battle: Battle, unit: Unit) -> None:
    for number in range(battle.terms.marker_count):
        marker = battle.terms.markers[number]
        if distance(battle, unit, marker.x, marker.y) <= MARKER_RADIUS:
            battle.sides[unit.side].score += 1
            note(battle.fate, DOMINATES, unit.label, number + 1)
            return


@kernel
def end_player_turn(battle: Battle) -> None:
    side, terms = battle.active, battle.terms
    for number in range(terms.marker_count * (terms.objective == Objective.SECURE)):
        marker = terms.markers[number]
        if (
            marker.owner != side
            and nearest(battle, side, marker, True) <= battle.laws.rules.markers.reach
        ):
            marker.owner = side
            note(battle.fate, SECURES, side, number + 1)
    if terms.objective == Objective.DOMINATION:
        for unit in army(battle, 1 - side):
            if (
                on_table(unit)
                and unit.kind <= Kind.JUMP_INFANTRY
                and not (unit.combat or unit.fleeing)
            ):
                _dominate(battle, unit)


@kernel
def survivors(battle: Battle, side: int) -> int:
    count = 0
    for unit in army(battle, side):
        count += unit.place < Place.DESTROYED
    return count


@kernel
def _fate(battle: Battle, unit: Unit) -> int:
    model, size = battle.models[unit.first], unit.end - unit.first
    halved = 2 * standing(battle, unit) < size
    if size == 1:
        halved = model.immobilised if armoured(unit) else 2 * model.wounds < model.kit.w
    return max(unit.fate, Fate.MAULED if halved else Fate.FIT)


@inline_kernel
def for_markers(battle: Battle) -> bool:
    """Whether the markers that are held at the end decide the game."""
    return Objective.CAPTURE <= battle.terms.objective < Objective.DOMINATION


@kernel
def score(battle: Battle, side: int) -> float:
    """If the game ended now. Units that are falling back count as destroyed."""
    terms, points = battle.terms, battle.sides[side].score
    for unit in everyone(battle):
        body = battle.units[unit.host] if unit.place == Place.JOINED else unit
        if body.fleeing:
            points += kill_points(battle, unit) * (unit.side != side)
        elif unit.place < Place.DESTROYED and terms.objective == Objective.KILLS_SURVIVORS:
            points += unit.side == side
    for marker in span(terms.markers, 0, terms.marker_count * for_markers(battle)):
        points += holder(battle, marker) == side
    return points


@inline_kernel
def _winner(battle: Battle, lead: float) -> int:
    if battle.annihilation:
        lead = survivors(battle, 0) - survivors(battle, 1)
    return DRAW if lead == 0 else int(lead < 0)


@kernel
def leader(battle: Battle) -> int:
    """Who would win if the game ended now."""
    return _winner(battle, score(battle, 0) - score(battle, 1))


@kernel
def judge(battle: Battle) -> None:
    sides = battle.sides
    for unit in everyone(battle):
        unit.fate = _fate(battle, unit)
    for side in range(2):
        sides[side].score = score(battle, side)
        note(battle.fate, SCORES, side, sides[side].score)
    battle.winner = _winner(battle, sides[0].score - sides[1].score)
