"""Fortifications, mines and obstacles, and the hits and explosions that they share with battles."""
