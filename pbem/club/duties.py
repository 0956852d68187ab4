"""What the club does by itself, in the step after the sweep."""

from collections.abc import Callable
from datetime import datetime

from pbem.gameplay.context import UnitOfWork

# A duty gets a transaction, and the time up to which all mail is handled. It does one piece of
# work, and returns whether to be called again in a new transaction.
Duty = Callable[[UnitOfWork, datetime], bool]

DUTIES: list[Duty] = []


def duty(function: Duty) -> Duty:
    DUTIES.append(function)
    return function
