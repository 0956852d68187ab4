"""Whether the service is doing its work, judged from the database alone."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pbem.language.phrase import Phrase, say
from pbem.store import games, inbox, outbox
from pbem.gameplay.context import Desk

_POLLS = 10
_AT_LEAST = timedelta(minutes=15)
_RECENT = timedelta(days=1)
_EVER = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Health:
    fetched_at: datetime | None
    unhandled: int
    unsent: int
    set_aside: int  # in the last day
    games: dict[str, int]
    problems: list[Phrase]


def check(desk: Desk) -> Health:
    session, problems = desk.session, stuck(desk)
    pulse = inbox.pulse(session)
    set_aside, _ = inbox.backlog(session, "set aside", desk.now - _RECENT)
    if not pulse:
        problems.append(say("The mailbox has never been read. Is the service running?"))
    if set_aside:
        problems.append(say("Mails set aside in the last day: {n}. The log says why.", n=set_aside))
    return Health(
        pulse.fetched_at if pulse else None,
        inbox.backlog(session, "new", _EVER)[0],
        outbox.backlog(session, desk.now)[0],
        set_aside,
        games.count_by_state(session),
        problems,
    )


def stuck(desk: Desk) -> list[Phrase]:
    session, problems = desk.session, []
    too_old = desk.now - max(_POLLS * desk.settings.poll, _AT_LEAST)
    if (pulse := inbox.pulse(session)) and pulse.fetched_at < too_old:
        problems.append(say("The mailbox has not been read since {date}.", date=pulse.fetched_at))
    if (oldest := inbox.oldest_unhandled(session)) and oldest < too_old:
        problems.append(say("A mail from {date} is not handled yet.", date=oldest))
    if (oldest := outbox.backlog(session, desk.now)[1]) and oldest < too_old:
        problems.append(say("A mail has been waiting to go since {date}.", date=oldest))
    return problems
