"""A 5th-edition battle, played model by model."""
