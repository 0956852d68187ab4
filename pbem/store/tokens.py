"""Tokens, and the consents that they can give."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, select, update

from pbem.store.database import get
from pbem.store.models import Consent, Member, Token

_KNOWN = select(Token).where(col(Token.code).in_(bindparam("codes", expanding=True)))


def known(session: Session, codes: Sequence[str]) -> list[Token]:
    """Return the tokens for those of the codes that we gave out, in the same order."""
    if not codes:
        return []
    found = {row.code: row for row in session.exec(_KNOWN, params={"codes": codes})}
    return [found[code] for code in codes if code in found]


def consent(session: Session, consent_id: int) -> Consent:
    return get(session, Consent, consent_id)


def open_consents(session: Session, person_id: int) -> list[Consent]:
    query = select(Consent).where(Consent.person_id == person_id, Consent.open)
    return list(session.exec(query.order_by(col(Consent.id))))


def consents_in(session: Session, game_id: str) -> list[Consent]:
    """Return the open requests for consent in a game."""
    query = select(Consent).join(Member).where(Member.game_id == game_id, Consent.open)
    return list(session.exec(query))


def void(session: Session, member_ids: Sequence[int]) -> None:
    session.exec(update(Token).where(col(Token.member_id).in_(member_ids)).values(void=True))
