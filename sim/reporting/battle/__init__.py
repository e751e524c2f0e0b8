"""The viewer of any battle that is played on a table."""
