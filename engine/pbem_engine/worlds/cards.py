"""A lane for every course card ever laid, in agreement with what a seat has seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from pbem_engine import events as ev
from pbem_engine.pieces import COLOURS, LANES, ROUTE, ROUTE_LANES, Lane, Place
from pbem_engine.view import View


@dataclass(slots=True)
class Card:
    options: tuple[Lane, ...]
    beside: list[int]  # the cards that were out of the deck when this one was laid
    is_spare: bool = False  # it does not come from the deck
    is_unlike_last: bool = False  # it must differ from the decoy that was laid just before
    # The deck's counts, if the seat looked after this card was laid, with the cards then out.
    looks: list[tuple[list[int], tuple[int, ...]]] = field(default_factory=list)


def sample_cards(
    cards: list[Card], each: int, rng: Random, kept: Sequence[Lane] = ()
) -> list[Lane]:
    """Draw a lane for each card, with `each` cards a lane. The first ones stay as in `kept`."""
    lanes = list(kept)
    dead_ends: set[tuple[int, tuple[Lane, ...]]] = set()

    def fill(number: int) -> bool:
        if number == len(cards):
            return True
        card = cards[number]
        # All that the earlier cards can still change is which of them lie out now.
        out = tuple([lanes[other] for other in card.beside])
        if (number, out) in dead_ends:
            return False
        options = [lane for lane in card.options if card.is_spare or out.count(lane) < each]
        if card.is_unlike_last and lanes[-1] in options:
            options.remove(lanes[-1])
        rng.shuffle(options)
        for lane in options:
            lanes.append(lane)
            agrees = all(_deck(lanes, missing, each) == counts for missing, counts in card.looks)
            if agrees and fill(number + 1):
                return True
            lanes.pop()
        dead_ends.add((number, out))
        return False

    found = fill(len(kept))
    assert found, "the true game agrees with the view"
    return lanes


def _deck(lanes: list[Lane], missing: list[int], each: int) -> tuple[int, ...]:
    out = [lanes[number] for number in missing]
    return tuple(each - out.count(lane) for lane in LANES)


def cards_seen(view: View) -> list[Card]:
    """List every card ever laid, in order, with what the seat knows of it."""
    rules = view.table.rules
    cards: list[Card] = []
    lying: dict[Place, int] = {}
    at_sea: dict[Place, Lane] = {}

    def reveal(place: Place, lane: Lane) -> None:
        if place in lying:
            cards[lying[place]].options = (lane,)

    def out_of_deck() -> list[int]:
        return [number for place, number in lying.items() if rules.is_from_deck(place)]

    for event in view.seen:
        match event:
            case ev.CardLaid(place=place):
                options = ROUTE_LANES[ROUTE[at_sea[place]]] if place in at_sea else LANES
                has_decoy = place in COLOURS and place not in at_sea and rules.distinct_decoy
                cards.append(Card(options, out_of_deck(), not rules.is_from_deck(place), has_decoy))
                lying[place] = len(cards) - 1
            case ev.Moved(vessel="boat"):
                reveal("boat", event.lane)
                lying = {"unknown": lying["unknown"]}
            case ev.Moved():
                reveal(event.vessel, event.lane)
                at_sea[event.vessel] = event.lane
            case ev.Took(role="captain"):
                lying.pop("unknown", None)
            case ev.ChoseCard() | ev.SawCard():
                reveal(event.place, event.lane)
            case ev.SawDeck() if out := out_of_deck():
                cards[max(out)].looks.append((out, event.counts))
            case ev.WarshipLeft():
                reveal("warship", event.decoy)
                del at_sea["warship"]
            case ev.Launched():
                at_sea.pop(event.ship, None)
    return cards
