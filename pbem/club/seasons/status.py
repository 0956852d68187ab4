"""The season in the answer to `standings`."""

from collections.abc import Iterator
from datetime import timedelta

from pbem.club.roles import is_organiser
from pbem.club.seasons import mails, store, terms
from pbem.club.seasons.models import OVER, Season
from pbem.club.seasons.standings import Standings
from pbem.commands.effects import Reply, report
from pbem.commands.request import Request
from pbem.gameplay.context import UnitOfWork
from pbem.language.phrase import Phrase, say, say_n
from pbem.store import games

_SHOWN_FOR = timedelta(days=30)  # after its end
_MOST_TABLES = 30


def season_report(request: Request) -> Reply | None:
    """Return the standings of a season that is being played, or has ended lately."""
    uow, season = request.uow, store.latest(request.uow)
    if not season or season.state == "called off":
        return None
    if season.state in OVER and uow.now > season.due_at + _SHOWN_FOR:
        return None
    standings = Standings(uow, season)
    notes = [*standings.own_place(request.person), *_progress(uow, standings)]
    tables = {"list": lines} if is_organiser(request) and (lines := _tables(uow, season)) else {}
    headline = say("{title}: standings", title=season.title)
    return report(headline, *notes, ranking=standings.page(request.person), **tables)


def coming_season(uow: UnitOfWork) -> list[Phrase]:
    if not (season := store.live(uow)) or season.state != "inviting":
        return []
    joined = store.count(uow, season, "playing")
    count = say("Players so far in {title}: {count}.", title=season.title, count=joined)
    return [count, terms.start(season)]


def _progress(uow: UnitOfWork, standings: Standings) -> Iterator[Phrase]:
    season = standings.season
    if season.state in OVER:
        yield say("{news}.", news=mails.outcome(standings))
    elif season.is_in_final:
        yield say("The final is being played, until {date} at the latest.", date=season.due_at)
    else:
        yield say_n(
            "Stage {stage} of {all} waits for {n} table, until {date} at the latest.",
            "Stage {stage} of {all} waits for {n} tables, until {date} at the latest.",
            len(store.unfinished(uow, season)),
            stage=season.stage, all=season.games, date=season.due_at,
        )  # fmt: skip


def _tables(uow: UnitOfWork, season: Season) -> list[Phrase]:
    """List the tables that are still playing, with the ids that `void` needs."""
    return [
        say(
            "Game {id}: {names}.",
            id=game_id,
            names=[m.name for m in games.members(uow.session, game_id) if m.seat is not None],
        )
        for game_id in store.unfinished(uow, season)[:_MOST_TABLES]
    ]
