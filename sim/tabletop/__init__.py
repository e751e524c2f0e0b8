"""What the battle games share: a flat table, in pas (inches)."""
