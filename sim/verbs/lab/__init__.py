"""The notebooks, live, with sliders and menus."""

LIVE = "explore"  # the notebook that has the sliders
