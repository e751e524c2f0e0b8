"""What `sim.kit.helpers` gives for a game that is played on a table."""

from sim.reporting.battle.board import Board
from sim.reporting.battle.stills import deaths, distance, fallen, stills, until

__all__ = ["Board", "deaths", "distance", "fallen", "stills", "until"]
