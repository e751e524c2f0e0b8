"""The files that `sim new` writes."""
