"""The sending budget, which keeps us within what the provider allows."""

from datetime import timedelta
from typing import Literal

from pbem.gameplay.context import UnitOfWork
from pbem.store import mail_log

Sendable = Literal["any order", "questions first", "questions only", "nothing"]

_KEPT_FOR_QUESTIONS = 0.2  # of the day's budget


def sendable(uow: UnitOfWork) -> Sendable:
    """Return which mail the budget lets us send now."""
    limits = uow.settings.limits
    if limits.mails_per_minute is None and limits.mails_per_day is None:
        return "any order"
    if (
        limits.mails_per_minute
        and _sent_within(uow, timedelta(minutes=1)) >= limits.mails_per_minute
    ):
        return "nothing"
    if limits.mails_per_day:
        left = limits.mails_per_day - _sent_within(uow, timedelta(days=1))
        if left <= limits.mails_per_day * _KEPT_FOR_QUESTIONS:
            return "questions only" if left > 0 else "nothing"
    return "questions first"


def _sent_within(uow: UnitOfWork, span: timedelta) -> int:
    return mail_log.count_sent_since(uow.session, uow.now - span)
