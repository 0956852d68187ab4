"""In which order the roles are offered, and why."""

from collections.abc import Sequence

from pbem.language.phrase import Noun, Phrase, say
from pbem.render.letter import Seats
from pbem_engine.order import asking_order
from pbem_engine.pieces import EARNS, ROLES, SHIP_ROLES, TRACKS, Role
from pbem_engine.plans.lines import TOPICS, topic_of
from pbem_engine.view import Question, Table, View


def _candidates(role: Role, active: int, table: Table) -> list[int]:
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


def place_in_offer(view: View, question: Question, seats: Seats) -> list[Phrase]:
    """Explain the reader's place in the offer, if the scores decide it."""
    assert question.role
    if not view.table.rules.lowest_first:
        return []
    return why_first(question.role, view.seat, question.candidates, view.table) or [
        say(
            "The offer goes from the least {track} upwards: {names}.",
            track=Noun(EARNS[question.role]),
            names=[seats.marked(seat) for seat in question.candidates],
        )
    ]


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
        order = _candidates(role, active, table)
        ahead[role] = order[order.index(question.seat) :] if role == question.role else order
        active += 1
    return ahead
