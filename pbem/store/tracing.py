"""One person's mail, in and out."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session, col, or_, select

from pbem.store.models import Failure, Incoming, LoggedMail, QueuedMail, StoredNotification

Outgoing = tuple[StoredNotification, LoggedMail | None, Failure | None, int | None]


def received(session: Session, addresses: Sequence[str], since: datetime) -> list[Incoming]:
    query = select(Incoming).where(col(Incoming.sender).in_(addresses), Incoming.arrived_at > since)
    return list(session.exec(query.order_by(col(Incoming.id))))


def outgoing(
    session: Session, person_id: int | None, addresses: Sequence[str], since: datetime
) -> list[Outgoing]:
    """Return the mails that have been written or still wait, each with its queue id if it does."""
    mail = StoredNotification
    is_theirs = or_(col(mail.address).in_(addresses), col(mail.person_id) == (person_id or 0))
    query = (
        select(mail, LoggedMail, Failure, QueuedMail.id)
        .select_from(mail)
        .outerjoin(LoggedMail, col(LoggedMail.id) == mail.id)
        .outerjoin(Failure, col(Failure.id) == mail.id)
        .outerjoin(QueuedMail, col(QueuedMail.id) == mail.id)
        .where(is_theirs, mail.created_at > since)
        .where(col(LoggedMail.id).is_not(None) | col(QueuedMail.id).is_not(None))
    )
    return list(session.exec(query.order_by(col(mail.id))))
