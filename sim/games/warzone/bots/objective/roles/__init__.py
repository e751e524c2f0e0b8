"""What a role asks of a figure, one file to an idea."""
