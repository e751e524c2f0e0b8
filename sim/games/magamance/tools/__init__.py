"""The verbs that only Magamance has."""
