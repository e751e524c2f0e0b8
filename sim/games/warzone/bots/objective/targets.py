"""Choosing a shot or a blow: the one that is expected to be worth the most."""

from sim.core.kernels import lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.lanes import WIDTH
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective.knowledge import is_few, rival
from sim.games.warzone.bots.objective.mind import Mind, Shot
from sim.games.warzone.bots.objective.ranking import take_first
from sim.games.warzone.bots.objective.survey import gaps_to
from sim.games.warzone.bots.objective.threat import shot_worths
from sim.games.warzone.keys.base import Weapon
from sim.games.warzone.keys.scenarios import Priority
from sim.games.warzone.rules import attacks, sight
from sim.games.warzone.rules.battle import shooting
from sim.games.warzone.rules.battle.state import Battle
from sim.games.warzone.rules.field import NOBODY, Figure
from sim.games.warzone.rules.figures import apart, present
from sim.tabletop.crowd import on_table
from sim.tabletop.estimates import (
    each,
    load,
    store,
    where,
)

_IN_VAIN = 2  # squadmates who could not see an enemy, after which the others do not look
_MISSES = 2  # enemies that it looks for one by one, before it looks for eight at a time
_NEARER = 1e-3  # between equal shots, the share of its worth that each pas takes from one
_AS_GOOD = 0.95  # of the best that another target could be


@inline_kernel
def _hands(battle: Battle, figure: Figure) -> int:
    return 1 + (battle.kits[figure.number].second_weapon > 0)


@kernel
def _under_template(
    battle: Battle, mind: Mind, figure: Figure, target: Figure, weapon: Weapon
) -> float:
    """Nobody fires a template that would touch a friend."""
    field, worth = battle.field, 0.0
    for index in range(shooting.under_template(battle, figure, target, weapon)):
        victim = field.figures[field.victims[index]]
        if victim.side == figure.side:
            return 0.0
        worth += _hit_worth(battle, mind, victim, weapon)
    return worth


@inline_kernel
def _hit_worth(battle: Battle, mind: Mind, victim: Figure, weapon: Weapon) -> float:
    damage = weapon.damage + weapon.anti_tank * victim.vehicle
    wounds = armed.pierce(battle.field, victim.armour, damage) * weapon.saves
    return mind.worths[victim.number] * min(wounds, victim.wounds)


@kernel
def consider(battle: Battle, mind: Mind, figure: Figure, target: Figure, shot: Shot) -> bool:
    """Keep a shot at this target if it is the best so far. False if there is none."""
    field, possible = battle.field, False
    for hand in range(_hands(battle, figure)):
        score = shooting.score(battle, figure, target, hand)
        if score == shooting.NO_SHOT:
            continue
        weapon, possible = shooting.weapon_in(battle, figure, hand), True
        if not shooting.has_priority(battle, figure, target, hand):
            continue
        if weapon.flame or weapon.blast:
            worth = _under_template(battle, mind, figure, target, weapon)
        else:
            worth = _hit_worth(battle, mind, target, weapon)
        hits = armed.chance(score)
        if figure.actions:
            hits = max(hits, armed.chance(score + field.laws.combat.aim) / 2)
        worth *= hits * attacks.shots_at(weapon, apart(figure, target))
        if worth > shot.value:
            shot.target, shot.hand, shot.score, shot.value = target.number, hand, score, worth
    return possible


@inline_kernel
def _rank(battle: Battle, mind: Mind, figure: Figure, first: int, end: int) -> None:
    """By the most that a shot at each of these enemies could be worth."""
    field, arms = battle.field, mind.arms[figure.number]
    farthest = min(arms.reach, field.units[figure.unit].limits.sight)
    for block in range(first, end, WIDTH):
        squares = gaps_to(mind, block, figure)
        ranks = each(0.0)
        there = squares <= farthest * farthest + 0.01
        there = there and there & on_table(field.crowd, block, end) & (
            load(mind.unseen, block) < _IN_VAIN
        )
        if there:
            distance = lanes.sqrt(squares) - 1e-5
            armours, guards = load(mind.armours, block), load(mind.guards, block)
            wounds, scores = shot_worths(field, arms, figure, distance, armours, guards)
            ranks = wounds * load(mind.worths, block) * armed.chances_aiming(field, scores)
            ranks = where(there, ranks * (distance * _NEARER - 1.0), 0.0)
        store(mind.ranks, block, ranks)


