"""The verbs that only Warzone has: `curve` and `price`."""
