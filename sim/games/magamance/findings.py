"""What the report of a Magamance study says first."""

from sim.core.experiments.offers import Focus

FOCUS = Focus(title_keys=("mission",), leagues=("magamance",))
