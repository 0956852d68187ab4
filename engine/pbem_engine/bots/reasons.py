"""Why the advisor makes a move. Each reason is given only where it is true."""

from enum import Enum, auto
from typing import NamedTuple

from pbem_engine import moves
from pbem_engine.bots.deck import ships_expected, unexplained
from pbem_engine.bots.outlook import stake_in
from pbem_engine.moves import Move
from pbem_engine.pieces import EARNS, RANSOMS, ROUTE, Role
from pbem_engine.view import View


class Reason(Enum):
    """The reason for an advised move. The members' names are a stored format: never rename one."""

    ONLY_MOVE = auto()
    # Offers
    WEAKEST_TRACK = auto()
    ROLES_PAY = auto()
    OWN_PRICE = auto()
    WARSHIP_LEAVING = auto()
    DENY_LOOK = auto()
    # Cargo and policies
    BEST_PROFIT = auto()
    PREMIUM = auto()
    SMALL_STAKE = auto()
    COVER = auto()
    NOTHING_HANDED = auto()
    # Courses
    CALL_ESCORT = auto()
    SHORT_DANGER = auto()
    FALSE_TRAIL = auto()
    KNOWN_SHIP = auto()
    LIKELY_SHIP = auto()
    SPARE_OWN_SHIP = auto()
    DECOY = auto()
    WITNESS = auto()
    LOOK = auto()
    LURE = auto()
    UNREADABLE = auto()
    # Ransoms
    CHEAP_RANSOM = auto()
    SWEETENER = auto()
    ONLY_PIRACY = auto()
    COSTLY_RELEASE = auto()


class Advice(NamedTuple):
    move: Move
    reason: Reason


def reason_for(move: Move, view: View) -> Reason:
    """Return the reason for a move that the normal bot might make."""
    if len(view.legal) == 1:
        return Reason.ONLY_MOVE
    match move:
        case moves.Take(role):
            return _for_role(role, view)
        case moves.Pass():
            return Reason.WARSHIP_LEAVING
        case moves.Load():
            return Reason.BEST_PROFIT
        case moves.Insure(level):
            bets = [values.profit for values in view.table.rules.insurance.values()]
            large = view.table.rules.insurance[level].profit * len(bets) > sum(bets)
            return Reason.PREMIUM if large else Reason.SMALL_STAKE
        case moves.Policy():
            empty = view.secrets.handed[view.table.ships[-1].colour] == "none"
            return Reason.NOTHING_HANDED if empty else Reason.COVER
        case moves.Sail(lane, hide) if lane == hide:
            return Reason.CALL_ESCORT
        case moves.Sail(lane):
            return Reason.SHORT_DANGER if ROUTE[lane] == "africa" else Reason.FALSE_TRAIL
        case moves.OneCard():
            return _for_card(move, view)
        case moves.Board():
            return Reason.LOOK if view.table.warship_leaving else Reason.WITNESS
        case moves.Ransom():
            return _for_ransom(move, view)
    return Reason.ONLY_PIRACY if move.accept else Reason.COSTLY_RELEASE


def _for_role(role: Role, view: View) -> Reason:
    if role == "negotiator" and view.table.on_board(view.seat, "pirate"):
        return Reason.OWN_PRICE
    if role == "reporter" and view.table.warship_leaving:
        return Reason.DENY_LOOK
    return Reason.WEAKEST_TRACK if EARNS[role] in view.score.weakest else Reason.ROLES_PAY


def _for_card(move: moves.OneCard, view: View) -> Reason:
    table, known = view.table, view.secrets.cards
    match move.decision:
        case "patrol" if table.warship_leaving:
            return Reason.DECOY
        case "patrol" | "raid" if any(known.get(ship.colour) == move.lane for ship in table.ships):
            return Reason.KNOWN_SHIP
        case "patrol" | "raid" if ships_expected(view)[move.lane]:
            return Reason.LIKELY_SHIP
        case "raid" if any(s.exposed and any(stake_in(s, view)) for s in table.ships):
            return Reason.SPARE_OWN_SHIP
        case "steer" if not table.warship_leaving and move.lane in unexplained(view):
            return Reason.CALL_ESCORT
        case "report" if not table.warship_leaving and move.lane == known.get("warship"):
            return Reason.LURE
    return Reason.UNREADABLE


def _for_ransom(move: moves.Ransom, view: View) -> Reason:
    if view.table.on_board(view.seat, "pirate"):
        return Reason.OWN_PRICE
    values = view.table.rules.insurance
    cheapest = values[move.level].piracy == min(values[level].piracy for level in RANSOMS)
    return Reason.CHEAP_RANSOM if cheapest else Reason.SWEETENER
