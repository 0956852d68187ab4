"""Draws one stage's tables, with as few repeated opponents, and then seats, as it can find."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from math import ceil
from random import Random

from pbem_engine.pieces import PLAYERS

_BEST_SIZE = 5
_SPARE_TABLES = 3  # beyond one for each game, before tables of five can avoid every repeat
_MEETING = 20  # how many repeated seats are as bad as one repeated opponent
_SWEEPS = 400
_SWEEPS_A_START = 15  # a small field is solved more often by starting afresh than by going on
_SWAPS_WEIGHED = 40  # for each player in a sweep, so that the time grows with their number
_SHAKE = 0.03  # the chance of a swap for the worse, which gets the search out of a dead end


def table_sizes(players: int, games: int) -> list[int]:
    """Return how many people sit at each table. Bots fill a table that has fewer than four.

    Tables are of five if the field is large enough, and else as small as may be, since people
    at small tables meet again less often.
    """
    tables = ceil(players / _BEST_SIZE)
    if tables < max(games, _SPARE_TABLES) + _SPARE_TABLES:
        tables = max(players // PLAYERS[0], ceil(players / PLAYERS[-1]))
    return [len(range(table, players, tables)) for table in range(tables)]


def draw(
    players: Sequence[int], sizes: Sequence[int], earlier: Iterable[Mapping[int, int]], rng: Random
) -> list[list[int]]:
    """Return each table's players in seat order. `earlier` has each past table's seat by player."""
    search = _Search(rng.sample(players, len(players)), sizes, earlier)
    best, least = search.copy(), search.cost()
    for sweep in range(1, min(_SWEEPS, len(players) ** 2)):
        if not least:
            break
        if sweep % _SWEEPS_A_START == 0 and len(players) <= _SWAPS_WEIGHED:
            search.shuffle(rng)
        for place in search.places:
            if search.cost_at(place):
                search.move(place, rng)
        if (cost := search.cost()) < least:
            best, least = search.copy(), cost
    return best


_Place = tuple[int, int]  # a table and a seat


class _Search:
    def __init__(
        self, players: list[int], sizes: Sequence[int], earlier: Iterable[Mapping[int, int]]
    ) -> None:
        self.tables = [[players.pop() for _ in range(size)] for size in sizes]
        self.places = [(table, seat) for table, size in enumerate(sizes) for seat in range(size)]
        self._met: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._sat: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for seats in earlier:
            for player, seat in seats.items():
                self._sat[player][seat] += 1
            for player, other in permutations(seats, 2):
                self._met[player][other] += 1

    def copy(self) -> list[list[int]]:
        return [table.copy() for table in self.tables]

    def shuffle(self, rng: Random) -> None:
        for place in self.places:
            self._swap(place, rng.choice(self.places))

    def cost(self) -> int:
        return sum(map(self.cost_at, self.places))

    def cost_at(self, place: _Place) -> int:
        table, seat = self.tables[place[0]], place[1]
        met = self._met[table[seat]]
        return _MEETING * sum(met.get(other, 0) for other in table) + self._sat[table[seat]][seat]

    def move(self, place: _Place, rng: Random) -> None:
        """Swap a player with whoever does most good, if that does no harm."""
        others = rng.sample(self.places, min(_SWAPS_WEIGHED, len(self.places)))
        if rng.random() < _SHAKE:
            self._swap(place, others[0])
            return
        changes = {other: self._change(place, other) for other in others if other != place}
        best = min(changes, key=changes.__getitem__, default=None)
        if best and changes[best] <= 0:
            self._swap(place, best)

    def _change(self, one: _Place, other: _Place) -> int:
        before = self.cost_at(one) + self.cost_at(other)
        self._swap(one, other)
        after = self.cost_at(one) + self.cost_at(other)
        self._swap(one, other)
        return after - before

    def _swap(self, one: _Place, other: _Place) -> None:
        a, b = self.tables[one[0]], self.tables[other[0]]
        a[one[1]], b[other[1]] = b[other[1]], a[one[1]]
