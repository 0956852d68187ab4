"""The call for a plan: the ready one, the choices that matter most, and the roles on offer."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pbem.language.command import Command, command_of
from pbem.language.phrase import Noun, Phrase, say, say_n
from pbem.render import plans
from pbem.render.letter import Seats
from pbem.render.order import candidates, why_first
from pbem.render.questions import weakest
from pbem.render.roles import introduction
from pbem_engine.pieces import EARNS, ROLES, SHIP_ROLES, Role
from pbem_engine.plans.checks import obstacle
from pbem_engine.plans.lines import TOPICS, Pick, PlanLine, topic_of
from pbem_engine.view import Table, View

_CHOICES = 2


class Way(NamedTuple):
    lines: list[Command]
    meaning: list[Phrase]


class Choice(NamedTuple):
    prompt: list[Phrase]
    ways: list[Way]


class RoundCall(NamedTuple):
    headline: Phrase
    standing: Phrase
    ready: list[tuple[Command, list[Phrase]]]
    choices: list[Choice]
    roles: list[tuple[Role, list[Phrase]]]


def round_call(view: View, ready: Sequence[PlanLine], seats: Seats) -> RoundCall:
    offers = {r: order for r, order in offers_ahead(view.table).items() if view.seat in order}
    return RoundCall(
        say("What is your plan?"),
        weakest(view),
        plans.in_words(ready, seats),
        list(islice(_choices(view, ready, offers, seats), _CHOICES)),
        [(role, list(_about(role, order, view, seats))) for role, order in offers.items()],
    )


def _about(role: Role, order: list[int], view: View, seats: Seats) -> Iterator[Phrase]:
    yield _place(role, order, view.seat, seats)
    question = view.table.question
    # Of the role on offer, `order` lacks those who have passed.
    whole = question.candidates if question and question.role == role else order
    yield from why_first(role, view.seat, whole, view.table)
    yield from introduction(role, view)


def offers_ahead(table: Table) -> dict[Role, list[int]]:
    """Return the seats that will be asked for each remaining role, in order. This is public."""
    question = table.question
    if question is None:
        return {}
    ahead, active = {}, table.active
    for role in ROLES:
        if TOPICS.index(role) < TOPICS.index(topic_of(question)):
            continue
        if role in SHIP_ROLES and not table.launching:
            continue
        order = candidates(role, active, table)
        ahead[role] = order[order.index(question.seat) :] if role == question.role else order
        active += 1
    return ahead


def _place(role: Role, order: list[int], seat: int, seats: Seats) -> Phrase:
    before = [seats.name(each) for each in order[: order.index(seat)]]
    if not before:
        return say("{role}: you have the first choice.", role=Noun(role))
    return say_n(
        "{role}: it reaches you if {names} passes.",
        "{role}: it reaches you if {names} pass.",
        len(before),
        role=Noun(role),
        names=before,
    )


def _choices(
    view: View, ready: Sequence[PlanLine], offers: dict[Role, list[int]], seats: Seats
) -> Iterator[Choice]:
    """Yield the main choices: a ship to steer, then roles the player needs and may well get."""
    if not obstacle(PlanLine.of("steer", "hold"), view):
        ship = view.table.ship_with(view.seat, "captain")
        assert ship and ship.lane
        prompt = say(
            "Everybody knows that you captain {ship} on {lane}. Stay there, or slip away?",
            ship=Noun(ship.colour),
            lane=ship.lane,
        )
        others = [
            PlanLine.of("steer", "lane", lane) for lane in ("G1", "G2", "G3") if lane != ship.lane
        ]
        yield Choice([prompt], _ways([PlanLine.of("steer", "hold"), *others], [], seats))
    needed = [role for role in ROLES if EARNS[role] in view.score.weakest]
    open_to_me = [role for role in reversed(offers) if role in _DILEMMAS]

    def urgency(role: Role) -> int:
        return offers[role].index(view.seat) + 2 * (role not in needed)

    for role in sorted(open_to_me, key=urgency):
        if role != "officer" or not view.table.warship_leaving:
            prompt, lines = _DILEMMAS[role]
            take = PlanLine.of(role, "take")
            lines = [line for line in lines if not obstacle(line, view)]
            yield Choice([prompt], _ways(lines, [] if take in ready else [take], seats))


def _ways(lines: Sequence[PlanLine], before: list[PlanLine], seats: Seats) -> list[Way]:
    return [
        Way([command_of(each) for each in (*before, line)], plans.meaning(line, seats))
        for line in lines
    ]


_DILEMMAS: dict[Role, tuple[Phrase, Sequence[PlanLine]]] = {
    "shipowner": (
        say(
            "A rich cargo is your profit, but some cargoes help the captain too. Which do you load?"
        ),
        (PlanLine.of("load", "best", "profit"), PlanLine.of("load", "best", "security")),
    ),
    "insurer": (
        say("A policy pays if the ship arrives, and costs as much in a ransom. How bold are you?"),
        (PlanLine.of("insure", "level", "high"), PlanLine.of("insure", "level", "low")),
    ),
    "captain": (
        say("The pirate has to guess your lane. Do you risk the short way?"),
        (PlanLine.of("sail", "route", "gulf"), PlanLine.of("sail", "route", "africa")),
    ),
    "officer": (
        say("The warship scores where it meets somebody. Do you count the cards, or play a hunch?"),
        (PlanLine.of("patrol", "missing", "most"), PlanLine.of("patrol", "route", "gulf")),
    ),
    "reporter": (
        say("The pirate will read your tip. Do you tell the truth?"),
        (PlanLine.of("report", "truth"), PlanLine.of("report", "lie")),
    ),
    "pirate": (
        say("Only a raid brings piracy, but the report may be a trap. Do you trust it?"),
        (
            PlanLine.of("raid", "report"),
            PlanLine("raid", ((Pick("avoid", "report"), Pick("route", "gulf")),)),
        ),
    ),
}
