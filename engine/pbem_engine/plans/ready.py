"""The plan that the advisor proposes when a round opens."""

from random import Random

from pbem_engine.bots import normal
from pbem_engine.events import Took
from pbem_engine.order import asking_order
from pbem_engine.pieces import ROLES, SHIP_ROLES, Role
from pbem_engine.plans.checks import obstacle
from pbem_engine.plans.lines import Pick, PlanLine
from pbem_engine.roles import sails
from pbem_engine.view import View

# With the two last lines, these make nine at most.
MOST_ROLES = 5
MOST_PICKS = 2
_REST = (PlanLine.of("rest", "pass"), PlanLine.of("rest", "auto"))


def ready_plan(view: View, rng: Random) -> tuple[PlanLine, ...]:
    """Propose the roles likeliest to reach the seat, and always the pirate, for its piracy."""
    places = _places(view)
    ranked = sorted(places, key=lambda role: (role != "pirate", places[role]))[:MOST_ROLES]
    picks = {
        role: line
        for role in sorted(ranked, key=places.__getitem__)
        if (line := _pick(role, view, rng))
    }
    spelt_out = list(picks)[:MOST_PICKS]
    lines = []
    for role in ROLES:
        if role in ranked:
            lines.append(PlanLine.of(role, "take"))
        if role in spelt_out:
            lines.append(picks[role])
    return (*lines, *_REST)


def _places(view: View) -> dict[Role, int]:
    """Count who is asked before the seat, for each role that it can and would take."""
    table, players, places = view.table, view.table.players, {}
    for turn, role in enumerate(_roles_to_come(view)):
        if normal.wants(role, view) and not obstacle(PlanLine.of(role, "take"), view):
            order = asking_order(role, (table.active + turn) % players, table.scores, table.rules)
            before = order[: order.index(view.seat)]
            places[role] = sum(not table.on_board(seat, role) for seat in before)
    return places


def _roles_to_come(view: View) -> list[Role]:
    if view.table.question is None:
        return []
    taken = [event.role for event in view.this_round if isinstance(event, Took)]
    offered = ROLES if view.table.launching else ROLES[len(SHIP_ROLES) :]
    return [role for role in offered if role not in taken]


def _pick(role: Role, view: View, rng: Random) -> PlanLine | None:
    """Return a line that plays the role, or None if the advisor would pick better later.

    A policy depends on the ship and its owner, and a patrol or a raid on the deck.
    """
    match role:
        case "shipowner":
            return PlanLine.of("load", "best", "profit")
        case "captain":
            sail = normal.pick(view, sails(view.table.rules), rng)
            return PlanLine("sail", ((Pick("lane", sail.lane), Pick("hide", sail.hide)),))
        case "reporter" if not view.table.warship_leaving:
            return PlanLine.of("board", "vessel", "warship")
    return None
