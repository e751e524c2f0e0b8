"""Choosing what to shoot at: the shot that is expected to destroy the most army points."""

from sim.core.kernel import inline_kernel, kernel
from sim.tabletop import ground
from sim.tabletop.geometry import length
from sim.tabletop.sight import Cover, cover, in_sight
from sim.warzone import attacks
from sim.warzone.battle.state import SHORTLIST, Battle
from sim.warzone.checks import save_target
from sim.warzone.field import NOBODY, Field, Figure
from sim.warzone.fieldworks.hits import blast_victims, flame_victims
from sim.warzone.figures import able, members, present
from sim.warzone.footing import foe_in_contact
from sim.warzone.keys.base import BANDS, OUT_OF_RANGE, Weapon


@inline_kernel
def _enlist(battle: Battle, enemy: Figure, rank: float) -> None:
    slot = min(battle.listed, SHORTLIST - 1)
    battle.listed = slot + 1
    while slot and battle.ranks[slot - 1] > rank:
        battle.ranks[slot] = battle.ranks[slot - 1]
        battle.shortlist[slot] = battle.shortlist[slot - 1]
        slot -= 1
    battle.ranks[slot], battle.shortlist[slot] = rank, enemy.number


@kernel
def list_enemies(battle: Battle, looker: Figure) -> None:
    """The enemies nearest to a figure. Those who matter to the scenario count as nearer."""
    field, battle.listed, last = battle.field, 0, 1e18
    for number in range(field.unit_count):
        unit, squad = field.units[number], battle.squads[number]
        if unit.side == looker.side:
            continue
        gap = length(squad.x - looker.x, squad.y - looker.y) - squad.radius
        if gap > BANDS[-1] and gap * gap > last:
            continue
        for enemy in members(field, unit):
            wanted = battle.kits[enemy.number].wanted
            rank = (enemy.x - looker.x) ** 2 + (enemy.y - looker.y) ** 2
            rank = rank / (1 + wanted) if wanted else rank
            if (rank < last) & (able(enemy) | ((wanted > 0) & present(enemy))):
                _enlist(battle, enemy, rank)
                last = battle.ranks[SHORTLIST - 1] if battle.listed == SHORTLIST else last


@kernel
def nearest_enemy(battle: Battle, figure: Figure) -> int:
    """From the unit's shortlist, which is drawn up again once all on it have fallen."""
    for _ in range(2):
        found, least = NOBODY, 1e9
        for slot in range(battle.listed):
            enemy = battle.field.figures[battle.shortlist[slot]]
            gap = (enemy.x - figure.x) ** 2 + (enemy.y - figure.y) ** 2
            if present(enemy) & (gap < least):
                found, least = enemy.number, gap
        if found != NOBODY or not battle.listed:
            break
        list_enemies(battle, figure)
    return found


@inline_kernel
def chance(score: int) -> float:
    return min(max(score, 1), 19) / 20


@inline_kernel
def harm(battle: Battle, victim: Figure, damage: int) -> float:
    """What one hit is expected to be worth."""
    kit = battle.kits[victim.number]
    fails = max(20 - save_target(battle.field, victim.armour, damage), 0) / 20
    return fails * kit.cost / victim.wounds * (1 + kit.wanted)


@kernel
def visible(field: Field, figure: Figure, target: Figure) -> bool:
    dx, dy = target.x - figure.x, target.y - figure.y
    if not attacks.sees(field, figure, dx, dy, field.units[target.unit].fired):
        return False
    above = figure.altitude or target.altitude or (figure.ground | target.ground) & ground.RAISED
    return bool(above) or in_sight(field.table, figure.x, figure.y, target.x, target.y)


@kernel
def cover_modifier(field: Field, x: float, y: float, shooter: Figure) -> int:
    rules = field.laws.combat
    level = cover(field.table, x, y, shooter.x, shooter.y, rules.obscured_within)
    if level == Cover.HARD:
        return rules.hard_cover
    return rules.soft_cover if level == Cover.SOFT else rules.obscured * (level == Cover.OBSCURED)


