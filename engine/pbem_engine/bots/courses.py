"""The normal bot's course cards. Each rule gives a weight to every legal move."""

from collections.abc import Sequence
from math import exp

from pbem_engine.bots.deck import layouts, ships_expected, unexplained
from pbem_engine.bots.outlook import outlook_of, stake_in
from pbem_engine.moves import OneCard, Sail
from pbem_engine.pieces import LANES, ROUTE, ROUTE_LANES, Lane, Route
from pbem_engine.view import View

# The better a lane looks, the likelier it is: the best e**SHARPNESS times as likely as the worst.
SHARPNESS = 6.0

# How often a captain hides a card of the ship's own lane, and sails round Africa.
TWIN_WITH_ESCORT = 0.5
AFRICA = 0.6
ESCORT_ROUTE = 3.0  # how much likelier the route is on which the warship can escort

JOIN = 3.0  # how much each missing card of a lane draws a steering captain, for an escort
LURE = 0.35  # how often a reporter on the warship names its lane


def sail(view: View, legal: Sequence[Sail]) -> list[float]:
    """Weigh sailings. A twin card calls the warship if it can come; another lane is a decoy."""
    table = view.table
    weights: dict[tuple[Route, bool], float] = {}
    for route, lanes in ROUTE_LANES.items():
        escort = not table.warship_leaving and (not table.warship or ROUTE[table.warship] == route)
        weight = (AFRICA if route == "africa" else 1 - AFRICA) / len(lanes)
        weight *= ESCORT_ROUTE if escort else 1
        twin = TWIN_WITH_ESCORT if escort else 0
        weights[route, True] = weight * twin
        weights[route, False] = weight * (1 - twin) / (len(LANES) - 1)
    return [weights[ROUTE[move.lane], move.lane == move.hide] for move in legal]


def steer(view: View, legal: Sequence[OneCard]) -> list[float]:
    missing = [*unexplained(view), *view.secrets.cards.values()]
    join = 1 / JOIN if view.table.warship_leaving else JOIN
    return [join ** missing.count(move.lane) for move in legal]


def patrol(view: View, legal: Sequence[OneCard]) -> list[float]:
    """Favour lanes that are likely to hold ships. A leaving warship lays any card."""
    if view.table.warship_leaving:
        return [1.0] * len(legal)
    ships = ships_expected(view)
    return _softmax([ships[move.lane] for move in legal])


def report(view: View, legal: Sequence[OneCard]) -> list[float]:
    """Name the warship's lane only sometimes, since always doing so would warn the pirate."""
    trap = None if view.table.warship_leaving else view.secrets.cards.get("warship")
    return [(1 - LURE) / len(legal) + LURE * (move.lane == trap) for move in legal]


def raid(view: View, legal: Sequence[OneCard]) -> list[float]:
    """Favour lanes likely to hold a ship and no warship. Ignore the report: it may be a lie."""
    table, outlook = view.table, outlook_of(view)
    ransom = table.rules.insurance["low"].piracy
    prizes = {}
    for ship in table.ships:
        if ship.exposed:
            profit, security, loss = stake_in(ship, view)
            prizes[ship.colour] = outlook.worth(-profit - loss, -security, ransom)
    caught = outlook.worth(piracy=-1)
    values: dict[Lane, float] = dict.fromkeys(LANES, 0.0)
    for layout in layouts(view):
        guarded = None if table.warship_leaving else layout.get("warship")
        if guarded:
            values[guarded] += caught
        for colour, prize in prizes.items():
            if layout[colour] != guarded:
                values[layout[colour]] += prize
    return _softmax([values[move.lane] for move in legal])


def _softmax(values: Sequence[float]) -> list[float]:
    best = max(values)
    span = best - min(values) or 1
    return [exp(SHARPNESS * (value - best) / span) for value in values]
