"""Plays moves until the game must wait, then says who is told what."""

from typing import Any

from pbem.language.phrase import say
from pbem.mail.marks import new_code
from pbem.render.rounds import offers_ahead
from pbem.store.database import add
from pbem.store.models import Member, Question
from pbem.gameplay import lobby, autoplay, attendance, rollback
from pbem.gameplay.context import Desk, Sitting
from pbem.gameplay.notifications import Intent, new_token, post
from pbem_engine.plans.lines import topic_of
from pbem_engine.plans.ready import ready_plan

_QUESTION_ID_LENGTH = 12


def advance_all(desk: Desk) -> None:
    """The last thing in each transaction that may have changed a game."""
    for sitting in list(desk.sittings.values()):
        advance(sitting)


def advance(sitting: Sitting) -> None:
    """Safe to call at any time: a game that already waits for its answer stays as it is."""
    stored = sitting.stored
    if stored.state == "lobby" and sitting.may_begin and lobby.is_complete(sitting):
        lobby.begin(sitting)
    elif not sitting.has_begun:
        lobby.expire(sitting)
    if not sitting.has_begun or sitting.is_finished:
        return
    if not sitting.game.over:
        attendance.review(sitting)
    while stored.state == "running" and not sitting.game.over and _step(sitting):
        pass
    if sitting.game.over:
        _finish(sitting)
        return
    rollback.review(sitting)
    if stored.state == "running":
        _tell(sitting)


def _step(sitting: Sitting) -> bool:
    awaited = sitting.awaited
    if autoplay.move_unasked(sitting, awaited):
        return True
    question = sitting.question_for(awaited)
    if question and question.overdue:
        attendance.miss(sitting, awaited, question)
        return True
    return False


def _tell(sitting: Sitting) -> None:
    if sitting.round_ended:
        _report(sitting)
    awaited, stored = sitting.awaited, sitting.stored
    if stored.ask_move == len(sitting.game.moves) + 1:
        _ask_for_move(sitting, awaited)
    for member in sitting.present:
        if _owes_plan(sitting, member):
            _ask_for_plan(sitting, member)
    _ask_for_move(sitting, awaited)


def _ask_for_move(sitting: Sitting, awaited: Member) -> None:
    if not sitting.question_for(awaited):
        asked = sitting.game.table().question
        assert asked
        _ask(sitting, awaited, kind="bot" if awaited.bot else "question", topic=topic_of(asked))


def _owes_plan(sitting: Sitting, member: Member) -> bool:
    return (
        sitting.stored.pace == "rounds"
        and member.seat is not None
        and member.asked_round != sitting.round
        and attendance.is_attentive(sitting, member)
        and not sitting.question_for(member)
        and any(member.seat in seats for seats in offers_ahead(sitting.game.table()).values())
    )


def _ask_for_plan(sitting: Sitting, member: Member) -> None:
    member.asked_round = sitting.round
    ready = ready_plan(sitting.view(member), sitting.chance(f"ready {member.seat}"))
    _ask(sitting, member, kind="round", ready=[line.to_json() for line in ready])


def _ask(sitting: Sitting, member: Member, **what: Any) -> None:
    desk = sitting.desk
    question = Question(
        id=new_code(_QUESTION_ID_LENGTH),
        game_id=sitting.stored.id,
        member_id=member.id,
        round=sitting.round,
        token=new_code(),
        asked_at=desk.now,
        **what,
    )
    sitting.questions.append(add(desk.session, question))
    if not member.bot:
        new_token(desk, member, code=question.token, question_id=question.id, round=question.round)
        post(desk, member, Intent("question", shows="news", question=question))


def _report(sitting: Sitting) -> None:
    sitting.round_ended = False
    headline = say("How round {round} ended", round=sitting.round - 1)
    for member in sitting.present:
        if (member.seat is not None or member.watches) and not attendance.is_away(
            sitting.desk, member
        ):
            post(sitting.desk, member, Intent("report", headline, shows="news"))


def _finish(sitting: Sitting) -> None:
    sitting.stored.state, sitting.stored.wake_at = "over", None
    for member in sitting.present:
        post(sitting.desk, member, Intent("final", shows="news"))
