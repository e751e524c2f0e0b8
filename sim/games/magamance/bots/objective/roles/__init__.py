"""What a unit may be sent to do. Each file holds one idea."""
