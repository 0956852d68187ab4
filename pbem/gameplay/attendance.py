"""Who is at the table, and what a game does when its people are not."""

from datetime import timedelta

from pbem.language.command import Command
from pbem.language.phrase import Phrase, say
from pbem.store import games
from pbem.store.models import UNDER_WAY, Member, PausedFor, Person, Question
from pbem.gameplay import deadlines
from pbem.gameplay.context import Desk, Sitting
from pbem.gameplay.notifications import Intent, announce, keep_act, post

MISSES_TO_AUTOPILOT = 2
CLOSES_AFTER = timedelta(days=14)

_BACK = Command("back")


def is_away(desk: Desk, member: Member) -> bool:
    until = desk.person(member).away_until
    return until is not None and until > desk.now


def has_left(desk: Desk, member: Member) -> bool:
    return member.autopilot or desk.person(member).gets_no_mail


def is_attentive(sitting: Sitting, member: Member) -> bool:
    """Whether the game waits for this person."""
    return not has_left(sitting.desk, member) and not is_away(sitting.desk, member)


def is_missed(desk: Desk, person: Person) -> bool:
    """Whether `back` would change anything."""
    mine = [m for m, game in games.memberships(desk.session, person.id) if game.state in UNDER_WAY]
    away = person.away_until is not None and person.away_until > desk.now
    return person.stopped or away or any(member.autopilot or member.misses for member in mine)


def come_back(*members: Member) -> None:
    for member in members:
        member.autopilot, member.misses, member.advised_round = False, 0, 0


def miss(sitting: Sitting, member: Member, question: Question) -> None:
    sitting.close(question)
    member.misses += 1
    member.advised_round = sitting.round
    member.autopilot = member.misses >= MISSES_TO_AUTOPILOT
    if member.autopilot:
        headline = say("You are on autopilot")
        own = say(
            "You have missed two deadlines in a row, so the game no longer waits for you: the"
            " advisor plays your seat. To play again, reply with {back} or with any move.",
            back=_BACK,
        )
        other = say(
            "{name} has missed two deadlines in a row, and is on autopilot.", name=member.name
        )
    else:
        headline = say("You have missed a deadline")
        own = say(
            "You missed your deadline in round {round}, so the rest of that round is left to the"
            " advisor.",
            round=sitting.round,
        )
        other = say("{name} has missed a deadline, and the advisor has stood in.", name=member.name)
    keep_act(sitting, other)
    post(sitting.desk, member, Intent("notice", headline, [own]))
    if not member.moderates:
        post(sitting.desk, sitting.moderator, Intent("notice", other, [other]))
    review(sitting)


def review(sitting: Sitting) -> None:
    """With nobody to wait for, the advisor would play the game out in a moment. So it pauses."""
    stored, desk = sitting.stored, sitting.desk
    players = [member for member in sitting.present if member.seat is not None]
    for member in players:
        question = sitting.question_for(member)
        if question and not is_attentive(sitting, member):
            sitting.close(question)
            if question.kind == "round":  # should they be back before it ends
                member.asked_round = 0
    if stored.paused_for == "moderator":
        if stored.wake_at and stored.wake_at <= desk.now:
            resume(sitting, say("The pause has run out, and the game goes on."))
            review(sitting)
    elif any(is_attentive(sitting, member) for member in players):
        if stored.state == "paused":
            resume(sitting, say("The game goes on."))
    elif returns := [desk.person(m).away_until for m in players if not has_left(desk, m)]:
        if stored.paused_for != "away":
            pause(sitting, "away")
            note = say("Nobody is at the table, so the game waits until somebody is back.")
            announce(sitting, say("The game is paused"), note)
        stored.wake_at = min(filter(None, returns))
    elif stored.paused_for != "absence":
        pause(sitting, "absence")
        stored.wake_at = desk.now + CLOSES_AFTER
        note = say(
            "Every player has left, so the game is paused. It is closed on {date}, unless a player"
            " replies with {back} before then.",
            date=stored.wake_at,
            back=_BACK,
        )
        announce(sitting, say("The game is paused"), note)
    elif stored.wake_at and stored.wake_at <= desk.now:
        end(sitting, say("Nobody has come back, so the game is closed."))


def pause(sitting: Sitting, reason: PausedFor) -> None:
    sitting.stored.state, sitting.stored.paused_for = "paused", reason
    sitting.stored.wake_at = None
    for question in sitting.questions:
        deadlines.stop(question)


def resume(sitting: Sitting, note: Phrase) -> None:
    """The notice repeats each open question, and so starts its clock afresh."""
    stored = sitting.stored
    stored.state, stored.paused_for, stored.wake_at = "running", None, None
    keep_act(sitting, note)
    announce(sitting, say("The game goes on"), note)


def end(sitting: Sitting, note: Phrase) -> None:
    """Without a winner. Those who are still invited hear of it when they answer."""
    stored = sitting.stored
    stored.state, stored.paused_for, stored.wake_at = "closed", None, None
    sitting.close_all()
    keep_act(sitting, note)
    pages: dict[str, list[str]] = {"closed": []} if sitting.has_begun else {}
    for member in sitting.present:
        post(sitting.desk, member, Intent("notice", say("The game is closed"), [note], pages))


def standing(sitting: Sitting, member: Member) -> Phrase | None:
    if sitting.stored.state == "closed":
        return say("The game was closed before its end.")
    if sitting.stored.state == "paused":
        return say("The game is paused.")
    if sitting.is_finished or member.seat is None or is_attentive(sitting, member):
        return None
    return say("The advisor is playing your seat. To take it over, reply with {back}.", back=_BACK)
