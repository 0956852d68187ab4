"""Whether a person wants our mail."""

from pbem.language.phrase import say
from pbem.store import games
from pbem.store.models import UNDER_WAY, Member, Person
from pbem.gameplay import lobby, attendance
from pbem.gameplay.context import Desk, Sitting
from pbem.gameplay.notifications import proclaim


def heard_from(desk: Desk, person: Person, address: str) -> None:
    """They have answered with a token, so they get our mail and know of us."""
    if address == person.address:
        for member in games.bouncing(desk.session, person.id):
            member.bounces = False
    if not person.agreed:
        person.agreed = True
        lobby.send_held_invitations(desk, person)


def resume_mail(desk: Desk, person: Person) -> None:
    if person.stopped:
        person.stopped = False
        open_games(desk, person)
        lobby.send_held_invitations(desk, person)


def open_games(desk: Desk, person: Person) -> list[Sitting]:
    """An opened game is advanced when the mail is done, and so learns who has come or gone."""
    mine = games.memberships(desk.session, person.id)
    return [desk.sitting(stored.id) for _, stored in mine if stored.state in UNDER_WAY]


def withdraw(desk: Desk, person: Person) -> None:
    """They get no more mail, so nobody must be left waiting for them."""
    for member, stored in games.memberships(desk.session, person.id):
        sitting = desk.sitting(stored.id)
        if member.moderates and not sitting.is_finished:
            _abdicate(sitting)
        is_expected = member.plays and member.state != "declined"
        if stored.state == "lobby" and is_expected and not member.moderates:
            lobby.decline(sitting, member)


def _abdicate(sitting: Sitting) -> None:
    if not find_heir(sitting) and not sitting.has_begun:
        attendance.end(sitting, say("Its moderator has called the game off."))


def can_be_mailed(desk: Desk, member: Member) -> bool:
    return not member.bounces and not desk.person(member).gets_no_mail


def find_heir(sitting: Sitting) -> bool:
    """For a moderator whom no mail reaches. Says whether anybody has taken the job."""
    heirs = [member for member in sitting.table_mates if can_be_mailed(sitting.desk, member)]
    if heirs:
        hand_over(sitting, max(heirs, key=lambda member: attendance.is_attentive(sitting, member)))
    return bool(heirs)


def hand_over(sitting: Sitting, heir: Member) -> None:
    sitting.moderator.moderates, heir.moderates = False, True
    for member in sitting.members:
        member.invited_as = None  # only whoever typed an address may see it
    proclaim(sitting, say("{name} is now the game's moderator.", name=heir.name))
