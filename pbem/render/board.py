"""The board and the scores, in words."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pbem.language.phrase import Noun, Phrase, say, say_n
from pbem.render.letter import Seats
from pbem.render.secrets import hidden_card, known_of_ship
from pbem_engine.events import CardLaid, Moved
from pbem_engine.pieces import (
    LAST_FIELD,
    ROUTE,
    TOKENS_DRAWN,
    TRACKS,
    Lane,
    Role,
    Vessel,
    in_zone,
    ranking,
)
from pbem_engine.view import ShipView, Table, View

_COURSES = 4
_LAST_LAUNCHES = 2  # from here on, every mail says when the game ends
_STEERING: tuple[Role, ...] = ("captain", "officer", "pirate")
_STEERED_BY: dict[str, Role] = {"warship": "officer", "boat": "pirate"}


class ScoreRow(NamedTuple):
    name: str | Phrase
    is_reader: bool
    tracks: list[tuple[Noun, int, bool]]  # with its points, and whether it is the weakest


def scores(table: Table, seats: Seats) -> list[ScoreRow]:
    """Return a row of scores for each player, the leader first."""
    return [
        ScoreRow(
            seats.marked(seat),
            seat == seats.reader,
            [
                (Noun(track), points, track in table.scores[seat].weakest)
                for track, points in zip(TRACKS, table.scores[seat], strict=True)
            ],
        )
        for seat in ranking(table.scores)
    ]


def board(table: Table, seats: Seats) -> Iterator[list[Phrase]]:
    """Describe each thing on the board in a few sentences."""
    if not table.ships:
        yield [say("No merchant ship is out.")]
    for ship in table.ships:
        crew = [_figure(role, seat, seats) for role, seat in ship.crew.items()]
        yield [_ship(ship), *crew, *_reporter(table, ship.colour, seats)]
    yield [
        _warship(table),
        *_figures(table, seats, "officer"),
        *_reporter(table, "warship", seats),
    ]
    yield [_boat(table), *_figures(table, seats, "pirate", "negotiator")]
    yield [_port(table)]


def short_board(view: View, seats: Seats) -> Iterator[list[Phrase]]:
    """Give the picture's main facts in few words, for plain text."""
    table = view.table
    for ship in table.ships:
        yield [_ship_in_short(ship, seats), *known_of_ship(view.secrets, ship.colour)]
    if table.warship:
        yield [say("{vessel}: {lane}.", vessel=Noun("warship"), lane=table.warship)]
    cards = dict(view.secrets.cards)
    if view.question and view.question.decision == "raid":
        cards.pop("report", None)  # the question gives it
    if cards:
        yield [hidden_card(place, lane) for place, lane in cards.items()]
    if table.port < TOKENS_DRAWN + _LAST_LAUNCHES:
        yield [_port(table)]


def _ship_in_short(ship: ShipView, seats: Seats) -> Phrase:
    where = say("{lane}, field {field}", lane=ship.lane or "", field=ship.field)
    if ship.held or ship.lane is None:
        where = say("held") if ship.held else say("at the start")
    crew = [seats.name(seat) for seat in dict.fromkeys(ship.crew.values())]
    return say("{ship} ({names}): {where}.", ship=Noun(ship.colour), names=crew, where=where)


def awaited(table: Table, seats: Seats) -> Phrase | None:
    question = table.question
    if question is None:
        return None
    name = seats.marked(question.seat)
    if question.role:
        role = Noun(question.role)
        return say("{name} is being offered the role of {role}.", name=name, role=role)
    return say("The game is waiting for {name}.", name=name)


def _ship(ship: ShipView) -> Phrase:
    name = Noun(ship.colour)
    if ship.held:
        return say("{ship} is held in the pirate port.", ship=name)
    if ship.lane is None:
        return say("{ship} is at the start.", ship=name)
    lane, field, fields = ship.lane, ship.field, LAST_FIELD[ROUTE[ship.lane]]
    if ship.exposed:
        return say(
            "{ship} is on {lane}, field {field} of {fields}, and can still be seized.",
            ship=name, lane=lane, field=field, fields=fields,
        )  # fmt: skip
    return say(
        "{ship} is on {lane}, field {field} of {fields}, and out of danger.",
        ship=name, lane=lane, field=field, fields=fields,
    )  # fmt: skip


def _warship(table: Table) -> Phrase:
    if table.warship is None:
        return say("The warship is at the start.")
    if table.warship_leaving:
        return say(
            "The warship is on {lane}, and leaves the pirate zone with the next voyage.",
            lane=table.warship,
        )
    return say("The warship is on {lane}, and stays in the Gulf.", lane=table.warship)


def _boat(table: Table) -> Phrase:
    if table.boat is None:
        return say("The pirate boat is at the start.")
    return say("The pirate boat is on {lane}.", lane=table.boat)


def _port(table: Table) -> Phrase:
    if table.closing:
        return say("This is the last round.")
    launches = table.port - TOKENS_DRAWN + 1
    if launches <= 0 or table.round >= table.round_limit:
        return say("No more ships will be loaded: the game ends with this round or the next.")
    return say_n(
        "The port's {tokens} tokens will load {n} more ship, and then the game ends.",
        "The port's {tokens} tokens will load {n} more ships, and then the game ends.",
        launches,
        tokens=table.port,
    )


def _reporter(table: Table, vessel: Vessel, seats: Seats) -> list[Phrase]:
    return _figures(table, seats, "reporter") if table.reporter_aboard == vessel else []


def _figures(table: Table, seats: Seats, *roles: Role) -> list[Phrase]:
    return [_figure(role, table.figures[role], seats) for role in roles if role in table.figures]


def _figure(role: Role, seat: int, seats: Seats) -> Phrase:
    return say("{role}: {name}.", role=Noun(role), name=seats.marked(seat))


def earlier_courses(view: View, seats: Seats) -> Iterator[list[Phrase]]:
    """List each player's last few revealed courses, so that habits can be spotted."""
    laid_by: dict[str, int] = {}
    lanes: dict[tuple[int, Role], list[Lane]] = defaultdict(list)
    for event in view.seen:
        if type(event) is CardLaid:
            laid_by[event.place] = event.seat
        elif type(event) is Moved and in_zone(event.lane, event.field):
            role = _STEERED_BY.get(event.vessel, "captain")
            lanes[laid_by[event.vessel], role].append(event.lane)
    for seat in range(view.table.players):
        habits = [
            say(
                "{role}: {lanes}.",
                role=Noun(role),
                lanes=", ".join(lanes[seat, role][-_COURSES:]),
            )
            for role in _STEERING
            if (seat, role) in lanes
        ]
        if habits:
            yield [say("{name} –", name=seats.marked(seat)), *habits]
