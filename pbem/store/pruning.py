"""Deletes what is no longer needed. Games, their journals and their people stay."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, or_, select, update

from pbem.store.models import (
    FINISHED,
    Consent,
    Incoming,
    LoggedMail,
    Member,
    Question,
    QueuedMail,
    StoredGame,
    StoredNotification,
    Talk,
    Token,
)

TEXT_KEPT = timedelta(days=14)  # a reply to an older mail is still read, by its banners
MAILBOX_KEPT = timedelta(days=30)
ROWS_KEPT = timedelta(days=60)  # longer than the mailbox's copies, so that each is known again


def prune(session: Session, now: datetime) -> None:
    old = now - ROWS_KEPT
    asking = select(LoggedMail.id).join(Question, col(Question.id) == LoggedMail.shown_question_id)
    is_needed = col(StoredNotification.id).in_(asking.where(Question.open))
    is_done = ~is_needed & ~_is_in(StoredNotification.id, QueuedMail.id)
    made = col(StoredNotification.created_at)
    session.exec(delete(StoredNotification).where(is_done, made < old))
    wordless = is_done & (made < now - TEXT_KEPT)
    session.exec(update(StoredNotification).where(wordless).values(notes=[], pages={}))
    is_theirs = col(LoggedMail.id).in_(select(StoredNotification.id).where(wordless))
    session.exec(update(LoggedMail).where(is_theirs).values(text=None))
    session.exec(delete(Incoming).where(col(Incoming.handled_at) < old))

    finished = select(Member.id).join(StoredGame).where(col(StoredGame.state).in_(FINISHED))
    is_spent = col(Token.member_id).is_(None) | col(Token.member_id).in_(finished)
    session.exec(delete(Token).where(col(Token.created_at) < old, is_spent))
    session.exec(delete(Talk).where(col(Talk.at) < old, col(Talk.listener_id).in_(finished)))
    is_named = _is_in(Question.id, Token.question_id, StoredNotification.question_id)
    session.exec(
        delete(Question).where(col(Question.asked_at) < old, ~col(Question.open), ~is_named)
    )
    is_named = _is_in(Consent.id, Token.consent_id, StoredNotification.consent_id)
    session.exec(delete(Consent).where(col(Consent.asked_at) < old, ~is_named))


def _is_in(key: object, *links: object) -> ColumnElement[bool]:
    return or_(*(select(col(link)).where(col(link) == key).exists() for link in links))
