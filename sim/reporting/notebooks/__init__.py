"""The reports: writing one in a notebook, running it, and making its page."""
