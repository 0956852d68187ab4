"""What players say."""

from datetime import datetime

from sqlalchemy import bindparam
from sqlmodel import Session, col, func, select

from pbem.store.models import HistoryEntry, Talk

_HEARD = select(Talk).where(Talk.listener_id == bindparam("member"))
_UNTOLD = _HEARD.where(Talk.speaker_id != Talk.listener_id, Talk.id > bindparam("after")).order_by(
    col(Talk.id)
)
_NOTES = _HEARD.where(Talk.speaker_id == Talk.listener_id).order_by(col(Talk.id))


def for_listener(session: Session, member_id: int, after: int) -> list[Talk]:
    return list(session.exec(_UNTOLD, params={"member": member_id, "after": after}))


def notes(session: Session, member_id: int) -> list[Talk]:
    return list(session.exec(_NOTES, params={"member": member_id}))


def count_spoken(session: Session, member_id: int, since: datetime) -> int:
    """Count a member's messages since then, to the listener who has had the most."""
    query = (
        select(func.count())
        .where(Talk.speaker_id == member_id, Talk.at > since)
        .group_by(col(Talk.listener_id))
    )
    return max(session.exec(query), default=0)


def count_announced(session: Session, game_id: str, since: datetime) -> int:
    query = select(func.count()).where(
        HistoryEntry.game_id == game_id, HistoryEntry.kind == "announced", HistoryEntry.at > since
    )
    return session.exec(query).one()
