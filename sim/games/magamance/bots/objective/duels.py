"""What one unit is expected to do to another in a combat. No dice are rolled."""

from sim.core.kernels.decorator import inline_kernel, kernel, rare_kernel
from sim.games.magamance.bots.objective import clock
from sim.games.magamance.bots.objective.gunnery import felt
from sim.games.magamance.bots.objective.mind import (
    MAX_FIGHTERS,
    REMEMBERED,
    Arms,
    Duel,
    Mind,
)
from sim.games.magamance.ids import NO_SAVE, NOBODY, Kind, Quality, Skill
from sim.games.magamance.rules import melee, odds
from sim.games.magamance.rules.kits import Kit
from sim.games.magamance.rules.odds import RENDS, TWO_DICE, chance
from sim.games.magamance.rules.paces import WALK
from sim.games.magamance.rules.rolls import to_strike
from sim.games.magamance.rules.state import Battle, Unit
from sim.games.magamance.rules.units import armoured, has
from sim.tabletop.geometry import length

_SWEEP = 1.45  # what winning a combat adds to its harm, even against the fearless
_ROUT = 1.2  # the weight of the chance that the loser runs, and is caught
_GRINDING = 0.7  # the harm, to both units together, that a combat goes on for


@inline_kernel
def worth_of(arms: Arms, harm: float) -> float:
    """Harm is a mean, so it takes twice a unit to be sure of destroying it."""
    harm = min(harm, 2.0)
    lost = harm - 0.25 * harm * harm
    return lost * (arms.stake + arms.bounty * (arms.frailty + (1 - arms.frailty) * lost * lost))


@kernel
def _blows(kit: Kit, target: Unit, victim: Kit, charging: bool) -> float:
    """Models lost to one fighter, who is taken to hit a vehicle."""
    strength = kit.melee_strength + (charging and has(kit.rules, Skill.FURIOUS_CHARGE))
    attacks = kit.a + (1.0 if charging else 0.5 * has(kit.rules, Skill.COUNTER_ATTACK))
    hits = 1.0 if target.kind == Kind.VEHICLE else chance(to_strike(kit.ws, target.weapon_skill))
    hits *= 2 - hits if has(kit.rules, Skill.PREFERRED_ENEMY) else 1.0
    if not armoured(target):
        harm = odds.against_flesh(
            victim, target.toughness, strength, kit.melee_ap, kit.melee_rules, NO_SAVE
        )
        return attacks * hits * harm * felt(victim, strength, kit.melee_ap)
    armour = victim.front if target.kind == Kind.WALKER else victim.rear
    how = TWO_DICE * (kit.kind == Kind.MONSTER) | RENDS * has(kit.melee_rules, Quality.RENDING)
    hunter, (bomb, bursts) = has(kit.rules, Skill.TANK_HUNTERS), melee.grenade(kit)
    grenade = odds.against_armour(armour, bomb + hunter, 0, bursts) if bomb else 0.0
    grenade /= 6 if target.kind == Kind.WALKER else 1
    return max(attacks * hits * odds.against_armour(armour, strength + hunter, 0, how), grenade)


@rare_kernel
def _work_out(battle: Battle, mind: Mind, unit: Unit, target: Unit, duel: Duel) -> None:
    arms, victim = mind.arms[unit.number], battle.models[target.typical].kit
    duel.stamp, duel.target_stamp = arms.stamp, mind.arms[target.number].stamp
    for kind in range(arms.fighter_count):
        kit = battle.models[arms.fighters[kind]].kit
        duel.charging[kind] = _blows(kit, target, victim, True)
        duel.standing[kind] = _blows(kit, target, victim, False)


@inline_kernel
def engaged(unit: Unit, target: Unit) -> float:
    """The share of its models that find room to fight."""
    return min((8 + target.alive) / unit.alive, 1.0)


@inline_kernel
def blows_of(battle: Battle, mind: Mind, unit: Unit, target: Unit, charging: bool) -> float:
    """The harm of one round, from a unit that is no vehicle."""
    row = unit.side * REMEMBERED + (unit.number & REMEMBERED - 1)
    duel = mind.duels[row * REMEMBERED + (target.number & REMEMBERED - 1)]
    arms, other, harm = mind.arms[unit.number], mind.arms[target.number], 0.0
    if (duel.stamp != arms.stamp) | (duel.target_stamp != other.stamp):
        _work_out(battle, mind, unit, target, duel)
    for kind in range(MAX_FIGHTERS):
        harm += arms.numbers[kind] * (duel.charging[kind] if charging else duel.standing[kind])
    harm *= engaged(unit, target) * other.per_model
    if target.kind == Kind.VEHICLE and target.moved:
        return harm * (1 / 2 if target.moved <= WALK else 1 / 6)
    return harm


