"""`watch`: a guest who gets the public story."""

from pbem.commands.consent import MATTERS, Matter, game_of
from pbem.commands.invitations import invite_guest, member_at, one_address
from pbem.commands.registry import LOBBY, command
from pbem.commands.request import Refused, Request
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store.models import UNDER_WAY, Consent
from pbem.gameplay import lobby
from pbem.gameplay.context import Desk
from pbem.gameplay.notifications import Intent, proclaim
from pbem.gameplay.seats import drop_guest

MOST_WATCHERS = 10


@command(
    "watch",
    who="moderator",
    when=(*LOBBY, *UNDER_WAY),
    help=say(
        "{it} invites somebody to watch.", it=Command("watch", {"addresses": "lee@example.org"})
    ),
)
def watch(request: Request, typed: Command) -> None:
    sitting, who = request.sitting, one_address(request, typed)
    known = member_at(sitting, who.address)
    if known and (known.watches or (known.plays and known.state in ("joined", *lobby.UNANSWERED))):
        raise Refused(say("That person is in the game already."))
    if known and known.state == "invited":
        raise Refused(say("They have been invited already, and can still answer that mail."))
    if sum(not m.plays and m.state != "gone" for m in sitting.members) >= MOST_WATCHERS:
        raise Refused(say("A game can have {most} watchers at most.", most=MOST_WATCHERS))
    invite_guest(request, who, "watch")
    request.answer.changed = True


def _ask_to_watch(desk: Desk, consent: Consent) -> Intent:
    sitting, _ = game_of(desk, consent)
    note = say("{name} invites you to watch a game of Operacja Atalanta.", name=lobby.host(sitting))
    meaning = say("You get each round's public story, and the result.")
    return Intent("confirm", say("Would you like to watch?"), [note], {"confirm": [meaning]})


def _watch(request: Request, consent: Consent) -> None:
    sitting, member = request.sitting, request.member
    member.state, member.watches = "joined", True
    member.told = len(sitting.journal.line)
    proclaim(sitting, say("{name} is watching the game.", name=member.name))
    note = say("You are watching. To stop, reply with {it}.", it=Command("resign"))
    request.answer.tell("receipt", say("You are watching"), note)


MATTERS["watch"] = Matter(
    _ask_to_watch, _watch, lambda request, _: drop_guest(request.member), is_invitation=True
)
