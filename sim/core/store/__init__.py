"""Results kept in a folder: a manifest of what was asked, and the tallies as Parquet."""
