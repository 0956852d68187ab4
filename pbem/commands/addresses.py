"""`add address` and `set address`, which the new address must confirm."""

from pbem.commands.consent import CONSENT_KINDS, VALID_FOR, ConsentKind, ask_consent, confirmation
from pbem.commands.effects import Effects, PersonChanged, Refused, receipt
from pbem.commands.invitations import one_address
from pbem.commands.registry import command
from pbem.commands.request import Request
from pbem.commands.status import copies_of_questions
from pbem.gameplay import contact, hooks, lobby
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store import games, people, tokens
from pbem.store.models import FINISHED, Consent, Person

_MOST_UNCONFIRMED_ADDRESSES = 5
_EXAMPLE = {"addresses": "kim@example.org"}


@command(
    "add address", who="guest", help=say("{it} lets you reply from there too."), example=_EXAMPLE
)
@command(
    "set address", who="guest", help=say("{it} sends your mail there instead."), example=_EXAMPLE
)
def change_address(request: Request, typed: Command) -> Effects:
    uow, person = request.uow, request.person
    address = one_address(request, typed).address
    owner = people.by_address(uow.session, address)
    if owner is person:
        return _adopt(request, address, typed.verb)
    owner = owner or people.find_or_add(uow.session, address)
    pending = (c for c in tokens.open_consents(uow.session, person.id) if c.address)
    if sum(uow.now - c.asked_at < VALID_FOR for c in pending) >= _MOST_UNCONFIRMED_ADDRESSES:
        raise Refused(say("Too many of your addresses are waiting to be confirmed."))
    if not lobby.may_approach(owner):
        raise Refused(say(
            "{address} has had a mail from us, and we write only once. Send {help} from there,"
            " and then try again.",
            address=address, help=Command("help"),
        ))  # fmt: skip
    # It goes to the person, not the seat: until it is confirmed, the address learns of no game.
    asked = ask_consent(request, person, typed.verb, address)
    note = say(
        "It takes effect when {address} has answered the mail that we send there.", address=address
    )
    return [asked, receipt(say("Please confirm from the new address"), note)]


def _ask_for_address(uow: UnitOfWork, consent: Consent) -> Notification:
    old = people.by_id(uow.session, consent.person_id).address
    note = say(
        "{address} plays Atalanta by mail, and says that this address is theirs too.", address=old
    )
    if consent.matter == "set address":
        meaning = say("The games' mail comes here from now on.")
    else:
        meaning = say("Replies from this address count as yours.")
    return confirmation(say("Is this your address?"), meaning, note)


def _confirm_address(request: Request, consent: Consent) -> Effects:
    assert consent.address
    session, person = request.uow.session, request.person
    other = people.by_address(session, consent.address)
    if other and other is not person:
        _take_over(request, other)
    return [PersonChanged(person), *_adopt(request, consent.address, consent.matter)]


def _take_over(request: Request, other: Person) -> None:
    """Merge another person into the writer. Refuse if they hold a seat, with its secrets."""
    uow, person = request.uow, request.person
    theirs = [
        (m, stored)
        for m, stored in games.memberships(uow.session, other.id)
        if stored.state not in FINISHED
    ]
    if other.address in uow.settings.admins or any(m.state == "joined" for m, _ in theirs):
        raise Refused(say(
            "This address is in use here by itself, and cannot be joined to another. Nobody may"
            " have two seats."
        ))  # fmt: skip
    mine = {stored.id for _, stored in games.memberships(uow.session, person.id)}
    for member, stored in theirs:
        if stored.id in mine:
            if stored.state == "lobby" and member.state != "declined":
                lobby.decline(uow.lock_game(stored.id), member)
            member.state = "gone"
    for hook in hooks.ON_MERGE:
        hook(uow, other, person)
    people.merge(uow.session, other, into=person)


def _adopt(request: Request, address: str, verb: str) -> Effects:
    headline = say("Your address is set")
    if verb == "add address":
        return [
            receipt(headline, say("Replies from {address} now count as yours.", address=address))
        ]
    request.person.address = address
    contact.heard_from(request.uow, request.person, address)
    note = say("Your mail now goes to {address}.", address=address)
    return [*copies_of_questions(request), receipt(headline, note)]


CONSENT_KINDS["add address"] = CONSENT_KINDS["set address"] = ConsentKind(
    _ask_for_address, _confirm_address
)
