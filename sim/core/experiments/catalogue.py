"""What the games offer, found without loading any of it.

A game is a folder of `sim.games`. Its `__init__` is a manifest: constants that hold plain strings,
each named after a field of `Game`, in capitals. Code is named as "module:object", from the game's
own folder unless it starts with `sim.`, and is imported on first use. `offers` has its types.
"""

import importlib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.core.errors import InputError
from sim.core.experiments.offers import Focus
from sim.core.language import later

if TYPE_CHECKING:
    from sim.core.experiments.experiment import Experiment

_GAMES = Path(__file__).parents[2] / "games"


class Game(NamedTuple):
    """One game's manifest. Only `TITLE` and `EXPERIMENTS` are needed."""

    name: str  # its folder
    title: str
    # For each name: the module that defines its class, and what one trial is.
    experiments: Mapping[str, tuple[str, str]]
    # The keys that say what is played, which a plot's title names even at their defaults. Several
    # in one entry are left out together when the first is "none".
    main_keys: Sequence[str] = ()
    focus: str = ""  # a `Focus`
    viewers: Mapping[str, str] = {}  # a `Viewer` for each experiment that has one
    scenery: str = ""  # a `Scenery`, if it is played on a table
    controls: Mapping[str, str] = {}  # likewise, a `Panel`
    army_reader: str = ""  # from a file's path to its `Listing`
    army_test: str = ""  # whether a file is for this game; without it, any that no game claims
    tools: Mapping[str, str] = {}  # a `Verb` for each that only this game has
    markets: Mapping[str, str] = {}  # a `Market` for each battle that `price` takes
    examples: Sequence[str] = ()  # command lines for `sim --help`, without the word sim
    exports: Mapping[str, str] = {}  # other classes that `sim` offers, each with its module
    starters: Mapping[str, str] = {}  # a `Starter` for each template of `sim new`
    # The notebooks in its `notebooks/`, in the order of the index, each "quick" or "slow".
    reports: Mapping[str, str] = {}
    kit: str = ""  # the module of helpers that those notebooks get from `sim.kit`

    @property
    def folder(self) -> Path:
        return _GAMES / self.name

    def module(self, name: str) -> str:
        return name if name.startswith("sim.") else f"sim.games.{self.name}.{name}"

    def load(self, reference: str) -> Any:
        """The object that "module:object" names, or with no colon, the module."""
        module, _, name = reference.partition(":")
        loaded = importlib.import_module(self.module(module))
        return getattr(loaded, name) if name else loaded


class Entry(NamedTuple):
    game: str
    module: str
    trial: str


class Offer(NamedTuple):
    """Something that a game names in its manifest, and that is not loaded yet."""

    game: Game
    reference: str

    def load(self) -> Any:
        return self.game.load(self.reference)


@cache
def games() -> dict[str, Game]:
    """By folder, from Z to A, which is the released order of `sim list`."""
    names = sorted((init.parent.name for init in _GAMES.glob("*/__init__.py")), reverse=True)
    return {name: _read(name) for name in names}


def _read(name: str) -> Game:
    manifest = vars(importlib.import_module(f"sim.games.{name}"))
    return Game(name, **{key.lower(): value for key, value in manifest.items() if key.isupper()})


@cache
def entries() -> dict[str, Entry]:
    return {
        name: Entry(game.name, game.module(module), trial)
        for game in games().values()
        for name, (module, trial) in game.experiments.items()
    }


def game_of(experiment: str) -> Game | None:
    """None for a designer's procedure, or a stored result whose experiment no longer exists."""
    return games()[entries()[experiment].game] if experiment in entries() else None


def focus(experiment: str) -> Focus:
    game = game_of(experiment)
    return game.load(game.focus) if game and game.focus else Focus()


def offers(field: str) -> dict[str, Offer]:
    """What all the games list under `viewers`, `controls`, `tools` and the like, by name."""
    return {
        name: Offer(game, reference)
        for game in games().values()
        for name, reference in getattr(game, field).items()
    }


def exports() -> dict[str, str]:
    """The classes that the games add to `sim`, each with the full name of its module."""
    return {name.title(): entry.module for name, entry in entries().items()} | {
        name: game.module(module)
        for game in games().values()
        for name, module in game.exports.items()
    }


def army_reader(path: Path) -> Any:
    """The reader of the game that claims this file, or else of the one that takes any."""
    readers = [game for game in games().values() if game.army_reader]
    readers.sort(key=lambda game: not game.army_test)
    game = next(own for own in readers if not own.army_test or own.load(own.army_test)(path))
    return game.load(game.army_reader)


def rows() -> list[dict[str, str]]:
    return [
        {"experiment": name, "game": entry.game, "trial": entry.trial}
        for name, entry in entries().items()
    ]


# A designer's own procedures, by name. They last as long as the process.
procedures: dict[str, "type[Experiment]"] = {}


def load(typed: str) -> "type[Experiment]":
    from sim.core.language import names

    if typed in procedures:
        return procedures[typed]
    try:
        name = names.resolve(typed, entries())
    except ValueError as error:
        raise InputError(later("experiment {cause}", cause=error), "experiment") from None
    kind: type[Experiment] = getattr(importlib.import_module(entries()[name].module), name.title())
    return kind
