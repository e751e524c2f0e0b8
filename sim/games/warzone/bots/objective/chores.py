"""What a figure does besides moving and fighting, when that is worth more than its shot."""

from sim.core.kernels.decorator import kernel
from sim.core.kernels.spans import span
from sim.games.warzone.bots.basic import support as habits
from sim.games.warzone.bots.objective import arms as armed
from sim.games.warzone.bots.objective.mind import NEVER, Mind
from sim.games.warzone.bots.objective.turn_order import give_order
from sim.games.warzone.rules import rescue
from sim.games.warzone.rules.battle import moves, pieces, support
from sim.games.warzone.rules.battle.state import DEFENDER, Battle
from sim.games.warzone.rules.battle.troops import beyond_command, commander, nearby, troops_near
from sim.games.warzone.rules.battle.victory import barricades, horde
from sim.games.warzone.rules.field import CONTACT, NOBODY, Figure, Gun
from sim.games.warzone.rules.fieldworks.hits import blast_victims
from sim.games.warzone.rules.figures import apart, present
from sim.tabletop.crowd import around
from sim.tabletop.geometry import heading, length
from sim.tabletop.ground import Ground

_WORTH_A_WALK = 12.0  # pas
_MINED_FROM = 20.0  # pas to the enemy, beyond which nobody can tell where it will pass


@kernel
def _help(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """The comrade in need who is worth the most for the actions that it takes to get to it."""
    field, best, most = battle.field, NOBODY, mind.shot.value
    stride = armed.pace_of(field, figure) * (field.laws.combat.crawl_share if figure.down else 1.0)
    walk = stride * figure.actions * (not mind.task.rooted)
    # With nothing else to do, it goes farther for one who has no squadmate left to help.
    far = _WORTH_A_WALK * (
        not (most or mind.task.rooted or mind.task.ahead) and field.laws.climate.level > 0
    )
    near = troops_near(battle, battle.sides[figure.side], figure.x, figure.y, max(walk, far) + 3.5)
    for index in range(near):
        victim = nearby(battle, index)
        if rescue.in_need(victim) and rescue.can_help(field, figure, victim, figure.actions + 1):
            pas = max(apart(figure, victim) - support.aid_reach(battle, victim), 0.0)
            worth = battle.kits[victim.number].cost * (0.4 if victim.savable else 0.8)
            worth /= 1 + pas / stride + (pas > 0) / 2
            alone = present(victim) and commander(battle, field.units[victim.unit]) == NOBODY
            in_reach = pas <= (max(walk, far) if alone else walk)
            if in_reach and worth > most and not beyond_command(battle, figure, victim.x, victim.y):
                best, most = victim.number, worth
    if best == NOBODY:
        return False
    victim = field.figures[best]
    if support.aid(battle, figure, victim):
        return True
    return moves.move(battle, figure, victim.x, victim.y, rescue.terms(field, victim)[0])


@kernel
def _mend_weapon(battle: Battle, mind: Mind, figure: Figure) -> bool:
    if horde.unjam(battle, figure) or horde.reload(battle, figure):
        return True
    best, least = NOBODY, 2.0 * figure.move * (not mind.task.rooted)
    for token in horde.markers(battle):
        away = length(token.x - figure.x, token.y - figure.y)
        if token.there and away < least and horde.hand_with(figure, Gun.EMPTY) != NOBODY:
            best, least = token.number, away
    return best != NOBODY and moves.move(
        battle, figure, battle.tokens[best].x, battle.tokens[best].y
    )


@kernel
def _shoot_a_barrel(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """With no friend under even the large template."""
    field, base = battle.field, battle.field.laws.base
    for piece in span(field.table.pieces, 0, field.table.count):
        if piece.kind == Ground.BARREL and piece.wounds:
            x, y, worth = piece.rect.x, piece.rect.y, 0.0
            for index in range(blast_victims(field, x, y, base.large_template, False)):
                victim = field.figures[field.victims[index]]
                close = length(victim.x - x, victim.y - y) <= (base.small_template + CONTACT) / 2
                worth += (
                    -NEVER
                    if victim.side == figure.side
                    else mind.worths[victim.number] * (0.25 + 0.75 * close)
                )
            if worth * 0.15 > mind.shot.value and pieces.attack_piece(battle, figure, piece):
                return True
    return False


@kernel
def _lay_mine(battle: Battle, mind: Mind, figure: Figure) -> bool:
    """In the path of an enemy who must come this way, and clear of friends."""
    field, foes, stance = battle.field, mind.foes, mind.stances[figure.side]
    if foes.nearest == NOBODY or not mind.surveyed or mind.task.pull:
        return False
    dx, dy = foes.lookouts.xs[foes.nearest] - figure.x, foes.lookouts.ys[foes.nearest] - figure.y
    radius = field.laws.fieldworks.mine_radius
    if length(dx, dy) < radius or (
        length(dx, dy) > _MINED_FROM and not stance.leading and not battle.terms.confined
    ):
        return False
    if mind.shot.value > 0.1 * stance.their_wound * (1 + 2 * stance.surviving):
        return False
    dx, dy = heading(dx, dy)
    x, y, movers = figure.x + dx * CONTACT, figure.y + dy * CONTACT, 0
    for index in range(around(field.crowd, x, y, radius)):
        other = field.figures[field.crowd.found[index]]
        movers += other.side == figure.side and other.number != figure.number
    if not movers:
        return support.lay_mine(battle, figure, x, y)
    steps_out = (
        figure.actions > 0 and not figure.down and not mind.task.rooted and mind.here.safety > 0.3
    )
    return steps_out and moves.move(
        battle, figure, figure.x + dx * figure.move, figure.y + dy * figure.move
    )


@kernel
def do_chores(battle: Battle, mind: Mind, figure: Figure) -> bool:
    field, kit = battle.field, battle.kits[figure.number]
    if battle.gate_count and figure.side == DEFENDER:
        for gate in barricades.gates(battle):
            if barricades.push(battle, figure, gate):
                return True
    if kit.officer and not mind.task.pressing and give_order(battle, mind, figure):
        return True
    if figure.guns[0] in (Gun.JAMMED, Gun.EMPTY) and _mend_weapon(battle, mind, figure):
        return True
    if mind.task.pressing and mind.intent.moves:
        return False
    if (figure.medic or field.laws.climate.level) and _help(battle, mind, figure):
        return True
    if (
        field.units[figure.unit].needy
        and not mind.shot.value
        and habits.carry_fainted(battle, figure)
    ):
        return True
    if field.laws.barrels.count and _shoot_a_barrel(battle, mind, figure):
        return True
    return kit.mine > 0 and _lay_mine(battle, mind, figure)
