"""An organiser's commands for the whole club: its members, announcements and tables."""

from collections.abc import Iterator

from pbem.club import joining, roster
from pbem.club.members import member_named
from pbem.club.proof import ask_for_proof
from pbem.club.roles import ORGANISER, is_organiser
from pbem.club.tables import is_club_table
from pbem.commands import admin
from pbem.commands.consent import CONSENT_KINDS, ConsentKind, ask_consent, asking
from pbem.commands.effects import Effects, Refused, receipt
from pbem.commands.registry import command, intercept
from pbem.commands.request import Request
from pbem.commands.talk import checked_talk
from pbem.gameplay import broadcasts, lobby
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification, new_consent
from pbem.language.command import Command
from pbem.language.pasted import read_list
from pbem.language.phrase import Blank, Phrase, say, say_n
from pbem.language.plain import plain
from pbem.store import games, people
from pbem.store.models import Consent

MOST_ADDED = 1000  # by one mail
_MOST_QUOTED = 20


@command("add members", who=ORGANISER, help=say("{it} invites the addresses pasted below it."))
def add_members(request: Request, typed: Command) -> Effects:
    pasted = read_list(typed.get("text") or "")
    pasted.people.pop(request.uow.settings.address, None)
    unread = [plain(row, 80) for row in pasted.unread[:_MOST_QUOTED]]
    if not pasted.people:
        how = say("Paste the addresses under {it}.", it=Command("add members"))
        raise Refused(*_left_out(unread), how)
    if len(pasted.people) > MOST_ADDED:
        raise Refused(say("One mail can invite {most} people at most.", most=MOST_ADDED))
    return [ask_consent(request, request.person, typed.verb, people=pasted.people, unread=unread)]


@intercept("invite")
def invite_to_club(request: Request, typed: Command) -> Effects | None:
    """Take an organiser's `invite` outside any game for `add members`, which asks first."""
    if request.membership or request.game_id or not is_organiser(request):
        return None
    return add_members(request, Command("add members", {"text": typed["addresses"]}))


def _left_out(rows: list[str]) -> list[Phrase]:
    return [say("“{line}” has no sound address, so it is left out.", line=row) for row in rows]


def _ask_to_invite(uow: UnitOfWork, consent: Consent) -> Notification:
    listed = consent.detail["people"]
    note = say_n(
        "You have listed {n} person for the club.",
        "You have listed {n} people for the club.",
        len(listed),
    )
    rows: list[Blank] = [
        say("{name} ({address})", name=name, address=address) if name else address
        for address, name in listed.items()
    ]
    pages: dict[str, Blank] = {
        "list": rows,
        "confirm": [say("Each gets one invitation, unless they have had it already.")],
    }
    notes = [note, *_left_out(consent.detail["unread"])]
    return Notification("confirm", say("Shall we invite them?"), notes, pages)


def _invite_all(request: Request, consent: Consent) -> Effects:
    if objection := ORGANISER.objection(request):
        raise Refused(objection)
    uow, outcomes = request.uow, dict[str, list[str]]()
    host = roster.name_of(uow, request.person)
    for address, name in consent.detail["people"].items():
        outcomes.setdefault(_invite(uow, address, name, host), []).append(address)
    return [receipt(say("The invitations"), *_told(uow, outcomes))]


def _invite(uow: UnitOfWork, address: str, name: str, host: str) -> str:
    """Invite one person, unless they have been, and return what came of it."""
    person = people.find_or_add(uow.session, address)
    row = roster.entry(uow, person)
    if row and row.state == "applied":
        joining.let_in(uow, person)
        return "member"
    if row and row.state == "member":
        return "member"
    had_invitation = row is not None and row.was_invited
    row = roster.admit(uow, person, name, "invited")
    if had_invitation or not lobby.may_approach(person):
        return "not mailed"
    row.was_invited = True
    consent = new_consent(uow, person, "club invitation", name=name, host=host)
    roster.mail(uow, person, asking(uow, consent))
    return "mailed"


def _told(uow: UnitOfWork, outcomes: dict[str, list[str]]) -> Iterator[Phrase]:
    yield say("Invitations sent: {count}.", count=len(outcomes.get("mailed", ())))
    if members := outcomes.get("member"):
        yield say("In the club already: {addresses}.", addresses=members)
    if others := outcomes.get("not mailed"):
        yield say(
            "We write only once unasked, so nothing goes to {addresses}. They can join by mailing"
            " {join} to {address}.",
            addresses=others,
            join=Command("join club"),
            address=uow.settings.address,
        )


@command(
    "remove member",
    who=ORGANISER,
    help=say("{it} takes somebody out of the club."),
    example={"name": "Kim"},
)
def remove_member(request: Request, typed: Command) -> Effects:
    uow = request.uow
    row = member_named(uow, typed["name"])
    if not request.token:
        return ask_for_proof(request, Command(typed.verb, {"name": row.name}))
    roster.remove(uow, row)
    note = say("An organiser has ended your membership. Games that you are playing go on.")
    notice = Notification("notice", say("About the club"), [note])
    roster.mail(uow, people.by_id(uow.session, row.person_id), notice)
    return [receipt(say("Done"), say("{name} is no longer a member.", name=row.name))]


@intercept("announce")
def announce(request: Request, typed: Command) -> Effects | None:
    """Write to the members, outside any game. An admin's words reach the open games too."""
    uow = request.uow
    if not uow.settings.club or request.membership or request.game_id:
        return None
    if not (request.is_admin or is_organiser(request)):
        return None
    text = checked_talk(typed["text"])
    if not request.token and not request.from_shell:
        return ask_for_proof(request, typed)
    told = broadcasts.announce(uow, text) if request.is_admin else set()
    club = roster.settings(uow).name
    note = say("From the organisers of {club}: “{text}”", club=club, text=text)
    for _, person in roster.members(uow):
        if person.id not in told and person is not request.writer and not person.gets_no_mail:
            roster.mail(uow, person, Notification("notice", say("An announcement"), [note]))
            told.add(person.id)
    count = say_n("It goes to {n} person.", "It goes to {n} people.", len(told))
    return [receipt(say("An announcement"), count)]


@intercept("game")
def moderate(request: Request, typed: Command) -> Effects | None:
    """Let any organiser moderate one of the club's tables, unless they have a seat at it."""
    uow = request.uow
    if request.is_admin or not is_organiser(request) or not games.by_id(uow.session, typed["id"]):
        return None
    game = uow.lock_game(typed["id"])
    own = (member for member in game.members if member.person_id == request.person.id)
    if not is_club_table(game) or any(x.seat is not None or x.former_seat is not None for x in own):
        raise Refused(say("An organiser can do that only at a club table where they do not play."))
    return admin.in_game(request, typed) if request.token else ask_for_proof(request, typed)


CONSENT_KINDS["add members"] = ConsentKind(_ask_to_invite, _invite_all)
