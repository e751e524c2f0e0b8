"""The `mission` experiment: from its keys to a battle, and from the battle to its row."""
