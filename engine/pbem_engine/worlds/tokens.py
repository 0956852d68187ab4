"""The policies and ransoms that were handed over, in agreement with what a seat has seen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from pbem_engine import events as ev
from pbem_engine.moves import Insure, Move, Policy, Ransom
from pbem_engine.pieces import LEVELS, RANSOMS, Colour, Level
from pbem_engine.view import View


@dataclass(slots=True)
class _Deal:
    """What the seat knows of one token that changed hands."""

    handed: Level | None = None
    accepted: bool | None = None
    placed: Level | None = None
    is_over: bool = False  # the ship has arrived or been ransomed

    def options(self) -> list[tuple[Level, bool]]:
        """Return each token that may have been handed over, and whether it was accepted."""
        return [
            (handed, accepted)
            for handed in LEVELS
            for accepted in (True, False)
            if self.handed in (None, handed)
            and self.accepted in (None, accepted)
            and self.placed in (None, handed if accepted else "none")
        ]

    def settle(self, rng: Random, chance: Callable[[Move], float] | None) -> None:
        options = self.options()
        if chance and not self.is_over:
            options = [option for option in options if option[1]] or options
            weights = [chance(Insure(handed)) for handed, _ in options]
            self.handed, self.accepted = rng.choices(options, weights)[0]
        else:
            self.handed, self.accepted = rng.choice(options)


def sample_token_moves(
    view: View, rng: Random, chance: Callable[[Move], float] | None
) -> Iterator[Move]:
    """Sample each insure, policy and ransom move of the game, in order.

    `chance` is asked about an insurer's moves just before one of them is yielded.
    """
    for event, deal in _deals(view):
        if isinstance(event, ev.PolicyOffered):
            deal.settle(rng, chance)
            assert deal.handed
            yield Insure(deal.handed)
        elif isinstance(event, ev.PolicyPlaced):
            yield Policy(bool(deal.accepted))
        else:
            yield Ransom(deal.handed or rng.choice(RANSOMS))


def _deals(view: View) -> list[tuple[ev.Event, _Deal]]:
    deals: list[tuple[ev.Event, _Deal]] = []
    policy: dict[Colour, _Deal] = {}
    for event in view.seen:
        match event:
            case ev.PolicyOffered():
                policy[event.ship] = _Deal()
                deals.append((event, policy[event.ship]))
            case ev.PolicyPlaced():
                deals.append((event, policy[event.ship]))
            case ev.RansomOffered():
                deals.append((event, _Deal()))
            case ev.HandedPolicy() | ev.HandedRansom():
                deals[-1][1].handed = event.level
            case ev.ChosePolicy():
                policy[event.ship].accepted = event.accepted
            case ev.SawPolicy():
                policy[event.ship].placed = event.level
            case ev.Arrived():
                policy[event.ship].placed = event.policy
                policy[event.ship].is_over = True
            case ev.Ransomed():
                policy[event.ship].placed = event.policy
                policy[event.ship].is_over = True
                deals[-1][1].handed = event.ransom
    return deals
