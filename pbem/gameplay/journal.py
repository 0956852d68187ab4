"""Sorts a game's journal into the moves that stand, and those that rollbacks have cut off."""

from collections.abc import Iterable
from typing import NamedTuple


class Step(NamedTuple):
    entry: int  # its number in the journal
    seat: int | None
    move: str


class Journal:
    def __init__(self, entries: Iterable[tuple[int, int | None, str | None, int | None]]) -> None:
        self.length = 0
        self.moves: list[Step] = []
        self.undone: list[tuple[int, list[Step]]] = []  # how many moves stayed, out of which
        for number, seat, text, rollback_to in entries:
            self.length = number
            if rollback_to is not None:
                self.roll_back(rollback_to)
            else:
                self.moves.append(Step(number, seat, text or ""))

    def roll_back(self, to: int) -> None:
        self.undone.append((to, self.moves))
        self.moves = self.moves[:to]
