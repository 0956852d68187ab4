"""Whatever needs consent is asked by a `confirm` mail, and given with `confirm` or `yes`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from pbem.commands.registry import command
from pbem.commands.request import Refused, Request
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store import games
from pbem.store.models import Consent, Member, Person
from pbem.gameplay.context import Desk, Sitting
from pbem.gameplay.notifications import Intent, new_consent, post

VALID_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Matter:
    ask: Callable[[Desk, Consent], Intent]
    do: Callable[[Request, Consent], None]
    refuse: Callable[[Request, Consent], None] | None = None
    is_invitation: bool = False  # then `join` and `decline` answer it too


MATTERS: dict[str, Matter] = {}


def ask_consent(
    request: Request, giver: Member | Person, matter: str, address: str | None = None, **detail: Any
) -> None:
    """Of the writer, in answer to their mail."""
    consent = new_consent(request.desk, giver, matter, address, **detail)
    request.answer.others.append((giver, asking(request.desk, consent)))


def ask_another(desk: Desk, giver: Member, matter: str, **detail: Any) -> None:
    post(desk, giver, asking(desk, new_consent(desk, giver, matter, None, **detail)))


def game_of(desk: Desk, consent: Consent) -> tuple[Sitting, Member]:
    assert consent.member_id
    member = games.member(desk.session, consent.member_id)
    return desk.sitting(member.game_id), member


def asking(desk: Desk, consent: Consent) -> Intent:
    return replace(MATTERS[consent.matter].ask(desk, consent), consent=consent)


@command("confirm", who="known")
def confirm(request: Request, typed: Command) -> None:
    consent = _closed(request)
    if request.desk.now - consent.asked_at > VALID_FOR:
        raise Refused(say("That request is too old to confirm. Please make it again."))
    MATTERS[consent.matter].do(request, consent)
    request.answer.changed = True


@command("cancel", who="known")
def cancel(request: Request, typed: Command) -> None:
    consent = _closed(request)
    if refuse := MATTERS[consent.matter].refuse:
        refuse(request, consent)
    request.answer.tell("receipt", say("Cancelled"), say("The request is cancelled."))


def _closed(request: Request) -> Consent:
    consent = request.consent
    if consent is None:
        raise Refused(say("The mail that you replied to asks for no confirmation."))
    if not consent.open:
        raise Refused(say("That request has been answered or withdrawn already."))
    consent.open = False
    if request.membership and (request.member.state == "gone" or request.sitting.is_finished):
        raise Refused(say("That request no longer stands."))
    return consent
