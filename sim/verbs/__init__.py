"""The verbs: each question that a designer can ask."""
