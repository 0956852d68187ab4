"""Mail to the people of every open game: an admin's announcement, and a new address."""

from pbem.gameplay import deadlines
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification, notify, write_again
from pbem.language.phrase import say
from pbem.store import games, outbox
from pbem.store.models import UNDER_WAY, Member


def announce(uow: UnitOfWork, text: str) -> set[int | None]:
    """Send each person one mail, however many games they are in. Return their ids."""
    note = say("From the admin of this service, to everybody: “{text}”", text=text)
    newest = {member.person_id: member for member in _audience(uow)}
    for member in newest.values():
        uow.lock_game(member.game_id)
        notify(uow, member, Notification("notice", say("An announcement"), [note]))
    return set(newest)


def tell_new_address(uow: UnitOfWork, old: str) -> None:
    """Say in each game that the service's address has changed, and start its clocks afresh.

    Each game needs a mail of its own, since a reply to any earlier one goes to the old address.
    """
    note = say(
        "The game's address is now {new}. Reply to this mail or a later one, since mail to {old}"
        " may not be read. If your last reply has had no effect, send it again.",
        new=uow.settings.address, old=old,
    )  # fmt: skip
    for member in _audience(uow):
        game = uow.lock_game(member.game_id)
        write_again(uow, *outbox.waiting_for(uow.session, member.id))
        if question := game.question_for(member):
            due = question.due_at
            deadlines.stop(question)
            question.due_at = due  # a longer deadline that was granted still holds
        notice = Notification("notice", say("The game has a new address"), [note])
        notify(uow, member, notice)


def _audience(uow: UnitOfWork) -> list[Member]:
    """Return the members of the open games who want our mail, from the oldest game on."""
    return [
        member
        for stored in games.newest(uow.session, ("lobby", *UNDER_WAY))[::-1]
        for member in games.members(uow.session, stored.id)
        if member.person_id and _wants_mail(uow, member, stored.state == "lobby")
    ]


def _wants_mail(uow: UnitOfWork, member: Member, in_lobby: bool) -> bool:
    person = uow.person(member)
    is_invited = in_lobby and member.state == "invited" and person.agreed
    return (member.state == "joined" or is_invited) and not person.gets_no_mail
