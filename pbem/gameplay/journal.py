"""A game's journal, read: the moves that stand, and the lines that rollbacks have cut off."""

from collections.abc import Iterable
from typing import NamedTuple

from pbem_engine.moves import Move, parse_move


class Step(NamedTuple):
    entry: int  # its number in the journal
    seat: int
    move: Move


class Journal:
    def __init__(self, entries: Iterable[tuple[int, int | None, str | None, int | None]]) -> None:
        self.length = 0
        self.line: list[Step] = []
        self.undone: list[tuple[int, list[Step]]] = []  # how many moves stayed, of which line
        for number, seat, text, rollback_to in entries:
            self.length = number
            if rollback_to is not None:
                self.roll_back(rollback_to)
            else:
                move = parse_move(text or "")
                assert move and seat is not None
                self.line.append(Step(number, seat, move))

    def roll_back(self, to: int) -> None:
        self.undone.append((to, self.line))
        self.line = self.line[:to]
