"""Small rosters, written in each schema that list builders save."""

import json
from xml.etree.ElementTree import Element, SubElement, tostring

HERESY = "Warhammer 30,000 - The Horus Heresy"
SCHEMAS = ("1.15", "2.01", "2.03", "json")

_TITLES = {
    "Unit": "Unit Type|WS|BS|S|T|W|I|A|Ld|Save",
    "Vehicle": "BS|Front|Side|Rear|HP|Type",
    "Walker": "WS|BS|S|Front|Side|Rear|I|A|HP|Type",
    "Transport": "Capacity",
    "Weapon": "Range|Strength|AP|Type",
    "Wargear Item": "Description",
    "Building": "Armour Value|Hull Points",
}


def card(type_, name, values, titles=None):
    titles = (titles or _TITLES[type_]).split("|")
    return type_, name, dict(zip(titles, values.split("|"), strict=True))


def pick(name, *under, number=1, points=0, type="upgrade", rules=(), role=None):
    """A selection. Under it go profiles, from `card`, and other selections."""
    return {
        "name": name,
        "number": number,
        "points": points,
        "type": type,
        "rules": rules,
        "role": role,
        "cards": [part for part in under if isinstance(part, tuple)],
        "children": [part for part in under if isinstance(part, dict)],
    }


def weapon(name, values, **keys):
    return pick(name, card("Weapon", name, values), **keys)


def trooper(name="Trooper", values="Infantry|4|4|4|4|1|4|1|8|3+"):
    return card("Unit", name, values)


def troopers(number, *under, points=None):
    cost = 10 * number if points is None else points
    return pick("Troopers", trooper(), *under, number=number, points=cost, type="model")


def squad(*under, name="Squad", role="Troops", **keys):
    return pick(name, *under, type="unit", role=role, **keys)


def rifle(name="Rifle", **keys):
    return weapon(name, '24"|4|5|Rapid Fire', **keys)


def carrier(seats=10, **keys):
    hull = card("Vehicle", "Carrier", "4|11|11|10|3|Tank, Transport")
    return pick("Carrier", hull, card("Transport", "Seats", f"{seats}."), points=35, **keys)


def hero(*under, name="Hero", **keys):
    profile = trooper(name, "Infantry (Character)|6|5|4|4|3|5|3|10|2+/4++")
    rules = ["Independent Character"]
    return pick(name, profile, *under, points=100, type="model", role="HQ", rules=rules, **keys)


def total(selection):
    return selection["points"] + sum(map(total, selection["children"]))


def _node(selection, schema):
    def profile(type_, name, values):
        key = {"1.15": "type", "2.01": "profileTypeName"}.get(schema, "typeName")
        text = "value" if schema in ("1.15", "2.01") else "$text"
        cells = [{"name": t} | ({text: v} if v else {}) for t, v in values.items()]
        return {"name": name, key: type_, "characteristics": cells}

    node = {key: selection[key] for key in ("name", "number", "type")} | {
        "rules": [{"name": rule} for rule in selection["rules"]],
        "profiles": [profile(*own) for own in selection["cards"]],
        "selections": [_node(child, schema) for child in selection["children"]],
    }
    if selection["role"] and schema == "2.01":
        link = {"name": "New CategoryLink", "targetId": f"id {selection['role']}", "primary": True}
        node["categoryLinks"] = [link]
    elif selection["role"] and schema != "1.15":
        node["categories"] = [{"name": "Infantry"}, {"name": selection["role"], "primary": True}]
    return {key: value for key, value in node.items() if value != []} | _cost(
        selection["points"], schema
    )


def _cost(points, schema):
    costs = [{"name": " PL", "value": 3}, {"name": "pts", "value": points}]
    return {"points": points} if schema == "1.15" else {"costs": costs}


def _force(selections, schema):
    roles = dict.fromkeys(selection["role"] or "Other" for selection in selections)
    categories = [{"name": role, "entryId": f"id {role}"} for role in roles]
    if schema != "1.15":
        return {"selections": [_node(own, schema) for own in selections], "categories": categories}
    for category in categories:
        under = [own for own in selections if (own["role"] or "Other") == category["name"]]
        category["selections"] = [_node(own, schema) for own in under]
    return {"categories": categories}


def document(*selections, schema="2.03", system=HERESY, stated=None):
    """The first selection is in a force of its own if it is a list: the others' parent."""
    forces = [own for own in selections if isinstance(own, list)]
    others = [own for own in selections if isinstance(own, dict)]
    force = _force(others, schema) | {"forces": [_force(own, schema) for own in forces]}
    points = stated or sum(total(own) for group in (others, *forces) for own in group)
    limit = {"costLimits": [{"name": "pts", "value": 3000}], "pointsLimit": 3000}
    head = {"name": "Patrol", "gameSystemName": system, "forces": [force]}
    return head | limit | _cost(points, schema)


def _fill(element, node):
    for key, value in node.items():
        if isinstance(value, list):
            plural = SubElement(element, key)
            for child in value:
                _fill(SubElement(plural, key.replace("ies", "ys")[:-1]), child)
        elif key == "$text":
            element.text = value
        else:
            element.set(key, str(value).lower() if value is True else str(value))
    return element


def as_xml(root):
    element = Element("roster", xmlns="http://www.battlescribe.net/schema/rosterSchema")
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(_fill(element, root), "unicode")


def text(*selections, schema="2.03", **keys):
    root = document(*selections, schema=schema, **keys)
    return json.dumps({"roster": root}) if schema == "json" else as_xml(root)


def patrol():
    """305 points: 100 + (20 + 15 + 90 + 10 + 35) + 35, in 3 units of 1, 11 and 1 models."""
    leader = trooper("Sergeant", "Infantry (Character)|4|4|4|4|1|4|2|9|3+")
    fist = weapon("Power Fist", "-|x2|2|Melee, Unwieldy", points=15)
    buggy = card("Vehicle", "Buggy", "3|10|10|10|2|Fast, Open-topped")
    return [
        hero(weapon("Épée", "-|+1|3|Melee, Master-crafted")),
        squad(
            pick("Sergeant", leader, fist, type="model"),
            troopers(9, rifle(number=9), weapon("Melter", '12"|8|1|Assault 1, Melta', points=10)),
            carrier(12),
            points=20,
            rules=["Stubborn", "Bitter Pride"],
        ),
        pick("Buggy", buggy, rifle(number=2), points=35, type="model", role="Fast Attack"),
    ]
