"""Anybody can forge a From line, so a command that speaks or acts for somebody needs a token."""

from pbem.commands import registry
from pbem.commands.consent import CONSENT_KINDS, ConsentKind, ask_consent, confirmation
from pbem.commands.effects import Effects
from pbem.commands.request import Request
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification
from pbem.language.command import Command
from pbem.language.phrase import from_json, say, to_json
from pbem.store.models import Consent


def ask_for_proof(request: Request, typed: Command) -> Effects:
    """Return a mail whose `confirm` gives the command again, this time with a token."""
    return [ask_consent(request, request.person, "club command", command=to_json(typed))]


def _was_that_you(uow: UnitOfWork, consent: Consent) -> Notification:
    typed = from_json(consent.detail["command"])
    return confirmation(
        say("Was that you?"),
        say("It is carried out. A reply to any mail of ours needs no confirmation."),
        say("A mail from your address asks for {commands}.", commands=[typed]),
    )


def _proven(request: Request, consent: Consent) -> Effects:
    return registry.run(request, from_json(consent.detail["command"]))


CONSENT_KINDS["club command"] = ConsentKind(_was_that_you, _proven)
