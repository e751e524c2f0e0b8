"""Where `results.write` puts each figure. A scenario's metrics are some of these."""

from sim.games.warzone.ids import MAX_SIDES

WIN = 0  # one per side, then the draw, then the unfinished game
TURNS = WIN + MAX_SIDES + 2
LOSSES = TURNS + 1
POINTS_LOST = LOSSES + MAX_SIDES
OBJECTS = POINTS_LOST + MAX_SIDES
ENDING = OBJECTS + MAX_SIDES  # one per kind
HAZARDS = ENDING + 3
REINFORCEMENTS, ESCAPED, CHARGES, LANDED = range(HAZARDS + 1, HAZARDS + 5)
COUNT = LANDED + 1
