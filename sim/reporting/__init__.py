"""Results as people read them: tables, plots, replays and reports."""
