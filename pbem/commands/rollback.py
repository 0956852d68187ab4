"""`rollback N`, and the consent that it needs."""

from pbem.commands.consent import (
    CONSENT_KINDS,
    NO_LONGER_STANDS,
    VALID_FOR,
    ConsentKind,
    ask_another,
    confirmation,
    game_of,
)
from pbem.commands.effects import Effects, GameChanged, Refused, receipt
from pbem.commands.registry import command
from pbem.commands.request import Request
from pbem.gameplay import deadlines, history, rollback
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.render.history import HistoryEvent
from pbem.store.models import Consent


@command(
    "rollback",
    who="table",
    when=("running",),
    for_admins=True,
    help=say("{it} undoes that move and all after it."),
    example={"number": "12"},
)
def ask_for_rollback(request: Request, typed: Command) -> Effects:
    game, uow, number = request.game, request.uow, int(typed["number"])
    stored, made = game.stored, len(game.engine.moves)
    if not 1 <= number <= made:
        raise Refused(
            say("There is no such move. {history} numbers them.", history=Command("history"))
        )
    if stored.rollback:
        raise Refused(say("Another rollback is still waiting for everybody's answer."))
    asked = request.event("rollback asked", value=number)
    if not (others := rollback.who_must_agree(game, number, request.insider)):
        return [asked, rollback.undo(game, number)]
    stored.vote_ends_at = uow.now + (stored.deadline or VALID_FOR)
    stored.rollback = {"number": number, "made": made}
    for question in game.questions:
        deadlines.wait_for_vote(game, question, stored.vote_ends_at)
    for member in others:
        ask_another(uow, member, "rollback", number=number, asker=asked.by)
    note = say(
        "Those moves have shown a secret or are not all yours, so {names} must agree by {date}.",
        names=[member.name for member in others],
        date=stored.vote_ends_at,
    )
    return [asked, receipt(say("The others are asked"), note)]


def _ask(uow: UnitOfWork, consent: Consent) -> Notification:
    game = game_of(uow, consent)
    number, asker = consent.detail["number"], consent.detail["asker"]
    notes = [
        history.words(game, HistoryEvent("rollback asked", asker, value=number)),
        say(
            "The last move was number {last}. Whoever has seen a secret since move {number} will"
            " still know it. To refuse, reply with {no}.",
            last=len(game.engine.moves), number=number, no=Command("cancel"),
        ),
    ]  # fmt: skip
    meaning = say("If everybody agrees in time, the game goes back.")
    return confirmation(say("Shall some moves be undone?"), meaning, *notes)


def _agree(request: Request, consent: Consent) -> Effects:
    game = request.game
    called_off = rollback.review(game)
    if not game.stored.rollback:
        return [*called_off, Refused(NO_LONGER_STANDS)]
    if waiting := [game.member(c.member_id).name for c in rollback.pending(game) if c.member_id]:
        note = say("Yet to answer: {names}.", names=waiting)
        return [GameChanged(game), receipt(say("You have agreed"), note)]
    return [rollback.undo(game, game.stored.rollback["number"])]


def _refuse(request: Request, consent: Consent) -> Effects:
    return rollback.call_off(request.game, "rollback refused", request.member.id)


CONSENT_KINDS["rollback"] = ConsentKind(_ask, _agree, _refuse)
