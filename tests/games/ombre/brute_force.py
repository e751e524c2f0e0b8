"""The last phase, by trying everything on the referee's board. It shares no code with the engine.

`BruteForce` plays any rules and tries builds between the rolls too, so it is for small maps.
`Rolls` is for the stock map and the printed rules. Neither prunes anything but a campaign won.
"""

from fractions import Fraction
from functools import cache

from tests.games.ombre import referee

out_of_36 = cache(referee.out_of_36)


def _position(board):
    return tuple(board.owner), tuple(board.building), board.actions, board.free, board.attempts


def _rolled(board, target, success):
    after = board.copy()
    after.target = target
    after.settle(success)
    return after


def _built(board, building, site):
    after = board.copy()
    after.on_built({"building": building, "hex": site, "free": board.free > 0})
    return after


def outcomes(board, move, hex_):
    if move != "attack":
        return [(1, _built(board, move, hex_))]
    odds = Fraction(out_of_36(board.needed(hex_)), 36)
    return [(odds, _rolled(board, hex_, True)), (1 - odds, _rolled(board, hex_, False))]


def _moves(board):
    """Other buildings add no power. Nor does it matter where a bunker or a city stands."""
    yield from (("attack", target) for target in board.targets())
    if board.actions + board.free:
        yield from ((kind, site) for kind in ("bunker", "city") for site in board.sites(kind)[:1])


class BruteForce:
    def __init__(self):
        self._chances = {}

    def chance(self, board):
        """Of winning, with the best play."""
        position = _position(board)
        if position not in self._chances:
            options = (self.after(board, *move) for move in _moves(board))
            self._chances[position] = board.winner() == board.me or max(options, default=0)
        return self._chances[position]

    def after(self, board, move, hex_):
        return sum(odds * self.chance(after) for odds, after in outcomes(board, move, hex_))


class Rolls:
    """Every series of rolls, then the best builds. `taken` has a bit for each hex.

    A chance is a whole number, out of 36 to the power of the actions that are left.
    """

    def __init__(self, board):
        def bits(hexes):
            return sum(1 << hex_ for hex_ in hexes)

        self.board, self.targets = board, board.targets()
        self.near, self.mine = [bits(own) for own in board.near], bits(board.owned(board.me))
        self.rivals = [bits(board.owned(own)) for own in board.colours if own != board.me]
        self.holding = {
            kind: bits(h for h in board.hexes if board.building[h] == kind)
            for kind in ("none", "bunker", "city", "generator")
        }
        self.left = {k: 2 - board.count[f"builds.{board.me}.{k}"] for k in ("bunker", "city")}
        self.chance, self.defences = cache(self.chance), cache(self.defences)

    def defences(self, generators_taken):
        after = self.board.copy()
        for hex_ in self.targets:
            after.owner[hex_] = after.me if generators_taken >> hex_ & 1 else after.owner[hex_]
        beaten = after.opponent[after.me]
        return {h: after.defence(h) - (after.owner[h] == beaten) for h in self.targets}

    def wins_by_building(self, taken, actions):
        mine, cities, builds = self.mine | taken, self.holding["city"], actions + self.board.free
        best = max(
            (own & ~taken).bit_count() + (own & ~taken & cities).bit_count() for own in self.rivals
        )
        lacking = best + 1 - mine.bit_count() - (mine & cities).bit_count()
        bunkers = max(lacking - (mine & self.holding["bunker"]).bit_count(), 0)
        room = min(self.left["bunker"], (mine & self.holding["none"]).bit_count())
        return lacking <= self.left["city"] and bunkers <= room and lacking + bunkers <= builds

    def rolling_for(self, taken, actions, hexes):
        mine, defences = self.mine | taken, self.defences(taken & self.holding["generator"])
        base, failure = 3 + self.board.actions - actions, self.chance(taken, actions - 1)
        for hex_ in hexes:
            odds = out_of_36(base + defences[hex_] + (0 if self.near[hex_] & mine else 4))
            yield odds * self.chance(taken | 1 << hex_, actions - 1) + (36 - odds) * failure

    def chance(self, taken, actions):
        if self.wins_by_building(taken, actions):
            return 36**actions
        hexes = [hex_ for hex_ in self.targets if not taken >> hex_ & 1] if actions else []
        return max(self.rolling_for(taken, actions, hexes)) if hexes else 0


def possible_winners(board):
    winners, seen, boards = set(), set(), [board]
    while boards:
        board = boards.pop()
        if _position(board) not in seen:
            seen.add(_position(board))
            winners.add(board.winner())
            boards += [outcomes(board, *move)[0][1] for move in _moves(board)]
    return winners - {None}
