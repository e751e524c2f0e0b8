"""The `objective` player: a plan for the side, a role for each unit, and a threat map."""
