"""What each victory condition asks of a side, one file to a condition."""
