"""Whatever needs consent is asked by a `confirm` mail, and given with `confirm` or `yes`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from pbem.commands.registry import command
from pbem.commands.request import Refused, Request
from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.gameplay.notifications import Notification, new_consent, notify
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store import games
from pbem.store.models import Consent, Member, Person

VALID_FOR = timedelta(days=30)


@dataclass(frozen=True)
class ConsentKind:
    ask: Callable[[UnitOfWork, Consent], Notification]
    do: Callable[[Request, Consent], None]
    refuse: Callable[[Request, Consent], None] | None = None
    is_invitation: bool = False  # then `join` and `decline` answer it too


CONSENT_KINDS: dict[str, ConsentKind] = {}


def ask_consent(
    request: Request, giver: Member | Person, matter: str, address: str | None = None, **detail: Any
) -> None:
    """Of the writer, in answer to their mail."""
    consent = new_consent(request.uow, giver, matter, address, **detail)
    request.answer.others.append((giver, asking(request.uow, consent)))


def ask_another(uow: UnitOfWork, giver: Member, matter: str, **detail: Any) -> None:
    notify(uow, giver, asking(uow, new_consent(uow, giver, matter, None, **detail)))


def game_of(uow: UnitOfWork, consent: Consent) -> tuple[GameContext, Member]:
    assert consent.member_id
    member = games.member(uow.session, consent.member_id)
    return uow.lock_game(member.game_id), member


def asking(uow: UnitOfWork, consent: Consent) -> Notification:
    return replace(CONSENT_KINDS[consent.matter].ask(uow, consent), consent=consent)


@command("confirm", who="known")
def confirm(request: Request, typed: Command) -> None:
    consent = _closed(request)
    if request.uow.now - consent.asked_at > VALID_FOR:
        raise Refused(say("That request is too old to confirm. Please make it again."))
    CONSENT_KINDS[consent.matter].do(request, consent)
    request.answer.changed = True


@command("cancel", who="known")
def cancel(request: Request, typed: Command) -> None:
    consent = _closed(request)
    if refuse := CONSENT_KINDS[consent.matter].refuse:
        refuse(request, consent)
    request.answer.tell("receipt", say("Cancelled"), say("The request is cancelled."))


def _closed(request: Request) -> Consent:
    consent = request.consent
    if consent is None:
        raise Refused(say("The mail that you replied to asks for no confirmation."))
    if not consent.open:
        raise Refused(say("That request has been answered or withdrawn already."))
    consent.open = False
    if request.membership and (request.member.state == "gone" or request.game.is_finished):
        raise Refused(say("That request no longer stands."))
    return consent
