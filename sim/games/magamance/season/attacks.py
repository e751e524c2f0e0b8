"""Which territories may be attacked, which are, and the mission that follows."""

import numpy as np

from sim.core.kernels import bits, lanes
from sim.core.kernels.decorator import inline_kernel, kernel
from sim.core.kernels.dice import note, roll, word
from sim.core.kernels.events import event
from sim.core.kernels.spans import span
from sim.games.magamance.ids import NOBODY
from sim.games.magamance.keys.league import TargetPolicy, TargetScope, Tier
from sim.games.magamance.season import sectors
from sim.games.magamance.season.sectors import HQ, SECONDARIES, TERTIARIES
from sim.games.magamance.season.state import Claim, League, Player, Recorded, Season

TARGETS = event(
    "target",
    "{who} attacks {territory} in the sector of {sector}, held by {holder}",
    who="player",
    holder="player",
    sector="player",
    territory="territory",
    tier=Tier,
)

_NEIGHBOURS = np.array(sectors.neighbours(), np.uint16)


@inline_kernel
def _words(league: League) -> int:
    return (league.players + 3) >> 2


@inline_kernel
def _placed(land: int, sector: int, number: int) -> int:
    """Territories of a sector, as they stand in one word of the map."""
    return (land << sectors.BITS * (sector & 3)) * (sector >> 2 == number)


@inline_kernel
def _land(player: Player, sector: int) -> int:
    four: int = player.held[word(sector >> 2)]
    return four >> sectors.BITS * (sector & 3) & sectors.WHOLE


@inline_kernel
def change_hands(player: Player, sector: int, land: int) -> None:
    """The player gains these territories, or loses them."""
    number = sector >> 2
    player.held[word(number)] ^= _placed(land, sector, number)
    borders = TERTIARIES | _NEIGHBOURS[word(_land(player, sector))]
    elsewhere = player.reach[word(number)] & ~_placed(sectors.WHOLE, sector, number)
    player.reach[word(number)] = elsewhere | _placed(borders, sector, number)


@kernel
def settle_in(league: League, player: Player) -> None:
    """Give a player who holds nothing its own sector. Tertiaries need no border."""
    for number in range(_words(league)):
        player.reach[number] = TERTIARIES * bits.EACH_QUARTER
    change_hands(player, player.number, sectors.WHOLE)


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


@inline_kernel
def _offered(league: League, season: Season, by: int, against: int) -> int:
    """Fill `season.choices`, and give the territories that are there in any sector."""
    one, other, land = season.players[word(by)], season.players[word(against)], 0
    for number in range(_words(league)):
        targets = other.held[number] & one.reach[number]
        if league.rulings.target_scope == TargetScope.HOME:
            targets &= _placed(sectors.WHOLE, by, number) | _placed(sectors.WHOLE, against, number)
        season.choices[number] = targets
        land |= targets
    land |= land >> 2 * sectors.BITS
    return (land | land >> sectors.BITS) & sectors.WHOLE


@inline_kernel
def _resists(season: Season, by: int, against: int) -> bool:
    return _land(season.players[word(against)], by) & HQ != 0


@kernel
def best_tier(league: League, season: Season, by: int, against: int) -> int:
    tier = _tier_of(_offered(league, season, by, against))
    return Tier.RESISTANCE if _resists(season, by, against) else tier


@inline_kernel
def _draw_target(league: League, season: Season, claim: Claim, tiers: int, resists: bool) -> None:
    """By lot among the choices of these tiers. One who `resists` adds its own lost HQ."""
    choices, total, claim.tier = season.choices, 0, NOBODY
    for number in range(_words(league)):
        choices[number] &= tiers * bits.EACH_QUARTER
        choices[number] |= _placed(HQ * resists, claim.by, number)
        total += lanes.count(choices[number])
    if not total:
        return
    lot, chosen, rank = roll(season.lots, total) - 1, 0, 0
    for number in range(_words(league)):
        chosen, rank = (number, lot) if lot >= 0 else (chosen, rank)
        lot -= lanes.count(choices[number])
    bit = 64 * chosen + bits.member(choices[word(chosen)], rank)
    claim.sector, claim.territory = bit >> 4, bit & 15
    own_hq = resists & (claim.sector == claim.by) & (claim.territory == 0)
    claim.tier = Tier.RESISTANCE if own_hq else _tier_of(1 << claim.territory)


