"""What follows when a mail of ours cannot be delivered."""

from collections.abc import Iterator

from pbem.gameplay import contact, lobby
from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.gameplay.notifications import Notification, notify
from pbem.language.command import Command
from pbem.language.phrase import Phrase, say
from pbem.store import games, outbox, people, tokens
from pbem.store.models import Consent, LoggedMail, Member


def bounced(uow: UnitOfWork, mail: LoggedMail) -> None:
    """Mark the address as dead, and tell the moderator once, but nothing of what the mail said."""
    outgoing = outbox.notification(uow.session, mail.id)
    if outgoing.consent_id:
        _new_address_bounced(uow, tokens.consent(uow.session, outgoing.consent_id))
    if outgoing.member_id is None:
        return
    member = games.member(uow.session, outgoing.member_id)
    game = uow.lock_game(member.game_id)
    if member.bounces or mail.recipient != uow.person(member).address:
        return
    member.bounces = True
    if game.is_finished:
        return
    if member.moderates and not contact.find_heir(game):
        return
    news = say("Mail to {name} cannot be delivered.", name=lobby.name_and_address(member))
    if game.has_begun:
        notify(uow, game.moderator, Notification("notice", news, [news, *_remedies(game, member)]))
        return
    if member in lobby.unanswered(game):
        member.state = "declined"  # the seat is free for another; a late `join` still counts
        uow.person(member).approached = False
    lobby.tell_moderator(game, news)


def _remedies(game: GameContext, member: Member) -> Iterator[Phrase]:
    if member.seat is None:
        return
    if game.stored.deadline:
        yield say("The game goes on: the advisor moves when a deadline passes.")
    else:
        yield say(
            "The game has no deadlines, so it will wait. {process} has the advisor answer.",
            process=Command("process"),
        )
    yield say(
        "{person} or {bot} gives a seat to somebody else.",
        person=Command("replace", {"who": member.name, "addresses": "lee@example.org"}),
        bot=Command("replace", {"who": member.name}),
    )


def _new_address_bounced(uow: UnitOfWork, consent: Consent) -> None:
    if consent.address and consent.open:
        consent.open = False
        people.find_or_add(uow.session, consent.address).approached = False
        news = say("Mail to {address} cannot be delivered.", address=consent.address)
        notify(
            uow, people.by_id(uow.session, consent.person_id), Notification("notice", news, [news])
        )
