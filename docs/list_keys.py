"""Write docs/keys.md from the code: `make keys`."""

import re
from collections import defaultdict
from pathlib import Path

from sim.core.experiments import catalogue, keys
from sim.core.experiments.settings import Settings
from sim.reporting.text.terminal import spelled

PAGE = Path(__file__).with_name("keys.md")

_HEAD = """\
# Keys

Every key of every experiment. `make keys` writes this page from the code. `sim rules EXPERIMENT`
gives the same with every value in full, and in French with `--lang fr`.

`NAME` stands for any entry of a group to which a study may add. `SIDE` is `attacker` or `defender`,
`COLOUR` is `yellow`, `blue`, `red` or `green`, and `playerN` is `player1`, `player2` and so on. A
default of … is long, or differs from one entry to the next. The [origins](usage.md#keys) are
`rulebook`, `ruling` and `stand-in`.
"""
_SEATS = {r"attacker|defender": "SIDE", r"yellow|blue|red|green": "COLOUR", r"player\d+": "playerN"}
_GAMES = {"warzone": "Warzone", "ombre": "Ombre", "magamance": "Magamance"}


def _pattern(experiment, name):
    node, parts = experiment, []
    for part in name.split("."):
        child = node[part] if isinstance(node, dict) else getattr(node, part)
        seat = next((own for form, own in _SEATS.items() if re.fullmatch(form, part)), part)
        parts.append(
            "NAME" if isinstance(node, dict) else seat if isinstance(child, Settings) else part
        )
        node = child
    return ".".join(parts)


def _rows(experiment):
    defaults = defaultdict(set)
    for key, value in keys.walk(experiment):
        defaults[_pattern(experiment, key.name), key.meaning, key.legal, key.origin].add(
            spelled(value)
        )
    for (pattern, meaning, legal, origin), (first, *others) in defaults.items():
        default = "…" if others or len(first) > 30 else f"`{first}`" if first else ""
        cells = (f"`{pattern}`", default, meaning, legal.replace("_", "\\_"), origin)
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def page():
    lines = [_HEAD]
    for game in dict.fromkeys(entry.game for entry in catalogue.entries().values()):
        users = defaultdict(list)
        for name, entry in catalogue.entries().items():
            for row in _rows(catalogue.load(name)()) if entry.game == game else ():
                users[row].append(f"`{name}`")
        lines += [f"## {_GAMES.get(game, game)}", ""]
        for group in sorted(dict.fromkeys(map(tuple, users.values())), key=len):
            lines += [f"### {', '.join(group)}", ""]
            lines += ["| Key | Default | Meaning | Values | Origin |", "|---|---|---|---|---|"]
            lines += [*(row for row, own in users.items() if tuple(own) == group), ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
