"""Results and standings as plain data, and that data as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from pbem.club import roster
from pbem.club.ladder import ladder
from pbem.club.results import Placing, Result, results
from pbem.club.seasons import store
from pbem.club.seasons.standings import Standings
from pbem.gameplay.context import UnitOfWork

Row = dict[str, Any]

STANDINGS_COLUMNS = ("place", "name", "games", "wins", "points")
RESULTS_COLUMNS = (
    "game", "title", "ended", "state", "place", "name", "winner", "seat",
    "profit", "security", "piracy", "bot", "dropout", "substitute",
)  # fmt: skip
_TYPED_BY_PLAYERS = ("name", "title")
_DATE = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ ./-]*\d[\d ,./-]*$"
# A spreadsheet would read these as a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(r"[\W\d_]|(?:true|false|prawda|fałsz)$|" + _DATE, re.IGNORECASE)
# Where the list separator is a semicolon, a new cell begins after one.
_FORMULA_INSIDE = re.compile(r'(?<=[;\t\r\n])(?=[\s"]*[=+@-])')


def standings(uow: UnitOfWork) -> list[Row]:
    """Return the latest season's standings. Before the first, the ladder and its ratings."""
    if season := store.latest(uow):
        return Standings(uow, season).exported()
    return [
        {"place": s.place, "name": s.name, "games": s.games, "wins": s.wins, "points": s.rating}
        for s in ladder(uow)
    ]


def finished_games(uow: UnitOfWork) -> list[Row]:
    """Return each game that has begun and ended, oldest first. A member has their club name."""
    names: dict[int | None, str] = {p.id: member.name for member, p in roster.members(uow)}
    return [_game(result, names) for result in results(uow) if result.placings]


def _game(result: Result, names: dict[int | None, str]) -> Row:
    players = [_player(result, p, names.get(p.person_id, p.name)) for p in result.placings]
    return {
        "game": result.game_id,
        "title": result.title,
        "ended": result.ended_at.isoformat(timespec="seconds"),
        "state": "void" if result.void else "over" if result.played_out else "closed",
        "winners": [player["name"] for player in players if player["winner"]],
        "players": players,
    }


def _player(result: Result, placing: Placing, name: str) -> Row:
    return {
        "place": placing.place,
        "name": name,
        "winner": result.counts and placing.has_won,
        "seat": placing.seat,
        **placing.score._asdict(),
        "bot": placing.is_bot,
        "dropout": placing.dropout,
        "substitute": placing.is_substitute,
    }


def results_csv(games: Sequence[Row]) -> str:
    """Return a line for each player of each game."""
    return _csv([game | player for game in games for player in game["players"]], RESULTS_COLUMNS)


def standings_csv(rows: Sequence[Row]) -> str:
    return _csv(rows, list(rows[0]) if rows else STANDINGS_COLUMNS)


def _csv(rows: Sequence[Row], columns: Sequence[str]) -> str:
    file = io.StringIO()
    writer = csv.DictWriter(file, columns, extrasaction="ignore")
    writer.writeheader()
    for row in rows:
        writer.writerow(row | {key: as_text(row[key]) for key in _TYPED_BY_PLAYERS if key in row})
    return file.getvalue()


def as_text(cell: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would not keep as text."""
    cell = _FORMULA_INSIDE.sub("'", cell)
    return f"'{cell}" if _NOT_TEXT.match(cell) else cell
