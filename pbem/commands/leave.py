"""Leaving a game, and leaving the service."""

from pbem.commands.consent import CONSENT_KINDS, ConsentKind, ask_consent
from pbem.commands.join import decline
from pbem.commands.registry import LOBBY, command
from pbem.commands.request import Refused, Request
from pbem.gameplay import attendance, contact, seats
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification, record_and_announce
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store import games
from pbem.store.models import UNDER_WAY, Consent

_STILL_MODERATOR = say(
    "You are still the moderator. To leave altogether, write {hand_over} and then {resign}.",
    hand_over=Command("moderator", {"who": "Kim"}),
    resign=Command("resign"),
)


@command(
    "resign",
    who="member",
    when=(*LOBBY, *UNDER_WAY),
    help=say("{it} takes you out of the game.", it=Command("resign")),
)
def resign(request: Request, typed: Command) -> None:
    member = request.member
    is_idle = request.game.has_begun and member.seat is None and not member.moderates
    if member.watches or is_idle:
        member.watches, member.state = False, "joined" if member.moderates else "gone"
        request.answer.tell("receipt", say("Done"), say("You are no longer watching this game."))
    elif not request.game.has_begun:
        decline(request, typed)
    elif member.seat is None:
        raise Refused(say("You have no seat in this game."), _STILL_MODERATOR)
    else:
        ask_consent(request, member, "resign")


def _ask_to_resign(uow: UnitOfWork, consent: Consent) -> Notification:
    note = say(
        "You have asked to resign. For a few days off, write {away} instead.",
        away=Command("away", {"duration": "3d"}),
    )
    meaning = say("A bot takes your seat for the rest of the game.")
    return Notification("confirm", say("Do you want to resign?"), [note], {"confirm": [meaning]})


def _resign(request: Request, consent: Consent) -> None:
    if request.member.seat is None:
        raise Refused(say("You have no seat in this game."))
    record_and_announce(request.game, say("{name} resigns.", name=request.member.name))
    seats.give_to_bot(request.game, request.member)
    if request.member.moderates:
        request.answer.tell("receipt", say("Done"), _STILL_MODERATOR)


@command(
    "forget me",
    who="anyone",
    help=say("{it} removes your address, name and words.", it=Command("forget me")),
)
def forget_me(request: Request, typed: Command) -> None:
    ask_consent(request, request.person, "forget me")


def _ask_to_forget(uow: UnitOfWork, consent: Consent) -> Notification:
    note = say("You have asked us to forget you. This cannot be undone.")
    meaning = say("Bots take your seats, and your address, name and words are removed.")
    return Notification("confirm", say("Shall we forget you?"), [note], {"confirm": [meaning]})


def _forget(request: Request, consent: Consent) -> None:
    uow, person = request.uow, request.person
    person.stopped = True
    contact.withdraw(uow, person)
    for member, stored in games.memberships(uow.session, person.id):
        game = uow.lock_game(stored.id)
        if stored.state in UNDER_WAY and member.moderates:  # there was nobody to hand it to
            attendance.end(game, say("Its moderator has called the game off."))
        elif stored.state in UNDER_WAY and member.seat is not None:
            seats.give_to_bot(game, member)
    request.answer.is_farewell = True
    note = say("Your address, name and words are removed. This is our last mail to you.")
    request.answer.tell("receipt", say("You are forgotten"), note)


CONSENT_KINDS["resign"] = ConsentKind(_ask_to_resign, _resign)
CONSENT_KINDS["forget me"] = ConsentKind(_ask_to_forget, _forget)
