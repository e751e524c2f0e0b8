"""A club's sheet of results: one game a row, and perhaps a table of its players."""

import difflib
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from sim.core.errors import InputError, shown
from sim.core.files.sheets import (
    Row,
    Table,
    is_nothing,
    read_book,
    titles,
    without_totals,
)
from sim.core.language import later, names
from sim.games.magamance.files.evenings import numbered
from sim.games.magamance.ids import NOBODY, Outcome
from sim.games.magamance.keys.league import (
    MAX_PLAYERS,
    MAX_RECORDED,
    LeagueRules,
    Tier,
)
from sim.games.magamance.season import sectors
from sim.tabletop.armies.plausible import unusual
from sim.tabletop.armies.spelling import marked

_COLUMNS = {
    "evening": "Round, Session, Week, Soirée, Soir, Séance, Journée, Ronde, Semaine",
    "date": "Day, Jour",
    "player": "Player 1, Player A, Players, Name, Attacker, Joueur, Joueur 1, Joueur A, Joueuse, "
    "Joueurs, Nom, Attaquant",
    "opponent": "Player 2, Player B, Against, Defender, Adversaire, Adversaires, Joueur 2, "
    "Joueur B, Contre, Défenseur",
    "tier": "Territory played, Territoire joué, Degré, Type de territoire, Niveau, Rang",
    "result": "Outcome, Winner, Résultat, Issue, Vainqueur, Gagnant",
    "mission": "Scenario",
    "territory": "Territory taken, Taken, Territoire, Territoire pris, Territoire conquis",
    "sector": "Secteur",
    "army": "Player's army, Army 1, Armée, Armée du joueur, Armée 1",
    "opponent army": "Opponent's army, Army 2, Armée adverse, Armée de l'adversaire, Armée 2",
    "veterans": "Skills, Veteran skills, Compétences, Compétences de vétérans",
}
# They are not read, but tell where a table of standings starts under the games.
_STANDINGS = re.compile(
    "points|pts|score|total|wins|victoires|draws|nuls|egalites|losses|defaites|games|played|parties"
    "|parties_jouees|place|rank|position|classement"
)
_TITLES = titles(_COLUMNS)
_OUTCOMES = titles(
    {
        "win": "Won, Wins, W, Victory, Victoire, V, Gagné, Gagnée, Gagne, G",
        "draw": "Drawn, Tie, Égalité, Nul, Nulle, Match nul, N, E",
        "loss": "Lost, Lose, Loses, L, Defeat, Défaite, Perdu, Perdue, Perd, P",
    }
)
_TIERS = titles(
    {
        "tertiary": "Tertiaire, Territoire tertiaire, Ter, T",
        "secondary": "Secondaire, Territoire secondaire, Sec, S",
        "hq": "Headquarters, QG, Q.G., Territoire QG",
        "resistance": "Destroyed HQ, QG détruit, R",
    }
)
_BYES = ("bye", "exempt", "exempte", "absent", "absente", "forfait", "repos", "nobody", "personne")
_ALLIES = re.compile(r" [+&] | et | and |[/,]")
_MANY_SKILLS, _MOST_SKILLS = 30, 100
_LONGEST_NAME = 40  # letters
_ALIKE = 0.85  # of two names, one of which is then likely a slip


class Game(NamedTuple):
    evening: int
    sides: tuple[tuple[int, ...], ...]  # players by number; whoever is alone against two is first
    outcome: Outcome  # of the first side
    tier: Tier
    mission: str  # as typed, or empty
    # What the winner took. Each is NOBODY where the sheet does not say.
    taken: int = NOBODY  # its tier
    territory: int = NOBODY
    sector: int = NOBODY


class History(NamedTuple):
    players: list[str]
    games: list[Game]  # by evening
    armies: dict[int, str]  # by player, as typed
    veterans: dict[int, int]  # skills held today, by player
    warnings: list[str]

    @property
    def evenings(self) -> int:
        return self.games[-1].evening if self.games else 0


class _Played(NamedTuple):
    label: str  # of its evening
    row: Row
    sides: list[tuple[int, ...]]


def _known(title: str) -> str | None:
    """A title of standings may come twice, as Points does in a game's row."""
    standing = _STANDINGS.fullmatch(names.fold(title.removeprefix("second ")))
    return title if standing else _TITLES(title)


def read_history(path: Path) -> History:
    return _Reader(path).history()


