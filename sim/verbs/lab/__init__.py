"""The designer's questions, live: as an app in the browser, and in a notebook."""

LIVE = "explore"  # the notebook that has the sliders
# The app and the lab tell their kernels which folder holds the designer's files and settings.
FOLDER_VARIABLE = "SIM_FOLDER"
