"""From the outbox to the mail server. At least once: a retry sends the same bytes."""

import logging
from datetime import timedelta

from pbem.gameplay import deadlines
from pbem.gameplay.bounces import bounced
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.drafting import Draft, draft, is_stale
from pbem.gameplay.notifications import tell_admins
from pbem.language.phrase import say, to_json
from pbem.mail.outgoing import Envelope, new_message_id, to_bytes
from pbem.render.mails import render
from pbem.service import budget
from pbem.service.outage import where_it_failed
from pbem.service.service import Service
from pbem.store import games, outbox
from pbem.store.database import DatabaseTrouble
from pbem.store.models import Outgoing
from pbem.transport.base import RecipientRefused

log = logging.getLogger("pbem")

_LONGEST_WAIT = timedelta(hours=1)
_FAULT_WAITS = timedelta(hours=12)  # for a mended version, with its game standing still
_GIVE_UP_AFTER = timedelta(days=4)  # as mail servers do


def send(service: Service) -> None:
    while not service.stopping.is_set() and _send_oldest(service):
        pass


def _send_oldest(service: Service) -> bool:
    outgoing = None
    try:
        with service.transaction() as uow:
            if (outgoing := _claim(service, uow)) is None:
                return False
            outgoing_id = outgoing.id
            game_id = _open_game(uow, outgoing)
            drafted = _prepare(uow, outgoing)
        if drafted and not _write(service, outgoing, drafted):
            return True  # the game has changed meanwhile, and it will be written again
    except DatabaseTrouble:
        raise
    except Exception as error:
        if outgoing is None:
            raise
        log.error("out-%d cannot be written: %s", outgoing_id, where_it_failed(error))
        _postpone_faulty(service, outgoing_id)
        return True
    if outgoing.state == "waiting":
        _hand_over(service, outgoing, game_id)
    return True


def _claim(service: Service, uow: UnitOfWork) -> Outgoing | None:
    allowance = budget.allowance(uow)
    outgoing = None
    if allowance in ("questions first", "questions only"):
        outgoing = outbox.claim_next(uow.session, service.database, uow.now, urgent=True)
    if allowance in ("questions first", "any order") and not outgoing:
        outgoing = outbox.claim_next(uow.session, service.database, uow.now, urgent=False)
    return outgoing


def _open_game(uow: UnitOfWork, outgoing: Outgoing) -> str | None:
    """First of all, so that no notification comes in while the member's others are gathered."""
    if outgoing.member_id is None:
        return None
    return uow.lock_game(games.member(uow.session, outgoing.member_id).game_id).stored.id


def _prepare(uow: UnitOfWork, outgoing: Outgoing) -> Draft | None:
    if outgoing.raw is not None and not is_stale(uow, outgoing):
        return None
    outgoing.raw = None
    drafted = draft(uow, outgoing)
    if drafted is None:
        outbox.finish(outgoing, "dropped")
    return drafted


def _write(service: Service, outgoing: Outgoing, drafted: Draft) -> bool:
    """Rendering is the slow part, so it holds no lock."""
    address = service.settings.address
    content = render(drafted.letter)
    envelope = Envelope(
        address,
        drafted.recipient,
        service.clock(),
        new_message_id(address),
        outgoing.in_reply_to,
        drafted.headers,
    )
    outgoing.raw, outgoing.text = to_bytes(envelope, content), content.text
    outgoing.recipient, outgoing.message_id = drafted.recipient, envelope.message_id
    outgoing.token, outgoing.moves_told = drafted.letter.token, drafted.moves_told
    outgoing.shown_question_id, outgoing.talk_told = drafted.shown_question_id, drafted.talk_told
    outgoing.written_at = envelope.date
    with service.transaction() as uow:
        return outbox.keep_written(uow.session, outgoing, service.database.worker)


def _hand_over(service: Service, written: Outgoing, game_id: str | None) -> None:
    assert written.recipient and written.raw
    refusal = None
    try:
        service.sender.send(written.recipient, written.raw)
    except RecipientRefused as refused:
        refusal = refused
    with service.transaction() as uow:
        if game_id:  # the game's lock comes before its mails', as in the handler
            uow.lock_game(game_id)
        if not (outgoing := outbox.if_kept(uow.session, written.id)):
            return  # its recipient has been forgotten meanwhile
        # Refused or not, so that a dead address stalls nothing.
        if outgoing.shown_question_id:
            deadlines.start(uow, games.question(uow.session, outgoing.shown_question_id))
        if refusal:
            _refused(uow, outgoing, refusal)
        else:
            _sent(uow, outgoing)


def _sent(uow: UnitOfWork, outgoing: Outgoing) -> None:
    outbox.finish(outgoing, "sent")
    outgoing.sent_at = uow.now
    if outgoing.member_id is not None and outgoing.moves_told is not None:
        games.member(uow.session, outgoing.member_id).told = outgoing.moves_told
    if outgoing.member_id is not None and outgoing.talk_told is not None:
        games.member(uow.session, outgoing.member_id).heard = outgoing.talk_told
    if outgoing.person_id is None:  # nothing is kept of strangers and the forgotten
        outgoing.address = outgoing.recipient = outgoing.in_reply_to = None
    log.info("%s: sent", _way(outgoing))


def _refused(uow: UnitOfWork, outgoing: Outgoing, refusal: RecipientRefused) -> None:
    if refusal.for_good or (outgoing.tries and uow.now - outgoing.created_at > _GIVE_UP_AFTER):
        log.warning("%s is given up: %s", _way(outgoing), refusal)
        outbox.finish(outgoing, "refused")
        bounced(uow, outgoing)
        return
    if not outgoing.tries:
        log.warning("%s will be retried: %s", _way(outgoing), refusal)
    _postpone(uow, outgoing)


def _way(outgoing: Outgoing) -> str:
    """For the log, where one search for `in-12` finds a reply and all that followed from it."""
    return f"in-{outgoing.cause} out-{outgoing.id}" if outgoing.cause else f"out-{outgoing.id}"


def _postpone(uow: UnitOfWork, outgoing: Outgoing) -> None:
    wait = uow.settings.poll * 2 ** min(outgoing.tries, 20)
    outgoing.next_try = uow.now + min(wait, _LONGEST_WAIT)
    outgoing.tries, outgoing.claimed_by = outgoing.tries + 1, None


def _postpone_faulty(service: Service, outgoing_id: int) -> None:
    """It is kept, since a mended version of the service can still send it."""
    with service.transaction() as uow:
        outgoing = outbox.by_id(uow.session, outgoing_id)
        if not outgoing.tries and outgoing.member_id is not None:
            note = say("The mail out-{id} cannot be written. The log says why.", id=outgoing_id)
            tell_admins(uow, note)
        if outgoing.tries and outgoing.member_id and uow.now - outgoing.created_at > _FAULT_WAITS:
            _keep_only_questions(uow, outgoing.member_id)
        _postpone(uow, outgoing)


def _keep_only_questions(uow: UnitOfWork, member_id: int) -> None:
    """A member's mails go in order, so one page that cannot be written would stall the game."""
    sorry = say("A fault of ours has lost a part of this mail. The operator has been told.")
    for each in outbox.waiting_for(uow.session, member_id):
        if each.consent_id:  # nobody may be asked to agree without being told to what
            outbox.finish(each, "dropped")
        else:
            each.headline, each.notes, each.pages = None, to_json([sorry]), {}
