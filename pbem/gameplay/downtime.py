"""Moves the deadlines of all games, after the service was down or its clock was wrong."""

from datetime import datetime, timedelta

from pbem.gameplay import hooks
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.deadlines import REMIND_AFTER, put_off, set_times
from pbem.store import games

_LAST_CHANCE = timedelta(days=14)


def make_up_for(uow: UnitOfWork, down_from: datetime, down_until: datetime) -> None:
    """Move every deadline, vote and invitation on by the time that the service was down."""
    _lock_timed_games(uow)
    for hook in hooks.ON_TIME_LOST:
        hook(uow, down_until - down_from)
    for question in games.running_clocks(uow.session):
        assert question.sent_at
        if (lost := down_until - max(down_from, question.sent_at)) > timedelta():
            put_off(uow.lock_game(question.game_id), question, lost)
    for game_id in games.with_timers(uow.session):
        stored = uow.lock_game(game_id).stored
        stored.closes_at = stored.closes_at and stored.closes_at + (down_until - down_from)
        stored.vote_ends_at = stored.vote_ends_at and stored.vote_ends_at + (down_until - down_from)


def pull_back(uow: UnitOfWork, span: timedelta) -> None:
    """Mend the deadlines that lie far ahead because the clock has been set back by this span.

    Each keeps at least its whole time from now. One that is not far off stays as it was told.
    """
    _lock_timed_games(uow)
    for hook in hooks.ON_CLOCK_SET_BACK:
        hook(uow)
    for question in games.running_clocks(uow.session):
        game = uow.lock_game(question.game_id)
        whole = game.stored.deadline
        if whole and question.due_at and question.due_at > uow.now + 2 * whole:
            due = max(question.due_at - span, uow.now + whole)
            set_times(game, question, due, due - whole * (1 - REMIND_AFTER))
            question.give_up_at = question.give_up_at and due
    for game_id in games.with_timers(uow.session):
        stored = uow.lock_game(game_id).stored
        for timer, least in (("closes_at", _LAST_CHANCE), ("vote_ends_at", stored.deadline)):
            if end := getattr(stored, timer):
                setattr(stored, timer, min(end, max(end - span, uow.now + (least or _LAST_CHANCE))))


def _lock_timed_games(uow: UnitOfWork) -> None:
    uow.lock_games([*games.with_running_clocks(uow.session), *games.with_timers(uow.session)])
