"""What the battle games' army files share."""
