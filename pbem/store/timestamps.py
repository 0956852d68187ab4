"""Mends the times that were stored while the clock was ahead."""

from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, select

from pbem.store import models

# Each says when something happened, or when it is next tried, so none belongs in the future.
_COLUMNS: tuple[Any, ...] = (
    models.QueuedMail.next_try,
    models.StoredNotification.created_at,
    models.LoggedMail.written_at,
    models.LoggedMail.sent_at,
    models.Failure.since,
    models.Failure.tried_at,
    models.Incoming.handled_at,
    models.Talk.at,
    models.Consent.asked_at,
    models.Question.asked_at,
    models.Question.sent_at,
    models.StoredGame.nudged_at,
    models.ServiceState.tidied_at,
    models.ServiceState.pruned_at,
    models.ServiceState.alerted_at,
    models.ServiceState.restored_at,
    models.ServiceState.outage_since,
    models.ServiceState.outage_ended_at,
    models.ServiceState.held_until,
)


def move_back(session: Session, now: datetime, span: timedelta) -> None:
    """Move each such time that lies ahead back by the span that the clock was set back."""
    for column in _COLUMNS:
        for row in session.exec(select(column.class_).where(col(column) > now)).all():
            setattr(row, column.key, min(getattr(row, column.key) - span, now))
