"""The report of a designer's own study."""
