"""`basic`: the decisions of release 0.1, under today's rules. A yardstick, so never improved.

It knows what a player would: where everything stands, and nothing of the dice to come. It also
plays `idle`, and any doctrine of a study that names no other `player`.
"""
