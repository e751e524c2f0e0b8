"""The verbs that only Warzone has: `curve` and `steps`; and what `price` can give a side."""
