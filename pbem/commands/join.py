"""Answering an invitation."""

from pbem.commands.effects import Effect, Effects, GameChanged, Progress, Refused, receipt
from pbem.commands.registry import LOBBY, command
from pbem.commands.request import Request, resume_mail
from pbem.gameplay import lobby, names
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.language.plain import plain
from pbem.store.models import UNDER_WAY
from pbem_engine.pieces import PLAYERS


@command("join", who="guest", when=LOBBY, help=say("{it} takes your seat."))
def join(request: Request, typed: Command) -> Effects:
    game, member = request.game, request.member
    needs_seat = not member.plays or member.state == "declined"
    if needs_seat and lobby.expected(game) >= PLAYERS[-1]:
        raise Refused(say("The table is full."))
    is_new = member.state != "joined" or not member.plays
    if not member.plays and not member.moderates:
        raise Refused(say("You were invited to watch, not to play."))
    effects: list[Effect] = [Progress()] if member.state in lobby.UNANSWERED else []
    member.state, member.plays = "joined", True
    effects += [*resume_mail(request), *([GameChanged(game, may_begin=True)] if is_new else [])]
    if lobby.is_complete(game) and is_new:
        return effects  # the game's first mail is the receipt
    if is_new and lobby.unreached(game) and not lobby.unanswered(game):
        lobby.tell_moderator(game, say("Everybody who could be reached has answered."))
    meanwhile = [say("You will get a mail when the game begins."), *lobby.roll_call(game)]
    return [*effects, receipt(say("You have joined"), say("You have joined."), meanwhile=meanwhile)]


@command("decline", who="guest", when=LOBBY, help=say("{it} says that you will not play."))
def decline(request: Request, typed: Command) -> Effects:
    game, member = request.game, request.member
    if member.moderates:
        member.plays = False
        note = say("You run the game and do not play.")
        return [receipt(say("You will not play"), note, *lobby.next_steps(game))]
    note = say("You will not play, and will hear no more of this game.")
    if member.state == "declined":
        return [receipt(say("You will not play"), note)]
    lobby.decline(game, member)
    return [GameChanged(game), receipt(say("You will not play"), note)]


@command(
    "name",
    who="guest",
    when=("proposed", *LOBBY, *UNDER_WAY),
    help=say("{it} sets the name that the others see."),
    example={"name": "Kim"},
)
def rename(request: Request, typed: Command) -> Effects:
    member = request.member
    if request.game.has_begun and member.state == "joined":
        raise Refused(say("A name cannot be changed once you are playing."))
    name = checked_name(typed["name"])
    others = [other for other in lobby.names_in_use(request.game) if other != member.name]
    if names.is_taken(name, others):
        raise Refused(say("Somebody at this table has that name. Choose another."))
    member.former_names, member.name = [*member.former_names, member.name], name
    note = say("Your name in this game is {name}.", name=name)
    return [receipt(say("Your name is set"), note)]


def checked_name(text: str) -> str:
    name = plain(text).strip("\"'„“”*").rstrip(".")
    if len(name) > names.LONGEST_NAME:
        raise Refused(say("A name can have {most} letters at most.", most=names.LONGEST_NAME))
    if not names.is_fit(name):
        raise Refused(say("That name could be taken for a command or a bot. Choose another."))
    return name
