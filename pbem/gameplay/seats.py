"""Gives a seat to another player, who gets all that it has seen."""

from pbem.gameplay import history, lobby, names, rollback
from pbem.gameplay.context import GameContext
from pbem.gameplay.notifications import Notification, notify, write_again
from pbem.language.phrase import say
from pbem.render.history import HistoryEvent
from pbem.store import outbox, tokens
from pbem.store.models import Member


def give_to_bot(
    game: GameContext, old: Member, strength: str = lobby.DEFAULT_BOT
) -> list[HistoryEvent]:
    name = names.bot_name(member.name for member in game.members)
    bot = Member(game_id=game.stored.id, bot=strength, name=name, state="joined")
    return give(game, old, game.add_member(bot))


def give(game: GameContext, old: Member, new: Member) -> list[HistoryEvent]:
    uow = game.uow
    called_off = rollback.call_off(game, "rollback overtaken")  # the voters have changed
    if question := game.question_for(old):
        game.close(question)
    new.seat, new.state, new.plays, new.watches, new.told = old.seat, "joined", True, False, None
    new.asked_round = new.advised_round = new.misses = 0
    old.former_seat, old.seat = old.seat, None
    old.plan, old.plays, old.autopilot, old.excused = None, False, False, False
    write_again(uow, *outbox.waiting_for(uow.session, old.id))
    close_replace_requests(game, old)
    taken = HistoryEvent("seat taken", new.id, (old.id,))
    news = history.words(game, taken)
    if not old.moderates:
        old.state = "gone"
    if old.person_id is not None:
        notes = [news] if old.moderates else [news, say("You are no longer in this game.")]
        notify(uow, old, Notification("notice", news, notes))
    if new.person_id is not None:
        notify(uow, new, Notification("notice", say("The seat is yours"), [news], shows="round"))
    return [*called_off, taken]


def close_replace_requests(game: GameContext, old: Member) -> None:
    """Close each request for another player in that member's seat."""
    for consent in tokens.consents_in(game.uow.session, game.stored.id):
        if consent.detail.get("member") == old.id:
            consent.open = False
            drop_guest(game.member(consent.member_id or old.id))


def drop_guest(member: Member) -> None:
    if member.state == "invited":
        member.state = "gone"
