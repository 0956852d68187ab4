"""Writes notifications into the outbox, and gives out tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.language.phrase import Blank, Phrase, say, to_json
from pbem.mail.marks import new_code
from pbem.render.letter import Kind
from pbem.store import outbox, people
from pbem.store.database import add
from pbem.store.models import Act, Consent, Member, Outgoing, Person, Question, Token

Shows = Literal["news", "round"]


@dataclass(frozen=True)
class Notification:
    kind: Kind
    headline: Phrase | None = None
    notes: Sequence[Phrase] = ()
    pages: Mapping[str, Blank] = field(default_factory=dict)
    shows: Shows | None = None
    question: Question | None = None
    consent: Consent | None = None


def notify(uow: UnitOfWork, to: Member | Person | str, notification: Notification) -> Outgoing:
    """To a member it is one of that game's mails; to a bare address it carries no token."""
    outgoing = Outgoing(
        created_at=uow.now,
        next_try=uow.now,
        cause=uow.cause,
        kind=notification.kind,
        headline=to_json(notification.headline) if notification.headline else None,
        notes=to_json(notification.notes),
        pages={page: to_json(lines) for page, lines in notification.pages.items()},
        shows=notification.shows,
        question_id=notification.question.id if notification.question else None,
        consent_id=notification.consent.id if notification.consent else None,
        address=notification.consent.address if notification.consent else None,
    )
    if isinstance(to, Member):
        outgoing.member_id, outgoing.person_id = to.id, to.person_id
    elif isinstance(to, Person):
        outgoing.person_id = to.id
    else:
        outgoing.address = to
    return add(uow.session, outgoing)


def announce(
    game: GameContext,
    headline: Phrase,
    *notes: Phrase,
    shows: Shows | None = None,
    but: Member | None = None,
) -> None:
    for member in game.participants:
        if member is not but:
            notify(game.uow, member, Notification("notice", headline, notes, shows=shows))


def keep_act(game: GameContext, news: Phrase, speaker: Member | None = None) -> None:
    """Keep an act in the game's history."""
    act = Act(
        game_id=game.stored.id,
        at=game.uow.now,
        after_moves=len(game.journal.line),
        speaker_id=speaker.id if speaker else None,
        news=to_json(news),
    )
    game.uow.session.add(act)


def record_and_announce(
    game: GameContext, news: Phrase, *notes: Phrase, but: Member | None = None
) -> None:
    """Announce an act, and keep it."""
    keep_act(game, news)
    announce(game, news, news, *notes, but=but)


def discard_bytes(uow: UnitOfWork, member: Member) -> None:
    """What waits for a retry was written for a game that has changed since."""
    for outgoing in outbox.waiting_for(uow.session, member.id):
        outgoing.raw = outgoing.moves_told = outgoing.claimed_by = None


def tell_admins(uow: UnitOfWork, *notes: Phrase) -> None:
    for address in uow.settings.admins:
        admin = people.find_or_add(uow.session, address)
        notify(uow, admin, Notification("notice", say("The service needs a look"), notes))


def new_consent(
    uow: UnitOfWork, giver: Member | Person, matter: str, address: str | None = None, **detail: Any
) -> Consent:
    person_id, member_id = _ids(giver)
    consent = Consent(
        person_id=person_id,
        member_id=member_id,
        matter=matter,
        address=address,
        detail=detail,
        token=new_code(),
        asked_at=uow.now,
    )
    add(uow.session, consent)
    new_token(uow, giver, code=consent.token, consent_id=consent.id)
    return consent


def new_token(
    uow: UnitOfWork, holder: Member | Person, code: str | None = None, **rights: Any
) -> str:
    person_id, member_id = _ids(holder)
    token = Token(
        code=code or new_code(),
        created_at=uow.now,
        person_id=person_id,
        member_id=member_id,
        **rights,
    )
    return add(uow.session, token).code


def _ids(holder: Member | Person) -> tuple[int, int | None]:
    if isinstance(holder, Person):
        return holder.id, None
    assert holder.person_id is not None
    return holder.person_id, holder.id
