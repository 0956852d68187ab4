"""Talk rides on the listener's next mail, and gets one of its own only if none comes."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.gameplay.context import GameContext
from pbem.gameplay.notifications import Notification, notify
from pbem.language.phrase import Phrase, say
from pbem.store import outbox, talk
from pbem.store.models import Member, Talk
from pbem_engine.plans.lines import NEGOTIATIONS

_LONGEST_WAIT = timedelta(hours=2)
_PARTS_OF_A_DEADLINE = 12
_NOTES_SHOWN = 5


def speak(
    game: GameContext, speaker: Member, listeners: Sequence[Member], text: str, private: bool
) -> None:
    uow = game.uow
    for listener in listeners:
        uow.session.add(
            Talk(
                at=uow.now,
                speaker_id=speaker.id,
                listener_id=listener.id,
                private=private,
                text=text,
            )
        )
        if listener is not speaker:
            _see_it_goes(game, listener)


def _see_it_goes(game: GameContext, listener: Member) -> None:
    uow = game.uow
    goes_at = uow.now + _wait(game, listener)
    waiting = outbox.waiting_for(uow.session, listener.id)
    unwritten = [
        mail for mail in waiting if mail.kind == "talk" and not (mail.raw or mail.claimed_by)
    ]
    if unwritten:
        unwritten[0].next_try = min(unwritten[0].next_try, goes_at)
    else:
        notify(uow, listener, Notification("talk", say("Talk at the table"))).next_try = goes_at


def _wait(game: GameContext, listener: Member) -> timedelta:
    uow, stored = game.uow, game.stored
    question = game.engine.table().question if stored.state == "running" else None
    if question and question.decision in NEGOTIATIONS:
        return timedelta()
    wait = _LONGEST_WAIT
    if stored.deadline:
        wait = min(wait, stored.deadline / _PARTS_OF_A_DEADLINE)
    # No mail is due to one for whom the game waits, or in a game that stands still.
    none_is_due = not question or question.seat == listener.seat
    if none_is_due and not outbox.has_kind(uow.session, listener.id, "talk", uow.now - wait):
        return timedelta()
    return wait


def untold(game: GameContext, listener: Member) -> tuple[list[Phrase], int | None]:
    """With the id of the last."""
    heard = talk.for_listener(game.uow.session, listener.id, listener.heard)
    phrases = [
        say("{name} tells you alone: “{text}”", name=game.member(x.speaker_id).name, text=x.text)
        if x.private
        else say("{name} says: “{text}”", name=game.member(x.speaker_id).name, text=x.text)
        for x in heard
    ]
    return phrases, heard[-1].id if heard else None


def notes(game: GameContext, member: Member) -> list[Phrase]:
    kept = talk.notes(game.uow.session, member.id)[-_NOTES_SHOWN:]
    return [say("Your note: “{text}”", text=note.text) for note in kept]
