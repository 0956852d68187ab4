"""Who moves for a seat: its bot, its plan, the advisor, or else its player."""

from pbem.render.advice import explain
from pbem.store.models import Member
from pbem.gameplay import planning, attendance
from pbem.gameplay.context import Sitting
from pbem_engine.bots import BOTS, normal
from pbem_engine.plans.plan import Plan, follow
from pbem_engine.view import View

_SLOW_BOTS = ("hard",)  # they are awaited like people, and think outside the transaction


def move_unasked(sitting: Sitting, member: Member) -> bool:
    """Make the awaited seat's move, unless the game must wait for it."""
    view = sitting.view(member)
    if member.bot:
        if member.bot in _SLOW_BOTS and len(view.legal) > 1:
            return False
        sitting.play(view.seat, BOTS[member.bot](view, sitting.chance()))
        return True
    if sitting.stored.ask_move == len(sitting.game.moves) + 1 and _is_waited_for(sitting, member):
        return False
    if play_plan(sitting, view, planning.plan_of(sitting, member)):
        return True
    if not _is_waited_for(sitting, member):
        play_advice(sitting, view)
        return True
    return False


def _is_waited_for(sitting: Sitting, member: Member) -> bool:
    return member.advised_round != sitting.round and attendance.is_attentive(sitting, member)


def play_plan(sitting: Sitting, view: View, plan: Plan) -> bool:
    played = follow(plan, view, sitting.chance())
    if played:
        advice = explain(played.advice, view) if played.advice else None
        why = planning.why(sitting.awaited, played.line, played.skipped, advice)
        sitting.play(view.seat, played.move, why)
    return played is not None


def play_advice(sitting: Sitting, view: View) -> None:
    advice = normal.advise(view, sitting.chance())
    sitting.play(
        view.seat, advice.move, planning.why(sitting.awaited, None, 0, explain(advice, view))
    )
