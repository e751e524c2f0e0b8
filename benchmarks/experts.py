"""The time of a battle with `expert` on one side, against that of two `objective` players."""

import sim
from benchmarks.harness import row, run, timed

_GAMES, _EXPERT_GAMES = 200, 4


def _seconds(battle, games):
    run(battle)(1)  # compiles or loads the player
    return timed(run(battle), games) / games


def _row(game, battles):
    pairs = [
        (
            _seconds(own.changed({"attacker.doctrine": "expert"}), _EXPERT_GAMES),
            _seconds(own, _GAMES),
        )
        for own in battles
    ]
    ratios = [expert / objective for expert, objective in pairs]
    slowest = f"{max(expert for expert, _ in pairs):.2f} s at most"
    found = row(f"`{game}`, `expert`", slowest, ratios, "× `objective`'s time")
    worst = row("", "", [max(ratios)], "×", at_most=500)
    return found._replace(target=worst.target, notes=f"Over {len(pairs)} different battles.")


def rows():
    yield _row("warzone", (sim.Warzone(scenario=name) for name in sim.Warzone().rules.scenarios))
    pairs = ("marines", "orks"), ("guard", "tyranids"), ("eldar", "necrons")
    sides = ({"attacker": {"army": one}, "defender": {"army": other}} for one, other in pairs)
    yield _row("mission", (sim.Mission(**own) for own in sides))
