"""The games. Each folder offers itself through its `__init__`, and no shared code names one."""
