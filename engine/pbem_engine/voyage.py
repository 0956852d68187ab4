"""The voyage, and the events when vessels meet."""

from pbem_engine import events as ev
from pbem_engine.events import Events
from pbem_engine.pieces import LAST_FIELD, ROUTE, Lane, Points, Vessel, in_zone
from pbem_engine.state import Ship, State


def voyage(state: State, events: Events) -> None:
    for ship in state.ships.copy():
        if not ship.held:
            _move_ship(state, ship, events)
    _move_warship(state, events)
    state.boat = state.cards["boat"]
    events.append(ev.Moved("boat", state.boat, 1))
    _meet(state, state.boat, events)
    for place in list(state.cards):
        if place != "unknown":
            state.deck[state.cards.pop(place)] += state.rules.is_from_deck(place)


def arrive(state: State, ship: Ship, events: Events) -> None:
    assert ship.policy
    cargo, policy = state.rules.cargo[ship.cargo], state.rules.insurance[ship.policy]
    points = state.score(
        Points(ship.crew["shipowner"], "shipowner", "profit", cargo.profit),
        Points(ship.crew["insurer"], "insurer", "profit", policy.profit),
        Points(ship.crew["captain"], "captain", "security", cargo.security),
    )
    state.free(ship)
    events.append(ev.Arrived(ship.colour, ship.cargo, ship.policy, points))


def _move_ship(state: State, ship: Ship, events: Events) -> None:
    ship.lane = state.cards.get(ship.colour, ship.lane)
    assert ship.lane
    ship.field += 1
    if ship.field > LAST_FIELD[ROUTE[ship.lane]]:
        arrive(state, ship, events)
    else:
        events.append(ev.Moved(ship.colour, ship.lane, ship.field))


def _move_warship(state: State, events: Events) -> None:
    lane, field = state.cards["warship"], state.warship_field + 1
    if in_zone(lane, field):
        state.warship, state.warship_field = lane, field
        events.append(ev.Moved("warship", lane, field))
    else:
        state.warship, state.warship_field = None, 0
        events.append(ev.WarshipLeft(lane))


def _meet(state: State, boat: Lane, events: Events) -> None:
    officer = state.figures["officer"]
    if state.warship == boat:
        points = state.score(
            Points(officer, "officer", "security", 2),
            Points(state.figures["pirate"], "pirate", "piracy", -1),
            *_reporter_points(state, "warship"),
        )
        events.append(ev.Intercepted(boat, points))
    for ship in state.ships:
        if ship.held or not ship.lane or not in_zone(ship.lane, ship.field):
            continue
        if ship.lane == state.warship:
            points = state.score(
                Points(officer, "officer", "security", 1),
                Points(ship.crew["captain"], "captain", "security", 1),
                *_reporter_points(state, "warship", ship.colour),
            )
            events.append(ev.Escorted(ship.colour, ship.lane, points))
        elif ship.lane == boat:
            ship.held = True
            events.append(ev.Seized(ship.colour, boat))


def _reporter_points(state: State, *vessels: Vessel) -> tuple[Points, ...]:
    """Return the reporter's point if the reporter is aboard one of the vessels."""
    if state.reporter_aboard in vessels:
        return (Points(state.figures["reporter"], "reporter", "security", 1),)
    return ()
