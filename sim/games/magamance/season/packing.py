"""From keys to the records that a season reads."""

from statistics import fmean
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.core.experiments import dice_tables
from sim.core.experiments.experiment import Engine
from sim.core.kernels.records import pack
from sim.core.language import names
from sim.games.magamance import lists
from sim.games.magamance.experiments import fielding
from sim.games.magamance.experiments import packing as battles
from sim.games.magamance.ids import MAX_UNITS, NOBODY, Outcome, Skill, bits
from sim.games.magamance.keys.league import Battles, Tier, Veterans
from sim.games.magamance.season import form, odds
from sim.games.magamance.season.state import CERTAIN, MAX_FIELDED

if TYPE_CHECKING:
    from sim.games.magamance.files.history import Game
    from sim.games.magamance.season.experiment import Magamance


def _training(veterans: Veterans, rosters: list[dict[str, Any]]) -> dict[str, Any]:
    """The tables of skills. A set of skills is held as the bits of a table's faces."""
    written = (veterans.manoeuvre, veterans.melee, veterans.gunnery, veterans.crew)
    tables = [dice_tables.by_face(table, Skill.parse) for table in written]
    liked = {Skill.parse(skill): place for place, skill in enumerate(veterans.preference)}
    preferred, trainees = list[int](), list[dict[str, Any]]()

    def faces_of(table: list[Skill], skills: int) -> int:
        return bits(face for face, skill in enumerate(table) if skills >> skill & 1)

    for table in tables:
        order = sorted(range(6), key=[liked.get(skill, len(liked)) for skill in table].__getitem__)
        preferred += [next((f for f in order if not held >> f & 1), 0) for held in range(64)]
    for roster in rosters:
        for entry in (roster["entries"][unit] for unit in roster["by_cost"]):
            innate = [faces_of(table, entry["innate"]) for table in tables]
            trainees.append({"table": entry["table"], "innate": innate})
        trainees += [{}] * (MAX_UNITS - roster["count"])
    return {
        "skills": [skill for table in tables for skill in table],
        "faces": [faces_of(table, 1 << skill) for table in tables for skill in table],
        "preferred": preferred,
        "trainees": trainees,
    }


def _skills(season: "Magamance") -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The league's share of how skills are drawn, and each entrant's."""
    if not season.past().players:
        doubts = [season.skill_spread or 0.0]
        return {"spreads": [1]}, [
            {"skills": [p.skill], "doubts": doubts} for p in season.entrants()
        ]
    found = form.strengths(season)
    laws = zip(found.means.T, found.doubts.T, strict=True)
    league = {"spreads": [*np.cumsum(found.weights)[:-1], 1], "ratings": found.ratings}
    return league, [{"skills": means, "doubts": doubts} for means, doubts in laws]


def _recorded(game: "Game", missions: list[str]) -> dict[str, Any]:
    """Seats alternate between the sides, but for the last of three."""
    first, second = game.sides
    seats = [first[0], second[0], *first[1:], *second[1:]]
    mission = game.mission and names.find(game.mission, missions)
    return {
        **{
            field: getattr(game, field)
            for field in ("evening", "tier", "taken", "territory", "sector")
        },
        "seat_count": len(seats),
        "players": seats,
        "winner": {Outcome.WIN: 0, Outcome.LOSS: 1, Outcome.DRAW: 2}[game.outcome],
        "mission": missions.index(mission) if mission else NOBODY,
    }


def _league(season: "Magamance") -> dict[str, Any]:
    rules, armies, missions = season.rules, season.fielded(), list(season.rules.missions)
    tiers = [
        {
            "points": list(vars(getattr(rules.tiers, tier).points).values()),
            "veterans": list(vars(getattr(rules.tiers, tier).veterans).values()),
            "missions": [missions.index(name) for name in season.missions_of(tier)],
        }
        for tier in Tier.ids()
    ]
    numbers = {name: number for number, name in enumerate(armies)}
    past, shares = season.past(), np.linspace(0, 1, form.STEPS + 1)
    skills, laws = _skills(season)
    entrants = [
        laws[number]
        | {
            "attendances": form.attendance(season, number, shares),
            "army": numbers.get(fielding.known_as(player.army), NOBODY),
            "veterans": past.veterans.get(number, NOBODY),
        }
        for number, player in enumerate(season.entrants())
    ]
    veterans, rosters = (
        rules.veterans,
        [lists.roster(season, season.units(army)) for army in armies.values()],
    )
    return {
        "players": season.players,
        "evenings": season.evenings,
        "points": season.points,
        "alone": rules.alone,
        "allied": rules.allied,
        "skills_differ": season.skills_differ(),
        "under_way": bool(past.players),
        "recorded_count": len(past.games),
        "recorded": [_recorded(game, missions) for game in past.games],
        **skills,
        "army_count": len(season.drawn()),
        "rulings": season.rulings,
        "skills_lost": [0, veterans.mauled, veterans.wiped_out],
        "tiers": tiers,
        "entrants": entrants,
        "rosters": rosters,
        "most_units": max(roster["count"] for roster in rosters),
        **_training(veterans, rosters),
    }


def _name_in(fitted: odds.Odds, army: str) -> str:
    return fitted.namesakes([army]).get(army, army)


def _mission_odds(season: "Magamance", fitted: odds.Odds, name: str) -> dict[str, Any]:
    mission, rows = fitted.among(name, list(season.fielded()))
    edges = [edge for row in rows for edge in row + [0.0] * (MAX_FIELDED - len(row))]
    return {"draw": mission.draw, "slope": mission.slope, "edges": edges}


def _losses(season: "Magamance", fitted: odds.Odds, army: str) -> list[dict[str, Any]]:
    """A unit that was not fitted suffers as the average one does."""
    known = fitted.losses.get(_name_in(fitted, fielding.known_as(army)), {})
    units = season.units(army)
    every = [unit for others in fitted.losses.values() for unit in others.values()]

    def chances(fate: str, outcome: int) -> list[int]:
        average = fmean(getattr(unit, fate)[outcome] for unit in every)
        shares = [
            getattr(known[u.name], fate)[outcome] if u.name in known else average
            for u in sorted(units, key=lambda unit: -unit.points)
        ]
        words = [0] * (MAX_UNITS // 4)
        for rank, share in enumerate(shares):
            words[rank // 4] |= round(CERTAIN * share) << 16 * (rank % 4)
        return words

    return [{fate: chances(fate, outcome) for fate in ("wiped_out", "hurt")} for outcome in Outcome]


def engine(season: "Magamance") -> Engine:
    fitted = odds.load(season.odds)
    fast = {
        "league": _league(season),
        "draws": -1 if season.draws is None else season.draws,
        "missions": [_mission_odds(season, fitted, name) for name in season.rules.missions],
        "losses": [t for army in season.fielded().values() for t in _losses(season, fitted, army)],
    }
    if season.battles == Battles.ODDS:
        from sim.games.magamance.season import drawn

        return Engine(drawn.play, pack(drawn.Setup, **fast))
    from sim.games.magamance.bots.play import fight_for
    from sim.games.magamance.season import played

    setup = pack(
        played.Setup,
        fast=fast,
        laws=battles.laws(season),
        doctrine=season.doctrines[season.doctrine],
        points_per_skill=1 / max(fmean(mission.slope for mission in fitted.missions.values()), 1),
        missions=[battles.terms(season, mission) for mission in season.rules.missions.values()],
    )
    return Engine(played.play, setup, hooks=(fight_for([season.doctrines[season.doctrine]]),))
