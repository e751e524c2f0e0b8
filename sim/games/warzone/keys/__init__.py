"""The keys of Warzone's experiments. Nothing here imports numba."""
