"""A designer's own study as a report, and the notebooks, live."""
