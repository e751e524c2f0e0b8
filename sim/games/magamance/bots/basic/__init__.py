"""The player of release 0.1, kept as a yardstick. Its decisions are never improved."""
