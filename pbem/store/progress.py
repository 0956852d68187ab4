"""How far a database has come, to tell whether a backup lacks anything."""

from sqlmodel import Session, func, select

from pbem.store.database import Database
from pbem.store.models import QueuedMail

_WAITING = select(func.count()).select_from(QueuedMail)


def progress(database: Database, session: Session) -> int:
    """Count the mails ever fetched, queued and sent. It never falls, and a backup keeps it."""
    fetched = database.last_id(session.connection(), "inbox")
    queued = database.last_id(session.connection(), "notification")
    waiting = session.connection().execute(_WAITING).scalar_one()
    return fetched + queued + (queued - waiting)
