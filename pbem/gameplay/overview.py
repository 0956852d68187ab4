"""A game as its moderator or an admin sees it. All of it is public at the table."""

from collections.abc import Iterator

from pbem.language.phrase import Phrase, say
from pbem.gameplay import lobby, attendance
from pbem.gameplay.context import Sitting


def summary(sitting: Sitting) -> Phrase:
    if sitting.is_finished:
        return say("The game is over.")
    if not sitting.has_begun:
        return say("The game has not begun yet.")
    if sitting.stored.state == "paused":
        return say("The game is paused in round {round}.", round=sitting.round)
    return say(
        "In round {round}, the game is waiting for {name}.",
        round=sitting.round,
        name=sitting.awaited.name,
    )


def overview(sitting: Sitting) -> Iterator[Phrase]:
    stored = sitting.stored
    yield say(
        "{title} ({id}) is moderated by {name}.",
        title=stored.title,
        id=stored.id,
        name=sitting.moderator.name,
    )
    yield summary(sitting)
    if sitting.has_begun:
        yield say("The players are {names}.", names=sitting.names)
    else:
        yield from lobby.roll_call(sitting)
    if not sitting.is_finished:
        yield from moderator_status(sitting)


def moderator_status(sitting: Sitting) -> Iterator[Phrase]:
    desk = sitting.desk
    if sitting.stored.state == "running":
        yield _awaited(sitting)
    elif sitting.stored.state == "paused" and sitting.stored.wake_at:
        yield say("The pause lasts until {date} at most.", date=sitting.stored.wake_at)
    for member in sitting.present:
        until = desk.person(member).away_until
        if until and attendance.is_away(desk, member):
            yield say("{name} is away until {date}.", name=member.name, date=until)
        elif member.seat is not None and attendance.has_left(desk, member):
            yield say("{name} is on autopilot.", name=member.name)
    if watchers := [member.name for member in sitting.present if member.watches]:
        yield say("Watching: {names}.", names=watchers)
    if dead := [m.name for m in sitting.members if m.bounces and m.state != "gone"]:
        yield say("Mail bounces for {names}.", names=dead)
    else:
        yield say("Nobody's mail bounces.")


def _awaited(sitting: Sitting) -> Phrase:
    name, question = sitting.awaited.name, sitting.question_for(sitting.awaited)
    if not question or not question.sent_at:
        return say("The game is waiting for {name}.", name=name)
    if not question.due_at:
        return say(
            "{name} was asked on {since}, and has no deadline.", name=name, since=question.sent_at
        )
    return say(
        "{name} was asked on {since}, and has until {until}.",
        name=name,
        since=question.sent_at,
        until=question.due_at,
    )
