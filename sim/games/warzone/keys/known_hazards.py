"""The hazards that an experiment can name: the printed ones, a study's, and a workbook's."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from sim.core import language
from sim.core.errors import InputError, shown
from sim.core.experiments import dice_tables
from sim.core.experiments.file_keys import Loaded
from sim.core.language import later, names, placed
from sim.games.warzone.ids import MAX_OWN_HAZARDS, Peril
from sim.games.warzone.keys.environments import Band, unprinted
from sim.games.warzone.keys.hazard_packing import pack_scripts
from sim.games.warzone.keys.hazard_steps import Step, written_out
from sim.games.warzone.keys.hazards import STEPPED, OwnHazard, Stepped

_PRINTED = Peril.ids()
# In a replay, what holds a fighter and what a cloud is called, where that is not the hazard's id.
_SUBSTANCES = {"avalanche": "snow", "poison_fumes": "fumes", "insect_swarm": "swarm"}
_HOLDS = ("free", "stuck", "barbed_vines", "fumes", "faint", "coma")  # those of `Hold`


@lru_cache(maxsize=1024)
def _steps(hazard: Stepped, id_: str, shared: tuple[tuple[str, Any], ...]) -> tuple[Step, ...]:
    return hazard.read(id_, dict(shared))


class KnownHazards:
    """A hazard's number in a kernel is its place in `ids`."""

    def __init__(self, experiment: Any) -> None:
        self._experiment, self._keys = experiment, experiment.rules.hazards
        place = experiment.environment
        self._file = place.content if isinstance(place, Loaded) else None
        self._filed: Mapping[str, OwnHazard] = self._file.hazards if self._file else {}
        studied = self._keys.model_extra
        self.own: dict[str, OwnHazard] = {
            id_: hazard
            for id_, hazard in self._filed.items()
            if id_ not in _PRINTED and not names.find(id_, studied)
        } | studied
        self.ids = [*_PRINTED, *self.own]

    @property
    def rewritten(self) -> bool:
        """Whether a designer has written any steps."""
        groups = vars(self._keys)
        return bool(self.own or self._filed or any(groups[id_].steps for id_ in STEPPED))

    def find(self, typed: object) -> str:
        """The id that an id or a name spells, or a ValueError."""
        if typed in self.ids:
            return str(typed)
        named = {hazard.name: id_ for id_, hazard in self.own.items() if hazard.name}
        if not isinstance(typed, str):
            raise names.unknown(typed, self.ids)
        if found := names.find(typed, self.ids) or named.get(names.find(typed, named) or ""):
            return found
        near = names.nearest(typed, [*self.ids, *named])
        raise names.refusal(typed, near and names.offered(near), names.as_in_the_book(self.ids))

    def by_face(self, band: Band) -> list[int]:
        return dice_tables.by_face(band.hazards, lambda typed: self.ids.index(self.find(typed)))

    def check(self) -> None:
        """Refuse a table that names a hazard which nothing defines."""
        if len(self.own) > MAX_OWN_HAZARDS:
            raise InputError(
                later("give {most} hazards of your own at most.", most=MAX_OWN_HAZARDS),
                "rules.hazards",
            )
        for typed, place in self._file.mentions.items() if self._file else ():
            try:
                self.find(typed)
            except ValueError as error:
                raise InputError(placed(place, error), "environment") from None
        for name, bands in getattr(self._experiment.rules, "environments", {}).items():
            for levels, band in bands.items():
                for row, typed in unprinted(band.hazards):
                    try:
                        self.find(typed)
                    except ValueError as error:
                        cause = later("row {row}: {cause}", row=shown(row), cause=error)
                        key = f"rules.environments.{name}.{levels}.hazards"
                        raise InputError(cause, key) from None

    def defined(self, id_: str) -> Stepped | None:
        """None for one that is played by code. A study's steps replace a workbook's."""
        if id_ in self.own:
            return self.own[id_]
        keys = getattr(self._keys, id_, None) if id_ in STEPPED else None
        return keys if keys and keys.steps else self._filed.get(id_, keys)

    def steps(self, id_: str) -> tuple[Step, ...]:
        hazard, experiment = self.defined(id_), self._experiment
        shared = (
            ("fumes_lasts", str(experiment.rulings.fumes_lasts)),
            ("large_template", experiment.base.large_template),
        )
        return _steps(hazard, id_, shared) if hazard else ()

    def scripts(self, numbers: Iterable[int]) -> Any:
        """The `Scripts` of the hazards that can strike."""
        used = sorted(set(numbers))
        squad = getattr(self._experiment, "squad", None)
        build = (squad.size, squad.strength) if squad else None
        return pack_scripts(tuple((own, self.steps(self.ids[own])) for own in used), build)

    def printed_steps(self) -> dict[str, Any]:
        """For `sim rules`: the steps of each printed hazard, with today's numbers in them."""
        with language.speaking("en"):
            return {
                f"rules.hazards.{id_}.steps": [written_out(step) for step in self.steps(id_)]
                for id_ in STEPPED
                if getattr(self._keys, id_).steps is None
            }

    def labels(self) -> dict[str, list[str]]:
        own = [language.titled(id_, hazard.name) for id_, hazard in self.own.items()]
        substances = [*(_SUBSTANCES.get(id_, id_) for id_ in _PRINTED), *own]
        return {"hazard": [*_PRINTED, *own], "cloud": substances, "hold": [*_HOLDS, *substances]}
