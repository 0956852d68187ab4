"""Why a role is offered in the order that it is."""

from collections.abc import Sequence

from pbem.language.phrase import Noun, Phrase, say
from pbem_engine.order import asking_order
from pbem_engine.pieces import EARNS, TRACKS, Role
from pbem_engine.view import Table


def candidates(role: Role, active: int, table: Table) -> list[int]:
    """Return the seats that can take the role, in the order in which they are asked."""
    order = asking_order(role, active % table.players, table.scores, table.rules)
    return [seat for seat in order if not table.on_board(seat, role)]


def why_first(role: Role, seat: int, order: Sequence[int], table: Table) -> list[Phrase]:
    """Say why the seat heads the order, if it does and the scores decide that."""
    if not table.rules.lowest_first or order[0] != seat or len(order) == 1:
        return []
    track = EARNS[role]
    mine, nearest = (table.scores[each][TRACKS.index(track)] for each in order[:2])
    if mine < nearest:
        return [say("For the {role} you are asked first because you have the least {track} of those"
                    " who can take it.", role=Noun(role), track=Noun(track))]  # fmt: skip
    return [say("For the {role} you are asked first because you tie for the least {track}, and ties"
                " go round the table.", role=Noun(role), track=Noun(track))]  # fmt: skip
