"""A designer's own dice procedure, as an experiment."""
