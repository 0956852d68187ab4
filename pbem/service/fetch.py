"""From the mailbox into the inbox table."""

import logging
from datetime import datetime, timedelta

from pbem.gameplay import broadcasts, downtime, outages
from pbem.gameplay.context import UnitOfWork
from pbem.service.broken import check_games
from pbem.service.identify import game_named_by
from pbem.service.installs import claim_mailbox
from pbem.service.lost_mail import store_cursor, stored_cursors
from pbem.service.service import Service
from pbem.store import inbox, timestamps
from pbem.store.models import Incoming, ServiceState
from pbem.transport.base import Arrival, Batch

log = logging.getLogger("pbem")

_POLLS_TO_DOWNTIME = 3
_CLOCKS_DIFFER = timedelta(minutes=10)  # ours and the mail server's, at most
_LONGEST_USUAL_GAP = timedelta(hours=2)


def fetch(service: Service) -> None:
    began = service.clock()
    claim_mailbox(service, began)
    _read_folders(service)
    if not service.stopping.is_set():
        with service.transaction() as uow:
            _note_fetch(uow, began)


def _note_fetch(uow: UnitOfWork, began: datetime) -> None:
    """Note the fetch, and move the deadlines for downtime, an outage, or a clock set back."""
    state = inbox.service_state(uow.session)
    assert state
    gap, poll = began - state.fetched_at, uow.settings.poll
    idle_since, state.busy_until = state.busy_until or state.fetched_at, None
    # Cron may start us less often than `poll` says.
    if began - idle_since > _POLLS_TO_DOWNTIME * max(poll, timedelta(seconds=state.usual_gap)):
        until = min(began, state.outage_since or began)  # `hold` counts the rest
        if until > idle_since:
            downtime.make_up_for(uow, idle_since, until)
        log.info("No mail was fetched for %s, so the deadlines move.", gap)
    elif gap < -poll:
        timestamps.move_back(uow.session, uow.now, -gap)
        downtime.pull_back(uow, -gap)
        log.warning("The clock has been set back by %s. The deadlines are mended.", -gap)
    outages.hold(uow, state)
    state.address = uow.settings.address
    seconds = gap.total_seconds() if timedelta() < gap <= _LONGEST_USUAL_GAP else 0
    state.fetched_at, state.last_gap, state.usual_gap = began, seconds, min(seconds, state.last_gap)


def _read_folders(service: Service) -> None:
    with service.transaction() as uow:
        if (state := inbox.service_state(uow.session)) and state.is_migrated:
            check_games(uow)
            state.is_migrated = False
        if state and state.address not in (None, uow.settings.address):
            _change_address(uow, state)
        cursors = stored_cursors(uow)
    batches = service.mailbox.fetch(cursors)
    if not cursors:
        # All folders or none: with half of them, the next start would not be a first one.
        _keep(service, *batches)
        log.info("First start: the mail that is already in the mailbox is left alone.")
        return
    for batch in batches:
        if batch.arrivals or batch.cursor != cursors.get(batch.folder):
            _keep(service, batch)
        if service.stopping.is_set():
            return


def _change_address(uow: UnitOfWork, state: ServiceState) -> None:
    """Tell the players, and go by arrival times: another mailbox may have the same UIDVALIDITY."""
    log.warning("The address was %s until now. The players are told.", state.address)
    broadcasts.tell_new_address(uow, state.address or "")
    state.address, read_until = uow.settings.address, state.fetched_at - _CLOCKS_DIFFER
    for cursor in inbox.cursors(uow.session):
        cursor.uid, cursor.old_until = "0", max(read_until, cursor.old_until or read_until)


def _keep(service: Service, *batches: Batch) -> None:
    """Store mails together with their folders' cursors, so that none is skipped or doubled."""
    rows: list[Incoming] = []
    with service.transaction() as uow:
        for batch in batches:
            store_cursor(uow, batch.folder, batch.cursor)
            rows += [_row(uow, batch, arrival) for arrival in batch.arrivals]
        uow.session.add_all(rows)
    for row in rows:
        log.info("in-%d: fetched, %d bytes", row.id, len(row.raw or b""))


def _row(uow: UnitOfWork, batch: Batch, arrival: Arrival) -> Incoming:
    return Incoming(
        arrived_at=arrival.arrived_at,
        game_id=game_named_by(uow.session, arrival.raw),
        validity=str(batch.cursor.validity),
        uid=str(arrival.uid),
        in_mailbox=not batch.junk,  # the provider empties its own Junk folder
        junk=batch.junk,
        too_big=arrival.too_big,
        raw=arrival.raw,
    )
