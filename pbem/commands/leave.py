"""Leaving a game, and leaving the service."""

from pbem.commands.consent import MATTERS, Matter, ask_consent
from pbem.commands.join import decline
from pbem.commands.registry import LOBBY, command
from pbem.commands.request import Refused, Request
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store import games
from pbem.store.models import UNDER_WAY, Consent
from pbem.gameplay import attendance, contact, seats
from pbem.gameplay.context import Desk
from pbem.gameplay.notifications import Intent, proclaim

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
    is_idle = request.sitting.has_begun and member.seat is None and not member.moderates
    if member.watches or is_idle:
        member.watches, member.state = False, "joined" if member.moderates else "gone"
        request.answer.tell("receipt", say("Done"), say("You are no longer watching this game."))
    elif not request.sitting.has_begun:
        decline(request, typed)
    elif member.seat is None:
        raise Refused(say("You have no seat in this game."), _STILL_MODERATOR)
    else:
        ask_consent(request, member, "resign")


def _ask_to_resign(desk: Desk, consent: Consent) -> Intent:
    note = say(
        "You have asked to resign. For a few days off, write {away} instead.",
        away=Command("away", {"duration": "3d"}),
    )
    meaning = say("A bot takes your seat for the rest of the game.")
    return Intent("confirm", say("Do you want to resign?"), [note], {"confirm": [meaning]})


def _resign(request: Request, consent: Consent) -> None:
    if request.member.seat is None:
        raise Refused(say("You have no seat in this game."))
    proclaim(request.sitting, say("{name} resigns.", name=request.member.name))
    seats.give_to_bot(request.sitting, request.member)
    if request.member.moderates:
        request.answer.tell("receipt", say("Done"), _STILL_MODERATOR)


@command(
    "forget me",
    who="anyone",
    help=say("{it} removes your address, name and words.", it=Command("forget me")),
)
def forget_me(request: Request, typed: Command) -> None:
    ask_consent(request, request.person, "forget me")


def _ask_to_forget(desk: Desk, consent: Consent) -> Intent:
    note = say("You have asked us to forget you. This cannot be undone.")
    meaning = say("Bots take your seats, and your address, name and words are removed.")
    return Intent("confirm", say("Shall we forget you?"), [note], {"confirm": [meaning]})


def _forget(request: Request, consent: Consent) -> None:
    desk, person = request.desk, request.person
    person.stopped = True
    contact.withdraw(desk, person)
    for member, stored in games.memberships(desk.session, person.id):
        sitting = desk.sitting(stored.id)
        if stored.state in UNDER_WAY and member.moderates:  # there was nobody to hand it to
            attendance.end(sitting, say("Its moderator has called the game off."))
        elif stored.state in UNDER_WAY and member.seat is not None:
            seats.give_to_bot(sitting, member)
    request.answer.is_farewell = True
    note = say("Your address, name and words are removed. This is our last mail to you.")
    request.answer.tell("receipt", say("You are forgotten"), note)


MATTERS["resign"] = Matter(_ask_to_resign, _resign)
MATTERS["forget me"] = Matter(_ask_to_forget, _forget)
