"""The `magamance` experiment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, cast

from pydantic import PlainValidator, create_model, model_validator

from sim.core.errors import InputError, shown
from sim.core.experiments import dice_tables
from sim.core.experiments.experiment import Engine, Experiment, Metric
from sim.core.experiments.file_keys import Loaded, id_or_file
from sim.core.experiments.offers import Review
from sim.core.experiments.settings import FileName, Legal, group, stand_in
from sim.core.language import later, names
from sim.games.magamance import lists
from sim.games.magamance.experiments import fielding, file_edits, warnings
from sim.games.magamance.experiments.mission import SIDES, check_stock
from sim.games.magamance.files.history import History, read_history
from sim.games.magamance.ids import MAX_POINTS, MAX_UNITS, NOBODY, Outcome, unit_label
from sim.games.magamance.keys.armies import REAL_ARMIES, STOCK
from sim.games.magamance.keys.battle import BattleSettings, known
from sim.games.magamance.keys.league import (
    MAX_EVENINGS,
    MAX_HQ_ADVANTAGES,
    MAX_PLAYERS,
    REWARD_SCALE,
    Battles,
    LeagueRules,
    LeagueRulings,
    Player,
    Tier,
)
from sim.games.magamance.keys.lists import listed
from sim.games.magamance.keys.missions import BattleRulings, SharedRules
from sim.games.magamance.season import odds, sectors
from sim.games.magamance.season.odds import OddsName

if TYPE_CHECKING:
    from sim.core.experiments.options import Plan
    from sim.core.running.work import Watcher
    from sim.games.magamance.season.fit import Fit

NO_HISTORY = "none"
_NOT_BEGUN = History([], [], {}, {}, [])
_USUAL_PLAYERS = 8
PLAYERS = [f"player{number}" for number in range(1, MAX_PLAYERS + 1)]

# Keys that bear on a season only through its battles.
_OF_BATTLES = (
    "base",
    "terrain",
    "doctrine",
    "doctrines",
    "profiles",
    "weapons",
    "rules.missions",
    *(f"rules.{key}" for key in SharedRules.model_fields),
    *(f"rulings.{key}" for key in BattleRulings.model_fields),
)

if TYPE_CHECKING:
    from sim.core.experiments.options import Plan
    from sim.core.running.work import Watcher

    _Entrants = BattleSettings
else:
    _Entrants = create_model(
        "Entrants", __base__=BattleSettings, **{name: (Player, group(Player)) for name in PLAYERS}
    )


_from_file = id_or_file(read_history)


def _history(value: object) -> str:
    """Any name but "none" is a file's."""
    if type(value) is str:
        return NO_HISTORY if names.find(value, [NO_HISTORY]) else _from_file(Path(value))
    return _from_file(value)


