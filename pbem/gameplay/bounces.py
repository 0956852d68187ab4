"""What follows when a mail of ours cannot be delivered."""

from collections.abc import Iterator

from pbem.language.command import Command
from pbem.language.phrase import Phrase, say
from pbem.store import games, people, tokens
from pbem.store.models import Consent, Member, Outgoing
from pbem.gameplay import lobby, contact
from pbem.gameplay.context import Desk, Sitting
from pbem.gameplay.notifications import Intent, post


def bounced(desk: Desk, outgoing: Outgoing) -> None:
    """Tell the moderator, once, and nothing of what the mail said."""
    if (
        outgoing.consent_id
        and (consent := tokens.consent(desk.session, outgoing.consent_id)).address
    ):
        _new_address_bounced(desk, consent)
    if outgoing.member_id is None:
        return
    member = games.member(desk.session, outgoing.member_id)
    sitting = desk.sitting(member.game_id)
    if member.bounces or outgoing.recipient != desk.person(member).address:
        return
    member.bounces = True
    if sitting.is_finished:
        return
    if member.moderates and not contact.find_heir(sitting):
        return
    who = f"{member.name} ({member.invited_as})" if member.invited_as else member.name
    news = say("Mail to {name} cannot be delivered.", name=who)
    if sitting.has_begun:
        post(desk, sitting.moderator, Intent("notice", news, [news, *_remedies(sitting, member)]))
        return
    if member in lobby.unanswered(sitting):
        member.state = "declined"  # the seat is free for another; a late `join` still counts
        desk.person(member).approached = False
    lobby.tell_moderator(sitting, news)


def _remedies(sitting: Sitting, member: Member) -> Iterator[Phrase]:
    if member.seat is None:
        return
    if sitting.stored.deadline:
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


def _new_address_bounced(desk: Desk, consent: Consent) -> None:
    assert consent.address
    if consent.open:
        consent.open = False
        people.find_or_add(desk.session, consent.address).approached = False
        news = say("Mail to {address} cannot be delivered.", address=consent.address)
        post(desk, people.by_id(desk.session, consent.person_id), Intent("notice", news, [news]))
