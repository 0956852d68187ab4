"""A seat changes hands. Its memory stays with it, and the old tokens play nothing."""

from pbem.language.phrase import say
from pbem.store import tokens
from pbem.store.models import Member
from pbem.gameplay import lobby, names, rollback
from pbem.gameplay.context import Sitting
from pbem.gameplay.notifications import Intent, discard_bytes, post, proclaim


def give_to_bot(sitting: Sitting, old: Member, strength: str = lobby.DEFAULT_BOT) -> None:
    name = names.bot_name(member.name for member in sitting.members)
    bot = Member(game_id=sitting.stored.id, bot=strength, name=name, state="joined")
    give(sitting, old, sitting.add_member(bot))


def give(sitting: Sitting, old: Member, new: Member) -> None:
    desk = sitting.desk
    if sitting.stored.rollback:  # it was asked of those who sat here then
        rollback.call_off(sitting, say("The game has moved on, so no move is undone."))
    if question := sitting.question_for(old):
        sitting.close(question)
    new.seat, new.state, new.plays, new.watches, new.told = old.seat, "joined", True, False, None
    new.asked_round = new.advised_round = new.misses = 0
    old.former_seat, old.seat = old.seat, None
    old.plan, old.plays, old.autopilot = None, False, False
    discard_bytes(desk, old)
    withdraw_wishes(sitting, old)
    news = say("{new} takes over the seat of {old}.", new=new.name, old=old.name)
    if not old.moderates:
        old.state = "gone"
        if old.person_id is not None:
            note = say("You are no longer in this game.")
            post(desk, old, Intent("notice", news, [news, note]))
    proclaim(sitting, news)
    if new.person_id is not None:
        post(desk, new, Intent("notice", say("The seat is yours"), shows="round"))


def withdraw_wishes(sitting: Sitting, old: Member) -> None:
    """Close each request for another player in that member's seat."""
    for consent in tokens.consents_in(sitting.desk.session, sitting.stored.id):
        if consent.detail.get("member") == old.id:
            consent.open = False
            drop_guest(sitting.member(consent.member_id or old.id))


def drop_guest(member: Member) -> None:
    if member.state == "invited":
        member.state = "gone"
