"""Reminders, deadlines, and games whose time has come."""

import logging
from datetime import datetime, timedelta

from pbem.language.phrase import say
from pbem.service.outage import where_it_failed
from pbem.service.service import Service
from pbem.store import games, inbox
from pbem.store.database import DatabaseTrouble
from pbem.store.models import Question, StoredGame
from pbem.gameplay import deadlines
from pbem.gameplay.advance import advance
from pbem.gameplay.context import Desk
from pbem.gameplay.notifications import tell_admins

log = logging.getLogger("pbem")

_SECOND = timedelta(seconds=1)
_RETRY_A_FAULT_AFTER = timedelta(days=1)


def sweep(service: Service) -> None:
    while not service.stopping.is_set() and _sweep_one(service):
        pass


def _sweep_one(service: Service) -> bool:
    due: Question | StoredGame | None = None
    try:
        with service.desk() as desk:
            if (horizon := _horizon(desk)) is None:
                return False
            if due := games.question_to_look_at(desk.session, horizon):
                game_id = due.game_id
                sitting = desk.sitting(game_id)
                if due.next_look and due.next_look <= horizon:  # still, now that we have the lock
                    deadlines.look(sitting, due, horizon)
            elif due := games.game_to_wake(desk.session, horizon):
                game_id = due.id
            else:
                return False
            advance(desk.sitting(game_id))
    except DatabaseTrouble:
        raise
    except Exception as error:
        if due is None:
            raise
        log.error("Game %s cannot go on: %s", game_id, where_it_failed(error))
        with service.desk() as desk:
            _put_off(desk, game_id)
    return True


def _horizon(desk: Desk) -> datetime | None:
    """All mail until then is handled. The clock will not do: a reply in time must count first."""
    pulse = inbox.pulse(desk.session)
    if not pulse or pulse.is_copy:
        return None
    unhandled = inbox.oldest_unhandled(desk.session)
    return min(pulse.fetched_at, unhandled - _SECOND) if unhandled else pulse.fetched_at


def _put_off(desk: Desk, game_id: str) -> None:
    """One game's fault must not hold up the others' deadlines."""
    sitting, later = desk.sitting(game_id), desk.now + _RETRY_A_FAULT_AFTER
    sitting.stored.wake_at = sitting.stored.wake_at and later
    for question in sitting.questions:
        question.next_look = question.next_look and later
    tell_admins(desk, say("The game {id} cannot go on. The log says why.", id=game_id))
