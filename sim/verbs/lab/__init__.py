"""The notebooks, live, with sliders and menus."""
