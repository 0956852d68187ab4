"""Talk rides on the listener's next mail, and gets one of its own only if none comes."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.language.phrase import Phrase, say
from pbem.store import outbox, talk
from pbem.store.models import Member, Talk
from pbem.gameplay.context import Sitting
from pbem.gameplay.notifications import Intent, post
from pbem_engine.plans.lines import NEGOTIATIONS

_LONGEST_WAIT = timedelta(hours=2)
_PARTS_OF_A_DEADLINE = 12
_NOTES_SHOWN = 5


def speak(
    sitting: Sitting, speaker: Member, listeners: Sequence[Member], text: str, private: bool
) -> None:
    desk = sitting.desk
    for listener in listeners:
        desk.session.add(
            Talk(
                at=desk.now,
                speaker_id=speaker.id,
                listener_id=listener.id,
                private=private,
                text=text,
            )
        )
        if listener is not speaker:
            _see_it_goes(sitting, listener)


def _see_it_goes(sitting: Sitting, listener: Member) -> None:
    desk = sitting.desk
    goes_at = desk.now + _wait(sitting, listener)
    waiting = outbox.waiting_for(desk.session, listener.id)
    unwritten = [
        mail for mail in waiting if mail.kind == "talk" and not (mail.raw or mail.claimed_by)
    ]
    if unwritten:
        unwritten[0].next_try = min(unwritten[0].next_try, goes_at)
    else:
        post(desk, listener, Intent("talk", say("Talk at the table"))).next_try = goes_at


def _wait(sitting: Sitting, listener: Member) -> timedelta:
    desk, stored = sitting.desk, sitting.stored
    question = sitting.game.table().question if stored.state == "running" else None
    if question and question.decision in NEGOTIATIONS:
        return timedelta()
    wait = _LONGEST_WAIT
    if stored.deadline:
        wait = min(wait, stored.deadline / _PARTS_OF_A_DEADLINE)
    # No mail is due to one for whom the game waits, or in a game that stands still.
    none_is_due = not question or question.seat == listener.seat
    if none_is_due and not outbox.has_kind(desk.session, listener.id, "talk", desk.now - wait):
        return timedelta()
    return wait


def untold(sitting: Sitting, listener: Member) -> tuple[list[Phrase], int | None]:
    """With the id of the last."""
    heard = talk.for_listener(sitting.desk.session, listener.id, listener.heard)
    phrases = [
        say("{name} tells you alone: “{text}”", name=sitting.member(x.speaker_id).name, text=x.text)
        if x.private
        else say("{name} says: “{text}”", name=sitting.member(x.speaker_id).name, text=x.text)
        for x in heard
    ]
    return phrases, heard[-1].id if heard else None


def notes(sitting: Sitting, member: Member) -> list[Phrase]:
    kept = talk.notes(sitting.desk.session, member.id)[-_NOTES_SHOWN:]
    return [say("Your note: “{text}”", text=note.text) for note in kept]
