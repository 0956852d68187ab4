"""The first start on a backup. The players have seen a future that the database has not."""

from pbem.gameplay import rollback
from pbem.gameplay.advance import advance
from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.gameplay.notifications import Notification, keep_act, notify
from pbem.language.phrase import say
from pbem.mail.marks import new_code
from pbem.store import games, outbox, tokens
from pbem.store.models import UNDER_WAY, ServiceState


def start_afresh(uow: UnitOfWork, state: ServiceState) -> None:
    news = say(
        "The service has been restored from a backup of {date}. Any later move is lost, and earlier"
        " mails can no longer be answered.",
        date=state.fetched_at,
    )
    for stored in games.newest(uow.session, ("lobby", *UNDER_WAY)):
        game = uow.lock_game(stored.id)
        keep_act(game, news)
        if game.has_begun:
            _ask_anew(game)
        for member in game.participants:
            notify(
                uow,
                member,
                Notification("notice", say("Where the game stands"), [news], shows="round"),
            )
        advance(game)
    state.is_copy, state.restored_at = False, uow.now


def _ask_anew(game: GameContext) -> None:
    """The open questions may have been answered since, so neither their ids nor tokens return."""
    session = game.uow.session
    game.stored.secret = new_code(32)  # or the bots would repeat moves that have been seen
    if game.stored.rollback:
        rollback.close_request(game)
    for question in game.questions:
        if question.kind == "round":
            game.member(question.member_id).asked_round = 0
    game.close_all()
    tokens.void(session, [member.id for member in game.members])
    for member in game.members:
        for outgoing in outbox.waiting_for(session, member.id):
            outbox.finish(outgoing, "dropped")
