"""Keeps the mailbox and the database from growing, and tells the admins of mail that is stuck."""

import logging
from datetime import datetime, timedelta

from pbem.service.service import Service
from pbem.store import inbox, outbox, pruning
from pbem.store.models import Pulse
from pbem.gameplay import health
from pbem.gameplay.context import Desk
from pbem.gameplay.notifications import tell_admins

log = logging.getLogger("pbem")

_PUT_ASIDE_EVERY = timedelta(minutes=1)
_PRUNE_EVERY = timedelta(days=1)
_ALERT_EVERY = timedelta(days=1)
_MOST_AT_ONCE = 1000


def tidy(service: Service) -> None:
    with service.desk() as desk:
        pulse = inbox.pulse(desk.session)
        if not pulse or not _is_due(desk, pulse.tidied_at, _PUT_ASIDE_EVERY):
            return
        _alert(desk, pulse)
        if not service.is_reader:
            return  # or it would take the turns of the one worker that can move mail
        pulse.tidied_at = desk.now
        must_prune = _is_due(desk, pulse.pruned_at, _PRUNE_EVERY)
        # Also when no mail comes, the old must go from the mailbox.
        must_purge = must_prune and pulse.pruned_at is not None
        if must_prune:
            pulse.pruned_at = desk.now
            pruning.prune(desk.session, desk.now)
        handled = inbox.still_in_mailbox(desk.session, _MOST_AT_ONCE)
    if handled or must_purge:
        _put_aside(service, handled)


def _is_due(desk: Desk, last: datetime | None, every: timedelta) -> bool:
    return last is None or desk.now >= last + every


def _alert(desk: Desk, pulse: Pulse) -> None:
    if not _is_due(desk, pulse.alerted_at, _ALERT_EVERY):
        return
    _, waiting_since = outbox.backlog(desk.session, desk.now)
    if waiting_since and pulse.alerted_at and waiting_since <= pulse.alerted_at:
        return  # the last alert is stuck too, and they would all arrive together
    if stuck := health.stuck(desk):
        pulse.alerted_at = desk.now
        log.warning("Mail is stuck. `pbem health` says where.")
        tell_admins(desk, *stuck)


def _put_aside(service: Service, handled: list[tuple[int, str | None, str | None]]) -> None:
    validity = handled[0][1] if handled else None
    same = [(row, int(uid or 0)) for row, its, uid in handled if its == validity]
    purge_before = service.clock() - pruning.MAILBOX_KEPT
    service.mailbox.put_aside(int(validity or 0), [uid for _, uid in same], purge_before)
    with service.desk() as desk:
        inbox.mark_put_aside(desk.session, [row for row, _ in same])
