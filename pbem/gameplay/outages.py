"""Decides whether failing mail is our own trouble, and holds the clocks for as long as it is.

Failures for several recipients, with no success since, are an outage whatever the server says. A
recipient whose mail was failing already while others' went through is no evidence.
"""

import logging
from datetime import UTC, datetime, timedelta

from pbem.gameplay import deadlines, delivery, downtime, health, verdicts
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification, notify, tell_admins
from pbem.language.phrase import say
from pbem.store import games, inbox, mail_log, outbox, people
from pbem.store.models import Failure, ServiceState

log = logging.getLogger("pbem")

_ENOUGH = 2  # the weight of evidence that makes an outage
_REMEMBERED = timedelta(days=14)
_LONGEST_ON_LITTLE_EVIDENCE = timedelta(days=4)
_BOUNCE_POLLS, _USUAL_BOUNCE = 10, timedelta(minutes=15)  # how long a bounce may take to come
_SLOWEST_BOUNCE = timedelta(hours=6)  # and how long at most, if the last one was slow
_HOLD_POLLS, _BLIP_POLLS, _LONGEST_UNHELD = 10, 3, timedelta(minutes=10)
_ALERT_EVERY = timedelta(hours=6)
_EVER = datetime(2000, 1, 1, tzinfo=UTC)

_Moment = tuple[datetime, int]  # a mail's id orders those of the same time


def review(uow: UnitOfWork, state: ServiceState, new: list[Failure]) -> None:
    """Weigh the failures: begin or end an outage, or else judge each new one by itself."""
    settled = _settled(uow, state, new)
    failures = mail_log.failures(
        uow.session, (state.outage_since or uow.now) - _REMEMBERED, settled
    )
    floor, suspects = _evidence(uow, state, failures, settled)
    recent = [f for f in failures if f.tried_at >= floor[0] and f.blame != "address"]
    was_out = state.outage_since is not None
    if _weight(uow, suspects) >= _ENOUGH and not (
        was_out and _is_hopeless(uow, state, suspects, settled)
    ):
        since = max(suspects[0].since, floor[0], state.outage_ended_at or _EVER)
        if was_out and state.outage_reason != suspects[-1].reason:
            log.warning("Our mail is still failing, now with: %s", suspects[-1].reason)
        begin(uow, state, since, suspects[-1].reason)
        if not was_out:
            alert(uow, state)
        # Also a mail that is no evidence may have been given up for this outage.
        hit = [failure for failure in recent if failure in suspects or failure.for_good]
        for failure in hit:
            if failure.has_verdict:
                verdicts.take_back(uow, failure)
        for failure in new if was_out else hit:
            if failure.blame != "address":
                failure.is_new = False
                delivery.send_again(uow, failure)
    elif was_out:
        _end(uow, state)
    ended = state.outage_ended_at or _EVER
    for failure in [each for each in new if each.is_new]:
        failure.is_new = False
        if failure.blame != "address" and failure.tried_at < ended:  # a late bounce of the outage
            delivery.send_again(uow, failure)
        else:
            verdicts.judge(uow, failure, ended)
    _send_test_mail(uow, suspects or [f for f in recent if f.since < ended <= f.tried_at], ended)


def _settled(uow: UnitOfWork, state: ServiceState, new: list[Failure]) -> datetime:
    """Return up to when an accepted mail counts as a success. After bounces, that takes a while."""
    recent = (
        mail_log.failures(uow.session, state.outage_since, _EVER) if state.outage_since else new
    )
    bounces = [failure for failure in recent if failure.is_bounce and failure.blame != "address"]
    if not bounces:
        return uow.now
    usual = min(_BOUNCE_POLLS * uow.settings.poll, _USUAL_BOUNCE)
    sent_at = max(bounce.tried_at for bounce in bounces)
    took = min((mail_log.last_bounce_at(uow.session) or sent_at) - sent_at, _SLOWEST_BOUNCE)
    if state.outage_since or any(bounce.blame == "us" for bounce in bounces):
        return inbox.handled_until(uow.session, state) - max(usual, 2 * took)
    return uow.now - took if took > usual else uow.now


def _evidence(
    uow: UnitOfWork, state: ServiceState, failures: list[Failure], settled: datetime
) -> tuple[_Moment, list[Failure]]:
    """Return the moment from which failures count, and those that may be ours, oldest first."""
    # Our own mailbox may take mail while no other does.
    last = mail_log.last_success(uow.session, settled, but=uow.settings.address)
    floor = (last.sent_at or _EVER, last.id) if last else (_EVER, 0)
    suspects = _suspects(uow, failures, floor, settled)
    # The same few must not begin it anew. But the mail that ended it may have bounced since.
    if (ended := (state.outage_ended_at or _EVER, 0)) > floor and _is_little(uow, suspects):
        return ended, _suspects(uow, failures, ended, settled)
    return floor, suspects


