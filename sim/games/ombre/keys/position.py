"""The coalitions, and the point of the campaign that play starts from."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import PlainValidator

from sim.core.errors import InputError, shown
from sim.core.experiments.settings import Legal, Settings, group, printed, stand_in
from sim.core.language import later, name
from sim.games.ombre.keys import strategies
from sim.games.ombre.keys.rules import MAX_TURNS, CampaignRules, Colour
from sim.games.ombre.keys.steps import Action, Done, Planned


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
    earlier_duels: int = printed(
        "Duels won before the starting turn, for the tie-break", 0, ge=0, le=16 * (MAX_TURNS - 1)
    )
    plan: Planned = printed("The first entries of its plan for the starting turn", "")
    built: Built = group(Built)


class Start(Settings):
    turn: int = printed("The turn that play starts in", 1, ge=1, le=MAX_TURNS)
    met: Colours = printed("Yellow's opponents in earlier turns", ())
    opponent: Colour | None = printed("Yellow's opponent in the starting turn, if known", None)
    pairs: Colours = printed("Who meets whom in that turn, two by two, if known", ())
    order: Colours = printed("Who has yet to act in that turn; the first is acting now", ())
    attempts: int = printed("Conquest rolls that the first has made this turn", 0, ge=0, le=80)
    taken: int = printed("How many of those rolls succeeded", 0, ge=0, le=80)
    builds: int = printed("Builds that the first has made this turn", 0, ge=0, le=90)
    action: Annotated[str, PlainValidator(_action), Legal("conquer HEX, BUILDING HEX, pass")] = (
        printed("What the first does next; if empty, its strategy chooses", "")
    )
    done: Done = printed("Actions that the first has made since the map was drawn", "")
    advised: Colour | None = printed(
        "Whom advise is for; by default the one acting now, or else yellow", None
    )


def round_of(coalitions: int, yellows_opponent: int) -> list[int]:
    """Each coalition's opponent in one round of the round robin, or itself for a bye.

    The others stand in a circle, and each meets its mirror image about yellow's opponent.
    """
    seats = coalitions + coalitions % 2  # of an odd number, whoever meets the empty seat has a bye
    pivot = yellows_opponent or seats - 1
    met = [pivot, *((2 * pivot - own - 1) % (seats - 1) + 1 for own in range(1, seats))]
    met[pivot] = 0
    return [other if other < coalitions else own for own, other in enumerate(met[:coalitions])]


def opponents(start: Start, coalitions: int) -> list[int] | None:
    """Each coalition's opponent in the starting turn, if they are known."""
    if not start.pairs:
        return None if start.opponent is None else round_of(coalitions, start.opponent)
    met = list(range(coalitions))
    for one, other in zip(start.pairs[::2], start.pairs[1::2], strict=True):
        met[one], met[other] = other, one
    return met


def duels_won(
    start: Start, coalitions: Sequence[Coalition], rules: CampaignRules
) -> list[int | None]:
    """Each coalition's wins in the starting turn. One side of a pair won what the other did not."""
    duels = rules.generals.armageddon + rules.generals.netepic
    wins = [coalition.duels_won for coalition in coalitions]
    met = opponents(start, len(coalitions))
    for colour, won in enumerate(list(wins)):
        if won is None:
            continue
        if met is None:
            raise InputError(
                later("is needed once duels are won; name yellow's."), "start.opponent"
            )
        other = met[colour]
        if (both := won + ((other != colour and coalitions[other].duels_won) or 0)) > duels:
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
    _check_colours(start, len(coalitions))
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
    for colour, coalition in zip(Colour, coalitions, strict=False):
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
    elif start.action or start.attempts or start.builds or start.done:
        raise InputError(
            later('is needed to know who is acting; list who has yet to act, as in "red blue".'),
            "start.order",
        )


def _check_colours(start: Start, coalitions: int) -> None:
    named = {"opponent": [start.opponent], "met": start.met, "pairs": start.pairs}
    named |= {"order": start.order, "advised": [start.advised]}
    for key, colours in named.items():
        for colour in colours:
            if colour is not None and colour >= coalitions:
                raise InputError(
                    later(
                        "{name} is not among the {count} coalitions in play; set coalitions.",
                        name=name(colour),
                        count=coalitions,
                    ),
                    f"start.{key}",
                )
        # Of an odd number, yellow stands for its own bye.
        if key in ("opponent", "met") and Colour.YELLOW in colours and coalitions % 2 == 0:
            raise InputError(later("yellow cannot meet itself; name a rival."), f"start.{key}")
    if not start.pairs:
        return
    if not len(set(start.pairs)) == len(start.pairs) == coalitions // 2 * 2:
        raise InputError(
            later(
                'must name {count} different coalitions, two by two, as in "red blue ...".',
                count=coalitions // 2 * 2,
            ),
            "start.pairs",
        )
    if start.opponent is not None:
        raise InputError(later("is settled by start.pairs; give only one."), "start.opponent")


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
