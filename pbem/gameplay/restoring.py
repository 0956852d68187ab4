"""The first start on a backup, whose games lack moves that the players have seen."""

from pbem.gameplay import history, rollback
from pbem.gameplay.advance import advance
from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.gameplay.notifications import dequeue
from pbem.mail.marks import new_code
from pbem.render.history import HistoryEvent
from pbem.store import games, outbox, tokens
from pbem.store.models import UNDER_WAY, ServiceState


def start_afresh(uow: UnitOfWork, state: ServiceState) -> None:
    unfinished = games.newest(uow.session, ("lobby", *UNDER_WAY))
    uow.lock_games(stored.id for stored in unfinished)
    for stored in unfinished:
        game = uow.lock_game(stored.id)
        if game.has_begun:
            _ask_anew(game)
        history.publish(game, HistoryEvent("restored", value=state.fetched_at))
        advance(game)
    state.is_copy, state.restored_at = False, uow.now


def _ask_anew(game: GameContext) -> None:
    """Close the questions and void their tokens, since they may have been answered already."""
    session = game.uow.session
    game.stored.secret = new_code(32)  # or the bots would repeat moves that have been seen
    if game.stored.rollback:
        rollback.close_vote(game)
    for question in game.questions:
        if question.kind == "round":
            game.member(question.member_id).asked_round = 0
    game.close_all()
    tokens.void(session, [member.id for member in game.members])
    for member in game.members:
        for mail in outbox.waiting_for(session, member.id):
            dequeue(game.uow, mail)
