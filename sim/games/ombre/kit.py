"""What `sim.kit.helpers("ombre")` gives: maps, and how to draw them."""

from sim.games.ombre.files.maps import TERRAIN
from sim.games.ombre.files.maps import load as load_map
from sim.games.ombre.viewer.hexmap import FILLS, centre, pictures

__all__ = ["FILLS", "TERRAIN", "centre", "load_map", "pictures"]
