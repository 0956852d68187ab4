"""The commands that keep a game going. A moderator also plays, so none of these shows a secret."""

from datetime import timedelta

from pbem.commands.deadlines import end_of
from pbem.commands.effects import Effects, GameChanged, Progress, Refused, advance_games
from pbem.commands.players import member_named
from pbem.commands.registry import LOBBY, OPEN, command
from pbem.commands.request import Request
from pbem.commands.status import open_request
from pbem.gameplay import attendance, autoplay, contact, deadlines, history, lobby, rollback
from pbem.gameplay.context import GameContext
from pbem.gameplay.notifications import Notification, notify
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.render.history import SENTENCES
from pbem.store.database import DATABASE_ERRORS
from pbem.store.models import UNDER_WAY, Member, Question

LONGEST_PAUSE = timedelta(days=30)
_NUDGE_EVERY = timedelta(days=1)
_KIM = {"who": "Kim"}


@command("pause", who="moderator", when=UNDER_WAY, help=say("{it} stops the game and its clocks."))
def pause(request: Request, typed: Command) -> Effects:
    game = request.game
    if game.stored.paused_for == "moderator":
        raise Refused(say("The game is paused already."))
    until = end_of(request, typed, LONGEST_PAUSE) if typed.slots else None
    if typed.slots and not until:
        raise Refused(say("A pause must end within the next 30 days."))
    attendance.pause(game, "moderator")
    game.stored.resumes_at = until or request.uow.now + LONGEST_PAUSE
    # A vote is called off now, since a `resume` may follow in the same mail.
    return [request.event("paused", value=game.stored.resumes_at), *rollback.review(game)]


@command("resume", who="moderator", when=("paused",), help=say("{it} lets it go on."))
def resume(request: Request, typed: Command) -> Effects:
    game = request.game
    if game.stored.broken:
        _try_again(game)
    elif game.stored.paused_for == "moderator":
        attendance.set_state(game, "running")
    else:
        raise Refused(attendance.why_paused(game))
    return [request.event("resumed")]


def _try_again(game: GameContext) -> None:
    """Unmark a broken game, and refuse if it still cannot be replayed and advanced."""
    game.stored.broken = False
    if game.stored.state == "lobby":
        lobby.open_lobby(game)
    elif game.stored.state == "paused":
        attendance.set_state(game, "running")
    try:
        _ = game.has_begun and game.engine
        advance_games(game.uow, [GameChanged(game, may_begin=True)])
    except DATABASE_ERRORS:
        raise
    except Exception:
        raise Refused(SENTENCES["broken"]) from None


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
    if question.kind == "round":
        game.close(question)
        member.advised_round = game.round
    else:
        autoplay.play_advice(game, game.view(member))
    return [request.event("processed", member), Progress()]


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
    member = member_named(typed["who"], people)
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
    successor = member_named(typed["who"], game.participants)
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
    attendance.close(request.game)
    return [request.event("ended")]
