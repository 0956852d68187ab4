"""Who gets a role."""

from typing import Literal

from pbem_engine.events import Events, Passed, Took
from pbem_engine.moves import OFFERS, Pass, Take
from pbem_engine.order import asking_order
from pbem_engine.pieces import SHIP_ROLES, Role
from pbem_engine.roles import CARRY_OUT
from pbem_engine.state import State


def offer(role: Role, state: State, events: Events) -> None:
    if role not in SHIP_ROLES:
        busy = [state.figures.get(role)]
    elif state.launching:
        busy = [ship.crew.get(role) for ship in state.ships]
    else:
        return
    order = asking_order(role, state.active, state.scores, state.rules)
    candidates = tuple([seat for seat in order if seat not in busy])
    if len(candidates) == 1:
        _give(state, candidates[0], role, "sole", events)
    else:
        state.offered, state.candidates = role, candidates
        state.ask(candidates[0], "offer", OFFERS[role])


def take(state: State, move: Take, events: Events) -> None:
    _give(state, state.seat, move.role, "freely", events)


def pass_on(state: State, move: Pass, events: Events) -> None:
    events.append(Passed(state.seat, move.role))
    candidates = state.candidates
    if state.seat == candidates[-1]:
        _give(state, candidates[0], move.role, "forced", events)
    else:
        state.ask(candidates[candidates.index(state.seat) + 1], "offer", OFFERS[move.role])


def _give(
    state: State, seat: int, role: Role, how: Literal["freely", "forced", "sole"], events: Events
) -> None:
    events.append(Took(seat, role, how))
    state.offered, state.candidates = None, ()
    state.active = (state.active + 1) % len(state.scores)
    CARRY_OUT[role](state, seat, events)
