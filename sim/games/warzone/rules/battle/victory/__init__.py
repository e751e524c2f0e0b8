"""The pieces that scenarios are made of. Each holds its rules, and what it asks of the bots."""
