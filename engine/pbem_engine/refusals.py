"""Why a move is refused. Judged from the mover's view alone, so a refusal tells no secret."""

from dataclasses import dataclass

from pbem_engine import moves
from pbem_engine.events import Took
from pbem_engine.moves import Move
from pbem_engine.pieces import ROUTE, SHIP_ROLES, Cargo, Colour, Lane, Role, Route
from pbem_engine.view import Question, View


@dataclass(frozen=True, slots=True)
class GameIsOver:
    pass


@dataclass(frozen=True, slots=True)
class NotYourTurn:
    question: Question


@dataclass(frozen=True, slots=True)
class OtherQuestion:
    question: Question


@dataclass(frozen=True, slots=True)
class FigureOnBoard:
    role: Role
    ship: Colour | None


@dataclass(frozen=True, slots=True)
class RoleTaken:
    role: Role
    seat: int


@dataclass(frozen=True, slots=True)
class RoleLeftOut:
    role: Role
    closing: bool


@dataclass(frozen=True, slots=True)
class NotDrawn:
    cargo: Cargo
    drawn: tuple[Cargo, ...]


@dataclass(frozen=True, slots=True)
class OffRoute:
    ship: Colour | None  # None: the warship
    route: Route


@dataclass(frozen=True, slots=True)
class LaneEmpty:
    lane: Lane


@dataclass(frozen=True, slots=True)
class SameDecoy:
    lane: Lane


@dataclass(frozen=True, slots=True)
class CannotBoard:
    ship: Colour
    held: bool  # or else it is free, in port


@dataclass(frozen=True, slots=True)
class EmptyRansom:
    pass


Refusal = (
    GameIsOver | NotYourTurn | OtherQuestion | FigureOnBoard | RoleTaken | RoleLeftOut | NotDrawn
    | OffRoute | LaneEmpty | SameDecoy | CannotBoard | EmptyRansom
)  # fmt: skip


class IllegalMove(Exception):
    """A move was refused. The game is unchanged."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


def why_not(view: View, move: Move) -> Refusal:
    """Return why a move that is not in `view.legal` is refused."""
    question = view.table.question
    if question is None:
        return GameIsOver()
    if isinstance(move, moves.Take | moves.Pass) and (refusal := against_role(view, move.role)):
        return refusal
    if question.seat != view.seat:
        return NotYourTurn(question)
    if move.decision != question.decision:
        return OtherQuestion(question)
    return _against_pick(view, question, move)


def against_role(view: View, role: Role) -> Refusal | None:
    table = view.table
    for event in view.this_round:
        if isinstance(event, Took) and event.role == role:
            return RoleTaken(role, event.seat)
    if table.on_board(view.seat, role):
        ship = table.ship_with(view.seat, role)
        return FigureOnBoard(role, ship.colour if ship else None)
    if role in SHIP_ROLES and not table.launching:
        return RoleLeftOut(role, table.closing)
    return None


def _against_pick(view: View, question: Question, move: Move) -> Refusal:
    match move:
        case moves.Load(cargo):
            return NotDrawn(cargo, view.secrets.drawn)
        case moves.Sail():
            return SameDecoy(move.lane)
        case moves.OneCard(lane):
            ship = view.table.ship(question.ship)
            at_sea = ship.lane if ship else view.table.warship
            if move.decision in ("steer", "patrol") and at_sea and ROUTE[at_sea] != ROUTE[lane]:
                return OffRoute(question.ship, ROUTE[at_sea])
            return LaneEmpty(lane)
        case moves.Board(vessel) if vessel != "warship":
            return CannotBoard(vessel, held=view.table.ship(vessel) is not None)
        case moves.Ransom():
            return EmptyRansom()
    return OtherQuestion(question)
