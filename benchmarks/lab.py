"""How long the lab takes to redraw, from the move of a control to its first picture."""

import threading
from statistics import median

from benchmarks.harness import Row, timed
from sim.verbs.lab.explorer import Explorer

MOVES = {
    "march": ("level", (12, 13, 14, 16, 17)),
    "warzone": ("attacker.points", (900, 1000, 1100, 1200, 1300)),
    "mission": ("attacker.points", (1100, 1200, 1300, 1400, 1600)),
    "ombre": ("turns", (2, 3, 5, 6, 7)),
}


def rows():
    explorer, drawn = Explorer(None, seed=1), threading.Event()
    explorer.page.observe(lambda _: drawn.set(), "value")

    def move(key, value):
        drawn.clear()
        explorer.inputs[key].value = value
        drawn.wait()

    for game, (key, values) in MOVES.items():
        explorer.inputs["game"].value = game
        explorer.drawing.result()
        seconds = [timed(move, key, value) for value in values]
        explorer.drawing.result()
        spread = f"{min(seconds):.2f} to {max(seconds):.2f} s"
        figure = f"The lab redraws `{game}`"
        yield Row(figure, f"{median(seconds):.2f} s", "", spread, "about 1 s", "All cores.")
