"""`watch`: a guest who gets the public story."""

from pbem.commands.consent import CONSENT_KINDS, ConsentKind, game_of
from pbem.commands.effects import Effects, Refused, receipt
from pbem.commands.invitations import invite_guest, member_at, one_address
from pbem.commands.registry import OPEN, command
from pbem.commands.request import Request
from pbem.gameplay import lobby
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification
from pbem.gameplay.seats import drop_guest
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store.models import Consent

MOST_WATCHERS = 10


@command(
    "watch",
    who="moderator",
    when=OPEN,
    help=say("{it} invites somebody to watch."),
    example={"addresses": "lee@example.org"},
)
def watch(request: Request, typed: Command) -> Effects:
    game, who = request.game, one_address(request, typed)
    known = member_at(game, who.address)
    if known and (known.watches or (known.plays and known.state in ("joined", *lobby.UNANSWERED))):
        raise Refused(say("That person is in the game already."))
    if known and known.state == "invited":
        raise Refused(say("They have been invited already, and can still answer that mail."))
    if sum(not m.plays and m.state != "gone" for m in game.members) >= MOST_WATCHERS:
        raise Refused(say("A game can have {most} watchers at most.", most=MOST_WATCHERS))
    return invite_guest(request, who, "watch")


def _ask_to_watch(uow: UnitOfWork, consent: Consent) -> Notification:
    game = game_of(uow, consent)
    note = say(
        "{name} invites you to watch a game of Operacja Atalanta.",
        name=lobby.name_and_address(game.moderator),
    )
    meaning = say("You get each round's public story, and the result.")
    pages = {"minute": [], "confirm": [meaning]}
    return Notification("confirm", say("Would you like to watch?"), [note], pages)


def _watch(request: Request, consent: Consent) -> Effects:
    game, member = request.game, request.member
    member.state, member.watches = "joined", True
    member.told = len(game.journal.moves)
    note = say("You are watching. To stop, reply with {it}.", it=Command("resign"))
    return [request.event("watching"), receipt(say("You are watching"), note)]


def _decline(request: Request, consent: Consent) -> Effects:
    drop_guest(request.member)
    return []


CONSENT_KINDS["watch"] = ConsentKind(_ask_to_watch, _watch, _decline, is_invitation=True)
