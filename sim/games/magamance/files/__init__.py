"""A designer's own army, from a list builder's roster or from a spreadsheet.

`tree` and `roster` read a roster into drafts, as `sheet` does a spreadsheet. `assembly` makes of
the drafts what the engine plays, and notes all the rest.
"""
