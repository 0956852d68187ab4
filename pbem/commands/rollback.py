"""`rollback N`, and the consent that it needs."""

from pbem.commands.acts import done
from pbem.commands.consent import CONSENT_KINDS, VALID_FOR, ConsentKind, ask_another, game_of
from pbem.commands.registry import command
from pbem.commands.request import Refused, Request
from pbem.gameplay import deadlines, rollback
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification, keep_act
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store.models import Consent


@command(
    "rollback",
    who="table",
    when=("running",),
    for_admins=True,
    help=say("{it} undoes that move and all after it.", it=Command("rollback", {"number": "12"})),
)
def ask_for_rollback(request: Request, typed: Command) -> None:
    game, uow, number = request.game, request.uow, int(typed["number"])
    stored, made = game.stored, len(game.engine.moves)
    if not 1 <= number <= made:
        raise Refused(
            say("There is no such move. {history} numbers them.", history=Command("history"))
        )
    if stored.rollback:
        raise Refused(say("Another rollback is still waiting for everybody's answer."))
    news = say(
        "{name} asks to undo move {number} and all after it.", name=request.actor, number=number
    )
    keep_act(game, news)
    if not (others := rollback.who_must_agree(game, number, request.insider)):
        rollback.undo(game, number)
        done(request, news)
        return
    stored.wake_at = uow.now + (stored.deadline or VALID_FOR)
    stored.rollback = {"number": number, "made": made}
    for question in game.questions:
        deadlines.wait_for_vote(game, question, stored.wake_at)
    for member in others:
        ask_another(
            uow, member, "rollback", number=number, asker=request.insider and request.insider.id
        )
    note = say(
        "Those moves have shown a secret or are not all yours, so {names} must agree by {date}.",
        names=[member.name for member in others],
        date=stored.wake_at,
    )
    request.answer.changed = True
    request.answer.tell("receipt", say("The others are asked"), note)


def _ask(uow: UnitOfWork, consent: Consent) -> Notification:
    game, _ = game_of(uow, consent)
    number, asker = consent.detail["number"], consent.detail["asker"]
    name = game.member(asker).name if asker else say("The admin")
    notes = [
        say("{name} asks to undo move {number} and all after it.", name=name, number=number),
        say(
            "The last move was number {last}. Whoever has seen a secret since move {number} will"
            " still know it. To refuse, reply with {no}.",
            last=len(game.engine.moves), number=number, no=Command("cancel"),
        ),
    ]  # fmt: skip
    meaning = say("If everybody agrees in time, the game goes back.")
    return Notification(
        "confirm", say("Shall some moves be undone?"), notes, {"confirm": [meaning]}
    )


def _agree(request: Request, consent: Consent) -> None:
    game = request.game
    rollback.review(game)
    if not game.stored.rollback:
        raise Refused(say("That request no longer stands."))
    if waiting := [game.member(c.member_id).name for c in rollback.pending(game) if c.member_id]:
        request.answer.tell(
            "receipt", say("You have agreed"), say("Yet to answer: {names}.", names=waiting)
        )
    else:
        rollback.undo(game, game.stored.rollback["number"])


def _refuse(request: Request, consent: Consent) -> None:
    if request.game.stored.rollback:
        news = say("{name} does not agree, so no move is undone.", name=request.member.name)
        rollback.call_off(request.game, news)


CONSENT_KINDS["rollback"] = ConsentKind(_ask, _agree, _refuse)
