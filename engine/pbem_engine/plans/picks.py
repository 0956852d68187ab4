"""Narrow the legal moves to those that an option of a plan's line allows."""

from collections.abc import Callable, Sequence
from typing import Any

from pbem_engine import moves
from pbem_engine.bots.deck import unexplained
from pbem_engine.moves import Move
from pbem_engine.pieces import LEVELS, ROUTE, Lane, Level
from pbem_engine.plans.lines import Option, Pick
from pbem_engine.view import ShipView, View

# These choose among what the other picks of the option have left.
_RANKING = ("missing", "best")


def moves_for(option: Option, view: View) -> list[Move]:
    left = list(view.legal)
    for pick in sorted(option, key=lambda pick: pick.kind in _RANKING):
        if pick.kind in _RANKING:
            merit = _merit(pick, view)
            best = max(map(merit, left), default=0)
            left = [move for move in left if merit(move) == best]
        else:
            left = [move for move in left if _FITS[pick.kind](move, pick.value, view)]
    return left


def level_in_question(view: View) -> Level | None:
    """Return the offered ransom, the offered policy or the ship's token, as the question asks."""
    assert view.question
    ship, secrets = view.question.ship, view.secrets
    if view.question.decision == "release":
        return secrets.ransom
    if ship is None:
        return None
    return (secrets.handed if view.question.decision == "policy" else secrets.policy).get(ship)


def _merit(pick: Pick, view: View) -> Callable[[Any], int]:
    if pick.kind == "best":
        return lambda move: int(getattr(view.table.rules.cargo[move.cargo], pick.value))
    missing, sign = unexplained(view), 1 if pick.value == "most" else -1
    return lambda move: sign * missing.count(move.lane)


def _ships(which: str, view: View) -> Sequence[ShipView]:
    """Select ships by colour, `new` (this round's) or `mine` (in danger, with the seat aboard)."""
    ships = [ship for ship in view.table.ships if not ship.held]
    if which == "new":
        return [ship for ship in ships if ship.lane is None]
    if which == "mine":
        return [ship for ship in ships if ship.exposed and view.seat in ship.crew.values()]
    return [ship for ship in ships if ship.colour == which]


def _lanes(which: str, view: View) -> list[Lane | None]:
    """Return each selected ship's card if the seat has seen it, or else its present lane."""
    return [view.secrets.cards.get(ship.colour, ship.lane) for ship in _ships(which, view)]


def _present_lane(view: View) -> Lane | None:
    ship = view.table.ship(view.question.ship if view.question else None)
    return ship.lane if ship else view.table.warship


def _seen_aboard(view: View) -> Lane | None:
    aboard = view.table.reporter_aboard
    return view.secrets.cards.get(aboard) if aboard else None


def _avoided(what: str, view: View) -> list[Lane | None]:
    return [view.secrets.cards.get("report")] if what == "report" else _lanes(what, view)


def _is_enough(least: Any, view: View) -> bool:
    return LEVELS.index(level_in_question(view) or "none") >= LEVELS.index(least)


_FITS: dict[str, Callable[[Any, str, View], bool]] = {
    "random": lambda move, _, view: True,
    "take": lambda move, _, view: isinstance(move, moves.Take),
    "pass": lambda move, _, view: isinstance(move, moves.Pass),
    "accept": lambda move, _, view: move.accept,
    "refuse": lambda move, _, view: not move.accept,
    "from": lambda move, least, view: move.accept == _is_enough(least, view),
    "cargo": lambda move, cargo, view: move.cargo == cargo,
    "drawn": lambda move, n, view: move.cargo in view.secrets.drawn[int(n) - 1 : int(n)],
    "level": lambda move, level, view: move.level == level,
    "vessel": lambda move, which, view: (
        move.vessel in (which, *(ship.colour for ship in _ships(which, view)))
    ),
    "lane": lambda move, lane, view: move.lane == lane,
    "hide": lambda move, lane, view: move.hide == lane,
    "route": lambda move, route, view: ROUTE[move.lane] == route,
    "hold": lambda move, _, view: move.lane == _present_lane(view),
    "ship": lambda move, which, view: move.lane in _lanes(which, view),
    "truth": lambda move, _, view: move.lane == _seen_aboard(view),
    "lie": lambda move, _, view: move.lane != _seen_aboard(view),
    "report": lambda move, _, view: move.lane == view.secrets.cards.get("report"),
    "avoid": lambda move, what, view: move.lane not in _avoided(what, view),
}
