"""A player's plan: changing it, reading it back, dropping it; and the advisor's hint."""

from dataclasses import replace

from pbem.commands.moves import has_moved
from pbem.commands.registry import command
from pbem.commands.request import PlanEdit, Refused, Request
from pbem.gameplay import planning
from pbem.language.command import Command, command_for, command_of
from pbem.language.phrase import Blank, say
from pbem.render import plans
from pbem.render.advice import explain
from pbem.store.models import UNDER_WAY
from pbem_engine.bots import normal
from pbem_engine.plans.checks import doubts
from pbem_engine.plans.plan import Plan

_MOST_LINES = 60


def put_into_plan(request: Request) -> None:
    """After a mail's last line, so that no old line plays between two new ones."""
    orders = request.plan_edit
    if orders == PlanEdit():
        return
    game, member = request.game, request.member
    if orders.unmet:
        unmet = [command_of(line, game.names) for line in orders.unmet]
        note = say("No move follows from {lines}, so the question is still open.", lines=unmet)
        request.answer.tell("error", say("That did not work"), note)
    if game.engine.over:
        return
    is_plan = orders.base is not None or any(not line.always for line in orders.lines)
    if orders.lines or is_plan:
        _change(request, whole=is_plan and orders.answers_round)
    elif orders.useless:
        note = say("None of your lines can apply, so your plan is unchanged.")
        request.answer.tell("error", say("That did not work"), note)
    if orders.lines or orders.useless or orders.read_back:
        request.answer.tell("receipt", say("Your plan"), pages={"plan": _read_back(request)})
    if is_plan and not game.round_ended:
        member.asked_round = game.round


def _change(request: Request, whole: bool) -> None:
    game, member, orders = request.game, request.member, request.plan_edit
    before = plan = planning.plan_of(game, member)
    if orders.base is not None:
        plan = plan.next_round().changed(orders.base)
    plan = replace(plan.changed(orders.lines), whole=plan.whole or whole)
    if len(plan.lines) > _MOST_LINES:
        note = say("A plan can hold {most} lines at most, so it is unchanged.", most=_MOST_LINES)
        request.answer.tell("error", say("That did not work"), note)
        return
    planning.keep(game, member, plan)
    if member is game.awaited:  # this plan was made after any rollback, and so may answer
        game.stored.ask_move = None
    question = game.question_for(member)
    if whole and question and question.kind == "round":
        game.close(question)
    changed = request.answer.changed or plan != before or member.autopilot
    has_moved(request)
    request.answer.changed = changed


def _read_back(request: Request) -> Blank:
    game, member = request.game, request.member
    plan, view, seats = (
        planning.plan_of(game, member),
        game.view(member),
        game.seats(member),
    )
    warnings = [*request.plan_edit.useless, *doubts(plan, view)]
    return [
        view.table.round,
        list(plans.read_back(plan, view, seats)),
        [plans.warning(line, doubt, seats) for line, doubt in warnings],
    ]


@command(
    "plan", who="player", when=UNDER_WAY, help=say("{it} shows your plan.", it=Command("plan"))
)
def show_plan(request: Request, typed: Command) -> None:
    request.plan_edit.read_back = True


@command(
    "clear",
    who="player",
    when=UNDER_WAY,
    help=say("{it} drops your plan, so that you are asked.", it=Command("clear")),
)
def clear(request: Request, typed: Command) -> None:
    planning.keep(request.game, request.member, Plan())
    request.plan_edit = PlanEdit(read_back=True)


@command(
    "hint",
    who="player",
    when=UNDER_WAY,
    help=say("{it} asks the advisor what to do.", it=Command("hint")),
)
def hint(request: Request, typed: Command) -> None:
    game = request.game
    view, question = game.view(request.member), game.question_for(request.member)
    notes = []
    if view.question:
        advice = normal.advise(view, game.chance("hint"))
        notes += [
            say("The advisor would play {move}.", move=command_for(advice.move)),
            explain(advice, view),
        ]
    if question and question.kind == "round":
        notes.append(say("The advisor's plan for this round is the ready plan below."))
    if not notes:
        raise Refused(say("There is nothing for you to decide just now."))
    request.answer.tell("report", say("A hint"), *notes)
