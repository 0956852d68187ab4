"""What the cards that are missing from the deck say about the courses."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import permutations

from pbem_engine.pieces import LANES, ROUTE, ROUTE_LANES, Lane, Place
from pbem_engine.view import View

# One way in which the face-down cards may lie.
Layout = Mapping[Place, Lane]


def unexplained(view: View) -> list[Lane]:
    """Return the cards that are missing from the deck, less those that the seat knows."""
    each, deck = view.table.rules.cards, view.secrets.deck
    missing = [lane for lane in LANES for _ in range(each - deck[lane])]
    for place, lane in view.secrets.cards.items():
        if view.table.rules.is_from_deck(place):
            missing.remove(lane)
    return missing


def layouts(view: View) -> tuple[Layout, ...]:
    """Return each way the deck's missing cards can lie. Spare cards are in no layout."""
    table, known = view.table, view.secrets.cards
    at_sea: dict[Place, Lane | None] = {ship.colour: ship.lane for ship in table.ships}
    at_sea["warship"] = table.warship
    places: list[tuple[Place, tuple[Lane, ...]]] = []
    for place in filter(table.rules.is_from_deck, table.face_down):
        lane = at_sea.get(place)
        if place in known:
            places.append((place, (known[place],)))
        else:
            places.append((place, ROUTE_LANES[ROUTE[lane]] if lane else LANES))
    each, deck = table.rules.cards, view.secrets.deck
    missing = tuple([lane for lane in LANES for _ in range(each - deck[lane])])
    return _layouts(tuple(places), missing)


def ships_expected(view: View) -> dict[Lane, float]:
    """Return the mean number of merchant ships that will be in the pirate zone on each lane."""
    ships, possible = dict.fromkeys(LANES, 0.0), layouts(view)
    for ship in view.table.ships:
        if ship.exposed:
            for layout in possible:
                ships[layout[ship.colour]] += 1 / len(possible)
    return ships


@lru_cache(maxsize=4096)
def _layouts(
    places: tuple[tuple[Place, tuple[Lane, ...]], ...], missing: tuple[Lane, ...]
) -> tuple[Layout, ...]:
    return tuple(
        {place: lane for (place, _), lane in zip(places, order, strict=True)}
        for order in dict.fromkeys(permutations(missing))
        if all(lane in options for (_, options), lane in zip(places, order, strict=True))
    )
