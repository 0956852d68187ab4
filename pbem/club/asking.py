"""When the club's requests left, since nobody's time to answer may run before that."""

from datetime import datetime

from sqlmodel import col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from pbem.gameplay.context import UnitOfWork
from pbem.store.models import Consent, Failure, LoggedMail, Person, QueuedMail, StoredNotification


def undeliverable(since: datetime | None = None) -> SelectOfScalar[int]:
    """Return a query for the ids of the requests whose mail has been given up."""
    failed = select(Failure.id).where(Failure.has_verdict)
    if since:
        failed = failed.where(Failure.since >= since)
    return select(Consent.id).join(StoredNotification).where(col(StoredNotification.id).in_(failed))


def last_asked_at(
    uow: UnitOfWork, matter: str, person: Person | None = None, made_at: datetime | None = None
) -> datetime | None:
    """Return when the last open request of that matter left, or the present if one still waits.

    One that its recipient's mailbox refuses waits only for that person, and holds up no others.
    With `made_at`, only the requests of that moment count.
    """
    mails = select(StoredNotification.id).join(Consent)
    mails = mails.where(Consent.matter == matter, Consent.open, ~col(StoredNotification.is_answer))
    if person:
        mails = mails.where(Consent.person_id == person.id)
    else:
        mails = mails.where(col(Consent.id).not_in(undeliverable()))
    if made_at:
        mails = mails.where(StoredNotification.created_at == made_at)
    waiting = select(QueuedMail.id).where(col(QueuedMail.id).in_(mails))
    if uow.session.exec(waiting if person else waiting.where(QueuedMail.tries == 0)).first():
        return uow.now
    sent = select(func.max(LoggedMail.sent_at)).where(col(LoggedMail.id).in_(mails))
    return uow.session.exec(sent).one()
