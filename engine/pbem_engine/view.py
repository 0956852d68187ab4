"""All that one seat knows. Mails, plans and bots get this and nothing else."""

from collections.abc import Mapping
from typing import NamedTuple

from pbem_engine.events import Event, RoundOpened
from pbem_engine.moves import Move
from pbem_engine.pieces import (
    SHIP_ROLES,
    Cargo,
    Colour,
    Decision,
    Lane,
    Level,
    Place,
    Role,
    Score,
    Vessel,
    in_zone,
)
from pbem_engine.ruleset import RuleSet

ONLOOKER = -1  # the seat of one who has none, and is shown only what is public


class ShipView(NamedTuple):
    colour: Colour
    crew: Mapping[Role, int]
    lane: Lane | None  # None at the start
    field: int
    held: bool

    @property
    def exposed(self) -> bool:
        """Whether its next voyage takes it into the pirate zone."""
        return not self.held and (self.lane is None or in_zone(self.lane, self.field + 1))


class Question(NamedTuple):
    """Whom the game waits for, and for which decision. All of it is public."""

    seat: int
    decision: Decision
    role: Role | None  # the role on offer
    candidates: tuple[int, ...]  # for that role, in the order in which they are asked
    ship: Colour | None  # the ship that it is about


class Table(NamedTuple):
    """The public part of a position."""

    rules: RuleSet
    round: int
    round_limit: int
    closing: bool
    launching: bool  # whether this round has a shipowner, an insurer and a captain
    port: int
    active: int
    scores: tuple[Score, ...]
    ships: tuple[ShipView, ...]
    warship: Lane | None  # None unless it is at sea
    warship_field: int
    boat: Lane | None
    figures: Mapping[Role, int]  # officer, reporter, pirate and negotiator, while on the board
    reporter_aboard: Vessel | None
    face_down: tuple[Place, ...]
    question: Question | None
    winners: tuple[int, ...]

    @property
    def players(self) -> int:
        return len(self.scores)

    @property
    def warship_leaving(self) -> bool:
        """Whether its next voyage takes it out of the zone, so that it meets nobody."""
        return self.warship is not None and not in_zone(self.warship, self.warship_field + 1)

    def ship(self, colour: str | None) -> ShipView | None:
        for ship in self.ships:
            if ship.colour == colour:
                return ship
        return None

    def ship_with(self, seat: int, role: Role) -> ShipView | None:
        """Return the ship on which that seat's shipowner, insurer or captain stands."""
        for ship in self.ships:
            if ship.crew.get(role) == seat:
                return ship
        return None

    def on_board(self, seat: int, role: Role) -> bool:
        """Whether that seat's figure is on the board, so that it cannot take the role."""
        if role in SHIP_ROLES:
            return self.ship_with(seat, role) is not None
        return self.figures.get(role) == seat


class Secrets(NamedTuple):
    """What a seat was shown of the things that are still face down."""

    cargo: Mapping[Colour, Cargo]
    handed: Mapping[Colour, Level]  # the policy that the insurer offered
    policy: Mapping[Colour, Level]  # the token that lies on the ship
    cards: Mapping[Place, Lane]
    drawn: tuple[Cargo, ...]  # in this round
    deck: Mapping[Lane, int]  # as last seen in this round; empty if not seen
    ransom: Level | None  # on the table now


class View(NamedTuple):
    seat: int
    table: Table
    secrets: Secrets
    seen: tuple[Event, ...]  # everything that the seat was shown, in order
    legal: tuple[Move, ...]  # empty unless the game waits for this seat

    @property
    def score(self) -> Score:
        return self.table.scores[self.seat]

    @property
    def question(self) -> Question | None:
        """The question, if it is this seat's."""
        return self.table.question if self.legal else None

    @property
    def this_round(self) -> tuple[Event, ...]:
        start = len(self.seen) - 1
        while type(self.seen[start]) is not RoundOpened:
            start -= 1
        return self.seen[start:]
