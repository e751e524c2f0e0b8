"""Answers known without the simulator, and the examples in the docs."""

import itertools
import re
from fractions import Fraction
from pathlib import Path

DOCS = "".join(page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/*.md"))


def two_dice(least):
    """The chance of at least this much on 2d6."""
    return Fraction(sum(a + b >= least for a, b in itertools.product(range(1, 7), repeat=2)), 36)


def example(language, holding):
    """The docs' block of code that holds this text."""
    blocks = re.findall(rf"```{language}\n(.*?)```", DOCS, re.DOTALL)
    return next(block for block in blocks if holding in block)


def row(answer, **where):
    (found,) = [r for r in answer.to_dict()["rows"] if where.items() <= r.items()]
    return found
