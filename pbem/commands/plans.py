"""A player's plan: changing it, reading it back, dropping it; and the advisor's hint."""

from dataclasses import replace

from pbem.commands.effects import (
    Effect,
    Effects,
    GameChanged,
    Progress,
    Refused,
    Reply,
    receipt,
    report,
)
from pbem.commands.registry import command
from pbem.commands.request import PlanEdit, Request, resume_mail
from pbem.gameplay import attendance, planning
from pbem.language.command import Command, command_for, command_of
from pbem.language.phrase import Blank, Phrase, say
from pbem.render import plans
from pbem.render.advice import explain
from pbem.store.models import UNDER_WAY
from pbem_engine.bots import normal
from pbem_engine.plans.checks import doubts
from pbem_engine.plans.plan import Plan

_MOST_LINES = 60


def put_into_plan(request: Request) -> Effects:
    """Apply a mail's plan lines, after its last, so that no old line plays between two new ones."""
    edit = request.plan_edit
    if edit == PlanEdit() or request.member.seat is None:  # a later line has given the seat up
        return []
    game, member = request.game, request.member
    effects: list[Effect] = []
    if edit.unmet:
        unmet = [command_of(line, game.names) for line in edit.unmet]
        note = say("No move follows from {lines}, so the question is still open.", lines=unmet)
        effects.append(_error(note))
    if game.engine.over:
        return effects
    is_plan = edit.base is not None or any(not line.always for line in edit.lines)
    if edit.lines or is_plan:
        effects += _change(request, whole=is_plan and edit.answers_round)
    elif edit.useless:
        effects.append(_error(say("None of your lines can apply, so your plan is unchanged.")))
    if edit.lines or edit.useless or edit.read_back:
        effects.append(receipt(say("Your plan"), plan=_read_back(request)))
    if is_plan and not game.round_ended:
        member.asked_round = game.round
    return effects


def _error(note: Phrase) -> Reply:
    return Reply("error", say("That did not work"), [note])


def _change(request: Request, whole: bool) -> Effects:
    game, member, edit = request.game, request.member, request.plan_edit
    before = plan = planning.plan_of(game, member)
    if edit.base is not None:
        plan = plan.next_round().changed(edit.base)
    plan = replace(plan.changed(edit.lines), whole=plan.whole or whole)
    if len(plan.lines) > _MOST_LINES:
        note = say("A plan can hold {most} lines at most, so it is unchanged.", most=_MOST_LINES)
        return [_error(note)]
    planning.keep(game, member, plan)
    question = game.question_for(member)
    is_news = plan != before or member.autopilot
    if member is game.awaited and game.stored.ask_move:  # a plan made after the rollback may answer
        game.stored.ask_move, is_news = None, True
    attendance.come_back(member)
    if whole and question and question.kind == "round":
        game.close(question)
        return [Progress(), GameChanged(game), *resume_mail(request)]
    return [*([GameChanged(game)] if is_news else []), *resume_mail(request)]


def _read_back(request: Request) -> Blank:
    game, member = request.game, request.member
    plan, view, seats = (planning.plan_of(game, member), game.view(member), game.seats(member))
    warnings = [*request.plan_edit.useless, *doubts(plan, view)]
    return [
        view.table.round,
        list(plans.read_back(plan, view, seats)),
        [plans.warning(line, doubt, seats) for line, doubt in warnings],
    ]


@command("plan", who="player", when=UNDER_WAY, help=say("{it} shows your plan."))
def show_plan(request: Request, typed: Command) -> Effects:
    request.plan_edit.read_back = True
    return []


@command(
    "clear", who="player", when=UNDER_WAY, help=say("{it} drops your plan, so that you are asked.")
)
def clear(request: Request, typed: Command) -> Effects:
    planning.keep(request.game, request.member, Plan())
    request.plan_edit.clear()
    return show_plan(request, typed)


@command("hint", who="player", when=UNDER_WAY, help=say("{it} asks the advisor what to do."))
def hint(request: Request, typed: Command) -> Effects:
    game = request.game
    view, question = game.view(request.member), game.question_for(request.member)
    notes = []
    if view.question:
        advice = normal.advise(view, game.chance("hint"))
        notes += [
            say("The advisor would play {move}.", move=command_for(advice.move)),
            explain(advice),
        ]
    if question and question.kind == "round":
        notes.append(say("The advisor's plan for this round is the ready plan below."))
    if not notes:
        raise Refused(say("There is nothing for you to decide just now."))
    return [report(say("A hint"), *notes)]
