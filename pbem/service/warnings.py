"""Tells a token's holder of a reply that was not played, since it may have been their own."""

from datetime import timedelta

from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification, notify
from pbem.language.command import Command
from pbem.language.phrase import Phrase, say
from pbem.service.identify import Identity
from pbem.store import games, outbox, people
from pbem.store.models import Token


def warn_of_other_address(uow: UnitOfWork, token: Token, address: str) -> None:
    note = say(
        "A reply to your mail came from {address}, so nothing was played. If that was you, answer"
        " from the address that got this mail. To use both, write {add}.",
        address=address,
        add=Command("add address", {"addresses": address}),
    )
    _warn(uow, token, note)


def warn_of_failed_check(uow: UnitOfWork, identity: Identity, address: str) -> None:
    note = say(
        "A reply from {address} failed our mail server's check of its sender, so nothing was"
        " played. If that was you, send it through your provider's own server or web page.",
        address=address,
    )
    if token := identity.token or identity.foreign:
        _warn(uow, token, note)


def _warn(uow: UnitOfWork, token: Token, note: Phrase) -> None:
    """Send the warning, once a day at most."""
    if token.consent_id is None and token.member_id is None:
        return
    if outbox.has_page(uow.session, token.person_id, "warning", uow.now - timedelta(days=1)):
        return
    notification = Notification("error", say("A reply was not played"), pages={"warning": [note]})
    if token.member_id is None:
        notify(uow, people.by_id(uow.session, token.person_id), notification)
    elif (member := games.member(uow.session, token.member_id)).state != "gone":
        notify(uow, member, notification)
