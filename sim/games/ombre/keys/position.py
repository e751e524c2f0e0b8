"""The coalitions, and the point of the campaign that play starts from."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import PlainValidator

from sim.core.errors import InputError, shown
from sim.core.experiments.settings import Legal, Settings, group, printed, stand_in
from sim.core.language import later, name, names
from sim.games.ombre.keys import strategies
from sim.games.ombre.keys.rules import MAX_TURNS, CampaignRules, Colour, OmbreMove


class Action(NamedTuple):
    move: OmbreMove
    hex: int

    def __str__(self) -> str:
        return f"{self.move} {self.hex}" if self.move else "pass"

    @classmethod
    def parse(cls, text: object) -> "Action":
        words = names.fold(text) if isinstance(text, str) else ""
        match = re.fullmatch(r"(?:build_)?(\D+?)(?:_on)?(?:_hex)?_?([0-9]{1,4})?", words)
        move = OmbreMove.parse(match[1]) if match else None
        if match is None or move is None or bool(move) != bool(match[2]):
            raise ValueError(
                later('expected "conquer 9", "city 1" or "pass", not {text}.', text=shown(text))
            )
        return cls(move, int(match[2] or 0))


def _action(value: Any) -> str:
    return "" if value == "" else str(Action.parse(value))


def _colours(value: Any) -> tuple[Colour, ...]:
    listed = re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value
    if not isinstance(listed, list | tuple):
        raise ValueError(
            later('expected colours, as in "red blue", not {value}.', value=shown(value))
        )
    return tuple(Colour.parse(colour) for colour in listed)


Colours = Annotated[tuple[Colour, ...], PlainValidator(_colours), Legal("colours, with spaces")]


def _builds(building: str) -> Any:
    return printed(f"Builds of a {building} used before play starts", 0, ge=0, le=64)


class Built(Settings):
    bunker: int = _builds("bunker")
    city: int = _builds("city")
    factory: int = _builds("factory")
    mine: int = _builds("mine")
    generator: int = _builds("generator")


class Coalition(Settings):
    strategy: Annotated[
        str,
        PlainValidator(strategies.setting),
        Legal("random, a name under strategies, or a Python function"),
    ] = stand_in("How it chooses its conquests and builds", "greedy")
    skill: float = stand_in("Mean skill of its generals, in log-odds", 0.0, ge=-100, le=100)
    duels_won: int | None = printed(
        "Duels won in the starting turn, if they are already fought", None, ge=0, le=16
    )
    built: Built = group(Built)


class Start(Settings):
    turn: int = printed("The turn that play starts in", 1, ge=1, le=MAX_TURNS)
    met: Colours = printed("Yellow's opponents in earlier turns", ())
    opponent: Colour | None = printed("Yellow's opponent in the starting turn, if known", None)
    order: Colours = printed("Who has yet to act in that turn; the first is acting now", ())
    attempts: int = printed("Conquest rolls that the first has made this turn", 0, ge=0, le=80)
    taken: int = printed("How many of those rolls succeeded", 0, ge=0, le=80)
    builds: int = printed("Builds that the first has made this turn", 0, ge=0, le=90)
    action: Annotated[str, PlainValidator(_action), Legal("conquer HEX, BUILDING HEX, pass")] = (
        printed("What the first does next; if empty, its strategy chooses", "")
    )


def opponent_of(colour: int, yellows_opponent: int) -> int:
    """Yellow's opponent settles the other pair too."""
    return colour ^ yellows_opponent


def duels_won(
    start: Start, coalitions: Sequence[Coalition], rules: CampaignRules
) -> list[int | None]:
    """Each coalition's wins in the starting turn. One side of a pair won what the other did not."""
    duels = rules.generals.armageddon + rules.generals.netepic
    wins = [coalition.duels_won for coalition in coalitions]
    for colour, won in enumerate(list(wins)):
        if won is None:
            continue
        if start.opponent is None:
            raise InputError(
                later("is needed once duels are won; name yellow's."), "start.opponent"
            )
        other = opponent_of(colour, start.opponent)
        if (both := won + (coalitions[other].duels_won or 0)) > duels:
            raise InputError(
                later(
                    "{name} and {other} fight {duels} duels, so cannot win {both}.",
                    name=name(Colour(colour)),
                    other=name(Colour(other)),
                    duels=duels,
                    both=both,
                ),
                f"{Colour(colour)}.duels_won",
            )
        if wins[other] is None:
            wins[other] = duels - won
    return wins


def check(start: Start, coalitions: Sequence[Coalition], rules: CampaignRules, turns: int) -> None:
    """Refuse a start that no campaign could reach."""
    if start.turn > turns:
        raise InputError(
            later("must be at most turns, which is {turns}.", turns=turns), "start.turn"
        )
    for key, opponents in (("opponent", [start.opponent]), ("met", start.met)):
        if Colour.YELLOW in opponents:
            raise InputError(
                later("yellow cannot meet itself; name blue, red or green."), f"start.{key}"
            )
    if len(start.met) >= start.turn:
        raise InputError(
            later(
                "names {count} opponents before turn {turn}; set start.turn.",
                count=len(start.met),
                turn=start.turn,
            ),
            "start.met",
        )
    if len(set(start.order)) < len(start.order):
        raise InputError(later("names a coalition twice; each acts once a turn."), "start.order")
    if start.taken > start.attempts:
        raise InputError(
            later("must be at most start.attempts, which is {attempts}.", attempts=start.attempts),
            "start.taken",
        )
    for colour, coalition in zip(Colour, coalitions, strict=True):
        for building, count in vars(coalition.built).items():
            if count > rules.buildings.cap:
                raise InputError(
                    later(
                        "must be at most rules.buildings.cap, which is {cap}.",
                        cap=rules.buildings.cap,
                    ),
                    f"{colour}.built.{building}",
                )
    wins = duels_won(start, coalitions, rules)
    if start.order:
        _check_actor(start, wins[start.order[0]], rules)
    elif start.action or start.attempts or start.builds:
        raise InputError(
            later('is needed to know who is acting; list who has yet to act, as in "red blue".'),
            "start.order",
        )


def _check_actor(start: Start, wins: int | None, rules: CampaignRules) -> None:
    actor = start.order[0]
    if wins is None:
        raise InputError(
            later("is needed, since {name} is acting now.", name=name(actor)), f"{actor}.duels_won"
        )
    spent = start.attempts + max(0, start.builds - rules.turn.free_builds)
    if spent > wins * rules.turn.actions_per_win:
        raise InputError(
            later(
                "{wins} is too few to pay for start.attempts and start.builds, which take {spent} "
                "actions. Count the duels already spent too.",
                wins=wins,
                spent=spent,
            ),
            f"{actor}.duels_won",
        )
