"""A designer's own army, from a list builder's roster or from a spreadsheet.

`tree` and `roster` read a roster into drafts, as `sheet` does a spreadsheet: `matching` finds a
model's profile, `items` lists the wargear and `wargear` hands it out. `assembly` makes of the
drafts what the engine plays, and `notes` keeps all the rest. `history` reads a season's results.
"""
