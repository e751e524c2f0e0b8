"""Figures, names and events as words."""
