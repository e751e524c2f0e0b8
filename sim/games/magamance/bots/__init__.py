"""The players. They read a battle, and choose."""
