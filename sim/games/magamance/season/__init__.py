"""A season of the league: territories, points and veterans."""
