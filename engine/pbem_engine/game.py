"""A game: the position, and beside it the moves and events that led there."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from random import Random

from pbem_engine import rounds
from pbem_engine.events import Event
from pbem_engine.memory import Memory, shown_to
from pbem_engine.moves import Move
from pbem_engine.pieces import CARGOES, TOKENS_OF_EACH_CARGO, Cargo
from pbem_engine.refusals import IllegalMove, why_not
from pbem_engine.ruleset import STANDARD, RuleSet
from pbem_engine.state import State
from pbem_engine.view import Question, ShipView, Table, View


def shuffle_port(size: int, rng: Random) -> tuple[Cargo, ...]:
    """Draw a random stack of cargo tokens. This is the only chance in the game."""
    return tuple(rng.sample(CARGOES * TOKENS_OF_EACH_CARGO, size))


@dataclass(slots=True)
class Game:
    port: tuple[Cargo, ...]  # as at set-up
    state: State
    log: list[Event]
    moves: list[tuple[int, Move]] = field(default_factory=list)
    _log_lengths: list[int] = field(default_factory=list)  # before each move
    _memories: dict[int, Memory] = field(default_factory=dict)

    @staticmethod
    def start(players: int, port: Sequence[Cargo], rules: RuleSet = STANDARD) -> "Game":
        state = State.set_up(rules, players, port)
        return Game(tuple(port), state, rounds.run_to_question(state, []))

    def copy(self) -> "Game":
        memories = {seat: memory.copy() for seat, memory in self._memories.items()}
        return Game(
            self.port, self.state.copy(), self.log.copy(), self.moves.copy(),
            self._log_lengths.copy(), memories,
        )  # fmt: skip

    @property
    def over(self) -> bool:
        return self.state.decision is None

    @property
    def seat(self) -> int:
        """The seat that must move next. It means nothing once the game is over."""
        return self.state.seat

    @property
    def legal(self) -> Sequence[Move]:
        """The awaited seat's legal moves. Show them to nobody else: they reveal its secrets."""
        return self.state.legal

    def play(self, seat: int, move: Move) -> list[Event]:
        """Make the move and return its events, or raise IllegalMove and change nothing."""
        state = self.state
        if seat != state.seat or move not in state.legal:
            raise IllegalMove(why_not(self.view(seat), move))
        events = rounds.answer(state, move)
        self.moves.append((seat, move))
        self._log_lengths.append(len(self.log))
        self.log += events
        return events

    def news(self, seat: int, since: int | None) -> list[Event]:
        """Return the events shown to the seat after `since` moves; with None, all of them."""
        if since is None:
            return shown_to(seat, self.log)
        if since >= len(self.moves):
            return []
        return shown_to(seat, self.log[self._log_lengths[since] :])

    def history(self, seat: int) -> list[list[Event]]:
        """Return the events shown to the seat: a list for the set-up, then one for each move."""
        edges = [0, *self._log_lengths, len(self.log)]
        return [shown_to(seat, self.log[start:end]) for start, end in pairwise(edges)]

    def view(self, seat: int) -> View:
        memory = self._memories.get(seat)
        if memory is None:
            memory = self._memories[seat] = Memory(seat)
        memory.catch_up(self.log)
        legal = tuple(self.state.legal) if seat == self.state.seat else ()
        return View(seat, self.table(), memory.secrets(), tuple(memory.seen), legal)

    def table(self) -> Table:
        """Copy the public part of the state. Views get nothing else from it but legal moves."""
        state = self.state
        ships = [
            ShipView(ship.colour, ship.crew.copy(), ship.lane, ship.field, ship.held)
            for ship in state.ships
        ]
        question = None
        if state.decision:
            question = Question(
                state.seat, state.decision, state.offered, state.candidates, state.ship
            )
        return Table(
            state.rules, state.round, state.round_limit, state.closing, state.launching,
            len(state.port), state.active, tuple(state.scores), tuple(ships), state.warship,
            state.warship_field, state.boat, state.figures.copy(), state.reporter_aboard,
            tuple(state.cards), question, state.winners,
        )  # fmt: skip
