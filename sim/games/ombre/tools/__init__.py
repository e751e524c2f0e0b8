"""What Ombre offers to `rank` and `advise`."""
