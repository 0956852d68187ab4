"""A vote is one request for consent to each of several players, all of whom must agree."""

from pbem.gameplay.context import GameContext
from pbem.store import tokens
from pbem.store.models import Consent, Member


def pending(game: GameContext, matter: str) -> list[Consent]:
    consents = tokens.consents_in(game.uow.session, game.stored.id)
    return [consent for consent in consents if consent.matter == matter]


def yet_to_answer(game: GameContext, matter: str) -> list[Member]:
    return [game.member(each.member_id) for each in pending(game, matter) if each.member_id]


def is_asked_by(game: GameContext, matter: str, asker: Member | None) -> bool:
    """Return whether that member has an open vote on the matter. None stands for an admin."""
    return any(each.detail["asker"] == (asker and asker.id) for each in pending(game, matter))


def close(game: GameContext, matter: str) -> None:
    for consent in pending(game, matter):
        consent.open = False