@kernel
def _declare_alone(league: League, season: Season, claim: Claim, highest: int) -> None:
    tiers = TERTIARIES | SECONDARIES * (highest >= Tier.SECONDARY) | HQ * (highest >= Tier.HQ)
    policy = league.rulings.target_policy
    land = tiers & _offered(league, season, claim.by, claim.against)
    resists = _resists(season, claim.by, claim.against) & (highest == Tier.RESISTANCE)
    if policy == TargetPolicy.HIGHEST:
        tiers = 0 if resists else _of_tier(_tier_of(land))
    elif policy == TargetPolicy.LOWEST and land & ~HQ:
        tiers, resists = TERTIARIES if land & TERTIARIES else SECONDARIES, False
    _draw_target(league, season, claim, tiers, resists)


@kernel
def _declare_together(league: League, season: Season, highest: int) -> None:
    """All at one tier: the highest at which every player has a target of its own."""
    game = season.game
    for tier in range(highest, NOBODY, -1):
        for claim in span(game.claims, 0, game.claim_count):
            claim.tier = NOBODY
        everyone = True
        for claim in span(game.claims, 0, game.claim_count):
            _offered(league, season, claim.by, claim.against)
            for ally in span(game.claims, 0, game.claim_count):
                taken = (ally.by != claim.by) & (ally.tier != NOBODY)
                land = _placed(taken << ally.territory, ally.sector, ally.sector >> 2)
                season.choices[word(ally.sector >> 2)] &= ~land
            _draw_target(league, season, claim, _of_tier(tier), False)
            if claim.tier == NOBODY and tier:
                everyone = False
                break
        if everyone:
            return


@inline_kernel
def _declare_up_to(league: League, season: Season, highest: int) -> None:
    if season.game.seat_count == 2:
        for claim in span(season.game.claims, 0, 2):
            _declare_alone(league, season, claim, highest)
    else:
        _declare_together(league, season, min(highest, int(Tier.HQ)))


@inline_kernel
def _announce(season: Season) -> None:
    """Side 0 becomes the one that attacks the higher tier."""
    game = season.game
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


@kernel
def declare(league: League, season: Season) -> None:
    """Set the targets and the mission."""
    _declare_up_to(league, season, int(Tier.RESISTANCE))
    _announce(season)
    season.game.mission = league.tiers[season.game.tier].missions[roll(season.lots, 6) - 1]


@kernel
def _raise_to(league: League, season: Season, tier: int) -> None:
    """One of the two attacked this tier: whoever can, by lot."""
    first = roll(season.lots, 2) - 1
    for number in range(2):
        claim = season.game.claims[first ^ number]
        land = _offered(league, season, claim.by, claim.against) & _of_tier(tier)
        if tier == Tier.RESISTANCE and _resists(season, claim.by, claim.against):
            _draw_target(league, season, claim, 0, True)
            return
        if tier != Tier.RESISTANCE and land:
            _draw_target(league, season, claim, land, False)
            return


@kernel
def _claim_as_recorded(league: League, season: Season, recorded: Recorded) -> None:
    """The club's map is not ours, so a border may lack. Earlier draws may have moved the land."""
    claim, loser = (
        season.game.claims[recorded.winner],
        season.players[recorded.players[1 - recorded.winner]],
    )
    for attempt in range(3):  # on a border; anywhere; any other of its tier
        _offered(league, season, claim.by, claim.against)
        land = _of_tier(recorded.taken)
        if attempt < 2 and recorded.territory != NOBODY:
            land = 1 << recorded.territory
        for number in range(_words(league)):
            if attempt:
                season.choices[number] = loser.held[number]
            if attempt < 2 and recorded.sector != NOBODY:
                season.choices[number] &= _placed(sectors.WHOLE, recorded.sector, number)
        _draw_target(league, season, claim, land, False)
        if claim.tier != NOBODY:
            break
    if claim.tier == Tier.HQ and claim.sector == claim.by:
        claim.tier = Tier.RESISTANCE


@kernel
def declare_as_recorded(league: League, season: Season, recorded: Recorded) -> None:
    """Targets that the record omits are drawn among the legal ones, up to the game's tier."""
    game, tier = season.game, int(recorded.tier)
    _declare_up_to(league, season, tier)
    if game.seat_count == 2 and max(game.claims[0].tier, game.claims[1].tier) < tier:
        _raise_to(league, season, tier)
    if recorded.taken != NOBODY:
        _claim_as_recorded(league, season, recorded)
    _announce(season)
    game.tier, game.mission = tier, league.tiers[tier].missions[roll(season.lots, 6) - 1]
    if recorded.mission != NOBODY:
        game.mission = recorded.mission
