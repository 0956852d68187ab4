"""What the cards that are missing from the deck say about the courses."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from pbem_engine.pieces import LANES, ROUTE, ROUTE_LANES, Colour, Lane
from pbem_engine.view import Table, View

Cards = tuple[Lane, ...]  # in the order of LANES


class Layout(NamedTuple):
    """The captains' face-down cards. None stands for a card that is not there, or not known."""

    unknown: Lane | None
    new: Lane | None  # on the ship at the start
    steered: Lane | None  # on the ship on the Gulf's first field


class Scene(NamedTuple):
    """The public facts by which a round's cards are chosen. It is small, so it keys the caches."""

    has_new: bool
    has_steered: bool
    warship_lanes: Cards  # which the officer may choose
    warship_leaving: bool
    distinct_decoy: bool


def scene_of(table: Table) -> Scene:
    new, steered = ships_in_danger(table)
    lanes = ROUTE_LANES[ROUTE[table.warship]] if table.warship else LANES
    return Scene(bool(new), bool(steered), lanes, table.warship_leaving, table.rules.distinct_decoy)


def ships_in_danger(table: Table) -> tuple[Colour | None, Colour | None]:
    """Return the new ship and the steered one. No other can be seized or escorted."""
    new = steered = None
    for ship in table.ships:
        if ship.lane is None:
            new = ship.colour
        elif ship.exposed:
            steered = ship.colour
    return new, steered


def missing(view: View) -> Cards:
    """Return the cards that are missing from the deck, less the report."""
    rules, deck = view.table.rules, view.secrets.deck
    cards = [lane for lane in LANES for _ in range(rules.cards - deck[lane])]
    if "report" in view.secrets.cards and rules.is_from_deck("report"):
        cards.remove(view.secrets.cards["report"])
    return tuple(cards)


def unexplained(view: View) -> list[Lane]:
    """Return the cards that are missing from the deck, less those that the seat knows."""
    cards = list(missing(view))
    for place, lane in view.secrets.cards.items():
        if place != "report" and view.table.rules.is_from_deck(place):
            cards.remove(lane)
    return cards


def known_layout(view: View) -> Layout:
    """Return the captains' cards that the seat has seen."""
    (new, steered), cards = ships_in_danger(view.table), view.secrets.cards
    return Layout(cards.get("unknown"), new and cards.get(new), steered and cards.get(steered))


def layouts(scene: Scene, cards: Cards, known: Layout) -> Iterator[Layout]:
    """Yield each way in which the captains can have laid exactly these cards."""
    for order in dict.fromkeys(permutations(cards)):
        new = order[1] if scene.has_new else None
        layout = Layout(order[0], new, order[-1] if scene.has_steered else None)
        if layout.steered and ROUTE[layout.steered] != "gulf":
            continue
        if scene.distinct_decoy and layout.new == layout.unknown:
            continue
        if all(seen in (None, lane) for seen, lane in zip(known, layout, strict=True)):
            yield layout
