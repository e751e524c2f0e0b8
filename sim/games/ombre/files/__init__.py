"""A designer's own maps."""
