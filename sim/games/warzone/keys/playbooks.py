"""Which player a doctrine is played by, and the weights of the `objective` player's judgement."""

from sim.core.experiments.settings import stand_in
from sim.core.language.names import Choice
from sim.games.warzone.keys.armies import Doctrine


class Player(Choice):
    BASIC = 0
    OBJECTIVE = 1
    EXPERT = 2


class Playbook(Doctrine):
    """`python -m benchmarks.warzone_weights` fits the weights' defaults."""

    player: Player = stand_in("The bot that plays it", Player.BASIC)
    rollouts: int = stand_in("Games that an expert may try out in one battle", 200, ge=0, le=10_000)
    caution: float = stand_in(
        "Worth of its own figures, against 1 for the enemy's", 3.7, ge=0, le=20
    )
    timidity: float = stand_in("What being ahead multiplies its caution by", 0.62, ge=0, le=20)
    boldness: float = stand_in("What an assault divides its caution by", 1.1, ge=0.1, le=20)
    relief: float = stand_in(
        "How little it fears an enemy who has other targets", 0.91, ge=0, le=20
    )
    fatalism: float = stand_in(
        "How little more it fears, once the danger is great", 0.71, ge=0, le=20
    )
    lull: float = stand_in(
        "Weight of fire from an enemy who has already acted", 0.18, ge=0.01, le=20
    )
    spread: float = stand_in("How evenly the enemy shares out its fire", 0.26, ge=0, le=20)
    mobility: float = stand_in("Weight of fire that the enemy must move for", 0.38, ge=0.01, le=20)
    patience: float = stand_in("Worth of next turn's fire, against this turn's", 0.28, ge=0, le=20)
    seeking: float = stand_in("Worth of a move toward an unseen enemy, in shots", 0.16, ge=0, le=20)
    drive: float = stand_in("Worth of a move in an assault, in shots", 0.11, ge=0, le=20)
    closing: float = stand_in("What a forecast multiplies losses on the move by", 2.5, ge=0, le=20)
    haste: float = stand_in("Worth of a move toward an objective, in shots", 0.62, ge=0, le=20)
    greed: float = stand_in("Weight of loot, against fire", 0.8, ge=0, le=20)
    wariness: float = stand_in("What it multiplies the danger of a dash by", 0.28, ge=0, le=20)
    focus: float = stand_in("Weight of targets that the objective rests on", 1.8, ge=0, le=20)
    desperation: float = stand_in("How much caution it drops when time runs out", 1.4, ge=0, le=20)
    impatience: float = stand_in("How soon it forces a game that has no deadline", 1.8, ge=0, le=20)
    leeway: float = stand_in("Turns that it allows for clearing a position", 1.1, ge=0, le=20)
    sacrifice: float = stand_in(
        "How much caution it drops when the enemy nears the objective", 1.5, ge=0, le=20
    )
    reluctance: float = stand_in(
        "What closing must gain in a forecast, in tenths of an army", 1.1, ge=0, le=20
    )
    grain: float = stand_in(
        "Pas between enemies that its threat map takes as one group", 2.5, ge=0, le=20
    )
