"""A seat changes hands. Its memory stays with it, and the old tokens play nothing."""

from pbem.gameplay import lobby, names, rollback
from pbem.gameplay.context import GameContext
from pbem.gameplay.notifications import Notification, discard_bytes, notify, record_and_announce
from pbem.language.phrase import say
from pbem.store import tokens
from pbem.store.models import Member


def give_to_bot(game: GameContext, old: Member, strength: str = lobby.DEFAULT_BOT) -> None:
    name = names.bot_name(member.name for member in game.members)
    bot = Member(game_id=game.stored.id, bot=strength, name=name, state="joined")
    give(game, old, game.add_member(bot))


def give(game: GameContext, old: Member, new: Member) -> None:
    uow = game.uow
    if game.stored.rollback:  # it was asked of those who sat here then
        rollback.call_off(game, say("The game has moved on, so no move is undone."))
    if question := game.question_for(old):
        game.close(question)
    new.seat, new.state, new.plays, new.watches, new.told = old.seat, "joined", True, False, None
    new.asked_round = new.advised_round = new.misses = 0
    old.former_seat, old.seat = old.seat, None
    old.plan, old.plays, old.autopilot = None, False, False
    discard_bytes(uow, old)
    withdraw_wishes(game, old)
    news = say("{new} takes over the seat of {old}.", new=new.name, old=old.name)
    if not old.moderates:
        old.state = "gone"
        if old.person_id is not None:
            note = say("You are no longer in this game.")
            notify(uow, old, Notification("notice", news, [news, note]))
    record_and_announce(game, news)
    if new.person_id is not None:
        notify(uow, new, Notification("notice", say("The seat is yours"), shows="round"))


def withdraw_wishes(game: GameContext, old: Member) -> None:
    """Close each request for another player in that member's seat."""
    for consent in tokens.consents_in(game.uow.session, game.stored.id):
        if consent.detail.get("member") == old.id:
            consent.open = False
            drop_guest(game.member(consent.member_id or old.id))


def drop_guest(member: Member) -> None:
    if member.state == "invited":
        member.state = "gone"
