"""Which territories may be attacked, which are, and the mission that follows."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from sim.core.dice import note, roll
from sim.core.events import event
from sim.core.kernel import inline_kernel, kernel
from sim.core.spans import span
from sim.magamance.ids import NOBODY
from sim.magamance.keys.league import TargetPolicy, TargetScope, Tier
from sim.magamance.season import sectors
from sim.magamance.season.sectors import HQ, SECONDARIES, TERTIARIES
from sim.magamance.season.state import Claim, League, Season

TARGETS = event(
    "target",
    "{who} attacks {territory} in the sector of {sector}, held by {holder}",
    who="player",
    holder="player",
    sector="player",
    territory="territory",
    tier=Tier,
)

_MOST_PASSED = sectors.TERRITORIES - 1
_NEIGHBOURS = np.array(sectors.neighbours(), np.uint16)
_COUNTS = np.array([land.bit_count() for land in range(sectors.WHOLE + 1)], np.uint8)


@inline_kernel
def _targets(season: Season, by: int, against: int, sector: int, tiers: int) -> int:
    """Tertiaries need no border. `tiers`: the territories of the wanted tiers."""
    reachable = TERTIARIES | _NEIGHBOURS[season.players[by].held[sector]]
    return int(season.players[against].held[sector] & reachable & tiers)


@inline_kernel
def _scope(league: League, season: Season, by: int, against: int) -> int:
    home = league.rulings.target_scope == TargetScope.HOME
    return 1 << by | 1 << against if home else season.players[against].sectors


@inline_kernel
def _tier_of(land: int) -> int:
    """The highest among some territories."""
    return (
        Tier.HQ
        if land & HQ
        else Tier.SECONDARY
        if land & SECONDARIES
        else Tier.TERTIARY
        if land
        else NOBODY
    )


@inline_kernel
def _of_tier(tier: int) -> int:
    return HQ if tier == Tier.HQ else SECONDARIES if tier == Tier.SECONDARY else TERTIARIES


@kernel
def _offered(league: League, season: Season, by: int, against: int) -> int:
    """The territories that can be attacked in any sector."""
    land, scope = 0, _scope(league, season, by, against)
    while scope:
        land |= _targets(season, by, against, trailing_zeros(scope), sectors.WHOLE)
        scope &= scope - 1
    return land


@kernel
def best_tier(league: League, season: Season, by: int, against: int) -> int:
    lost_hq = season.players[against].held[by] & HQ
    return Tier.RESISTANCE if lost_hq else _tier_of(_offered(league, season, by, against))


@kernel
def _draw_target(league: League, season: Season, claim: Claim, tiers: int, resists: bool) -> None:
    """By lot. A player who `resists` has its own lost HQ among the targets."""
    game, choices, count, total = season.game, season.choices, 0, 0
    scope, claim.tier = _scope(league, season, claim.by, claim.against), NOBODY
    while scope:
        sector = trailing_zeros(scope)
        scope &= scope - 1
        land = _targets(season, claim.by, claim.against, sector, tiers)
        land |= HQ * (resists & (sector == claim.by))
        for ally in span(game.claims, 0, game.claim_count * (game.seat_count > 2)):
            if ally.by != claim.by and ally.tier != NOBODY and ally.sector == sector:
                land &= ~(1 << ally.territory)
        choices[count].sector, choices[count].land, choices[count].before = sector, land, total
        count, total = count + (land != 0), total + int(_COUNTS[land])
    if not total:
        return
    lot = roll(season.lots, total) - 1
    while choices[count - 1].before > lot:
        count -= 1
    land, claim.sector = int(choices[count - 1].land), choices[count - 1].sector
    for rank in range(_MOST_PASSED):  # a fixed count, which the processor never guesses wrong
        land &= land - (rank < lot - choices[count - 1].before)
    claim.territory = trailing_zeros(land)
    own_hq = resists and claim.sector == claim.by and claim.territory == 0
    claim.tier = Tier.RESISTANCE if own_hq else _tier_of(1 << claim.territory)


@kernel
def _declare_alone(league: League, season: Season, claim: Claim) -> None:
    policy, land = league.rulings.target_policy, _offered(league, season, claim.by, claim.against)
    resists, tiers = season.players[claim.against].held[claim.by] & HQ != 0, sectors.WHOLE
    if policy == TargetPolicy.HIGHEST:
        tiers = 0 if resists else _of_tier(_tier_of(land))
    elif policy == TargetPolicy.LOWEST and land & ~HQ:
        tiers, resists = TERTIARIES if land & TERTIARIES else SECONDARIES, False
    _draw_target(league, season, claim, tiers, resists)


@kernel
def _declare_together(league: League, season: Season) -> None:
    """All at one tier: the highest at which every player has a target of its own."""
    game = season.game
    for tier in range(Tier.HQ, NOBODY, -1):
        for claim in span(game.claims, 0, game.claim_count):
            claim.tier = NOBODY
        everyone = True
        for claim in span(game.claims, 0, game.claim_count):
            _draw_target(league, season, claim, _of_tier(tier), False)
            if claim.tier == NOBODY and tier:
                everyone = False
                break
        if everyone:
            return


@kernel
def declare(league: League, season: Season) -> None:
    """Set the targets and the mission. Side 0 becomes the one that attacks the higher tier."""
    game = season.game
    if game.seat_count == 2:
        for claim in span(game.claims, 0, 2):
            _declare_alone(league, season, claim)
    else:
        _declare_together(league, season)
    lead = (game.claims[0].tier - game.claims[1].tier) * (game.seat_count == 2)
    swap = lead < 0 if lead else roll(season.lots, 2) == 1
    for seat in span(game.seats, 0, game.seat_count):
        seat.side ^= swap
    game.tier = Tier.TERTIARY
    for claim in span(game.claims, 0, game.claim_count):
        game.tier = max(game.tier, claim.tier)
        if claim.tier != NOBODY:
            note(
                season.lots,
                TARGETS,
                claim.by,
                claim.against,
                claim.sector,
                claim.territory,
                claim.tier,
            )
    game.mission = league.tiers[game.tier].missions[roll(season.lots, 6) - 1]
