"""How long the app takes to answer, from the move of a control to its first picture."""

import threading
from statistics import median

from benchmarks.harness import Row, timed
from sim.core.experiments.study import open_study
from sim.verbs.lab.explorer import Explorer
from sim.verbs.lab.memory import Memory

MOVES = {
    "march": ("level", (11, 12, 13, 14, 16, 17)),
    "warzone": ("attacker.points", (800, 900, 1000, 1100, 1200, 1300)),
    "mission": ("attacker.points", (1000, 1100, 1200, 1300, 1400, 1600)),
    "ombre": ("turns", (1, 2, 3, 5, 6, 7)),
}


def rows():
    for game, (key, values) in MOVES.items():
        explorer, drawn = Explorer(Memory(None), open_study(game)), threading.Event()
        explorer.answer.page.observe(lambda _, drawn=drawn: drawn.set(), "value")

        def move(value, drawn=drawn, slider=explorer.form.inputs[key]):
            drawn.clear()
            slider.value = value
            drawn.wait()

        _, *seconds = (timed(move, value) for value in values)  # the first may compile
        explorer.answer.worker.stop.click()
        explorer.answer.worker.job.result()
        spread = f"{min(seconds):.2f} to {max(seconds):.2f} s"
        figure = f"The app's first answer on `{game}`"
        yield Row(figure, f"{median(seconds):.2f} s", "", spread, "at most 1 s", "All cores.")
