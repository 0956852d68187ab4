"""Who is at the table, and what a game does when its people are not."""

from datetime import timedelta

from pbem.gameplay import deadlines
from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.gameplay.notifications import Notification, announce, keep_act, notify
from pbem.language.command import Command
from pbem.language.phrase import Phrase, say
from pbem.store import games
from pbem.store.models import UNDER_WAY, Member, PausedFor, Person, Question

MISSES_TO_AUTOPILOT = 2
CLOSES_AFTER = timedelta(days=14)

_BACK = Command("back")


def is_away(uow: UnitOfWork, member: Member) -> bool:
    until = uow.person(member).away_until
    return until is not None and until > uow.now


def has_left(uow: UnitOfWork, member: Member) -> bool:
    return member.autopilot or uow.person(member).gets_no_mail


def is_attentive(game: GameContext, member: Member) -> bool:
    """Whether the game waits for this person."""
    return not has_left(game.uow, member) and not is_away(game.uow, member)


def is_missed(uow: UnitOfWork, person: Person) -> bool:
    """Whether `back` would change anything."""
    mine = [
        m for m, stored in games.memberships(uow.session, person.id) if stored.state in UNDER_WAY
    ]
    away = person.away_until is not None and person.away_until > uow.now
    return person.stopped or away or any(member.autopilot or member.misses for member in mine)


def come_back(*members: Member) -> None:
    for member in members:
        member.autopilot, member.misses, member.advised_round = False, 0, 0


def miss(game: GameContext, member: Member, question: Question) -> None:
    game.close(question)
    member.misses += 1
    member.advised_round = game.round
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
            round=game.round,
        )
        other = say("{name} has missed a deadline, and the advisor has stood in.", name=member.name)
    keep_act(game, other)
    notify(game.uow, member, Notification("notice", headline, [own]))
    if not member.moderates:
        notify(game.uow, game.moderator, Notification("notice", other, [other]))
    review(game)


def review(game: GameContext) -> None:
    """With nobody to wait for, the advisor would play the game out in a moment. So it pauses."""
    stored, uow = game.stored, game.uow
    players = [member for member in game.present if member.seat is not None]
    for member in players:
        question = game.question_for(member)
        if question and not is_attentive(game, member):
            game.close(question)
            if question.kind == "round":  # should they be back before it ends
                member.asked_round = 0
    if stored.paused_for == "moderator":
        if stored.wake_at and stored.wake_at <= uow.now:
            resume(game, say("The pause has run out, and the game goes on."))
            review(game)
    elif any(is_attentive(game, member) for member in players):
        if stored.state == "paused":
            resume(game, say("The game goes on."))
    elif returns := [uow.person(m).away_until for m in players if not has_left(uow, m)]:
        if stored.paused_for != "away":
            pause(game, "away")
            note = say("Nobody is at the table, so the game waits until somebody is back.")
            announce(game, say("The game is paused"), note)
        stored.wake_at = min(filter(None, returns))
    elif stored.paused_for != "absence":
        pause(game, "absence")
        stored.wake_at = uow.now + CLOSES_AFTER
        note = say(
            "Every player has left, so the game is paused. It is closed on {date}, unless a player"
            " replies with {back} before then.",
            date=stored.wake_at,
            back=_BACK,
        )
        announce(game, say("The game is paused"), note)
    elif stored.wake_at and stored.wake_at <= uow.now:
        end(game, say("Nobody has come back, so the game is closed."))


def pause(game: GameContext, reason: PausedFor) -> None:
    game.stored.state, game.stored.paused_for = "paused", reason
    game.stored.wake_at = None
    for question in game.questions:
        deadlines.stop(question)


def resume(game: GameContext, note: Phrase) -> None:
    """The notice repeats each open question, and so starts its clock afresh."""
    stored = game.stored
    stored.state, stored.paused_for, stored.wake_at = "running", None, None
    keep_act(game, note)
    announce(game, say("The game goes on"), note)


def end(game: GameContext, note: Phrase) -> None:
    """Without a winner. Those who are still invited hear of it when they answer."""
    stored = game.stored
    stored.state, stored.paused_for, stored.wake_at = "closed", None, None
    game.close_all()
    keep_act(game, note)
    pages: dict[str, list[str]] = {"closed": []} if game.has_begun else {}
    for member in game.present:
        notify(game.uow, member, Notification("notice", say("The game is closed"), [note], pages))


def standing(game: GameContext, member: Member) -> Phrase | None:
    if game.stored.state == "closed":
        return say("The game was closed before its end.")
    if game.stored.state == "paused":
        return say("The game is paused.")
    if game.is_finished or member.seat is None or is_attentive(game, member):
        return None
    return say("The advisor is playing your seat. To take it over, reply with {back}.", back=_BACK)
