"""A campaign as maps, with their templates."""