class _Reader:
    def __init__(self, path: Path) -> None:
        self.path = path
        example = later("Evening,Player,Opponent,Tier,Result")
        self.book = read_book(path, _known, example, numbered_headings=True)
        self.warnings = list(self.book.warnings)
        self.numbers: dict[str, int] = {}  # by the form in which names are compared
        self.players: list[str] = []
        self.armies: dict[int, str] = {}
        self.veterans: dict[int, int] = {}

    def history(self) -> History:
        of_games = [t for t in self.book.tables if t.columns.keys() & {"opponent", "result"}]
        for table in self.book.tables:
            table.columns = {id_: at for id_, at in table.columns.items() if id_ in _COLUMNS}
            self.warnings += without_totals(table, of_names=table not in of_games)
            self.warnings += table.unread(_COLUMNS)
        if sum(len(table.rows) for table in of_games) > MAX_RECORDED:
            said = {"file": self.path, "most": MAX_RECORDED}
            raise InputError(
                later("{file}: more than the limit of {most:,} games; keep one season.", **said)
            )
        played = [found for table in of_games for found in self._played(table)]
        for table in self.book.tables:
            if table not in of_games:
                self._enrol(table)
        if len(self.players) < 2:
            raise self.book.tables[0].error(
                later("fewer than two players are named; give one game a row, under these titles.")
            )
        first_rows: dict[str, Row] = {}
        for label, row, _ in played:
            first_rows.setdefault(label, row)
        evenings = numbered(first_rows, self.warnings)
        results = {names.fold(row.text("result")) for _, row, _ in played}
        games = [(self._game(row, evenings[at], sides, results), row) for at, row, sides in played]
        ordered = sorted(games, key=lambda pair: pair[0].evening)
        self._check_evenings(ordered)
        self._check_spellings([game for game, _ in ordered])
        said_once = list(dict.fromkeys(self.warnings))
        return History(self.players, [g for g, _ in ordered], self.armies, self.veterans, said_once)

    def _played(self, table: Table) -> list[_Played]:
        """An evening may be named on its first row alone, or on a row of its own."""
        if "date" in table.columns:
            table.columns.setdefault("evening", table.columns.pop("date"))
        self.warnings += table.doubtful_comments("evening")
        found, label, waiting = [], "", []
        for row in table.rows:
            label = row.text("evening") or label
            if len(row.filled) == 1 and not row.text("result"):
                if not row.text("evening"):
                    said = {"place": row.where(), "text": shown(row.filled[0])}
                    self.warnings.append(
                        later("No game is at {place}, so {text} is left out.", **said)
                    )
                continue
            if bye := [c for c in ("player", "opponent") if names.fold(row.text(c)) in _BYES]:
                said = {"place": row.where(), "text": shown(row.text(bye[0]))}
                self.warnings.append(
                    later("At {place}, {text} is no player, so the row is left out.", **said)
                )
                continue
            sides = [
                self._side(row, "player", "army"),
                self._side(row, "opponent", "opponent army"),
            ]
            self._check_sides(row, sides)
            if not label:
                raise row.missing("evening")
            if "result" in table.columns and is_nothing(row.text("result")):
                waiting.append(row)
            else:
                found.append(_Played(label, row, sides))
        if waiting:
            self.warnings.append(
                later(
                    "{n:,} {n:game has|games have} no result yet (first at {place}), and "
                    "{n:is|are} left out.",
                    n=len(waiting),
                    place=waiting[0].where(),
                )
            )
        return found

    def _number(self, row: Row, column: str, name: str) -> int:
        if marked(name) not in self.numbers:
            if not names.fold(name) or len(name) > _LONGEST_NAME:
                cause = later("{text} is no name; give a short one.", text=shown(name))
                raise row.error(cause, column)
            if len(self.players) == MAX_PLAYERS:
                cause = later(
                    "{name} is past the limit of {most} players; check how names are spelt.",
                    name=shown(name),
                    most=MAX_PLAYERS,
                )
                raise row.error(cause, column)
            self.numbers[marked(name)] = len(self.players)
            self.players.append(name)
        return self.numbers[marked(name)]

    def _side(self, row: Row, column: str, army: str) -> tuple[int, ...]:
        row.refuse_mishaps(column)
        allies = [name.strip() for name in _ALLIES.split(row.read(column, str))]
        side = tuple(self._number(row, column, name) for name in allies)
        if len(side) == 1:
            self._arm(row, army, side[0])
        return side

    def _arm(self, row: Row, column: str, player: int) -> None:
        if is_nothing(army := row.text(column)):
            return
        if names.fold(self.armies.setdefault(player, army)) != names.fold(army):
            self.warnings.append(
                later(
                    "{name} has several armies, and keeps the first, {army}.",
                    name=self.players[player],
                    army=shown(self.armies[player]),
                )
            )

    def _check_sides(self, row: Row, sides: list[tuple[int, ...]]) -> None:
        if max(map(len, sides)) > 2:
            raise row.error(later("a side has one player or two; mend it."))
        player, times = Counter(sides[0] + sides[1]).most_common(1)[0]
        if times > 1:
            said = {"name": shown(self.players[player])}
            raise row.error(later("{name} is in this game twice; mend one name.", **said))

    def _enrol(self, table: Table) -> None:
        """From a table of players. One who has not played yet may be among them."""
        if "player" not in table.columns:
            said = later("The table at {place} is left out.", place=table.where())
            self.warnings.append(said)
            return
        for row in table.rows:
            player = self._number(row, "player", row.read("player", str))
            self._arm(row, "army", player)
            if not is_nothing(row.text("veterans")):
                skills = row.whole("veterans")
                if self.veterans.setdefault(player, skills) != skills:
                    cause = later("this player has another number above; keep one.")
                    raise row.error(cause, "veterans")
                self.warnings += unusual(row, {"veterans": skills}, {"veterans": (0, _MANY_SKILLS)})
                if not 0 <= self.veterans[player] <= _MOST_SKILLS:
                    cause = later("expected 0 to {most} skills; mend it.", most=_MOST_SKILLS)
                    raise row.error(cause, "veterans")

    def _game(
        self, row: Row, evening: int, sides: list[tuple[int, ...]], results: set[str]
    ) -> Game:
        outcome = row.read("result", lambda text: self._outcome(text, sides, results))
        mission = "" if is_nothing(row.text("mission")) else row.text("mission")
        game = Game(evening, tuple(sides), outcome, _tier(row, mission), mission)
        if outcome != Outcome.DRAW and not is_nothing(row.text("territory")):
            game = self._with_its_stake(row, game)
        if len(sides[0]) > len(sides[1]):
            return game._replace(sides=game.sides[::-1], outcome=Outcome(Outcome.LOSS - outcome))
        return game

    def _outcome(self, text: str, sides: list[tuple[int, ...]], results: set[str]) -> Outcome:
        """A word, or the winner's name. D is a draw beside W or L, and a défaite beside V or N."""
        winners = {self.numbers.get(marked(name.strip())) for name in _ALLIES.split(text)}
        for side, outcome in zip(sides, (Outcome.WIN, Outcome.LOSS), strict=True):
            if winners <= set(side) and not _OUTCOMES(text):
                return outcome
        english, french = bool(results & {"w", "l"}), bool(results & {"v", "n", "e"})
        if names.fold(text) == "d" and english != french:
            return Outcome.DRAW if english else Outcome.LOSS
        if word := _OUTCOMES(text):
            return Outcome.parse(word)
        raise ValueError(
            later("expected win, draw, loss or the winner's name, not {text}.", text=shown(text))
        )

    def _with_its_stake(self, row: Row, game: Game) -> Game:
        text, loser = row.text("territory"), game.sides[game.outcome == Outcome.WIN]
        named = names.find(text, sectors.NAMES)
        territory = sectors.NAMES.index(named) if named else NOBODY
        tier = _TIERS(named[0] if named and territory else text)
        if not tier or sum(map(len, game.sides)) > 2:
            self.warnings.append(
                later(
                    "Territories are known only as a tier, or as HQ, S0 to S3 and T0 to T7, in "
                    "games of two players. The others are drawn."
                )
            )
            return game
        taken = min(Tier.parse(tier), Tier.HQ)
        if taken > game.tier:
            cause = later("{text} is above the game's tier; mend one.", text=shown(text))
            raise row.error(cause, "territory")
        sector = loser[0] if named and territory else NOBODY
        if not is_nothing(owner := row.text("sector")):
            if marked(owner) not in self.numbers:
                cause = later(
                    "{text} is no player; a sector goes by its first owner.", text=shown(owner)
                )
                raise row.error(cause, "sector")
            sector = self.numbers[marked(owner)]
        return game._replace(taken=taken, territory=territory, sector=sector)

    def _check_evenings(self, games: list[tuple[Game, Row]]) -> None:
        seen: dict[tuple[int, int], Row] = {}
        for game, row in games:
            for player in (player for side in game.sides for player in side):
                if (first := seen.setdefault((game.evening, player), row)) is not row:
                    raise row.error(
                        later(
                            "{name} already plays that evening, at {place}. Give each game one "
                            "row, and a second game an evening of its own.",
                            name=shown(self.players[player]),
                            place=first.where(),
                        )
                    )

    def _check_spellings(self, games: list[Game]) -> None:
        counts = Counter(player for game in games for side in game.sides for player in side)
        regulars = {names.fold(self.players[p]): self.players[p] for p in counts if counts[p] > 2}
        for number, name in enumerate(self.players):
            rare = regulars if counts[number] <= 1 else {}
            close = difflib.get_close_matches(names.fold(name), rare, 1, _ALIKE)
            bare = self.numbers.get(names.fold(name.partition("(")[0]), number)  # of "Goku (orks)"
            others = [rare[own] for own in close] or [self.players[bare]] * (bare != number)
            for other in others:
                said = {"name": shown(name), "other": shown(other)}
                self.warnings.append(
                    later("{name} and {other} are two players. If not, spell them alike.", **said)
                )


def _tier(row: Row, mission: str) -> Tier:
    """Its own, or else that of the printed table which holds its mission."""
    if mission and is_nothing(row.text("tier")):
        for tier, rules in vars(LeagueRules().tiers).items():
            if names.find(mission, [entry.split()[-1] for entry in rules.missions]):
                return Tier.parse(tier)
    return row.read("tier", lambda text: Tier.parse(_TIERS(text) or text))
