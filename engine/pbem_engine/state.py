"""The true position, secrets and all. Only the rules may look at it; others get a view."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem_engine.moves import Move
from pbem_engine.pieces import (
    LANES,
    Cargo,
    Colour,
    Decision,
    Lane,
    Level,
    Place,
    Points,
    Role,
    Score,
    Vessel,
)
from pbem_engine.ruleset import RuleSet


@dataclass(slots=True)
class Ship:
    """A merchant ship that is not free."""

    colour: Colour
    cargo: Cargo
    crew: dict[Role, int]  # shipowner, insurer and captain, as they come aboard
    policy: Level | None = None
    lane: Lane | None = None  # None at the start
    field: int = 0
    held: bool = False

    def copy(self) -> "Ship":
        return Ship(
            self.colour, self.cargo, self.crew.copy(), self.policy, self.lane, self.field, self.held
        )


@dataclass(slots=True)
class State:
    rules: RuleSet
    port: list[Cargo]  # from the top
    scores: list[Score]
    deck: dict[Lane, int]
    cards: dict[Place, Lane]  # lying face down
    ships: list[Ship]  # in order of launch, which is also their order of seizure
    figures: dict[Role, int]  # officer, reporter, pirate and negotiator, while on the board
    round_limit: int
    round: int = 0
    closing: bool = False
    launching: bool = False  # whether this round has a shipowner, an insurer and a captain
    step: int = 0  # how far the round has come
    active: int = 0
    warship: Lane | None = None  # None unless it is at sea
    warship_field: int = 0
    boat: Lane | None = None
    reporter_aboard: Vessel | None = None
    # The question that the game waits for.
    seat: int = 0
    decision: Decision | None = None
    legal: Sequence[Move] = ()
    offered: Role | None = None
    candidates: tuple[int, ...] = ()
    ship: Colour | None = None  # which the question is about
    handed: Level | None = None  # a policy or a ransom that awaits its answer
    negotiations: tuple[Colour, ...] = ()  # still to come in this round
    winners: tuple[int, ...] = ()

    @staticmethod
    def set_up(rules: RuleSet, players: int, port: Sequence[Cargo]) -> "State":
        deck = dict.fromkeys(LANES, rules.cards)
        return State(rules, list(port), [Score()] * players, deck, {}, [], {}, 2 * len(port))

    def copy(self) -> "State":
        return State(
            self.rules, self.port.copy(), self.scores.copy(), self.deck.copy(), self.cards.copy(),
            [ship.copy() for ship in self.ships], self.figures.copy(), self.round_limit,
            self.round, self.closing, self.launching, self.step, self.active, self.warship,
            self.warship_field, self.boat, self.reporter_aboard, self.seat, self.decision,
            self.legal, self.offered, self.candidates, self.ship, self.handed, self.negotiations,
            self.winners,
        )  # fmt: skip

    def ask(
        self, seat: int, decision: Decision, legal: Sequence[Move], ship: Colour | None = None
    ) -> None:
        self.seat, self.decision, self.legal, self.ship = seat, decision, legal, ship

    def ship_of(self, colour: Colour | None) -> Ship:
        for ship in self.ships:
            if ship.colour == colour:
                return ship
        raise LookupError(colour)

    def score(self, *points: Points) -> tuple[Points, ...]:
        for seat, _, track, amount in points:
            self.scores[seat] = self.scores[seat].plus(track, amount)
        return points

    def free(self, ship: Ship) -> None:
        """Take the ship off the board, and send everybody aboard home."""
        self.ships.remove(ship)
        if self.reporter_aboard == ship.colour:
            self.reporter_aboard = None
            del self.figures["reporter"]
