"""A port order, and what each shipowner loaded, that agree with what a seat has seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import and_
from random import Random

from pbem_engine import events as ev
from pbem_engine.pieces import CARGOES, TOKENS_DRAWN, TOKENS_OF_EACH_CARGO, Cargo, Colour
from pbem_engine.view import View

_ANY = frozenset(CARGOES)
_ONLY = {cargo: frozenset([cargo]) for cargo in CARGOES}
_PATIENCE = 10  # dead ends before the first fresh start


@dataclass(slots=True)
class _Draw:
    """What the seat knows of one shipowner's draw."""

    tokens: tuple[Cargo, ...] | None = None
    loaded: Cargo | None = None
    done: bool = False


# Tokens from the top: what each may still be.
_Stack = tuple[frozenset[Cargo], ...]
_Deal = tuple[list[Cargo], list[Cargo]]  # the port at set-up, and the loads


def sample_port(view: View, rng: Random) -> _Deal:
    """Sample a port and its loads by undoing the draws, from the last to the first.

    An unlucky early choice can cost seconds, where a restart takes a millisecond. So the search
    restarts with a growing budget, and remembers its dead ends.
    """
    draws = _draws(view)
    hands, last = _bounds(view.table.round_limit // 2, draws)
    dead_ends: set[tuple[int, _Stack]] = set()
    attempts = patience = 0

    def search(stack: _Stack, turn: int) -> _Deal | None:
        nonlocal patience
        if turn == 0:
            port = _assign_cargoes(stack, rng)
            return (port, []) if port else None
        if (turn, stack) in dead_ends:
            return None
        gone = [draw.loaded for draw in draws[: turn - 1]]
        for earlier, cargo in _undo(stack, draws[turn - 1], hands[turn - 1], rng):
            if _fits_the_box(earlier, gone) and (found := search(earlier, turn - 1)):
                return found[0], [*found[1], cargo]
            if patience <= 0:
                return None
        patience -= 1
        dead_ends.add((turn, stack))
        return None

    while True:
        attempts += 1
        patience = _PATIENCE + attempts
        if found := search(last, len(hands)):
            return found
        assert (len(hands), last) not in dead_ends, "the true game agrees with the view"


def _draws(view: View) -> list[_Draw]:
    draws: list[_Draw] = []
    on_ship: dict[Colour, _Draw] = {}
    for event in view.seen:
        match event:
            case ev.Took(role="shipowner"):
                draws.append(_Draw())
            case ev.Drew():
                draws[-1].tokens = event.tokens
            case ev.Launched():
                draws[-1].done = True
                on_ship[event.ship] = draws[-1]
            case ev.Loaded() | ev.SawCargo() | ev.Arrived() | ev.Ransomed():
                on_ship[event.ship].loaded = event.cargo
    return draws


def _bounds(size: int, draws: list[_Draw]) -> tuple[list[_Stack], _Stack]:
    """Return the cargoes that each finished draw, and the port now, can hold."""
    stack: _Stack = (_ANY,) * size
    hands = []
    for draw in draws:
        hand, rest = stack[:TOKENS_DRAWN], stack[TOKENS_DRAWN:]
        if draw.tokens:
            hand = tuple(_ONLY[cargo] for cargo in draw.tokens)
        if draw.done:
            hands.append(hand)
            ways = [
                (*(token - _ONLY[cargo] for token in hand[:at]), *hand[at + 1 :])
                for cargo, at in _picks(draw, hand)
            ]
            returned = zip(*filter(all, ways), strict=True)
            stack = (*rest, *(frozenset().union(*options) for options in returned))
        else:
            stack = hand + rest
    loads = [draw.loaded for draw in draws]
    spent = {cargo for cargo in CARGOES if loads.count(cargo) == TOKENS_OF_EACH_CARGO}
    return hands, tuple(token - spent for token in stack)


def _picks(draw: _Draw, hand: _Stack) -> list[tuple[Cargo, int]]:
    cargoes = [draw.loaded] if draw.loaded else CARGOES
    return [(cargo, at) for cargo in cargoes for at, token in enumerate(hand) if cargo in token]


def _undo(stack: _Stack, draw: _Draw, bound: _Stack, rng: Random) -> Iterator[tuple[_Stack, Cargo]]:
    """Yield each possible port before this draw, with the cargo loaded, in random order."""
    rest, returned = stack[: 1 - TOKENS_DRAWN], stack[1 - TOKENS_DRAWN :]
    picks = _picks(draw, bound)
    rng.shuffle(picks)
    for cargo, at in picks:
        # The first token of that name is the one loaded.
        above = [token - _ONLY[cargo] for token in returned[:at]]
        hand = tuple(map(and_, (*above, _ONLY[cargo], *returned[at:]), bound))
        if all(hand):
            yield hand + rest, cargo


def _fits_the_box(stack: _Stack, gone: list[Cargo | None]) -> bool:
    return all(
        stack.count(only) + gone.count(cargo) <= TOKENS_OF_EACH_CARGO
        for cargo, only in _ONLY.items()
    )


def _assign_cargoes(options: _Stack, rng: Random) -> list[Cargo] | None:
    """Match each token with one in the box, by augmenting paths. None if they do not fit."""
    box = rng.sample(CARGOES * TOKENS_OF_EACH_CARGO, len(CARGOES) * TOKENS_OF_EACH_CARGO)
    taker: dict[int, int] = {}

    def match(token: int, tried: set[int]) -> bool:
        fitting = [i for i, cargo in enumerate(box) if cargo in options[token] and i not in tried]
        tried.update(fitting)
        for i in sorted(fitting, key=taker.__contains__):
            if i not in taker or match(taker[i], tried):
                taker[i] = token
                return True
        return False

    tokens = sorted(range(len(options)), key=lambda token: len(options[token]))
    if not all(match(token, set()) for token in tokens):
        return None
    return [box[i] for i in sorted(taker, key=taker.__getitem__)]
