"""The default player: a plan for the side, a role for each unit, and a worth for each spot."""
