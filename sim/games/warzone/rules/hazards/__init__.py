"""The 24 hazards ("Dangers environnementaux"). Each strikes before the unit acts."""
