"""The `mine` experiment."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from sim.core.errors import InputError
from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.settings import Legal, group, printed, stand_in
from sim.core.kernels.records import pack
from sim.core.language import later
from sim.games.warzone.experiments.squad import Squad
from sim.games.warzone.keys.base import STAND_INS, BaseRules, known_id
from sim.games.warzone.keys.fieldworks import MineRules, MineRulings

_LONGEST_LINE = 200  # pas
_MARGIN = 50  # of table around it


class Mine(Experiment):
    """One squad, in line abreast, crossing one mine that lies ahead of its middle fighter.

    It starts just outside the mine's radius, and each fighter spends its actions on moving.
    `dazzled` counts those whose sight a flare has cut.
    """

    name: ClassVar[str] = "mine"

    mine: Annotated[str, Legal("an id under rules.mines.")] = printed("Which mine", "conventional")
    gap: float = stand_in(
        "Pas between the line and the mine's radius at the start", 1, ge=0.1, le=12
    )
    squad: Squad = group(Squad)
    rules: MineRules = group(MineRules)
    rulings: MineRulings = group(MineRulings)
    base: BaseRules = group(BaseRules, STAND_INS["base"])

    @model_validator(mode="after")
    def _can_be_laid_out(self) -> Self:
        vars(self)["mine"] = known_id(self.mine, self.rules.mines, "mine")
        if self._line() > _LONGEST_LINE:
            raise InputError(
                later(
                    "the line may be {longest_line} pas long at most.", longest_line=_LONGEST_LINE
                ),
                "squad.spacing",
            )
        return self

    def _line(self) -> float:
        return (self.squad.fighters - 1) * self.squad.spacing

    def metrics(self) -> Sequence[Metric]:
        return Metric("triggered", rate=True), Metric("wounds"), Metric("killed"), Metric("dazzled")

    def labels(self) -> Mapping[str, Sequence[str]]:
        fighters = [f"fighter {number + 1}" for number in range(self.squad.fighters)]
        return {"fighter": fighters, "mine": [self.mine]}

    def engine(self) -> Engine:
        from sim.games.warzone.experiments import fieldworks_engine

        squad, numbers = self.squad, self.rules.fieldworks
        fighter = squad.figure() | {"y": -numbers.mine_radius - self.gap}
        setup = pack(
            fieldworks_engine.Crossing,
            laws={
                "base": self.base,
                "rulings": self.rulings,
                "fieldworks": numbers,
                "mines": [self.rules.mines[self.mine]],
            },
            table=self._line() + _MARGIN,
            fighters=squad.fighters,
            line=[
                fighter | {"number": number, "x": (number - squad.fighters // 2) * squad.spacing}
                for number in range(squad.fighters)
            ],
        )
        return Engine(fieldworks_engine.play_crossing, setup)
