"""Asking one question in many worlds. A world is one draw of everything in doubt."""
