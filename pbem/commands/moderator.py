"""The commands that keep a game going. A moderator also plays, so none of these shows a secret."""

from collections.abc import Callable
from datetime import timedelta

from pbem.commands.effects import Effects, Progress, Refused
from pbem.commands.players import member_named
from pbem.commands.registry import LOBBY, OPEN, command
from pbem.commands.request import Request
from pbem.commands.status import open_request
from pbem.gameplay import attendance, autoplay, contact, deadlines, history, waits
from pbem.gameplay.notifications import Notification, notify
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store import mail_log
from pbem.store.models import UNDER_WAY, Member, Question

_NUDGE_EVERY = timedelta(days=1)
_KIM = {"who": "Kim"}
# Each may answer `end game` with effects of its own, and then the game is not closed.
INSTEAD_OF_ENDING: list[Callable[[Request], Effects]] = []


def _awaited(request: Request) -> tuple[Member, Question]:
    member = request.game.awaited
    question = request.game.question_for(member)
    if member.bot or not question:
        raise Refused(say("The game is not waiting for a person just now."))
    return member, question


@command("nudge", who="moderator", when=("running",), help=say("{it} reminds whoever is awaited."))
def nudge(request: Request, typed: Command) -> Effects:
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
    nudged = request.event("nudged", member)
    deadlines.remind(request.game, member, question, history.words(request.game, nudged))
    return [nudged]


@command(
    "process",
    who="moderator",
    when=("running",),
    help=say("{it} has the advisor answer for whoever is awaited."),
)
def process(request: Request, typed: Command) -> Effects:
    game = request.game
    member, question = _awaited(request)
    if who := typed.get("who"):
        if member_named(who, game.seated, game.members) is not member:
            raise Refused(say("The game is waiting for {name}.", name=member.name))
    elif _has_crossed_an_answer(request):
        raise Refused(say(
            "The game has moved on since the mail that you replied to. It is now waiting for"
            " {name}, since {date}. To have the advisor answer all the same, write {process}.",
            name=member.name, date=waits.waiting_since(game),
            process=Command("process", {"who": member.name}),
        ))  # fmt: skip
    if question.kind == "round":
        game.close(question)
        member.advised_round = game.round
    else:
        autoplay.play_advice(game, game.view(member))
    return [request.event("processed", member), Progress()]


def _has_crossed_an_answer(request: Request) -> bool:
    if not request.token or not request.insider:
        return False
    replied_to = mail_log.with_token(request.uow.session, request.token.code, most=1)
    return any(waits.has_moved_on(request.game, request.insider, mail) for mail in replied_to)


@command(
    "resend",
    who="moderator",
    when=OPEN,
    help=say("{it} sends a player their mail again."),
    example=_KIM,
)
def resend(request: Request, typed: Command) -> Effects:
    game = request.game
    people = [m for m in game.members if m.person_id and m.state in ("invited", "joined")]
    member = member_named(typed["who"], people, game.members)
    person = request.uow.person(member)
    if person.gets_no_mail or not person.agreed:
        raise Refused(say(
            "{name} has not agreed to more mail from us. They can ask for it by writing {games}"
            " to {address}.",
            name=member.name, games=Command("games"), address=request.uow.settings.address,
        ))  # fmt: skip
    resent = request.event("resent", member)
    news = history.words(game, resent)
    status = Notification("report", say("Where the game stands"), [news], shows="round")
    notify(request.uow, member, open_request(game, member) or status)
    return [resent]


@command(
    "moderator",
    who="moderator",
    when=OPEN,
    help=say("{it} hands the moderator's job over."),
    example=_KIM,
)
def hand_over(request: Request, typed: Command) -> Effects:
    game = request.game
    successor = member_named(typed["who"], game.participants, game.members)
    if successor.moderates or not contact.can_be_mailed(request.uow, successor):
        raise Refused(say("Name another player, one who gets the game's mail."))
    return [contact.hand_over(game, successor)]


@command(
    "end game",
    who="moderator",
    when=("proposed", *LOBBY, *UNDER_WAY),
    help=say("{it} closes the game for good, with no winner."),
)
def end_game(request: Request, typed: Command) -> Effects:
    for guard in INSTEAD_OF_ENDING:
        if effects := guard(request):
            return effects
    attendance.close(request.game)
    return [request.event("ended")]
