"""Web pages, from the templates."""
