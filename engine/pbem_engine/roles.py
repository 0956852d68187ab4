"""What each role does once it is taken: what it is shown, what it is asked, and its answer."""

from collections.abc import Callable, Sequence

from pbem_engine import events as ev
from pbem_engine import moves
from pbem_engine.events import Events
from pbem_engine.pieces import (
    COLOURS,
    LANES,
    ROUTE,
    ROUTE_LANES,
    TOKENS_DRAWN,
    Colour,
    Decision,
    Lane,
    Place,
    Role,
    in_zone,
)
from pbem_engine.ruleset import RuleSet
from pbem_engine.state import Ship, State

_DISTINCT_SAILS = tuple(move for move in moves.SAILS if move.lane != move.hide)


def _shipowner(state: State, seat: int, events: Events) -> None:
    drawn = tuple(state.port[:TOKENS_DRAWN])
    events.append(ev.Drew((seat,), drawn))
    busy = [ship.colour for ship in state.ships]
    free = next(colour for colour in COLOURS if colour not in busy)
    state.ask(seat, "load", [moves.LOADS[cargo] for cargo in dict.fromkeys(drawn)], free)


def load(state: State, move: moves.Load, events: Events) -> None:
    assert state.ship
    drawn = state.port[:TOKENS_DRAWN]
    drawn.remove(move.cargo)
    state.port = state.port[TOKENS_DRAWN:] + drawn
    state.ships.append(Ship(state.ship, move.cargo, {"shipowner": state.seat}))
    events += ev.Launched(state.seat, state.ship), ev.Loaded((state.seat,), state.ship, move.cargo)


def _insurer(state: State, seat: int, events: Events) -> None:
    ship = state.ships[-1]
    ship.crew["insurer"] = seat
    events.append(ev.SawCargo((seat,), ship.colour, ship.cargo))
    state.ask(seat, "insure", moves.INSURES, ship.colour)


def insure(state: State, move: moves.Insure, events: Events) -> None:
    ship = state.ships[-1]
    owner = ship.crew["shipowner"]
    state.handed = move.level
    events.append(ev.PolicyOffered(state.seat, ship.colour))
    events.append(ev.HandedPolicy((state.seat, owner), ship.colour, move.level))
    state.ask(owner, "policy", moves.POLICIES, ship.colour)


def place_policy(state: State, move: moves.Policy, events: Events) -> None:
    assert state.handed
    ship = state.ships[-1]
    ship.policy = state.handed if move.accept else "none"
    state.handed = None
    events.append(ev.PolicyPlaced(state.seat, ship.colour))
    events.append(ev.ChosePolicy((state.seat,), ship.colour, move.accept, ship.policy))


def _captain(state: State, seat: int, events: Events) -> None:
    ship, deck = state.ships[-1], state.deck
    assert ship.policy
    ship.crew["captain"] = seat
    if "unknown" in state.cards:
        deck[state.cards.pop("unknown")] += 1
    events.append(ev.SawPolicy((seat,), ship.colour, ship.policy))
    events.append(ev.SawDeck((seat,), tuple(deck.values())))
    # The deck is whole at this moment, so any two cards can be had.
    state.ask(seat, "sail", sails(state.rules), ship.colour)


def sails(rules: RuleSet) -> Sequence[moves.Sail]:
    return _DISTINCT_SAILS if rules.distinct_decoy else moves.SAILS


def sail(state: State, move: moves.Sail, events: Events) -> None:
    _lay(state, "unknown", move.hide, events)
    _lay(state, state.ships[-1].colour, move.lane, events)


def call_for_steering(state: State, events: Events) -> None:
    """Ask the captain on the Gulf's first field to steer. At most one ship can be there."""
    for ship in state.ships:
        if ship.lane and not ship.held and in_zone(ship.lane, ship.field + 1):
            lanes = ROUTE_LANES[ROUTE[ship.lane]]
            _ask_for_card(state, ship.crew["captain"], "steer", lanes, events, ship.colour)


def steer(state: State, move: moves.Steer, events: Events) -> None:
    assert state.ship
    _lay(state, state.ship, move.lane, events)


def _officer(state: State, seat: int, events: Events) -> None:
    state.figures["officer"] = seat
    lanes = ROUTE_LANES[ROUTE[state.warship]] if state.warship else LANES
    _ask_for_card(state, seat, "patrol", lanes, events)


def patrol(state: State, move: moves.Patrol, events: Events) -> None:
    _lay(state, "warship", move.lane, events)


def _reporter(state: State, seat: int, events: Events) -> None:
    state.figures["reporter"] = seat
    state.reporter_aboard = None
    ships = [moves.BOARDS[ship.colour] for ship in state.ships if not ship.held]
    state.ask(seat, "board", [*ships, moves.BOARDS["warship"]])


def board(state: State, move: moves.Board, events: Events) -> None:
    state.reporter_aboard = move.vessel
    events.append(ev.Boarded(state.seat, move.vessel))
    if move.vessel in state.cards:
        events.append(ev.SawCard((state.seat,), move.vessel, state.cards[move.vessel]))
    _ask_for_card(state, state.seat, "report", LANES, events)


def report(state: State, move: moves.Report, events: Events) -> None:
    _lay(state, "report", move.lane, events)


def _pirate(state: State, seat: int, events: Events) -> None:
    state.figures["pirate"] = seat
    state.boat = None
    events.append(ev.SawCard((seat,), "report", state.cards["report"]))
    _ask_for_card(state, seat, "raid", LANES, events)


def raid(state: State, move: moves.Raid, events: Events) -> None:
    _lay(state, "boat", move.lane, events)


def _negotiator(state: State, seat: int, events: Events) -> None:
    state.figures["negotiator"] = seat


def _ask_for_card(
    state: State,
    seat: int,
    decision: Decision,
    lanes: tuple[Lane, ...],
    events: Events,
    ship: Colour | None = None,
) -> None:
    deck, cards = state.deck, moves.ONE_CARDS[decision]
    events.append(ev.SawDeck((seat,), tuple(deck.values())))
    is_spare = state.rules.spare_cards and decision != "steer"
    state.ask(seat, decision, [cards[lane] for lane in lanes if is_spare or deck[lane]], ship)


def _lay(state: State, place: Place, lane: Lane, events: Events) -> None:
    state.deck[lane] -= state.rules.is_from_deck(place)
    state.cards[place] = lane
    events += ev.CardLaid(state.seat, place), ev.ChoseCard((state.seat,), place, lane)


CARRY_OUT: dict[Role, Callable[[State, int, Events], None]] = {
    "shipowner": _shipowner,
    "insurer": _insurer,
    "captain": _captain,
    "officer": _officer,
    "reporter": _reporter,
    "pirate": _pirate,
    "negotiator": _negotiator,
}
