"""Compiled code, and what it is written with. No other package imports numba."""
