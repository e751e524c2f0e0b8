"""The page that plays a replay back, whatever its game draws."""
