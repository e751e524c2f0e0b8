"""What both the declaring and the compiling of a procedure must know."""

MAX_KEYS = 32