class Magamance(_Entrants):
    """A whole season. `win.playerN` is for victory points; `top_*` are the other three rankings.

    Attendance, armies, the map and the players' choices are stand-ins.
    """

    name: ClassVar[str] = "magamance"
    default_trials: ClassVar[int] = 20_000

    players: int = stand_in("How many players", _USUAL_PLAYERS, ge=2, le=MAX_PLAYERS)
    evenings: int = stand_in("Club evenings in the season", 20, ge=1, le=MAX_EVENINGS)
    history: Annotated[str, PlainValidator(_history), FileName, Legal("none, or a file")] = (
        stand_in("The results so far, as in `sim new season`", NO_HISTORY)
    )
    skill_spread: float | None = stand_in(
        "How much skills differ, as a standard deviation; by default 0, or as the results say",
        None,
        ge=0,
        le=5,
    )
    attendance: float | None = stand_in(
        "Chance that a player comes; by default drawn for each", None, ge=0, le=1
    )
    least_attendance: float = stand_in(
        "The lowest that is drawn; the highest is 1", 0.5, ge=0, le=1
    )
    points: int = stand_in("Army points of each player", 1500, ge=250, le=2500)
    battles: Battles = stand_in("Drawn from fitted odds, or played in full", Battles.ODDS)
    draws: float | None = stand_in(
        "Chance of a draw with battles=odds; by default as fitted", None, ge=0, le=1
    )
    odds: Annotated[OddsName, FileName, Legal("shipped, or a file from sim fit")] = stand_in(
        "The fitted odds", odds.SHIPPED
    )
    doctrine: Annotated[str, Legal("one of doctrines")] = stand_in(
        "How the bots play, with battles=played", "objective"
    )
    drawn_armies: Annotated[tuple[str, ...], listed(str), Legal("names from armies")] = stand_in(
        "What a player may draw; by default the real armies and a study's own", ()
    )
    rules: LeagueRules = group(LeagueRules)
    rulings: LeagueRulings = group(LeagueRulings)

    def _validate(self, base: Experiment, changes: Mapping[str, Any]) -> None:
        super()._validate(base, file_edits.completed(cast(Self, base), changes))

    def files_as_keys(self) -> Mapping[str, Any]:
        return file_edits.as_keys(self)

    @model_validator(mode="after")
    def _playable(self) -> Self:
        vars(self)["doctrine"] = known(self.doctrine, self.doctrines, "doctrine")
        check_stock(self)
        self._take_up_history()
        for tier in Tier.ids():
            self.missions_of(tier)
        for army in self.armies:
            lists.army_list(self, army, 0)
        drawn = (known(army, self.armies, "drawn_armies") for army in self.drawn_armies)
        vars(self)["drawn_armies"] = tuple(dict.fromkeys(drawn))
        for name, player in ((name, getattr(self, name)) for name in PLAYERS[: self.players]):
            army = fielding.army(player.army, ["random", *self.armies], f"{name}.army")
            vars(self)[name] = player.model_copy(update={"army": file_edits.applied(army, self)})
        self.stocked()
        self.fielded()
        return self

    def _take_up_history(self) -> None:
        past = self.past()
        if past.evenings > self.evenings:
            said = {"file": self.history, "n": past.evenings}
            raise InputError(
                later("{file} holds {n} evenings; set evenings to {n} or more.", **said), "evenings"
            )
        if past.players:
            asked = 0 if self.players == _USUAL_PLAYERS else self.players
            vars(self)["players"] = max(len(past.players), asked)

    def past(self) -> History:
        return self.history.content if isinstance(self.history, Loaded) else _NOT_BEGUN

    def names(self) -> Mapping[str, str]:
        return dict(zip(PLAYERS, self.past().players, strict=False))

    def entrants(self) -> list[Player]:
        """One whose key leaves the army to chance has that of the sheet, if it is known."""
        players: list[Player] = [getattr(self, name) for name in PLAYERS[: self.players]]
        for number, typed in self.past().armies.items():
            if players[number].army == "random" and (army := names.find(typed, self.armies)):
                players[number] = players[number].model_copy(update={"army": army})
        return players

    def skills_differ(self) -> bool:
        unequal = len({player.skill for player in self.entrants()}) > 1
        return unequal or bool(self.skill_spread or self.past().players)

    def stocked(self) -> Self:
        """With the profiles and weapons of the armies that come from files."""
        return fielding.stocked(self, self._chosen())

    def _chosen(self) -> dict[str, str]:
        return {
            f"{name}.army": own.army for name, own in zip(PLAYERS, self.entrants(), strict=False)
        }

    def drawn(self) -> list[str]:
        """The armies that a player may draw."""
        if self.drawn_armies:
            return list(self.drawn_armies)
        real, fitted = set(REAL_ARMIES), odds.load(self.odds).losses.keys()
        plain = STOCK["armies"].keys() - real
        # Odds that were fitted to the plain lists go on being played with those.
        left_out = real - fitted if plain <= fitted and not real <= fitted else plain
        return [army for army in self.armies if army not in left_out]

    def fielded(self) -> dict[str, str]:
        """The armies that a player may draw, then those chosen, by their name in the odds."""
        return fielding.of_a_season(self.drawn(), self._chosen())

    def missions_of(self, tier: str) -> list[str]:
        """By face of the die."""
        key, table = f"rules.tiers.{tier}.missions", getattr(self.rules.tiers, tier).missions
        return dice_tables.by_face(table, lambda name: known(name, self.rules.missions, key))

    def missions_met(self, played: Mapping[str, float]) -> Counter[str]:
        """Games of each mission in a season that has `played` so many of each tier."""
        met: Any = Counter()  # of fractions
        for tier, games in played.items():
            for mission in (faces := self.missions_of(tier)):
                met[mission] += games / len(faces)
        return cast(Counter[str], met)

    def units(self, army: str) -> list[lists.Listed]:
        """Enough for the largest list of the season. Drawn battles need only the named units."""
        most = max(self.points, self.rules.alone, self.rules.allied)
        if self.battles == Battles.PLAYED:
            most = min(
                round(1.6 * most * (1 + MAX_HQ_ADVANTAGES * self.rulings.hq_advantage)),
                2 * MAX_POINTS,
            )
        return lists.army_list(self, army, 0.98 * most)

    def metrics(self) -> Sequence[Metric]:
        players = PLAYERS[: self.players]
        found = [Metric(name, rate=True) for name in (*(f"win.{p}" for p in players), "tie")]
        for ranking in ("top_attendance", "top_player", "top_progress"):
            found += [
                Metric(f"{ranking}.{who}", rate=True, detail=True) for who in (*players, "tie")
            ]
        for name in ("points", "games", "territories"):
            found += [Metric(f"{name}.{player}", signed=name == "points") for player in players]
        found += [Metric(f"played.{tier}") for tier in Tier]
        found += [Metric(name, rate=True) for name in ("any_hq", "any_resistance", "leader_holds")]
        found.append(Metric("skills", scale=self.players))
        found.append(Metric("skill_rewarded", scale=REWARD_SCALE, detail=not self.skills_differ()))
        for name in ("points_today", "territories_today", "needs") * bool(self.past().players):
            signed = name != "territories_today"
            found += [Metric(f"{name}.{own}", signed=signed, detail=True) for own in players]
        return found

    def review(self) -> Review | None:
        from sim.games.magamance.season import standings

        return standings.REVIEW if self.past().players else None

    def labels(self) -> Mapping[str, Sequence[str]]:
        units = list[str]()
        for army in self.fielded().values():
            names = [unit_label(unit.name) for unit in self.units(army)]
            units += names + [""] * (MAX_UNITS - len(names))
        return {
            "player": [self.names().get(id_, id_) for id_ in PLAYERS],
            "territory": sectors.NAMES,
            "mission": list(self.rules.missions),
            "side": SIDES,
            "army": list(self.fielded()),
            "unit": units,
        }

    def warnings(self) -> Sequence[str]:
        changed, stocked = self.departures(), self.stocked()
        units = {name: lists.army_list(self, army, 0) for name, army in self.fielded().items()}
        named = [army for army in units if army in self.armies]
        stand_ins = [unit for army in named for unit in units[army]]
        found = warnings.unplayed(self, list(self.rules.missions), stand_ins)
        found += self._of_the_history()
        fitted, played = odds.load(self.odds), self.battles == Battles.PLAYED
        older = {} if played else fitted.namesakes(self.fielded())
        found += fielding.in_a_season(
            self.fielded(), self.points, None if played else [*fitted.losses, *older]
        )
        if older:
            said = later(
                "These odds cannot tell whether {files} changed since they were fitted. "
                "If so, run `sim fit` again.",
                files=[name.rpartition(" (")[0] for name in older],
            )
            found.append(said)
        missions = list(dict.fromkeys(m for tier in Tier.ids() for m in self.missions_of(tier)))
        for name, own in units.items():
            found += warnings.of_a_league_army(stocked, missions, name, own)
        if absent := [key for key in changed if key.partition(".")[0] in PLAYERS[self.players :]]:
            found.append(
                later(
                    "{key} is not used: there are only {n} players.", key=absent[0], n=self.players
                )
            )
        if played:
            unused = later("draws is not used with battles=played.")
            return found + [unused] * (self.draws is not None)
        groups = tuple(f"{group}." for group in (*_OF_BATTLES, "armies"))
        stale = [
            key for key in changed if f"{key}.".startswith(groups) and self.odds == odds.SHIPPED
        ]
        stale += [name for name in named if name not in fitted.losses]
        stale += [name for name in self.rules.missions if name not in fitted.missions]
        if stale:
            found.append(
                later(
                    "The odds were not fitted with {keys}. Use battles=played, or `sim fit` and "
                    "odds=FILE.",
                    keys=", ".join(stale[:3]),
                )
            )
        return found

    def _of_the_history(self) -> list[str]:
        past, found = self.past(), list[str]()
        won = [game for game in past.games if game.outcome != Outcome.DRAW]
        if untold := sum(game.territory == NOBODY for game in won):
            found.append(
                later(
                    "The sheet does not name the territory of {n:,} of its {won:,} {won:win|wins}: "
                    "each trial draws {n:it|them} among the legal ones.",
                    n=untold,
                    won=len(won),
                )
            )
        missions = {game.mission: 0 for game in past.games if game.mission}
        unknown = [own for own in missions if not names.find(own, self.rules.missions)]
        unknown += {own: 0 for own in past.armies.values() if not names.find(own, self.armies)}
        if unknown:
            found.append(
                later(
                    "No mission or army is called {names}, so one is drawn instead.",
                    names=[shown(own) for own in unknown[:5]],
                )
            )
        if past.players and (newcomers := self.players - len(past.players)):
            found.append(
                later(
                    "{n} {n:player is|players are} not in the sheet: {n:a newcomer|newcomers}.",
                    n=newcomers,
                )
            )
        return [*past.warnings, *found]

    def unread(self) -> Sequence[str]:
        by_mode = (
            ("draws", "rulings.veteran_effect")
            if self.battles == Battles.PLAYED
            else (*_OF_BATTLES, "armies")
        )
        return [*PLAYERS[self.players :], *by_mode]

    def engine(self) -> Engine:
        from sim.games.magamance.season import packing

        return packing.engine(self.stocked())

    def fit(self, plan: "Plan", watch: "Watcher | None") -> "Fit":
        """What the verb `fit` does."""
        from sim.games.magamance.season.fit import fit

        return fit(self, plan, watch)
