import os

from hypothesis import settings

# Set before any kernel loads. Bounds-checked kernels have a cache of their own.
os.environ.setdefault("SIM_BOUNDS_CHECK", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
