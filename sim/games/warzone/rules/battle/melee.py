"""Charging, striking, and leaving a melee."""

from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll
from sim.core.kernels.events import event
from sim.games.warzone.rules import attacks, footing
from sim.games.warzone.rules.battle import actions, markers, moves, reactions
from sim.games.warzone.rules.battle.shooting import is_enemy
from sim.games.warzone.rules.battle.state import Ask, Battle
from sim.games.warzone.rules.field import CONTACT, NOBODY, Field, Figure, Morale
from sim.games.warzone.rules.fieldworks import hits, mines
from sim.games.warzone.rules.figures import able, pace, present
from sim.games.warzone.rules.footing import IN_CONTACT
from sim.tabletop.crowd import around
from sim.tabletop.events import drawn
from sim.tabletop.geometry import within

ATTACKS = drawn(
    "attacks",
    "{who} {charge:charges|attacks} {victim}",
    who="fighter",
    victim="fighter",
    charge=bool,
)
BREAKS_OFF = event("breaks_off", "{who} tries to leave the melee", who="fighter")
STRUGGLES = event(
    "opposed_roll",
    "{who} makes {total} against {against} for {foe}, and {passed:gets away|is held back}",
    who="fighter",
    total=int,
    foe="fighter",
    against=int,
    passed=bool,
)


@inline_kernel
def _level(one: Figure, other: Figure) -> bool:
    """Flyers in the air fight only each other."""
    return (one.altitude > 0) == (other.altitude > 0)


@kernel
def _blow(field: Field, figure: Figure, target: Figure, charging: bool) -> None:
    dice = field.fighting[figure.side]
    note(dice, ATTACKS, figure.number, target.number, charging)
    if attacks.strike(field, dice, figure, charging, target.down):
        field.striking = figure.side + 1
        hits.hit(field, dice, target, attacks.blow_damage(field, figure, charging))
        field.striking = 0


@inline_kernel
def may_strike(battle: Battle, figure: Figure, target: Figure) -> bool:
    touching = within(target.x - figure.x, target.y - figure.y, IN_CONTACT) and _level(
        figure, target
    )
    return actions.in_hand(battle, figure) and touching and is_enemy(battle, figure, target)


@kernel
def strike(battle: Battle, figure: Figure, target: Figure) -> bool:
    if not may_strike(battle, figure, target):
        return False
    if actions.spend(battle, figure):
        _blow(battle.field, figure, target, False)
    return True


@inline_kernel
def within_charge(battle: Battle, figure: Figure, target: Figure) -> bool:
    """Whether it is fit to charge and near enough, whoever's go it is and whatever lies between."""
    field = battle.field
    if not within(target.x - figure.x, target.y - figure.y, figure.move + CONTACT):
        return False
    reach = footing.stride(field, figure, pace(field, figure)) + CONTACT
    return (
        within(target.x - figure.x, target.y - figure.y, reach)
        and field.units[figure.unit].morale == Morale.STEADY
        and _level(figure, target)
        and not figure.down
    )


@kernel
def _way_in(battle: Battle, figure: Figure, target: Figure) -> tuple[float, float, bool]:
    """Where a charge would end, and whether it is legal."""
    field = battle.field
    legal = actions.may_attack(battle, figure, target) and is_enemy(battle, figure, target)
    if not (legal and within_charge(battle, figure, target)):
        return figure.x, figure.y, False
    pas = footing.stride(field, figure, pace(field, figure))
    return footing.contact_spot(field, figure, target.x, target.y, pas, CONTACT)


@inline_kernel
def may_charge(battle: Battle, figure: Figure, target: Figure) -> bool:
    return _way_in(battle, figure, target)[2]


@kernel
def charge(battle: Battle, figure: Figure, target: Figure) -> bool:
    """A straight move into contact, and a blow."""
    field, from_x, from_y = battle.field, figure.x, figure.y
    x, y, legal = _way_in(battle, figure, target)
    if not legal:
        return False
    if battle.place.ask == Ask.ACTION:
        battle.go.charged = ready = actions.spend(battle, figure)
        if ready and target.waiting:
            reactions.meet_charge(battle, target, figure)
            ready = able(figure)
    else:
        ready = actions.reacts_in_time(battle, figure) and attacks.avoids_vines(field, figure)
    if not ready:
        return True
    moves.step_to(battle, figure, x, y)
    for index in range(around(field.crowd, x, y, IN_CONTACT)):
        battle.kits[field.crowd.found[index]].engaged = True
        markers.reveal(battle, field.figures[field.crowd.found[index]].unit)
    if field.mine_count:
        mines.tread(field, figure, from_x, from_y)
    if present(figure) and present(target):
        _blow(field, figure, target, True)
    return True


@inline_kernel
def _prowess(field: Field, figure: Figure) -> int:
    return figure.combat + field.units[figure.unit].limits.combat + figure.strength


@kernel
def _gets_away(field: Field, figure: Figure) -> bool:
    """An opposed roll of d20 + COM + FOR against its best foe. The helpless hold nobody."""
    best, foes = figure, 0
    for index in range(around(field.crowd, figure.x, figure.y, IN_CONTACT)):
        other = field.figures[field.crowd.found[index]]
        if other.side != figure.side and able(other) and _level(figure, other):
            if not foes or _prowess(field, other) > _prowess(field, best):
                best = other
            foes += 1
    if figure.altitude or not foes:
        return True
    rules = field.laws.combat
    total = roll(field.fighting[figure.side], 20) + _prowess(field, figure)
    total += rules.leaving_smaller * (figure.size < best.size)
    total += rules.leaving_outnumbered * (foes - 1)
    against = roll(field.fighting[best.side], 20) + _prowess(field, best)
    note(field.dice, STRUGGLES, figure.number, total, best.number, against, total > against)
    return total > against


@kernel
def _way_out(battle: Battle, figure: Figure, x: float, y: float) -> tuple[float, float, bool]:
    if not actions.in_hand(battle, figure) or battle.go.foe == NOBODY:
        return figure.x, figure.y, False
    return moves.destination(battle, figure, x, y)


@inline_kernel
def may_break_off(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    return _way_out(battle, figure, x, y)[2]


@kernel
def break_off(battle: Battle, figure: Figure, x: float, y: float) -> bool:
    """Try to leave a melee, with a move toward (x, y)."""
    x, y, legal = _way_out(battle, figure, x, y)
    if legal:
        actions.use_up(battle)
        note(battle.field.dice, BREAKS_OFF, figure.number)
        if _gets_away(battle.field, figure):
            moves.step_to(battle, figure, x, y)
    return legal
