"""Commands that change nothing."""

from dataclasses import replace

from pbem.commands import registry
from pbem.commands.consent import asking
from pbem.commands.registry import command
from pbem.commands.request import Refused, Request
from pbem.language.command import Command
from pbem.language.phrase import Blank, Phrase, from_json, say
from pbem.render import story
from pbem.render.letter import Seats
from pbem.render.plans import PLAN_HELP
from pbem.store import games, tokens
from pbem.store.models import FINISHED, UNDER_WAY, Member
from pbem.gameplay import lobby, attendance
from pbem.gameplay.context import Sitting, seat_of
from pbem.gameplay.overview import moderator_status, overview
from pbem.gameplay.notifications import Intent
from pbem_engine.view import ONLOOKER

_FINISHED_GAMES_LISTED = 5


@command(
    "status",
    who="known",
    for_admins=True,
    help=say("{it} shows where the game stands.", it=Command("status")),
)
def status(request: Request, typed: Command) -> None:
    if not request.game_id and (not request.membership or request.member.state == "gone"):
        list_games(request, typed)
        return
    sitting, headline = request.sitting, say("Where the game stands")
    if request.game_id:
        request.answer.tell("report", headline, pages={"list": list(overview(sitting))})
        return
    if sitting.has_begun and request.member.moderates and not sitting.is_finished:
        request.answer.pages["moderator"] = list(moderator_status(sitting))
    if sitting.has_begun and request.member.state == "joined":
        request.answer.tell("report", headline)
        request.answer.shows = "round"
        return
    steps = lobby.next_steps(sitting) if request.member.moderates else ()
    notes = [_state(sitting, request.member), *(steps if sitting.stored.state == "lobby" else ())]
    request.answer.tell("report", headline, *notes, pages={"list": list(lobby.roll_call(sitting))})


@command(
    "history",
    who="member",
    when=(*UNDER_WAY, *FINISHED),
    for_admins=True,
    help=say("{it} lists every move so far, as you saw it.", it=Command("history")),
)
def history(request: Request, typed: Command) -> None:
    sitting = request.sitting
    if not sitting.has_begun:
        raise Refused(say("The game has not begun yet."))
    seat = seat_of(request.insider) if request.insider else ONLOOKER
    seats, now = Seats(sitting.names, seat), len(sitting.game.moves)
    stored = games.acts(request.desk.session, sitting.stored.id)
    acts = [(min(act.after_moves, now), from_json(act.news)) for act in stored]
    pages: dict[str, Blank] = {"history": story.history(sitting.game.history(seat), seats, acts)}
    # A rollback cannot take back what a player has seen.
    if undone := [
        chapter
        for kept, line in sitting.journal.undone
        for chapter in story.history(sitting.replay(line).history(seat), seats, after=kept)
    ]:
        pages["undone"] = undone
    request.answer.tell("report", say("The game so far"), pages=pages)


@command(
    "games",
    who="known",
    help=say("{it} lists your games, and sends your open questions again.", it=Command("games")),
)
def list_games(request: Request, typed: Command) -> None:
    desk, answer = request.desk, request.answer
    if "games" in answer.pages or any("games" in intent.pages for _, intent in answer.others):
        return
    mine = games.memberships(desk.session, request.person.id)
    over = [member for member, stored in mine if stored.state in FINISHED]
    lines, copies = [], []
    for member in (m for m, _ in mine if m not in over[:-_FINISHED_GAMES_LISTED]):
        sitting = desk.sitting(member.game_id)
        title = say("{title} ({id}):", title=sitting.stored.title, id=sitting.stored.id)
        lines.append([title, _state(sitting, member)])
        if copy := open_request(sitting, member):
            copies.append((member, copy))
    if copies:
        member, first = copies[0]
        copies[0] = member, replace(first, pages={**first.pages, "games": lines})
        answer.others += copies
    elif lines:
        answer.tell(
            "report", say("Your games"), say("No game is waiting for you."), pages={"games": lines}
        )
    else:
        answer.tell("report", say("Your games"), say("You are in no game at the moment."))


def copies_of_questions(request: Request) -> list[tuple[Member, Intent]]:
    mine = games.memberships(request.desk.session, request.person.id)
    running = (member for member, stored in mine if stored.state in UNDER_WAY)
    asked = ((m, request.desk.sitting(m.game_id).question_for(m)) for m in running)
    return [(m, Intent("question", shows="round", question=q)) for m, q in asked if q]


def open_request(sitting: Sitting, member: Member) -> Intent | None:
    if sitting.is_finished:
        return None
    if (question := sitting.question_for(member)) and sitting.stored.state == "running":
        return Intent("question", shows="round", question=question)
    if sitting.stored.state == "lobby" and lobby.awaits_invitation(sitting, member):
        return lobby.invitation(sitting, member)
    consents = tokens.open_consents(sitting.desk.session, sitting.desk.person(member).id)
    return next((asking(sitting.desk, c) for c in consents if c.member_id == member.id), None)


def _state(sitting: Sitting, member: Member) -> Phrase:
    if sitting.is_finished:
        return say("The game is over.")
    if sitting.stored.state == "proposed":
        return say("The game is waiting for you to confirm it.")
    if member.state == "declined":
        return say("You are not playing in this game.")
    if member.state in lobby.UNANSWERED:
        return say("You are invited. To accept, reply with {join}.", join=Command("join"))
    if not sitting.has_begun:
        return say("The game has not begun yet.")
    if standing := attendance.standing(sitting, member):
        return standing
    if sitting.question_for(member):
        return say("The game is waiting for you.")
    return say("The game is waiting for {name}.", name=sitting.names[sitting.game.seat])


@command("rules", who="anyone", help=say("{it} explains the game.", it=Command("rules")))
def rules(request: Request, typed: Command) -> None:
    request.answer.tell("report", say("The rules"), pages={"rules": []})


@command("help", who="anyone", help=say("{it} sends this list.", it=Command("help")))
def show_help(request: Request, typed: Command) -> None:
    usable = list(registry.usable(request))
    groups = [
        (
            say("Your commands"),
            [each.help for each in usable if each.who not in ("moderator", "admin")],
        ),
        (say("As moderator"), [each.help for each in usable if each.who == "moderator"]),
        (say("As admin"), [each.help for each in usable if each.who == "admin"]),
    ]
    notes = say(
        "When it is your turn, you get a mail that lists the answers. Short ones do: {short:or}.",
        short=[Command("take"), Command("pass"), Command("yes"), Command("pick", {"lane": "G2"})],
    )
    if request.membership and request.sitting.has_begun:
        groups.append((say("Plans"), list(PLAN_HELP)))
    lines: list[Blank] = [
        (title, [line for line in group if line]) for title, group in groups if group
    ]
    request.answer.tell("report", say("What you can write"), notes, pages={"help": lines})
