"""The mails that have been written, and which of them have gone."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Integer, bindparam
from sqlmodel import Session, col, func, select

from pbem.store.database import find
from pbem.store.models import LoggedMail, StoredNotification


def by_id(session: Session, mail_id: int) -> LoggedMail | None:
    return find(session, LoggedMail, mail_id)


_BY_IDS = select(LoggedMail).where(col(LoggedMail.message_id).in_(bindparam("ids", expanding=True)))


def by_message_ids(session: Session, message_ids: Sequence[str]) -> list[LoggedMail]:
    """Return those of the mails that are ours, in the same order."""
    if not message_ids:
        return []
    found = {row.message_id: row for row in session.exec(_BY_IDS, params={"ids": message_ids})}
    return [found[message_id] for message_id in message_ids if message_id in found]


_WITH_TOKEN = (
    select(LoggedMail)
    .where(LoggedMail.token == bindparam("token"))
    .order_by(col(LoggedMail.id).desc())
    .limit(bindparam("most", type_=Integer))
)


def with_token(session: Session, code: str, most: int) -> list[LoggedMail]:
    """Return the mails that carried a token, newest first."""
    return list(session.exec(_WITH_TOKEN, params={"token": code, "most": most}))


_SENT = select(func.count()).where(
    LoggedMail.token == bindparam("token"), col(LoggedMail.sent_at).is_not(None)
)


def count_sent(session: Session, token: str | None) -> int:
    return session.exec(_SENT, params={"token": token}).one() if token else 0


def count_sent_since(session: Session, since: datetime) -> int:
    return session.exec(select(func.count()).where(col(LoggedMail.sent_at) > since)).one()


def has_kind(session: Session, member_id: int, kind: str, since: datetime) -> bool:
    query = select(LoggedMail.id).join(StoredNotification).where(col(LoggedMail.sent_at) > since)
    query = query.where(StoredNotification.member_id == member_id, StoredNotification.kind == kind)
    return session.exec(query.limit(1)).first() is not None
