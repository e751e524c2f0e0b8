"""The app's controls for one unit against another, in any game."""

from sim.core.experiments.offers import FIGHT, Figures, Menu, OwnFile, Panel, Slider
from sim.core.language import later
from sim.tabletop.duels import SIDES

_ONE_ROUND = later("With only one, the defender does not shoot back.")


def panel(title: str, army: OwnFile, range_label: str) -> Panel:
    return Panel(
        title,
        (
            Menu("action", later("control::The attacker's action")),
            Slider("range", range_label, range(2, 73)),
            Menu("cover", later("control::The defender's cover")),
            Slider("rounds", later("control::Rounds"), range(1, 11), hint=_ONE_ROUND),
        ),
        of_each_side=(
            Figures("unit", later("control::Unit"), lambda duel, side: duel._offered(side)),
            Menu("army", later("control::Army"), lambda _: (), later("Stock profiles"), file=army),
        ),
        topics=(FIGHT,),
        sides=SIDES,
        metric="losses.defender",
        start={"rounds": 6},
    )
