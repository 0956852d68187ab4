"""Judge a plan's conditions. One about something that the seat has not seen is false."""

import operator
from collections.abc import Callable
from typing import Any

from pbem_engine.pieces import LEVELS, ROLES, SHIP_ROLES, Cargo, Level, Role
from pbem_engine.plans.lines import Condition
from pbem_engine.plans.picks import level_in_question
from pbem_engine.view import ShipView, View

RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


def holds(condition: Condition, view: View) -> bool:
    subject, value, table = condition.subject, condition.value, view.table
    compare = RELATIONS[condition.relation]
    if subject in ROLES:
        return compare(holder(subject, view), view.seat if value == "me" else int(value))
    if subject == "held":
        return compare(any(ship.held for ship in table.ships), True)
    if subject == "patrolling":
        return compare(not table.warship_leaving, True)
    level = level_in_question(view) or _known(view.secrets.policy, view)
    return holds_for(condition, _known(view.secrets.cargo, view), level, view)


def holds_for(condition: Condition, cargo: Cargo | None, level: Level | None, view: View) -> bool:
    """Judge a condition about a secret, as if this were the cargo and the token."""
    subject, relation, value = condition
    if subject == "level":
        return level in levels_that_fit(condition)
    if cargo is None:
        return False
    if subject == "cargo":
        return RELATIONS[relation](cargo, value)
    return RELATIONS[relation](getattr(view.table.rules.cargo[cargo], subject), int(value))


def levels_that_fit(condition: Condition) -> list[Level]:
    names: tuple[str, ...] = LEVELS
    compare = RELATIONS[condition.relation]
    return [x for x in LEVELS if compare(names.index(x), names.index(condition.value))]


def holder(role: Role, view: View) -> int | None:
    """Return the seat that has the role now. For a ship's role, look at the ship in question."""
    if role not in SHIP_ROLES:
        return view.table.figures.get(role)
    ship = _ship(view)
    return ship.crew.get(role) if ship else None


def _ship(view: View) -> ShipView | None:
    """Return the ship that the question is about, or else this round's new one."""
    table = view.table
    if table.question and table.question.ship:
        return table.ship(table.question.ship)
    return next((ship for ship in table.ships if ship.lane is None), None)


def _known(secrets: Any, view: View) -> Any:
    ship = _ship(view)
    return secrets.get(ship.colour) if ship else None
