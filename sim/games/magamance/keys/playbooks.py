"""Which player a doctrine is played by, and the weights of the `objective` player's judgement."""

from sim.core.experiments.settings import stand_in
from sim.core.language.names import Choice
from sim.games.magamance.keys.armies import Doctrine


class Player(Choice):
    BASIC = 0
    OBJECTIVE = 1
    EXPERT = 2


class Playbook(Doctrine):
    """The weights' defaults come from `python -m benchmarks.magamance_weights`.

    That fit gave too little for a marker far off, so `prize`, `scorers`, `occupiers`, `drive` and
    `relief` are set between its values and those that it started from. `jostling` and `tying` were
    set afterwards, by trying a few values in self-play.
    """

    player: Player = stand_in("The bot that plays it", Player.OBJECTIVE)
    rollouts: int = stand_in("Games that an expert may try out in one battle", 400, ge=0, le=10_000)
    caution: float = stand_in(
        "Worth of its own units, against 1 for the enemy's", 0.51, ge=0, le=20
    )
    timidity: float = stand_in("How much caution a safe lead adds", 1.8, ge=0, le=20)
    desperation: float = stand_in("How much caution it drops when it is behind", 3.5, ge=0, le=20)
    nerve: float = stand_in("Share of its caution that a closing unit keeps", 0.64, ge=0, le=20)
    relief: float = stand_in("How little it fears an enemy who has other targets", 5, ge=0, le=20)
    drive: float = stand_in("Worth of a turn's approach, in turns of fighting", 0.4, ge=0, le=20)
    impatience: float = stand_in("How much it prefers a near enemy", 0.16, ge=0, le=20)
    bounty: float = stand_in("Worth of a kill point, in average units", 0.66, ge=0, le=20)
    prize: float = stand_in("Worth of all the markers, in armies", 1.3, ge=0, le=20)
    scorers: float = stand_in("Worth of a scoring unit, in markers", 0.2, ge=0, le=20)
    occupiers: float = stand_in(
        "Worth of a unit on a marker at the end, in markers", 0.5, ge=0, le=20
    )
    wearing: float = stand_in("Share of a kill's worth that wounds alone earn", 0.4, ge=0, le=1)
    stranding: float = stand_in("Share of its passengers' worth in a transport", 0.27, ge=0, le=20)
    menace: float = stand_in("Worth of the harm that a unit is about to do", 0.91, ge=0, le=20)
    haste: float = stand_in("Worth of reaching a marker a turn early", 0.048, ge=0, le=20)
    schedule: float = stand_in("Turns that it allows for delays on the way", 0.3, ge=0, le=20)
    hostility: float = stand_in("How much it shuns a marker on the enemy's ground", 0.2, ge=0, le=1)
    lingering: float = stand_in(
        "Weight of the fire lost on the way to a marker", 0.076, ge=0, le=20
    )
    jostling: float = stand_in(
        "Share of a unit's worth that a crowded spot costs", 0.1, ge=0, le=20
    )
    escorting: float = stand_in(
        "Share of its caution that a laden transport keeps", 0.52, ge=0, le=20
    )
    urgency: float = stand_in("Share of its caution kept on the way to a marker", 0.41, ge=0, le=20)
    foreboding: float = stand_in("Weight of the risk of dying while contesting", 0.5, ge=0, le=1)
    backing: float = stand_in("Worth of a second unit on a disputed marker", 0.3, ge=0, le=20)
    denial: float = stand_in("Worth of contesting a marker, against holding it", 0.56, ge=0, le=20)
    ferocity: float = stand_in("Worth of a charge, in rounds of blows", 1.4, ge=0, le=20)
    shelter: float = stand_in("Worth of staying in a transport", 1.8, ge=0, le=20)
    screening: float = stand_in("Worth of a charge that a screen takes", 0.58, ge=0, le=20)
    tying: float = stand_in(
        "Worth of what an enemy cannot do while it is tied up", 0.8, ge=0, le=20
    )
    patience: float = stand_in("Worth of the fire that a reserve escapes", 0.12, ge=0, le=20)
    last_word: float = stand_in("Worth of the last turn, where markers count", 0.3, ge=0, le=20)
