"""The order in which players are offered a role. It follows from public facts alone."""

from collections.abc import Sequence

from pbem_engine.pieces import EARNS, ROLES, TRACKS, Role, Score
from pbem_engine.ruleset import RuleSet

_TRACK_INDEX = {role: TRACKS.index(EARNS[role]) for role in ROLES}


def asking_order(role: Role, active: int, scores: Sequence[Score], rules: RuleSet) -> list[int]:
    """Return all seats, leftwards from the active one or else from the lowest score upwards."""
    seats = [*range(active, len(scores)), *range(active)]
    if rules.lowest_first:
        track = _TRACK_INDEX[role]
        seats.sort(key=lambda seat: scores[seat][track])
    return seats
