"""The first start on a backup. The players have seen a future that the database has not."""

from pbem.language.phrase import say
from pbem.mail.marks import new_code
from pbem.store import games, outbox, tokens
from pbem.store.models import UNDER_WAY, Pulse
from pbem.gameplay import rollback
from pbem.gameplay.advance import advance
from pbem.gameplay.context import Desk, Sitting
from pbem.gameplay.notifications import Intent, keep_act, post


def start_afresh(desk: Desk, pulse: Pulse) -> None:
    news = say(
        "The service has been restored from a backup of {date}. Any later move is lost, and earlier"
        " mails can no longer be answered.",
        date=pulse.fetched_at,
    )
    for stored in games.newest(desk.session, ("lobby", *UNDER_WAY)):
        sitting = desk.sitting(stored.id)
        keep_act(sitting, news)
        if sitting.has_begun:
            _ask_anew(sitting)
        for member in sitting.table_mates:
            post(
                desk, member, Intent("notice", say("Where the game stands"), [news], shows="round")
            )
        advance(sitting)
    pulse.is_copy, pulse.restored_at = False, desk.now


def _ask_anew(sitting: Sitting) -> None:
    """The open questions may have been answered since, so neither their ids nor tokens return."""
    session = sitting.desk.session
    sitting.stored.secret = new_code(32)  # or the bots would repeat moves that have been seen
    if sitting.stored.rollback:
        rollback.close_request(sitting)
    for question in sitting.questions:
        if question.kind == "round":
            sitting.member(question.member_id).asked_round = 0
    sitting.close_all()
    tokens.void(session, [member.id for member in sitting.members])
    for member in sitting.members:
        for outgoing in outbox.waiting_for(session, member.id):
            outbox.finish(outgoing, "dropped")
