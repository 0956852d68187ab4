"""A member's waiting notifications become one mail."""

from pbem.gameplay.context import UnitOfWork
from pbem.store import outbox
from pbem.store.models import Member, StoredNotification

# The mail takes the last of their kinds here. Any other kind goes alone.
_RANK = ("talk", "reminder", "question", "receipt", "report", "notice", "error", "final")
_SHOWS = (None, "news", "round")


def merge_into(uow: UnitOfWork, head: StoredNotification, member: Member) -> None:
    for queued in outbox.waiting_for(uow.session, member.id):
        if (later := queued.notification) is head or queued.claimed_by:
            continue
        apart = any(
            o.consent_id or o.failure_id or o.kind not in _RANK or o.address for o in (head, later)
        )
        if apart or (head.is_answer and later.is_answer):
            return
        if _RANK.index(later.kind) >= _RANK.index(head.kind):
            head.kind, head.headline = later.kind, later.headline
        lasting = {name: page for name, page in head.pages.items() if name != "meanwhile"}
        head.notes, head.pages = head.notes + later.notes, lasting | later.pages
        head.shows = max(head.shows, later.shows, key=_SHOWS.index)
        head.question_id = later.question_id or head.question_id
        head.cause = later.cause or head.cause
        head.is_answer |= later.is_answer
        head.is_open |= later.is_open
        head.answered_token = head.answered_token or later.answered_token
        head.in_reply_to = head.in_reply_to or later.in_reply_to
        uow.session.delete(queued)
        uow.session.delete(later)
