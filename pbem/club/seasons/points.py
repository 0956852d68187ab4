"""Points by place, and the order of the standings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from statistics import fmean

FOR_A_WIN = 60  # it divides evenly among the 3, 4 or 5 steps down to the last place


@dataclass(frozen=True)
class Finish:
    """How one seat ended a game."""

    entrant: int | None  # None: a bot, or anybody else who is not in the season
    place: int | None  # None: the game does not count
    dropped_out: bool = False


Table = Sequence[Finish]


@dataclass(frozen=True)
class Standing:
    entrant: int
    games: int
    wins: int
    points: int
    dropouts: int
    opposition: float = 0  # the mean points of their opponents
    final: Finish | None = field(default=None, compare=False)


def points(finish: Finish, table: Table) -> int:
    """Return a share of a win's points for each opponent beaten, and half of it for a tie.

    So a table's mean is the same whatever its size. Half a point is rounded up.
    """
    if finish.dropped_out or finish.place is None:
        return 0
    places = [each.place or 0 for each in table]
    halves = 2 * sum(place > finish.place for place in places) + places.count(finish.place) - 1
    return ceil(FOR_A_WIN * halves / (2 * (len(table) - 1)))


def standings(lots: Mapping[int, float], tables: Sequence[Table], final: Table) -> list[Standing]:
    """Return the entrants, best first. `lots` has each one's number for the last tie-break."""
    played: defaultdict[int | None, list[tuple[Finish, Table]]] = defaultdict(list)
    for table in tables:
        for finish in table:
            played[finish.entrant].append((finish, table))
    totals = {entrant: _total(entrant, played[entrant]) for entrant in lots}
    rows = [replace(row, opposition=_opposition(row, played, totals)) for row in totals.values()]
    rows.sort(key=lambda x: (-x.points, -x.wins, x.dropouts, -x.opposition, lots[x.entrant]))
    finalists = {finish.entrant: finish for finish in final if finish.place}
    rows = [_with_final(row, finalists.get(row.entrant)) for row in rows]
    return sorted(rows, key=_place_in_final)


def _total(entrant: int, played: Sequence[tuple[Finish, Table]]) -> Standing:
    """Add up an entrant's games. One that does not count is worth the mean of their others."""
    counted = [(x, table) for x, table in played if x.place or x.dropped_out]
    scored = sum(points(*each) for each in counted)
    return Standing(
        entrant,
        games=len(counted),
        wins=sum(_is_win(finish) for finish, _ in counted),
        points=round(scored * len(played) / len(counted)) if counted else 0,
        dropouts=sum(finish.dropped_out for finish, _ in counted),
    )


def _is_win(finish: Finish) -> bool:
    return finish.place == 1 and not finish.dropped_out


def _opposition(
    row: Standing,
    played: Mapping[int | None, Sequence[tuple[Finish, Table]]],
    totals: Mapping[int, Standing],
) -> float:
    met = (x.entrant for own, table in played[row.entrant] if own.place for x in table)
    return fmean([totals[x].points for x in met if x and x in totals and x != row.entrant] or [0])


def _with_final(row: Standing, finish: Finish | None) -> Standing:
    if finish is None:
        return row
    return replace(
        row,
        games=row.games + 1,
        wins=row.wins + _is_win(finish),
        dropouts=row.dropouts + finish.dropped_out,
        final=finish,
    )


def _place_in_final(row: Standing) -> tuple[bool, int]:
    """Put first those who played the final to its end, by their places in it."""
    if row.final and row.final.place and not row.final.dropped_out:
        return False, row.final.place
    return True, 0
