"""Keeping a game going. A moderator also plays, so none of these shows a secret."""

from datetime import timedelta

from pbem.commands.acts import done, enact
from pbem.commands.deadlines import end_of
from pbem.commands.players import member_named
from pbem.commands.registry import DESERTED, LOBBY, command
from pbem.commands.request import Refused, Request
from pbem.commands.status import open_request
from pbem.gameplay import attendance, autoplay, contact, rollback
from pbem.gameplay.notifications import Notification, notify
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store.models import UNDER_WAY, Member, Question

LONGEST_PAUSE = timedelta(days=30)
_NUDGE_EVERY = timedelta(days=1)
_KIM = {"who": "Kim"}


@command(
    "pause",
    who="moderator",
    when=UNDER_WAY,
    help=say("{it} stops the game and its clocks.", it=Command("pause")),
)
def pause(request: Request, typed: Command) -> None:
    game = request.game
    if game.stored.paused_for == "moderator":
        raise Refused(say("The game is paused already."))
    until = end_of(request, typed, LONGEST_PAUSE) if typed.slots else None
    if typed.slots and not until:
        raise Refused(say("A pause must end within the next 30 days."))
    attendance.pause(game, "moderator")
    until = game.stored.wake_at = until or request.uow.now + LONGEST_PAUSE
    note = say("It goes on when the moderator says so, and by itself on {date}.", date=until)
    enact(request, say("{name} pauses the game.", name=request.actor), note)
    rollback.review(game)  # now, since a `resume` may follow in the same mail


@command(
    "resume",
    who="moderator",
    when=("paused",),
    help=say("{it} lets it go on.", it=Command("resume")),
)
def resume(request: Request, typed: Command) -> None:
    if request.game.stored.paused_for != "moderator":
        raise Refused(DESERTED)
    news = say("{name} lets the game go on.", name=request.actor)
    attendance.resume(request.game, news)
    done(request, news)


def _awaited(request: Request) -> tuple[Member, Question]:
    member = request.game.awaited
    question = request.game.question_for(member)
    if member.bot or not question:
        raise Refused(say("The game is not waiting for a person just now."))
    return member, question


@command(
    "nudge",
    who="moderator",
    when=("running",),
    help=say("{it} reminds whoever is awaited.", it=Command("nudge")),
)
def nudge(request: Request, typed: Command) -> None:
    stored, now = request.game.stored, request.uow.now
    member, question = _awaited(request)
    if stored.nudged_at and now < stored.nudged_at + _NUDGE_EVERY:
        raise Refused(
            say(
                "One nudge a day is enough. The next can go on {date}.",
                date=stored.nudged_at + _NUDGE_EVERY,
            )
        )
    stored.nudged_at = now
    news = say(
        "{name} sends a reminder. The game is waiting for {awaited}.",
        name=request.actor,
        awaited=member.name,
    )
    headline = say("Reminder: your answer is awaited")
    notify(
        request.uow,
        member,
        Notification("reminder", headline, [news], shows="news", question=question),
    )
    enact(request, news, but=member)


@command(
    "process",
    who="moderator",
    when=("running",),
    help=say("{it} has the advisor answer for whoever is awaited.", it=Command("process")),
)
def process(request: Request, typed: Command) -> None:
    game = request.game
    member, question = _awaited(request)
    enact(
        request,
        say(
            "{name} has the advisor answer. The seat is that of {awaited}.",
            name=request.actor,
            awaited=member.name,
        ),
    )
    if question.kind == "round":
        game.close(question)
        member.advised_round = game.round
    else:
        autoplay.play_advice(game, game.view(member))


@command(
    "resend",
    who="moderator",
    when=(*LOBBY, *UNDER_WAY),
    help=say("{it} sends a player their mail again.", it=Command("resend", _KIM)),
)
def resend(request: Request, typed: Command) -> None:
    game = request.game
    people = [m for m in game.members if m.person_id and m.state in ("invited", "joined")]
    member = member_named(typed["who"], people)
    person = request.uow.person(member)
    if person.gets_no_mail or not person.agreed:
        raise Refused(say(
            "{name} has not agreed to more mail from us. They can ask for it by writing {games}"
            " to {address}.",
            name=member.name, games=Command("games"), address=request.uow.settings.address,
        ))  # fmt: skip
    news = say(
        "{name} has a mail sent again. It goes to {player}.", name=request.actor, player=member.name
    )
    status = Notification("report", say("Where the game stands"), [news], shows="round")
    notify(request.uow, member, open_request(game, member) or status)
    enact(request, news, but=member)


@command(
    "moderator",
    who="moderator",
    when=(*LOBBY, *UNDER_WAY),
    help=say("{it} hands the moderator's job over.", it=Command("moderator", _KIM)),
)
def hand_over(request: Request, typed: Command) -> None:
    game = request.game
    heir = member_named(typed["who"], game.participants)
    if heir.moderates or not contact.can_be_mailed(request.uow, heir):
        raise Refused(say("Name another player, one who gets the game's mail."))
    contact.hand_over(game, heir)
    done(request, say("{name} is now the game's moderator.", name=heir.name))


@command(
    "end game",
    who="moderator",
    when=("proposed", *LOBBY, *UNDER_WAY),
    help=say("{it} closes the game for good, with no winner.", it=Command("end game")),
)
def end_game(request: Request, typed: Command) -> None:
    news = say("{name} ends the game.", name=request.actor)
    attendance.end(request.game, news)
    done(request, news)
