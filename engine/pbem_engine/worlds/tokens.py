"""The policies and ransoms that were handed over, in agreement with what a seat has seen."""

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

    def settle(self, rng: Random) -> None:
        self.handed, self.accepted = rng.choice(
            [
                (handed, accepted)
                for handed in LEVELS
                for accepted in (True, False)
                if self.handed in (None, handed)
                and self.accepted in (None, accepted)
                and self.placed in (None, handed if accepted else "none")
            ]
        )


def sample_token_moves(view: View, rng: Random) -> list[Move]:
    """Sample each insure, policy and ransom move of the game, in order."""
    moves: list[Move] = []
    for event, deal in _deals(view):
        if isinstance(event, ev.PolicyOffered):
            deal.settle(rng)
            assert deal.handed
            moves.append(Insure(deal.handed))
        elif isinstance(event, ev.PolicyPlaced):
            moves.append(Policy(bool(deal.accepted)))
        else:
            moves.append(Ransom(deal.handed or rng.choice(RANSOMS)))
    return moves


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
            case ev.Ransomed():
                policy[event.ship].placed = event.policy
                deals[-1][1].handed = event.ransom
    return deals
