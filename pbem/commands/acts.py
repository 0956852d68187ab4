"""How an act at the table is made known."""

from pbem.commands.request import Request
from pbem.gameplay.notifications import record_and_announce
from pbem.language.phrase import Phrase, say
from pbem.store.models import Member


def enact(request: Request, news: Phrase, *notes: Phrase, but: Member | None = None) -> None:
    """Announce the act to the table, and keep it in the history."""
    record_and_announce(request.game, news, *notes, but=but)
    done(request, news)


def done(request: Request, news: Phrase) -> None:
    """Whoever sits at the table has the announcement for a receipt."""
    request.answer.changed = True
    if request.insider not in request.game.participants:
        request.answer.tell("receipt", say("Done"), news)
