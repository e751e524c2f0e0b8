"""What a designer may change."""
