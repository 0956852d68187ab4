"""How promptly a game's players answered. It is taken at the end, since mail is pruned later."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlmodel import col, select

from pbem.gameplay.context import GameContext
from pbem.render.history import HistoryEvent
from pbem.store.models import Address, Incoming, Question


class Punctuality(NamedTuple):
    deadlines: int
    missed: int
    reply_seconds: list[int]


def punctuality(game: GameContext, events: Sequence[HistoryEvent]) -> dict[int, Punctuality]:
    """Return each member's figures, by id. A question that never reached them does not count."""
    questions, replies = _delivered_questions(game), _replies(game)
    misses = [event.about[0] for event in events if event.kind in ("missed", "autopilot")]
    found = {}
    for member in game.members:
        asked = [question for question in questions if question.member_id == member.id]
        found[member.id] = Punctuality(
            deadlines=sum(question.due_at is not None for question in asked),
            # The history also has misses whose question has been pruned, or has bounced since.
            missed=min(misses.count(member.id), sum(question.overdue for question in asked)),
            reply_seconds=_reply_seconds(
                sorted(question.sent_at for question in asked if question.sent_at),
                [at for person_id, at in replies if person_id == member.person_id],
            ),
        )
    return found


def _reply_seconds(sent: Sequence[datetime], replies: Sequence[datetime]) -> list[int]:
    """Return the time from each question to the first reply that came before the next one."""
    waits: dict[int, int] = {}
    for reply in replies:
        if earlier := bisect_left(sent, reply):
            waits.setdefault(earlier, round((reply - sent[earlier - 1]).total_seconds()))
    return list(waits.values())


def _delivered_questions(game: GameContext) -> Sequence[Question]:
    query = select(Question).where(Question.game_id == game.stored.id, ~col(Question.undelivered))
    return game.uow.session.exec(query.where(col(Question.sent_at).is_not(None))).all()


def _replies(game: GameContext) -> Sequence[tuple[int, datetime]]:
    """Return the writer and time of each mail that answered something, oldest first."""
    people = [member.person_id for member in game.members if member.person_id]
    query = (
        select(Address.person_id, Incoming.arrived_at)
        .join(Incoming, col(Incoming.sender) == Address.address)
        .where(col(Address.person_id).in_(people))
        .where(Incoming.game_id == game.stored.id, Incoming.made_progress)
    )
    return game.uow.session.exec(query.order_by(col(Incoming.arrived_at))).all()