@kernel
def _strike_off_the_hidden(
    battle: Battle, mind: Mind, figure: Figure, first: int, end: int, bar: float
) -> None:
    in_vain = 1.0 * (not is_few(battle.sides[figure.side]))
    for block in range(first, end, WIDTH):
        ranks = load(mind.ranks, block)
        among = ranks < bar
        hidden = among and among & ~sight.maybe_in_line(battle.field, figure, block, among)
        store(mind.ranks, block, where(hidden, 0.0, ranks))
        store(mind.unseen, block, load(mind.unseen, block) + where(hidden, in_vain, 0.0))


@kernel
def _choose_among(battle: Battle, mind: Mind, figure: Figure, first: int, end: int) -> None:
    field, shot = battle.field, mind.shot
    _rank(battle, mind, figure, first, end)
    left, misses = mind.stances[figure.side].doctrine.compares, 0
    while left:
        enemy = take_first(mind, first, end, -shot.value / _AS_GOOD)
        if enemy == NOBODY:
            break
        if consider(battle, mind, figure, field.figures[enemy], shot):
            mind.unseen[enemy], left = 0.0, left - (shot.target != NOBODY)
        else:
            mind.unseen[enemy] += not is_few(battle.sides[figure.side])
            misses += 1
            if misses == _MISSES:
                _strike_off_the_hidden(battle, mind, figure, first, end, -shot.value / _AS_GOOD)


@inline_kernel
def _can_fire(battle: Battle, figure: Figure) -> bool:
    ready = False
    for hand in range(_hands(battle, figure)):
        ready |= attacks.loaded(
            battle.field, figure, shooting.weapon_in(battle, figure, hand), hand
        )
    return ready


@kernel
def choose(battle: Battle, mind: Mind, figure: Figure) -> None:
    """Fill in `mind.shot`, unless what it holds is still good."""
    field, shot = battle.field, mind.shot
    if shot.fresh and (shot.target == NOBODY or present(field.figures[shot.target])):
        return
    shot.target, shot.value, shot.fresh = NOBODY, 0.0, True
    if not (mind.arms[figure.number].reach and _can_fire(battle, figure)):
        return
    free = field.laws.rulings.target_priority == Priority.FREE
    for hand in range(_hands(battle, figure) * (not free)):
        number = shooting.nearest_unit(battle, figure, hand)
        if number != NOBODY:
            _choose_among(battle, mind, figure, field.units[number].first, field.units[number].end)
        free |= number == NOBODY and field.laws.climate.level > 0  # the helpless may be left
    for step in range(1, battle.side_count * free):
        side = battle.sides[rival(battle, figure.side, step)]
        _choose_among(battle, mind, figure, side.first, side.end)


@kernel
def look_again(battle: Battle, mind: Mind, figure: Figure) -> None:
    """After a move: those whom it moved to see are worth another look."""
    mind.shot.fresh = False
    for group in range(mind.foes.lookouts.count * mind.surveyed):
        if mind.foes.figures[group] != NOBODY:
            mind.unseen[mind.foes.figures[group]] = 0.0


@kernel
def blow_worth(battle: Battle, mind: Mind, figure: Figure, target: Figure, charging: bool) -> float:
    field, base = battle.field, battle.field.laws.base
    score = figure.combat + field.units[figure.unit].limits.combat
    score += base.charge_combat * charging + base.melee_at_prone * target.down
    wounds = armed.pierce(field, target.armour, attacks.blow_damage(field, figure, charging))
    return armed.chance(score) * wounds * mind.worths[target.number]
