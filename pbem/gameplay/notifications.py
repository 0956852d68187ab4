"""Writes intents into the outbox, and gives out tokens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pbem.language.phrase import Blank, Phrase, say, to_json
from pbem.mail.marks import new_code
from pbem.render.letter import Kind
from pbem.store import outbox, people
from pbem.store.database import add
from pbem.store.models import Act, Consent, Member, Outgoing, Person, Question, Token
from pbem.gameplay.context import Desk, Sitting

Shows = Literal["news", "round"]


@dataclass(frozen=True)
class Intent:
    kind: Kind
    headline: Phrase | None = None
    notes: Sequence[Phrase] = ()
    pages: Mapping[str, Blank] = field(default_factory=dict)
    shows: Shows | None = None
    question: Question | None = None
    consent: Consent | None = None


def post(desk: Desk, to: Member | Person | str, intent: Intent) -> Outgoing:
    """To a member it is one of that game's mails; to a bare address it carries no token."""
    outgoing = Outgoing(
        created_at=desk.now,
        next_try=desk.now,
        cause=desk.cause,
        kind=intent.kind,
        headline=to_json(intent.headline) if intent.headline else None,
        notes=to_json(intent.notes),
        pages={page: to_json(lines) for page, lines in intent.pages.items()},
        shows=intent.shows,
        question_id=intent.question.id if intent.question else None,
        consent_id=intent.consent.id if intent.consent else None,
        address=intent.consent.address if intent.consent else None,
    )
    if isinstance(to, Member):
        outgoing.member_id, outgoing.person_id = to.id, to.person_id
    elif isinstance(to, Person):
        outgoing.person_id = to.id
    else:
        outgoing.address = to
    return add(desk.session, outgoing)


def announce(
    sitting: Sitting,
    headline: Phrase,
    *notes: Phrase,
    shows: Shows | None = None,
    but: Member | None = None,
) -> None:
    for member in sitting.table_mates:
        if member is not but:
            post(sitting.desk, member, Intent("notice", headline, notes, shows=shows))


def keep_act(sitting: Sitting, news: Phrase, speaker: Member | None = None) -> None:
    """Keep an act in the game's history."""
    act = Act(
        game_id=sitting.stored.id,
        at=sitting.desk.now,
        after_moves=len(sitting.journal.line),
        speaker_id=speaker.id if speaker else None,
        news=to_json(news),
    )
    sitting.desk.session.add(act)


def proclaim(sitting: Sitting, news: Phrase, *notes: Phrase, but: Member | None = None) -> None:
    """Announce an act, and keep it."""
    keep_act(sitting, news)
    announce(sitting, news, news, *notes, but=but)


def discard_bytes(desk: Desk, member: Member) -> None:
    """What waits for a retry was written for a game that has changed since."""
    for outgoing in outbox.waiting_for(desk.session, member.id):
        outgoing.raw = outgoing.moves_told = outgoing.claimed_by = None


def tell_admins(desk: Desk, *notes: Phrase) -> None:
    for address in desk.settings.admins:
        admin = people.find_or_add(desk.session, address)
        post(desk, admin, Intent("notice", say("The service needs a look"), notes))


def new_consent(
    desk: Desk, giver: Member | Person, matter: str, address: str | None = None, **detail: Any
) -> Consent:
    person_id, member_id = _ids(giver)
    consent = Consent(
        person_id=person_id,
        member_id=member_id,
        matter=matter,
        address=address,
        detail=detail,
        token=new_code(),
        asked_at=desk.now,
    )
    add(desk.session, consent)
    new_token(desk, giver, code=consent.token, consent_id=consent.id)
    return consent


def new_token(desk: Desk, holder: Member | Person, code: str | None = None, **rights: Any) -> str:
    person_id, member_id = _ids(holder)
    token = Token(
        code=code or new_code(),
        created_at=desk.now,
        person_id=person_id,
        member_id=member_id,
        **rights,
    )
    return add(desk.session, token).code


def _ids(holder: Member | Person) -> tuple[int, int | None]:
    if isinstance(holder, Person):
        return holder.id, None
    assert holder.person_id is not None
    return holder.person_id, holder.id
