"""Les Sentiers de Magamance: a league of Warhammer 40,000 battles, 5th edition."""

TITLE = "Les Sentiers de Magamance"
EXPERIMENTS = {
    "mission": ("experiments.mission", "a whole Magamance battle"),
    "magamance": ("season.experiment", "a whole season of the league"),
}
MAIN_KEYS = ("mission",)
ARMY_READER = "files.assembly:read_listing"
TOOLS = {"fit": "tools.verbs:FIT"}
REPORTS = ("missions", "magamance")
