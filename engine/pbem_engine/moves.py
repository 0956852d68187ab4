"""The moves, and their canonical text, as records hold it."""

from dataclasses import dataclass
from typing import ClassVar

from pbem_engine.pieces import (
    CARGOES,
    COLOURS,
    LANES,
    LEVELS,
    ROLES,
    Cargo,
    Decision,
    Lane,
    Level,
    Role,
    Vessel,
)


@dataclass(frozen=True, slots=True)
class Take:
    decision: ClassVar[Decision] = "offer"
    role: Role

    def __str__(self) -> str:
        return f"take {self.role}"


@dataclass(frozen=True, slots=True)
class Pass:
    decision: ClassVar[Decision] = "offer"
    role: Role

    def __str__(self) -> str:
        return f"pass {self.role}"


@dataclass(frozen=True, slots=True)
class Load:
    decision: ClassVar[Decision] = "load"
    cargo: Cargo

    def __str__(self) -> str:
        return f"load {self.cargo}"


@dataclass(frozen=True, slots=True)
class Insure:
    decision: ClassVar[Decision] = "insure"
    level: Level

    def __str__(self) -> str:
        return f"insure {self.level}"


@dataclass(frozen=True, slots=True)
class Policy:
    decision: ClassVar[Decision] = "policy"
    accept: bool

    def __str__(self) -> str:
        return "accept policy" if self.accept else "refuse policy"


@dataclass(frozen=True, slots=True)
class Sail:
    decision: ClassVar[Decision] = "sail"
    lane: Lane
    hide: Lane

    def __str__(self) -> str:
        return f"sail {self.lane} hide {self.hide}"


@dataclass(frozen=True, slots=True)
class OneCard:
    """A move that lays one course card."""

    decision: ClassVar[Decision]
    lane: Lane

    def __str__(self) -> str:
        return f"{self.decision} {self.lane}"


class Steer(OneCard):
    __slots__ = ()
    decision = "steer"


class Patrol(OneCard):
    __slots__ = ()
    decision = "patrol"


class Report(OneCard):
    __slots__ = ()
    decision = "report"


class Raid(OneCard):
    __slots__ = ()
    decision = "raid"


@dataclass(frozen=True, slots=True)
class Board:
    decision: ClassVar[Decision] = "board"
    vessel: Vessel

    def __str__(self) -> str:
        return f"board {self.vessel}"


@dataclass(frozen=True, slots=True)
class Ransom:
    decision: ClassVar[Decision] = "ransom"
    level: Level

    def __str__(self) -> str:
        return f"ransom {self.level}"


@dataclass(frozen=True, slots=True)
class Release:
    decision: ClassVar[Decision] = "release"
    accept: bool

    def __str__(self) -> str:
        return "accept ransom" if self.accept else "refuse ransom"


Move = Take | Pass | Load | Insure | Policy | Sail | OneCard | Board | Ransom | Release

# Each move is built once: a search plays millions of them.
OFFERS = {role: (Take(role), Pass(role)) for role in ROLES}
LOADS = {cargo: Load(cargo) for cargo in CARGOES}
INSURES = tuple(Insure(level) for level in LEVELS)
POLICIES = (Policy(True), Policy(False))
SAILS = tuple(Sail(lane, hide) for lane in LANES for hide in LANES)
ONE_CARDS: dict[Decision, dict[Lane, OneCard]] = {
    kind.decision: {lane: kind(lane) for lane in LANES} for kind in (Steer, Patrol, Report, Raid)
}
BOARDS: dict[Vessel, Board] = {colour: Board(colour) for colour in COLOURS}
BOARDS["warship"] = Board("warship")
RANSOM_OFFERS = tuple(Ransom(level) for level in LEVELS)
RELEASES = (Release(True), Release(False))

# All that can be said, legal or not: `steer A1` and `ransom none` are refused with a reason.
ALL_MOVES: tuple[Move, ...] = (
    *(move for pair in OFFERS.values() for move in pair),
    *LOADS.values(),
    *INSURES,
    *POLICIES,
    *SAILS,
    *(move for by_lane in ONE_CARDS.values() for move in by_lane.values()),
    *BOARDS.values(),
    *RANSOM_OFFERS,
    *RELEASES,
)
_BY_TEXT = {str(move).lower(): move for move in ALL_MOVES}


def parse_move(text: str) -> Move | None:
    """Return the move with this canonical text, or None."""
    return _BY_TEXT.get(" ".join(text.lower().split()))
