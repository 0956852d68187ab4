"""Whether the service is doing its work, judged from the database alone."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pbem.gameplay.context import UnitOfWork
from pbem.language.command import Command
from pbem.language.phrase import Phrase, say
from pbem.store import games, inbox, outbox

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


def check(uow: UnitOfWork) -> Health:
    session, problems = uow.session, stuck(uow)
    state = inbox.service_state(session)
    set_aside, _ = inbox.backlog(session, "set aside", uow.now - _RECENT)
    if not state:
        problems.append(say("The mailbox has never been read. Is the service running?"))
    if set_aside:
        problems.append(say("Mails set aside in the last day: {n}. The log says why.", n=set_aside))
    if broken := games.broken(session):
        problems.append(broken_games(broken))
    return Health(
        state.fetched_at if state else None,
        inbox.backlog(session, "new", _EVER)[0],
        outbox.backlog(session, uow.now)[0],
        set_aside,
        games.count_by_state(session),
        problems,
    )


def broken_games(ids: list[str]) -> Phrase:
    return say(
        "Broken games: {ids}. The log says why. Once one is mended, {resume} lets it go on."
        " {end} closes it.",
        ids=ids,
        resume=Command("game", {"id": ids[0], "command": "resume"}),
        end=Command("game", {"id": ids[0], "command": "end game"}),
    )


def stuck(uow: UnitOfWork) -> list[Phrase]:
    session, problems = uow.session, []
    too_old = uow.now - max(_POLLS * uow.settings.poll, _AT_LEAST)
    if (state := inbox.service_state(session)) and state.fetched_at < too_old:
        problems.append(say("The mailbox has not been read since {date}.", date=state.fetched_at))
    if (oldest := inbox.oldest_unhandled(session)) and oldest < too_old:
        problems.append(say("A mail from {date} is not handled yet.", date=oldest))
    if (oldest := outbox.backlog(session, uow.now)[1]) and oldest < too_old:
        problems.append(say("A mail has been waiting to go since {date}.", date=oldest))
    return problems
