"""A campaign in the player, and as maps."""
