"""The rolls of an attack, and who suffers for them."""

from tests.games.magamance.referee.table import ARMOURED, require

_AREAS = {"blast", "large_blast", "template"}  # they may hit other units than the target


def _to_wound(attack):
    lead = attack.strength - attack.toughness
    if "sniper" in attack.rules or ("poisoned" in attack.rules and lead < 0):
        return 4
    needed = {1: 3, 0: 4, -1: 5, -2: 6, -3: 6}.get(lead, 2 if lead > 0 else None)
    return needed or (6 if "rending" in attack.rules else None)


def _is_instant(attack, model):
    tough = model.profile.t - (model.kind == "bike")
    return attack.strength >= 2 * max(tough, 1) and "eternal_warrior" not in model.rules


def _check_save(table, event, model, attack):
    profile, needed = model.profile, event["needed"]
    if attack and attack.wound_roll and model.kind not in ARMOURED:
        ap = (
            min(attack.ap, 2) if attack.wound_roll == 6 and "rending" in attack.rules else attack.ap
        )
        own = min(profile.save if ap > profile.save else 7, profile.invulnerable)
        no_cover = attack.melee or attack.rules & {"template", "ignores_cover"}
        require(needed == own or (2 <= needed < own and not no_cover), f"its save is {own}+")
    if event["roll"] < needed:
        after = table.after()
        hurt = after["event"] in ("wound", "killed", "damage", "unshaken") or (
            after.get("check") == "to_feel_no_pain"
        )
        require(hurt and after["who"] == event["who"], "the model that fails its save suffers")


def _made(event, *checks):
    return event.get("check", "").removesuffix("_again") in checks and (
        event["roll"] >= event["needed"]
    )


def _require_a_hit(table, attack):
    hit = attack.rules & _AREAS or _made(table.before(), "to_hit", "to_strike")
    require(hit, "only a hit can harm")


def on_roll(table, event):
    model, attack, check = table.model(event["who"]), table.attack, event["check"]
    require(1 <= event["roll"] <= 6, "a die has six faces")
    if check in ("to_hit", "to_strike"):
        require(attack and attack.by is model and attack.rolls > 0, "one roll to hit too many")
        require(attack.needed in (None, event["needed"]), f"it hits on {attack.needed}+")
        attack.rolls, attack.wound_roll = attack.rolls - 1, 0
    elif check in ("to_wound", "to_wound_again") and attack and attack.by is model:
        known = not attack.rules & _AREAS
        require(
            not known or event["needed"] == _to_wound(attack), f"it wounds on {_to_wound(attack)}"
        )
        if check == "to_wound":
            _require_a_hit(table, attack)
        attack.wound_roll = event["roll"]
    elif check == "for_reserves":
        needed = 4 if table.turn == 1 else 6 - table.turn
        require(event["needed"] == needed, f"reserves come on {needed}+")
        require(_made(event, check) <= (table.after()["event"] == "arrives"), "it must arrive")
    elif check == "to_save":
        require(model.wounds > 0, "the dead take no save")
        _check_save(table, event, model, attack)


def _hurt(table, event):
    """The model, and the attack that wounds it, if one does."""
    model, attack = table.model(event["who"]), table.attack
    require(model.wounds > 0, "it is already dead")
    saved = table.before().get("check") in ("to_save", "to_feel_no_pain")
    saved = saved and table.model(table.before()["who"]).unit is model.unit
    require(not (saved and table.before()["roll"] >= table.before()["needed"]), "it made its save")
    return model, attack if attack and attack.wound_roll and model.kind not in ARMOURED else None


def on_wound(table, event):
    model, attack = _hurt(table, event)
    require(event["left"] == model.wounds - 1 > 0, "a wound is one wound")
    if attack:
        require(not _is_instant(attack, model), "that is instant death")
        alike = [
            other.wounds
            for other in model.own.models
            if other.key == model.key and other.own is model.own
        ]
        require(model.wounds == min(alike), "whole models are removed first")
    model.wounds -= 1


def on_killed(table, event):
    model, attack = _hurt(table, event)
    if attack and _is_instant(attack, model):
        alike = [other.wounds for other in model.own.own_models if other.key == model.key]
        require(model.wounds == max(alike), "instant death takes an unwounded model")
    elif attack:
        require(model.wounds == 1, "it has wounds left")
    model.wounds, model.fell_at, model.at = 0, model.at, None
    model.fell_at_step = next(reversed(table.struck.values()), 0)


def on_penetration(table, event):
    model, attack = table.model(event["who"]), table.attack
    profile, better = model.profile, "crew_armour" in model.rules
    faces = {"front": profile.front, "side": profile.side, "rear": profile.rear}
    if attack.melee:
        faces = {"": faces["front" if model.kind == "walker" else "rear"]}
    most = 12 if "lance" in attack.rules else 15
    values = {min(value + (better and value < 14), most) for value in faces.values()}
    require(event["armour"] in values, "that is not its armour")
    _require_a_hit(table, attack)
    harms = event["roll"] + event["strength"] >= event["armour"]
    harms |= "gauss" in attack.rules and event["roll"] == 6
    after = table.after()
    struck = after["event"] in ("damage", "unshaken") or after.get("check") == "to_save"
    require(harms == struck, "a hit that equals the armour does damage, and no other")


def on_damage(table, event):
    model, result = table.model(event["who"]), event["result"]
    if result in ("shaken", "stunned"):
        model.silenced = table.player_turn + (model.own.side != table.side)
    if result == "stunned":
        model.stunned = model.silenced
    model.immobilised |= result == "immobilised"


def _not_an_attack(table, event):
    """The wounds that follow have another cause."""
    table.attack = None


on_no_retreat = on_arrives = on_disembarks = on_trapped = _not_an_attack


def on_blast(table, event):
    """A vehicle's explosion is not the attack that caused it."""
    if table.attack and not table.attack.rules & _AREAS:
        table.attack = None