def _suspects(
    uow: UnitOfWork, failures: list[Failure], floor: _Moment, settled: datetime
) -> list[Failure]:
    ours = uow.settings.address
    since = [
        f
        for f in failures
        if (f.tried_at if f.recipient == ours else f.since, f.id) > floor
        and f.recipient
        and f.blame != "address"
    ]
    recipients = {failure.recipient for failure in since}
    before = {
        f.recipient: f
        for f in failures
        if (f.since, f.id) <= floor and f.recipient in recipients - {ours}
    }
    for recipient, earlier in before.items():
        success = mail_log.last_success(uow.session, settled, to=recipient)
        if not success or (success.sent_at or _EVER, success.id) < (earlier.since, earlier.id):
            recipients.remove(recipient)
    return [failure for failure in since if failure.recipient in recipients]


def _is_little(uow: UnitOfWork, suspects: list[Failure]) -> bool:
    recipients = {failure.recipient for failure in suspects}
    return len(recipients) <= _ENOUGH and uow.settings.address not in recipients


def _weight(uow: UnitOfWork, suspects: list[Failure]) -> float:
    """Add up the evidence, for each recipient once."""

    def weight(failure: Failure) -> float:
        if failure.blame == "us" or failure.recipient == uow.settings.address:
            return _ENOUGH
        person = people.by_address(uow.session, failure.recipient or "")
        # A mailbox may well be full, and an address that has never answered may be mistyped.
        return 1 if failure.blame == "doubt" and person and person.agreed else 0.5

    return sum({f.recipient: weight(f) for f in sorted(suspects, key=weight)}.values())


def _is_hopeless(
    uow: UnitOfWork, state: ServiceState, suspects: list[Failure], settled: datetime
) -> bool:
    """Return whether no mail is likely to end the outage, which would then hold games for ever."""
    last = mail_log.last_success(uow.session, uow.now)
    is_on_its_way = last and last.sent_at and last.sent_at > settled
    if outbox.is_empty(uow.session) and not is_on_its_way and not any(f.is_new for f in suspects):
        return True
    is_long = uow.now - (state.outage_since or uow.now) > _LONGEST_ON_LITTLE_EVIDENCE
    return is_long and _is_little(uow, suspects)


def _send_test_mail(uow: UnitOfWork, failures: list[Failure], ended: datetime) -> None:
    """Write to our own mailbox, once for these failures. If that fails too, the trouble is ours."""
    ours = uow.settings.address
    if not failures or any(failure.recipient == ours for failure in failures):
        return
    if not outbox.has_mail_to(uow.session, ours, failures[0].id, max(failures[0].since, ended)):
        note = say("The service sent this to itself, to see whether its mail gets through.")
        notify(uow, ours, Notification("notice", say("A test mail"), [note]))


def begin(uow: UnitOfWork, state: ServiceState, since: datetime, reason: str) -> None:
    """Note an outage, or the latest reason for the one that is going on."""
    state.outage_reason = reason
    if not state.outage_since:
        state.outage_since = state.held_until = since
        hold(uow, state)


def alert(uow: UnitOfWork, state: ServiceState) -> None:
    """Tell the admins. If that mail gets through, it also shows that there is no outage."""
    log.warning("Our mail is failing: %s It is kept, and no deadline runs.", state.outage_reason)
    if not state.alerted_at or uow.now - state.alerted_at >= _ALERT_EVERY:
        state.alerted_at = uow.now
        tell_admins(uow, *health.outage(state))


def hold(uow: UnitOfWork, state: ServiceState, polls: int = _HOLD_POLLS) -> None:
    """Move the deadlines on by the outage so far. This locks every game, so not at each poll."""
    step = min(polls * uow.settings.poll, _LONGEST_UNHELD)
    if state.held_until and uow.now - state.held_until > step:
        downtime.make_up_for(uow, state.held_until, uow.now)
        state.held_until = uow.now


def _end(uow: UnitOfWork, state: ServiceState) -> None:
    assert state.outage_since
    is_blip = state.held_until == state.outage_since
    hold(uow, state, _BLIP_POLLS if is_blip else 0)
    log.info("Our mail goes out again.")
    state.outage_since = state.outage_reason = state.held_until = None
    state.outage_ended_at = uow.now
    members = [queued.member_id for queued in outbox.tried(uow.session) if queued.member_id]
    uow.lock_games(games.member(uow.session, member).game_id for member in members)
    for queued in outbox.tried(uow.session):
        queued.next_try = uow.now
        member = games.member(uow.session, queued.member_id) if queued.member_id else None
        question = member and uow.lock_game(member.game_id).question_for(member)
        if question and question.undelivered and not is_blip:
            deadlines.stop(question)  # its clock starts with the next try
