"""What only the reader knows."""

from collections.abc import Iterator, Mapping

from pbem.language.phrase import Noun, Phrase, say
from pbem_engine.pieces import Colour, Lane, Place
from pbem_engine.view import Secrets, View


def secrets(view: View) -> Iterator[Phrase]:
    known = view.secrets
    if known.drawn:
        yield say("Your draw this round: {tokens}.", tokens=[Noun(each) for each in known.drawn])
    for colour in (ship.colour for ship in view.table.ships):
        ship = Noun(colour)
        if colour in known.cargo:
            yield say("{ship} carries {cargo}.", ship=ship, cargo=Noun(known.cargo[colour]))
        if colour in known.handed and known.handed[colour] != known.policy.get(colour):
            policy = Noun(f"policy {known.handed[colour]}")
            yield say("The insurer's offer for {ship}: {policy}.", ship=ship, policy=policy)
        if colour in known.policy:
            policy = Noun(f"policy {known.policy[colour]}")
            yield say("{ship} has {policy}.", ship=ship, policy=policy)
    for place, lane in known.cards.items():
        yield hidden_card(place, lane)
    if known.deck:
        yield deck_counts(known.deck)
    if known.ransom:
        yield say("On the table lies {ransom}.", ransom=Noun(f"ransom {known.ransom}"))


def known_of_ship(known: Secrets, colour: Colour) -> Iterator[Phrase]:
    things = [Noun(known.cargo[colour])] if colour in known.cargo else []
    if colour in known.policy:
        things.append(Noun(f"policy {known.policy[colour]}"))
    if things:
        yield say("Secret: {things}.", things=things)


def deck_counts(deck: Mapping[Lane, int]) -> Phrase:
    counts = ", ".join(f"{lane}×{count}" for lane, count in deck.items())
    return say("The deck, when you looked through it: {counts}.", counts=counts)


def hidden_card(place: Place, lane: Lane) -> Phrase:
    if place == "unknown":
        return say("Your decoy, the unknown course, is {lane}.", lane=lane)
    if place == "report":
        return say("The report says {lane}.", lane=lane)
    return say("The card on {vessel} is {lane}.", vessel=Noun(place), lane=lane)
