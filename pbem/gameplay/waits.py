"""How long a game has waited for whom, to tell whether a `process` has crossed an answer."""

from datetime import datetime

from pbem.gameplay.context import GameContext
from pbem.store import games
from pbem.store.models import LoggedMail, Member


def has_moved_on(game: GameContext, reader: Member, mail: LoggedMail) -> bool:
    """Return whether, since that mail, another person has ended a wait as long as the present one.

    Its reader then most likely thinks that the game is still waiting for that answer.
    """
    times = games.journal_times(game.uow.session, game.stored.id)
    told = max(mail.moves_told or 0, mail.moves_before or 0)
    others = {member.seat for member in game.seated if member is not reader and not member.bot}
    return any(
        times[step.entry] - times.get(step.entry - 1, mail.written_at)
        >= game.uow.now - times[game.journal.length]
        for step in game.journal.moves[told:]
        if step.seat in others and times[step.entry] >= mail.written_at
    )


def waiting_since(game: GameContext) -> datetime:
    """Return the time of the last move or rollback. There must have been one."""
    return games.journal_times(game.uow.session, game.stored.id)[game.journal.length]
