"""Limits the answers to mails that change nothing, which ends a loop with an auto-responder.

A mail is carried out whatever they say: they hold back answers, never a move or a question.
"""

from datetime import timedelta
from itertools import takewhile

from pbem.gameplay.context import UnitOfWork
from pbem.language.phrase import say
from pbem.store import inbox
from pbem.store.models import Incoming, Outcome

# By what came of the mail: how many, in how long. A change starts the count afresh.
LIMITS: dict[Outcome, tuple[int, timedelta]] = {
    "stranger": (1, timedelta(days=1)),
    "not understood": (12, timedelta(days=1)),
    "answered": (60, timedelta(days=1)),
}
_PLENTY = 1000
_CLOCK_SKEW = timedelta(seconds=1)

LAST_ANSWER = say(
    "Many mails from you have changed nothing, so for up to a day such mails get no answer."
    " A valid move always counts."
)


def answers_left(uow: UnitOfWork, incoming: Incoming, outcome: Outcome) -> int:
    """Return how many more such mails are answered. Those without a token are counted apart."""
    if outcome not in LIMITS:
        return _PLENTY
    state = inbox.service_state(uow.session)
    if state and state.restored_at and incoming.arrived_at < state.restored_at - _CLOCK_SKEW:
        return 0  # it was answered before the restore, or the notice of that answers it
    most, span = LIMITS[outcome]
    assert incoming.sender
    outcomes = inbox.outcomes(
        uow.session, incoming.sender, incoming.proven, uow.now - span, (outcome, "carried out")
    )
    return most - len(list(takewhile(lambda each: each == outcome, outcomes)))
