"""Ratings by OpenSkill. None is stored: they follow from the results, in the order of those."""

from collections.abc import Callable, Iterable, Sequence
from math import inf

from openskill.models import BradleyTerryFull, BradleyTerryFullRating

from pbem.club.results import Placing, Result

FIRST_RATING = 1500
# Beta is the luck in one game. OpenSkill's default is half of sigma, at which a rating mostly
# tells of the last few games; benchmarks/ratings.py compares the two.
MODEL = BradleyTerryFull(mu=FIRST_RATING, sigma=80, beta=480, tau=2)

# A lower rank is better.
Ranking = Callable[[Placing], float]


def by_place(placing: Placing) -> int:
    return placing.place


def by_total(placing: Placing) -> float:
    """Rank by all three tracks together, which luck sways less than the weakest alone.

    A winner stays first, so that nobody is paid for preferring points to the win.
    """
    if placing.has_won:
        return -inf
    return inf if placing.dropout else -sum(placing.score)


def ratings(
    results: Iterable[Result],
    model: BradleyTerryFull = MODEL,
    rankings: Sequence[Ranking] = (by_place, by_total),
) -> dict[int, float]:
    """Return the rating of each person who has played a rated game, by their id.

    People are compared only with each other, so nothing is to be won from bots. A substitute did
    not make their position, and is left out unless they drop out too.
    """
    known: dict[int, BradleyTerryFullRating] = {}
    for result in results:
        rated = [p for p in result.placings if not p.is_bot and (p.dropout or not p.is_substitute)]
        if not result.counts or len(rated) < 2:
            continue
        teams = [[known.get(each.person_id or 0) or model.rating()] for each in rated]
        for rank in rankings:
            ranks = list(map(rank, rated))
            teams = model.rate(teams, ranks=[sum(other < own for other in ranks) for own in ranks])
        known |= {p.person_id: new for p, (new,) in zip(rated, teams, strict=True) if p.person_id}
    return {person_id: rating.mu for person_id, rating in known.items()}