@kernel
def _template_harm(battle: Battle, figure: Figure, target: Figure, weapon: Weapon) -> float:
    """Nobody fires a template that would touch a friend."""
    field, total = battle.field, 0.0
    if weapon.flame:
        count = flame_victims(field, figure.x, figure.y, target, figure.number)
    else:
        count = blast_victims(field, target.x, target.y, weapon.blast, target.altitude > 0)
    for index in range(count):
        victim = field.figures[field.victims[index]]
        if victim.side == figure.side:
            return 0.0
        total += harm(battle, victim, weapon.damage + weapon.anti_tank * victim.vehicle)
    return total


@kernel
def reach(field: Field, figure: Figure) -> float:
    """How far its main weapon carries, within its sight."""
    farthest, weapon = 0.0, field.laws.weapons[figure.weapon]
    for end in BANDS:
        if attacks.band_modifier(weapon, end) != OUT_OF_RANGE:
            farthest = end
    farthest = min(farthest, field.units[figure.unit].limits.sight)
    return min(farthest, field.laws.night.sight) if field.laws.dark else farthest


@inline_kernel
def _reaches(field: Field, figure: Figure, weapon: Weapon, distance: float) -> bool:
    in_range = attacks.band_modifier(weapon, distance) != OUT_OF_RANGE
    return in_range and attacks.loaded(field, figure, weapon)


@inline_kernel
def _weigh(battle: Battle, figure: Figure, target: Figure, slot: int, distance: float) -> bool:
    """The costly questions come last, and only for a shot that could be the best."""
    field, aim, weapon = battle.field, battle.aim, battle.field.laws.weapons[slot]
    if not _reaches(field, figure, weapon, distance):
        return False
    score = 20 if weapon.flame else attacks.score_to_hit(field, figure, weapon, distance)
    score += field.laws.base.shot_at_prone * target.down
    keen = 1 + battle.sides[figure.side].doctrine.foresight * (
        not battle.squads[target.unit].activated
    )
    template = weapon.flame or weapon.blast > 0
    worth = weapon.shots * harm(battle, target, weapon.damage + weapon.anti_tank * target.vehicle)
    exposed = not (template or target.altitude)  # templates ignore cover, and flyers have none
    if exposed and target.ground & ground.HARD_COVER:  # it stands in the best that there is
        score, exposed = score + field.laws.combat.hard_cover, False
    if not template and chance(score) * worth * keen <= aim.rank:
        return True
    if not visible(field, figure, target) or in_melee(battle, target) != NOBODY:
        return False
    if template:
        worth = weapon.shots * _template_harm(battle, figure, target, weapon)
    elif exposed:
        score += cover_modifier(field, target.x, target.y, figure)
    if chance(score) * worth * keen > aim.rank:
        aim.target, aim.weapon, aim.score, aim.distance = target.number, slot, score, distance
        aim.value = chance(score) * worth
        aim.rank = aim.value * keen
    return True


@inline_kernel
def in_melee(battle: Battle, figure: Figure) -> int:
    """An enemy in contact. Only a charge makes contact, and it flags everyone that it touches."""
    kit = battle.kits[figure.number]
    foe = foe_in_contact(battle.field, figure) if kit.engaged else NOBODY
    kit.engaged = foe != NOBODY
    return foe


@kernel
def consider(battle: Battle, figure: Figure, target: Figure) -> bool:
    """Keep this shot in `battle.aim` if it is the best so far. False if it cannot be made."""
    second = battle.kits[figure.number].second_weapon
    distance, possible = length(target.x - figure.x, target.y - figure.y), False
    for which in range(1 + (second > 0)):
        possible |= _weigh(battle, figure, target, second if which else figure.weapon, distance)
    return possible


@inline_kernel
def lower_aim(battle: Battle) -> None:
    battle.aim.target, battle.aim.value, battle.aim.rank = NOBODY, 0.0, 0.0


@kernel
def choose(battle: Battle, figure: Figure) -> None:
    """Fill in `battle.aim`, unless what it holds is still good."""
    aim, field = battle.aim, battle.field
    if not aim.stale and (aim.target == NOBODY or present(field.figures[aim.target])):
        return
    lower_aim(battle)
    aim.stale = aim.aimed = False
    if not figure.weapon and not battle.kits[figure.number].second_weapon:
        return
    possible = 0
    for slot in range(battle.listed):
        target = field.figures[battle.shortlist[slot]]
        if present(target):
            possible += consider(battle, figure, target)
            if possible >= battle.sides[figure.side].doctrine.compares and aim.target != NOBODY:
                break
