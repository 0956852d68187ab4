"""Each member's figures over all games that count, and the members in order of rating."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import median

from pbem.club import roster
from pbem.club.ratings import ratings
from pbem.club.results import Placing, results
from pbem.gameplay.context import UnitOfWork


@dataclass(frozen=True)
class Stats:
    person_id: int
    name: str
    rating: int | None  # None until they have played a rated game
    place: int | None  # on the ladder, likewise. Equal ratings share one
    placings: Sequence[Placing]

    @property
    def games(self) -> int:
        return len(self.placings)

    @property
    def wins(self) -> int:
        return sum(each.has_won for each in self.placings)

    @property
    def dropouts(self) -> int:
        return sum(each.dropout is not None for each in self.placings)

    @property
    def deadlines(self) -> int:
        return sum(each.deadlines for each in self.placings)

    @property
    def deadlines_kept(self) -> int:
        return self.deadlines - sum(each.missed for each in self.placings)

    @property
    def usual_reply(self) -> timedelta | None:
        waits = [seconds for each in self.placings for seconds in each.reply_seconds]
        return timedelta(seconds=median(waits)) if waits else None


def all_stats(uow: UnitOfWork) -> list[Stats]:
    """Return every member's figures: the best rated first, and the unrated last, by name."""
    counted = [result for result in results(uow) if result.counts]
    played = defaultdict(list)
    for result in counted:
        for placing in result.placings:
            played[placing.person_id].append(placing)
    rated, names = ratings(counted), {p.id: member.name for member, p in roster.members(uow)}
    rating = {each: round(rated[each]) for each in names if each in rated}
    places: dict[int | None, int] = {}
    for place, value in enumerate(sorted(rating.values(), reverse=True), start=1):
        places.setdefault(value, place)
    found = [
        Stats(each, name, rating.get(each), places.get(rating.get(each)), played[each])
        for each, name in names.items()
    ]
    return sorted(found, key=lambda each: (each.place is None, each.place))


def ladder(uow: UnitOfWork) -> list[Stats]:
    return [each for each in all_stats(uow) if each.place]
