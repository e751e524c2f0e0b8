"""The events that the battle viewer draws. A game that notes them gets that viewer.

Those that read alike in any game are ready to `note`. They expect the experiment's `labels` to list
`fighter`, `side` and `weapon`. A game gives its own sentence to the others, with `drawn`.
"""

from sim.core.kernels.events import Reader, event, tenths

_PLACE = ("x", "y")
_AREA = (*_PLACE, "along_x", "along_y")

# Each event, with the values that the viewer needs of it. It may have others.
DRAWN: dict[str, tuple[str, ...]] = {
    # The course of the game.
    "turn": (),
    "activation": (),  # its `unit`, if it has one, stops waiting
    # The table.
    "table": ("along_x", "along_y"),
    "zone": ("side", *_AREA),
    "objective": _AREA,
    "terrain": ("kind", *_AREA),
    "terrain_gone": ("piece",),
    "barricade": ("piece", "shut"),
    "door": ("piece", "shut"),
    # What lies on it, or passes over it.
    "token": ("token", *_PLACE),
    "token_taken": ("token", "who"),
    "token_dropped": ("token", *_PLACE),
    "token_gone": ("token",),
    "holds": ("token",),  # and the `side` that holds it, if any
    "blast": ("size", *_PLACE),
    "flame_template": (*_PLACE, "to_x", "to_y"),
    # What a figure does.
    "deploys": ("who", "side", *_PLACE),  # and its `profile`, `unit` and base `size`, if known
    "move": ("who", *_PLACE),
    "fires": ("who", "victim"),
    "attacks": ("who", "victim"),
    "attacks_piece": ("who", "piece"),
    **dict.fromkeys(("waits", "reacts", "goes_prone", "stands", "climbs", "leaves"), ("who",)),
    # What befalls it.
    "morale": ("unit", "morale"),
    "thrown": ("who", *_PLACE),
    "held": ("who", "hold"),
    **dict.fromkeys(("wound", "killed", "revived", "knocked_down", "marked"), ("who",)),
    "freed": ("who",),
}


def drawn(name: str, text: str, /, depth: int = 2, **readers: Reader) -> int:
    """As `event`, for one that is drawn: as `DRAWN` says, or else by its game's `Scenery`."""
    if missing := [value for value in DRAWN.get(name, ()) if value not in readers]:
        raise TypeError(f"the viewer cannot draw {name} without {', '.join(missing)}")
    return event(name, text, depth, **readers)


TURN = drawn("turn", "turn {turn}", depth=0, turn=int)
TABLE = drawn("table", "the table is {along_x} by {along_y}", along_x=tenths, along_y=tenths)
ZONE = drawn(
    "zone",
    "{side} deploys around ({x}, {y}), in {along_x} by {along_y}",
    side="side",
    x=tenths,
    y=tenths,
    along_x=tenths,
    along_y=tenths,
)
MOVES = drawn("move", "{who} moves to ({x}, {y})", who="fighter", x=tenths, y=tenths)
FIRES = drawn(
    "fires", "{who} fires a {weapon} at {victim}", who="fighter", victim="fighter", weapon="weapon"
)
BLAST = drawn("blast", "an explosion {size} across at ({x}, {y})", x=tenths, y=tenths, size=tenths)
WOUNDED = drawn("wound", "{who} takes a wound, with {left} left", who="fighter", left=int)
KILLED = drawn("killed", "{who} is killed", who="fighter")
