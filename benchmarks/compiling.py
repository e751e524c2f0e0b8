"""The wait for the compiler, on an empty cache and after an edit, beside release 0.1's."""

import re

from benchmarks.harness import python, row, timed
from benchmarks.release import copies

# The bot's file that is edited, in today's package and in the release's.
BOTS = "sim/games/warzone/bots/objective/targets.py", "sim/warzone/battle/targets.py"
SYMBOL = "× 0.1's"


def _run(folder, experiment):
    words = ("-P", "-m", "sim", "run", experiment, "--trials", "1")
    return timed(
        lambda: python(*words, PYTHONPATH=str(folder), SIM_CACHE_DIR=str(folder / "cache"))
    )


def _edit(path):
    """Change the code of each kernel of a file, as a comment would not."""
    source = path.read_text("utf-8")
    edited, kernels = re.subn(r"(?ms)^@\w*kernel\n.*?\) -> [^\n]*:\n", r"\g<0>    _ = 1\n", source)
    assert kernels
    path.write_text(edited, "utf-8")


def rows():
    with copies() as both:

        def beside(figure, experiment, at_most):
            today, released = (_run(folder, experiment) for folder in both)
            notes = f"All cores. {released:.0f} s in 0.1."
            return row(
                figure, f"{today:.1f} s", [today / released], SYMBOL, at_most=at_most, notes=notes
            )

        yield beside("The first `warzone` battle", "warzone", 1)
        yield beside("`hazard` after it", "hazard", 0.4)
        yield beside("`march` after those", "march", 0.4)
        for folder, bot in zip(both, BOTS, strict=True):
            _edit(folder / bot)
        yield beside("The next battle, after an edit to a bot's file", "warzone", 0.35)
