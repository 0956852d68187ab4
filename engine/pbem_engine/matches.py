"""Games between bots, and who won how many."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from random import Random
from typing import Any

from pbem_engine.bots import Bot
from pbem_engine.game import Game, shuffle_port
from pbem_engine.pieces import LENGTHS
from pbem_engine.ruleset import STANDARD, RuleSet, rules_for_new_game

_Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Match:
    """A series of games between bots. Each depends only on the seed and its number."""

    bots: Sequence[Bot]
    seed: int = 0
    tokens: int = LENGTHS["standard"]
    rules: RuleSet | str | dict[str, Any] = STANDARD  # by name, or as a rule set's JSON

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", rules_for_new_game(self.rules))

    def seating(self, number: int) -> list[int]:
        """Return the index in `bots` for each seat. Seats rotate, and neighbours change."""
        players = len(self.bots)
        lap, turn = divmod(number, players)
        order = Random(f"{self.seed} lap {lap}").sample(range(players), players)
        return order[turn:] + order[:turn]

    def play(self, number: int) -> Game:
        seated = [self.bots[entry] for entry in self.seating(number)]
        port = shuffle_port(self.tokens, Random(f"{self.seed} port {number}"))
        rngs = [Random(f"{self.seed} game {number} seat {seat}") for seat in range(len(seated))]
        game = Game.start(len(seated), port, rules_for_new_game(self.rules))
        while not game.over:
            seat = game.seat
            game.play(seat, seated[seat](game.view(seat), rngs[seat]))
        return game

    def winners(self, number: int) -> list[int]:
        """Play that game, and return the winners' indexes in `bots`."""
        seating = self.seating(number)
        return [seating[seat] for seat in self.play(number).state.winners]


def shares(results: Sequence[Sequence[int]], entries: int) -> list[float]:
    """Return each entry's share of the wins. A shared win is split."""
    return [
        sum(1 / len(winners) for winners in results if entry in winners) / len(results)
        for entry in range(entries)
    ]


def interval(share: float, games: int) -> tuple[float, float]:
    """Return Wilson's 95% confidence interval for a share of wins."""
    pull = _Z_95**2 / games
    middle = (share + pull / 2) / (1 + pull)
    half = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(0.0, middle - half), min(1.0, middle + half)
