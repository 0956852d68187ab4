"""A command, whatever the language and the words in which it was typed."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace

from pbem_engine import moves
from pbem_engine.moves import Move
from pbem_engine.pieces import ROLES
from pbem_engine.plans.lines import PlanLine


@dataclass(frozen=True)
class Command:
    verb: str  # a key of each vocabulary's forms, or "line"
    slots: Mapping[str, str] = field(default_factory=dict)
    lines: tuple[PlanLine, ...] = ()  # of a plan, if the verb is "line"

    def __getitem__(self, slot: str) -> str:
        return self.slots[slot]

    def get(self, slot: str) -> str | None:
        return self.slots.get(slot)


def command_for(move: Move) -> Command:
    if isinstance(move, moves.Policy | moves.Release):
        token = "policy" if isinstance(move, moves.Policy) else "ransom"
        return Command("accept" if move.accept else "refuse", {"token": token})
    return Command(str(move).split()[0], asdict(move))


def command_of(line: PlanLine, names: Sequence[str] = ()) -> Command:
    """Return a plan's line as a command, with names in place of seat numbers."""
    conditions = tuple(
        c._replace(value=f"@{names[int(c.value)]}")
        if c.subject in ROLES and c.value.isdigit()
        else c
        for c in line.conditions
    )
    return Command("line", lines=(replace(line, conditions=conditions),))
