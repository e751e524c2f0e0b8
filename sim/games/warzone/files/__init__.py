"""A designer's own armies and environments, from spreadsheets."""
