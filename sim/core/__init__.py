"""What every game stands on. Nothing here knows a rulebook."""
