"""Which player a doctrine is played by, and the weights of the `objective` player's judgement."""

from sim.core.experiments.settings import stand_in
from sim.core.language.names import Choice
from sim.games.magamance.keys.armies import Doctrine


class Player(Choice):
    BASIC = 0
    OBJECTIVE = 1
    EXPERT = 2


class Playbook(Doctrine):
    """The weights' defaults come from `python -m benchmarks.magamance_weights`."""

    player: Player = stand_in("The bot that plays it", Player.OBJECTIVE)
    rollouts: int = stand_in("Games that an expert may try out in one battle", 400, ge=0, le=10_000)
    caution: float = stand_in(
        "Worth of its own units, against 1 for the enemy's", 0.59, ge=0, le=20
    )
    timidity: float = stand_in("How much caution a safe lead adds", 2.8, ge=0, le=20)
    desperation: float = stand_in("How much caution it drops when it is behind", 3.3, ge=0, le=20)
    nerve: float = stand_in("Share of its caution that a closing unit keeps", 1.2, ge=0, le=20)
    relief: float = stand_in("How little it fears an enemy who has other targets", 9, ge=0, le=20)
    drive: float = stand_in("Worth of a turn's approach, in turns of fighting", 0.18, ge=0, le=20)
    impatience: float = stand_in("How much it prefers a near enemy", 0.42, ge=0, le=20)
    bounty: float = stand_in("Worth of a kill point, in average units", 2.1, ge=0, le=20)
    prize: float = stand_in("Worth of all the markers, in armies", 0.91, ge=0, le=20)
    scorers: float = stand_in("Worth of a scoring unit, in markers", 0.18, ge=0, le=20)
    occupiers: float = stand_in(
        "Worth of a unit on a marker at the end, in markers", 0.22, ge=0, le=20
    )
    wearing: float = stand_in("Share of a kill's worth that wounds alone earn", 0.52, ge=0, le=1)
    stranding: float = stand_in("Share of its passengers' worth in a transport", 0.17, ge=0, le=20)
    menace: float = stand_in("Worth of the harm that a unit is about to do", 1, ge=0, le=20)
    haste: float = stand_in("Worth of reaching a marker a turn early", 0.046, ge=0, le=20)
    schedule: float = stand_in("Turns that it allows for delays on the way", 0.54, ge=0, le=20)
    hostility: float = stand_in(
        "How much it shuns a marker on the enemy's ground", 0.018, ge=0, le=1
    )
    lingering: float = stand_in("Weight of the fire lost on the way to a marker", 0.14, ge=0, le=20)
    jostling: float = stand_in(
        "Share of a unit's worth that a crowded spot costs", 0.27, ge=0, le=20
    )
    escorting: float = stand_in(
        "Share of its caution that a laden transport keeps", 0.42, ge=0, le=20
    )
    urgency: float = stand_in("Share of its caution kept on the way to a marker", 0.59, ge=0, le=20)
    foreboding: float = stand_in("Weight of the risk of dying while contesting", 0.36, ge=0, le=1)
    backing: float = stand_in("Worth of a second unit on a disputed marker", 0.65, ge=0, le=20)
    denial: float = stand_in("Worth of contesting a marker, against holding it", 0.45, ge=0, le=20)
    ferocity: float = stand_in("Worth of a charge, in rounds of blows", 0.48, ge=0, le=20)
    shelter: float = stand_in("Worth of staying in a transport", 1.2, ge=0, le=20)
    screening: float = stand_in("Worth of a charge that a screen takes", 0.15, ge=0, le=20)
    tying: float = stand_in(
        "Worth of what an enemy cannot do while it is tied up", 0.5, ge=0, le=20
    )
    patience: float = stand_in("Worth of the fire that a reserve escapes", 0.094, ge=0, le=20)
    last_word: float = stand_in("Worth of the last turn, where markers count", 0.11, ge=0, le=20)
    boldness: float = stand_in("Share of its caution kept where markers count", 0.2, ge=0, le=20)
    drift: float = stand_in(
        "Share of a unit's worth lost for each inch from a marker", 0.0059, ge=0, le=1
    )
    suppression: float = stand_in(
        "Worth of the fire that a shaken vehicle loses", 0.94, ge=0, le=20
    )
    panic: float = stand_in("Worth of forcing a morale test by fire", 1.6, ge=0, le=20)