@inline_kernel
def breaks(unit: Unit, modifier: float) -> float:
    """The chance that it fails a Leadership test, roughly."""
    return min(max(0.42 - 0.135 * (unit.leadership + modifier - 7), 0.05), 0.97)


@inline_kernel
def _won(mind: Mind, loser: Unit, harm: float, margin: float) -> float:
    """The harm of a round that is won by so many models, with what a rout adds."""
    routed = mind.arms[loser.number].brittle * breaks(loser, -margin) * min(margin, 1.0)
    return harm * _SWEEP + _ROUT * routed * max(1 - 0.5 * harm, 0.0)


@kernel
def combat(
    battle: Battle, mind: Mind, unit: Unit, target: Unit, charging: bool, share: float = 1.0
) -> tuple[float, float]:
    """The harm that it deals, with a `share` of its blows, and takes. The quicker strike first."""
    dealt = 0.0 if unit.kind == Kind.VEHICLE else blows_of(battle, mind, unit, target, charging)
    dealt *= share
    if target.kind == Kind.VEHICLE:
        return dealt, 0.0
    taken = blows_of(battle, mind, target, unit, False) * (0.4 if charging and target.combat else 1)
    initiative = unit.initiative + (charging and has(unit.own_rules, Skill.FURIOUS_CHARGE))
    if charging and target.shelter < NO_SAVE and not has(unit.own_rules, Skill.ASSAULT_GRENADES):
        initiative = 1
    if initiative > target.initiative:
        taken *= max(1 - 0.8 * dealt, 0.1)
    elif initiative < target.initiative:
        dealt *= max(1 - 0.8 * taken, 0.1)
    margin = dealt * target.alive - taken * unit.alive
    if margin > 0:
        return _won(mind, target, dealt, margin), taken
    return dealt, _won(mind, unit, taken, -margin)


@inline_kernel
def _stranded(battle: Battle, mind: Mind, unit: Unit, foe: Arms, harm: float) -> float:
    """The worth of its marker that it loses, by a long combat out of that marker's reach."""
    order = mind.orders[unit.number]
    away = length(foe.x - order.door_x, foe.y - order.door_y) - foe.rim - mind.arms[unit.number].rim
    if order.marker == NOBODY or away < battle.laws.rules.markers.reach:
        return 0.0
    share = min(0.3 * max(1 / (harm + 0.01) - 1, 0.0) / (clock.turns_left(battle) + 0.5), 1.0)
    return order.prize * share * share


@kernel
def charge_worth(
    battle: Battle, mind: Mind, unit: Unit, target: Unit, soon: bool, share: float = 1.0
) -> float:
    """One that comes `soon` also keeps both units from whatever else they are about to do."""
    stance, own, other = mind.stances[unit.side], mind.arms[unit.number], mind.arms[target.number]
    dealt, taken = combat(battle, mind, unit, target, True, share)
    rounds = 1.0 if target.kind == Kind.VEHICLE else stance.book.ferocity
    if target.kind != Kind.VEHICLE:  # where neither does much harm, the combat goes on
        rounds = max(rounds, min(_GRINDING / (dealt + taken + 0.01), 2 * clock.turns_left(battle)))
    gain, loss = worth_of(other, rounds * dealt), worth_of(own, rounds * taken)
    if soon and target.kind != Kind.VEHICLE and not (target.combat or target.fleeing):
        first = other.charger < 0 or other.charger == unit.number
        gain += 0.5 * other.best * (first and taken < 0.5 and not target.brawler)
        gain += mind.orders[unit.number].tie * (mind.orders[unit.number].prey == target.number)
        loss += 0.5 * own.best * (dealt < 0.5 and not unit.brawler)
    if soon and target.kind != Kind.VEHICLE:
        gain -= _stranded(battle, mind, unit, other, dealt + taken)
    return gain - loss * stance.book.charge_odds * max(stance.caution, 0.7)
