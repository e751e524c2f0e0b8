"""Ombre's templates for `sim new`."""

from sim.core.experiments.offers import TABLE_ENDINGS, Starter
from sim.core.language import later

MAP = Starter("carte", later("A map for Ombre"), TABLE_ENDINGS, "run ombre map={}")
