"""Reminders, deadlines, and games whose time has come."""

import logging
from datetime import datetime, timedelta

from pbem.gameplay import deadlines
from pbem.gameplay.advance import advance
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import tell_admins
from pbem.language.phrase import say
from pbem.service.outage import where_it_failed
from pbem.service.service import Service
from pbem.store import games, inbox
from pbem.store.database import DatabaseTrouble
from pbem.store.models import Question, StoredGame

log = logging.getLogger("pbem")

_SECOND = timedelta(seconds=1)
_RETRY_A_FAULT_AFTER = timedelta(days=1)


def sweep(service: Service) -> None:
    while not service.stopping.is_set() and _sweep_one(service):
        pass


def _sweep_one(service: Service) -> bool:
    due: Question | StoredGame | None = None
    try:
        with service.transaction() as uow:
            if (horizon := _horizon(uow)) is None:
                return False
            if due := games.question_to_look_at(uow.session, horizon):
                game_id = due.game_id
                game = uow.lock_game(game_id)
                if due.next_look and due.next_look <= horizon:  # still, now that we have the lock
                    deadlines.look(game, due, horizon)
            elif due := games.game_to_wake(uow.session, horizon):
                game_id = due.id
            else:
                return False
            advance(uow.lock_game(game_id))
    except DatabaseTrouble:
        raise
    except Exception as error:
        if due is None:
            raise
        log.error("Game %s cannot go on: %s", game_id, where_it_failed(error))
        with service.transaction() as uow:
            _put_off(uow, game_id)
    return True


def _horizon(uow: UnitOfWork) -> datetime | None:
    """All mail until then is handled. The clock will not do: a reply in time must count first."""
    state = inbox.service_state(uow.session)
    if not state or state.is_copy:
        return None
    unhandled = inbox.oldest_unhandled(uow.session)
    return min(state.fetched_at, unhandled - _SECOND) if unhandled else state.fetched_at


def _put_off(uow: UnitOfWork, game_id: str) -> None:
    """One game's fault must not hold up the others' deadlines."""
    game, later = uow.lock_game(game_id), uow.now + _RETRY_A_FAULT_AFTER
    game.stored.wake_at = game.stored.wake_at and later
    for question in game.questions:
        question.next_look = question.next_look and later
    tell_admins(uow, say("The game {id} cannot go on. The log says why.", id=game_id))
