"""`basic`: the decisions of release 0.1, under today's rules. A yardstick, so never improved.

It knows what a player would: where everything stands, and nothing of the dice to come. It also
plays `aggressive`, `cautious` and `idle`, which differ from it only by their numbers.
"""
